<tool id="hdselect_train" name="hdselect train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a classifier, and cross-validate it</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_table.xml</import>
        <import>macros_model.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@LINK_TABLES@
@HDSELECT@ train
@TABLE@
@FEATURES@
@METHOD@
@VALIDATION@
@RUN@
    ]]></command>
    <inputs>
        <expand macro="table"/>
        <expand macro="method"/>
        <expand macro="features" help="Only these are used."/>
        <expand macro="validation">
            <expand macro="checks"/>
        </expand>
        <expand macro="vectors"/>
        <expand macro="reading"/>
        <expand macro="extras"/>
        <expand macro="name"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="model_outputs"/>
    </outputs>
    <tests>
    </tests>
    <help><![CDATA[
**What it does**

Learns to tell your classes apart from all features, or from a list of them, and measures how well
that works on held-out samples. To find a small panel first, use **hdselect select**.

Each sample becomes one long vector, and each class a vector of its own (hyperdimensional
computing). A new sample gets the class whose vector is closest.

@TABLE_HELP@

**Results**

- *Report*: one page with the scores. Start here.
- *Model*: fitted on all samples. Give it to **hdselect predict** to classify new ones.
- *Summary*: the scores and settings, for **hdselect summarize**.

@SCORES_HELP@

With a *Feature list* no accuracy is reported, because a list chosen on these samples always looks
good on them. Score the model on another cohort with **hdselect predict**. If the list came from
other samples, say so under *Validation*.
    ]]></help>
    <expand macro="citations"/>
</tool>
