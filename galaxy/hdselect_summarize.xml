<tool id="hdselect_summarize" name="hdselect summarize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>many runs in one table</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3436"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@FUNCTIONS@
@HDSELECT@ summarize
#for dataset in list($summaries) + list($more_summaries)
    #if dataset
        '$dataset'
    #end if
#end for
--output out
$option("--name", $name)
    ]]></command>
    <inputs>
        <param name="summaries" type="data" format="json" multiple="true" label="Summaries" help="From hdselect select, train or predict: a collection, or several datasets."/>
        <param name="more_summaries" type="data" format="json" multiple="true" optional="true" label="More summaries" help="For a second collection, or for single datasets beside a collection."/>
        <expand macro="text" argument="--name" label="Title of the figure"/>
    </inputs>
    <outputs>
        <expand macro="figure" file="summary" title="figure"/>
        <expand macro="tsv" name="summary" title="table"/>
    </outputs>
    <tests>
        <!-- One run -->
        <test expect_num_outputs="3">
            <param name="summaries" value="train_summary.json" ftype="json"/>
            <expand macro="has_figure"/>
            <output name="summary" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="\nsimulated panel\ttrain\t"/>
                </assert_contents>
            </output>
        </test>
        <!-- Runs from both inputs -->
        <test expect_num_outputs="3">
            <param name="summaries" value="train_summary.json" ftype="json"/>
            <param name="more_summaries" value="select_summary.json" ftype="json"/>
            <param name="name" value="Crohn's cohort"/>
            <output name="summary" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text_matching expression="\nsimulated search\tselect\t"/>
                </assert_contents>
            </output>
        </test>
        <!-- JSON that is no summary -->
        <test expect_failure="true">
            <param name="summaries" value="new_profiles.biom1" ftype="json"/>
            <assert_stderr>
                <has_text text="is not an hdselect summary"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Puts the *summary* outputs of **hdselect select**, **train** and **predict** in one table and one
figure, with a row per run. Use it to compare strata, methods or cohorts. A row carries the name
that its run was given, or else the name of that run's table.

**Reading the scores**

Quote the held-out scores. The search score beside them is the best score that a search saw. It is
too high, and is shown only for comparison with papers that report it.
    ]]></help>
    <expand macro="citations"/>
</tool>
