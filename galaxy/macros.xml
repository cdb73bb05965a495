<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>

    <xml name="edam" tokens="operation">
        <edam_topics>
            <edam_topic>topic_3474</edam_topic>
            <edam_topic>topic_3360</edam_topic>
            <edam_topic>topic_3174</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>

    <!-- hdselect itself lies beside this file, so only its libraries are required. -->
    <xml name="runtime">
        <requirements>
            <requirement type="package" version="3.12">python</requirement>
            <requirement type="package" version="2.1.17">biom-format</requirement>
            <requirement type="package" version="8.5.0">click</requirement>
            <requirement type="package" version="1.6.0">joblib</requirement>
            <requirement type="package" version="3.11.2">matplotlib-base</requirement>
            <requirement type="package" version="0.68.0">numba</requirement>
            <requirement type="package" version="2.5.4">numpy</requirement>
            <requirement type="package" version="3.0.6">pandas</requirement>
            <requirement type="package" version="1.44.2">polars</requirement>
            <requirement type="package" version="3.4.2">py-xgboost</requirement>
            <requirement type="package" version="0.6.1">python-calamine</requirement>
            <requirement type="package" version="1.9.1">scikit-learn</requirement>
            <requirement type="package" version="1.18.1">scipy</requirement>
            <requirement type="package" version="3.7.0">threadpoolctl</requirement>
            <requirement type="package" version="4.70.1">tqdm</requirement>
        </requirements>
        <required_files>
            <include path="launch\.sh|hdselect/.*" type="regex"/>
        </required_files>
        <stdio>
            <regex match="^Error: Out of memory|MemoryError" source="stderr" level="fatal_oom" description="Out of memory"/>
        </stdio>
        <version_command><![CDATA[@HDSELECT@ --version]]></version_command>
    </xml>

    <token name="@HDSELECT@"><![CDATA[sh '$__tool_directory__/launch.sh']]></token>

    <!-- Galaxy's sanitiser would spoil "Crohn's disease". It is off, and $option quotes instead. -->
    <xml name="text" tokens="argument,label" token_help="">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <token name="@FUNCTIONS@"><![CDATA[
#import shlex
#def option($flag, $value)
    #if str($value)
        $flag=${shlex.quote(str($value))}
    #end if
#end def
#def title($dataset)
    #set identifier = $dataset.element_identifier
    #return str(getattr(identifier, "unsanitized", identifier))
#end def
    ]]></token>

    <xml name="figure" tokens="file,title">
        <data name="pdf" format="pdf" from_work_dir="out/@FILE@.pdf" label="${tool.name} on ${on_string}: @TITLE@ (PDF)"/>
        <data name="png" format="png" from_work_dir="out/@FILE@.png" label="${tool.name} on ${on_string}: @TITLE@ (PNG)"/>
    </xml>
    <xml name="tsv" tokens="name,title">
        <data name="@NAME@" format="tsv" from_work_dir="out/@NAME@.tsv" label="${tool.name} on ${on_string}: @TITLE@">
            <yield/>
        </data>
    </xml>
    <xml name="summary_output">
        <data name="summary" format="json" from_work_dir="out/summary.json" label="${tool.name} on ${on_string}: summary"/>
    </xml>

    <xml name="has_figure">
        <output name="pdf" ftype="pdf">
            <assert_contents>
                <has_size min="5k"/>
            </assert_contents>
        </output>
        <output name="png" ftype="png">
            <assert_contents>
                <has_image_width min="600"/>
            </assert_contents>
        </output>
    </xml>

    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{cumbo2024selection,
    author = {Cumbo, Fabio and Truglia, Simone and Weitschek, Emanuel and Blankenberg, Daniel},
    title = {Feature selection with vector-symbolic architectures: a case study on microbial profiles of shotgun metagenomic samples of colorectal cancer},
    journal = {bioRxiv},
    year = {2024},
    doi = {10.1101/2024.11.18.624180}
}</citation>
            <citation type="bibtex">@article{cumbo2020classifier,
    author = {Cumbo, F. and Cappelli, E. and Weitschek, E.},
    title = {A brain-inspired hyperdimensional computing approach for classifying massive DNA methylation data of cancer},
    journal = {Algorithms},
    volume = {13},
    number = {9},
    pages = {233},
    year = {2020},
    doi = {10.3390/a13090233}
}</citation>
        </citations>
    </xml>
</macros>
