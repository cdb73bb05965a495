<tool id="hdselect_predict" name="hdselect predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the class of new samples</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_table.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2423"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@LINK_TABLES@
@HDSELECT@ predict '$model'
@TABLE@
#if $absent != "auto"
    --absent $absent
#end if
@RUN@
    ]]></command>
    <inputs>
        <param name="model" type="data" format="npz" label="Model" help="From hdselect train or hdselect select."/>
        <expand macro="table"/>
        <param argument="--absent" type="select" label="A feature of the model that the table lacks">
            <option value="auto" selected="true">is zero if it is a taxon, and otherwise an error</option>
            <option value="zero">is zero</option>
            <option value="missing">was not measured</option>
        </param>
        <expand macro="reading"/>
        <expand macro="name"/>
    </inputs>
    <outputs>
        <expand macro="summary_output"/>
        <expand macro="tsv" name="predictions" title="predictions"/>
    </outputs>
    <tests>
        <!-- Samples with classes are scored -->
        <test expect_num_outputs="2">
            <param name="model" value="model.npz" ftype="npz"/>
            <expand macro="test_table" file="new_cohort.parquet" ftype="parquet"/>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text_matching expression="&quot;auc&quot;: (0\.[89]|1)"/>
                </assert_contents>
            </output>
            <output name="predictions" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="41"/>
                    <has_text_matching expression="^sample\tpredicted"/>
                </assert_contents>
            </output>
        </test>
        <!-- One file per sample, named by the dataset -->
        <test expect_num_outputs="2">
            <param name="model" value="model.npz" ftype="npz"/>
            <expand macro="test_files"/>
            <param name="absent" value="zero"/>
            <output name="predictions" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="5"/>
                    <has_text_matching expression="\nnew001\t"/>
                    <has_text_matching expression="\nnew004\t"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--absent zero"/>
            </assert_command>
        </test>
        <!-- BIOM in JSON, without classes -->
        <test expect_num_outputs="2">
            <param name="model" value="model.npz" ftype="npz"/>
            <expand macro="test_table" file="new_profiles.biom1" ftype="biom1"/>
            <param name="absent" value="missing"/>
            <output name="predictions" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="41"/>
                    <has_text_matching expression="\nnew040\t(CRC|control)\t"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--absent missing"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Classifies new samples with a model from **hdselect train** or **hdselect select**. Features are
matched by name, so their order does not matter and extra ones are ignored.

Classes are optional here. If the samples have them, the model is also scored, which is the
strongest test of a panel. Samples that the model was trained on are left out of that score.

@TABLE_HELP@

**Results**

- *Predictions*: each sample's predicted class, and a probability for each class. These rank the
  samples. They are not a person's risk of disease in the general population.
- *Summary*: the scores, if there are classes. **hdselect summarize** turns it into a table.
    ]]></help>
    <expand macro="citations"/>
</tool>
