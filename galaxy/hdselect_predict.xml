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
