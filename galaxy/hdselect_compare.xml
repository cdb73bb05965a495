<tool id="hdselect_compare" name="hdselect compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with classical machine learning</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_table.xml</import>
        <import>macros_model.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2424"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@LINK_TABLES@
@HDSELECT@ compare
@TABLE@
@FEATURES@
--learners $learners
$option("--size", $size)
@VALIDATION@
@RUN@
    ]]></command>
    <inputs>
        <expand macro="table"/>
        <param argument="--learners" type="select" multiple="true" optional="false" label="Learners" help="The others are set against the first.">
            <option value="adaptive" selected="true">hdselect, adaptive</option>
            <option value="published" selected="true">hdselect, published</option>
            <option value="forest" selected="true">Random forest</option>
            <option value="tree" selected="true">Decision tree</option>
            <option value="svm" selected="true">Linear SVM</option>
            <option value="logistic" selected="true">Logistic regression</option>
            <option value="xgboost" selected="true">XGBoost</option>
        </param>
        <param argument="--size" type="integer" optional="true" min="1" label="Panel size" help="Empty: each learner chooses its own."/>
        <expand macro="features" help="Only these are searched."/>
        <expand macro="validation"/>
        <expand macro="reading"/>
        <expand macro="name"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="figure" file="comparison" title="figure"/>
        <expand macro="tsv" name="overlap" title="overlap of the panels"/>
        <expand macro="tsv" name="comparison" title="comparison"/>
    </outputs>
    <tests>
        <!-- All learners -->
        <test expect_num_outputs="4">
            <expand macro="test_table" file="new_cohort.tsv.gz" ftype="tabular.gz"/>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="folds"/>
                    <param name="repeats" value="1"/>
                </conditional>
                <param name="folds" value="2"/>
            </section>
            <expand macro="has_figure"/>
            <output name="overlap" ftype="tsv">
                <assert_contents>
                    <has_text text="Simulated_marker"/>
                </assert_contents>
            </output>
            <output name="comparison" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="8"/>
                    <has_text text="XGBoost"/>
                </assert_contents>
            </output>
        </test>
        <!-- Two learners and a fixed size -->
        <test expect_num_outputs="4">
            <expand macro="test_profiles"/>
            <param name="learners" value="adaptive,logistic"/>
            <param name="size" value="4"/>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="random"/>
                    <param name="test_size" value="30"/>
                    <param name="repeats" value="2"/>
                </conditional>
            </section>
            <output name="overlap" ftype="tsv">
                <assert_contents>
                    <has_text text="marker_07"/>
                </assert_contents>
            </output>
            <output name="comparison" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="Logistic regression"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Lets hdselect and five classical learners each select a panel, and scores them all on the same
held-out samples. It shows whether the method matters for your data, and which features are chosen
whatever the method. This is the slowest tool of the suite; fewer learners or repeats shorten it.

@TABLE_HELP@

**Results**

- *Comparison*: each learner's held-out scores, panel size and time.
- *Overlap of the panels*: which learner chose which feature.

@SCORES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
