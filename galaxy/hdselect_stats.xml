<tool id="hdselect_stats" name="hdselect stats" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on how each feature differs between the classes</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_table.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2238"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@LINK_TABLES@
@HDSELECT@ stats
@TABLE@
@FEATURES@
$option("--block", $block)
$no_tie_correction
--min-log2-fold-change $significance.min_log2_fold_change
--max-p-value $significance.max_p_value
--max-fdr $significance.max_fdr
--seed $seed
@RUN@
    ]]></command>
    <inputs>
        <expand macro="table"/>
        <expand macro="features" help="Only these are shown. The FDR still allows for all features."/>
        <expand macro="text" argument="--block" label="Compare only within" help="A metadata column, such as the study, whose differences should not count."/>
        <param argument="--no-tie-correction" type="boolean" truevalue="--no-tie-correction" falsevalue="" checked="false" label="Leave out the correction for ties" help="Reproduces the p-values of Cumbo et al. 2024. With many zeros they are too large."/>
        <section name="significance" title="What counts as significant">
            <param argument="--min-log2-fold-change" type="float" value="1" min="0" label="Smallest log2 fold change, up or down"/>
            <param argument="--max-p-value" type="float" value="0.05" min="0" max="1" label="Largest p-value"/>
            <param argument="--max-fdr" type="float" value="0.2" min="0" max="1" label="Largest false discovery rate"/>
        </section>
        <expand macro="reading"/>
        <expand macro="name"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="figure" file="stats" title="figure"/>
        <expand macro="tsv" name="stats" title="statistics"/>
    </outputs>
    <tests>
        <!-- Only a table -->
        <test expect_num_outputs="3">
            <expand macro="test_table"/>
            <expand macro="has_figure"/>
            <output name="stats" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="61"/>
                    <has_text_matching expression="marker_07\t2\.34\d*\t1\.65\d*e-14\t"/>
                </assert_contents>
            </output>
        </test>
        <!-- A panel, within studies and with other cut-offs -->
        <test expect_num_outputs="3">
            <expand macro="test_profiles"/>
            <param name="features" value="panel.tsv" ftype="tsv"/>
            <param name="block" value="study_name"/>
            <param name="no_tie_correction" value="true"/>
            <section name="significance">
                <param name="min_log2_fold_change" value="4"/>
                <param name="max_p_value" value="0.01"/>
                <param name="max_fdr" value="0.1"/>
            </section>
            <output name="stats" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="5"/>
                    <has_text text="True" n="1"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--block=study_name"/>
                <has_text text="--no-tie-correction"/>
                <has_text text="--max-p-value 0.01"/>
                <has_text text="--max-fdr 0.1"/>
            </assert_command>
        </test>
        <!-- Reading options -->
        <test expect_num_outputs="3">
            <expand macro="test_table" file="new_profiles.tsv" ftype="txt"/>
            <param name="metadata" value="new_metadata.tsv" ftype="tsv"/>
            <param name="label" value="study_condition"/>
            <param name="positive" value="control"/>
            <section name="reading">
                <param name="samples_in" value="columns"/>
                <param name="id_column" value="sample_id"/>
                <param name="separator" value="tab"/>
                <param name="encoding" value="latin-1"/>
                <param name="strip_suffix" value="_profile"/>
            </section>
            <output name="stats" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="61"/>
                    <has_text_matching expression="marker_48\t\d"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--samples-in columns"/>
                <has_text text="--id-column=sample_id"/>
                <has_text text="--separator=tab"/>
                <has_text text="--encoding=latin-1"/>
                <has_text text="--strip-suffix=_profile"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests each feature on its own for a difference between the classes, with the Wilcoxon rank-sum
test. Use it on a panel from **hdselect select** to see which features rise or fall in the cases.

@TABLE_HELP@

**Results**

The *statistics* have a row per feature:

- *Prevalence*: the share of each class in which the feature is found.
- *log2 fold change*: 1 means twice as much in the cases, and -1 half as much.
- *FDR*: the p-value adjusted for testing many features (Benjamini-Hochberg). It allows for every
  feature in the table, even if you show only a few.
    ]]></help>
    <expand macro="citations"/>
</tool>
