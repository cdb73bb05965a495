<tool id="hdselect_select" name="hdselect select" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a small panel of features that separates the classes</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_table.xml</import>
        <import>macros_model.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3936"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@LINK_TABLES@
@HDSELECT@ select
@TABLE@
@FEATURES@
@METHOD@
#if $learning.method == "published"
    --threshold $learning.threshold
#end if
$option("--size", $size)
--direction $search.direction
--min-features $search.min_features
--uncertainty $search.uncertainty
--compact-accuracy $search.compact_accuracy
$option("--prefilter", $search.prefilter)
@VALIDATION@
@RUN@
    ]]></command>
    <inputs>
        <expand macro="table"/>
        <expand macro="method">
            <param argument="--threshold" type="float" value="60" min="0" max="100" label="Accuracy threshold, in percent" help="Elimination ends when accuracy falls below this."/>
        </expand>
        <param argument="--size" type="integer" optional="true" min="1" label="Panel size" help="Empty: the smallest panel that does about as well as the best."/>
        <expand macro="features" help="Only these are searched."/>
        <section name="search" title="Search">
            <param argument="--direction" type="select" label="Direction">
                <option value="backward" selected="true">Start with all features, and remove</option>
                <option value="forward">Start with none, and add</option>
            </param>
            <param argument="--min-features" type="integer" value="1" min="1" label="Smallest panel to consider"/>
            <param argument="--uncertainty" type="float" value="1" min="0" max="100" label="Uncertainty, in percent" help="Scores within this share of the best count as equal. More gives smaller panels."/>
            <param argument="--compact-accuracy" type="float" value="70" min="0" max="100" label="Accuracy of the compact panel, in percent" help="The compact panel is the smallest that scores above this in the search."/>
            <param argument="--prefilter" type="integer" optional="true" min="1" label="Search only this many features" help="Those that best separate the classes in each training fold. For very wide tables."/>
        </section>
        <expand macro="validation">
            <expand macro="checks"/>
        </expand>
        <expand macro="vectors"/>
        <expand macro="reading"/>
        <expand macro="extras">
            <option value="compact">The compact panel</option>
            <option value="path">The score at each step of the search</option>
        </expand>
        <expand macro="name"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="extra" name="path" title="search path"/>
        <expand macro="extra" name="compact" title="compact panel"/>
        <expand macro="model_outputs"/>
        <expand macro="tsv" name="selected" title="panel"/>
    </outputs>
    <tests>
    </tests>
    <help><![CDATA[
**What it does**

Finds a small panel of species, genes or CpG sites that tells your classes apart, and estimates how
well such a panel does on new samples. Choose a table and run: the other settings can stay.

Each sample becomes one long vector, and each class a vector of its own (hyperdimensional
computing). Features that add little are removed, round by round. The whole search is then repeated
with some samples held out, to score it fairly.

@TABLE_HELP@

**Results**

- *Report*: one page with the scores and the panel. Start here.
- *Panel*: the selected features. Give it to **hdselect stats** to see how each one differs.
- *Model*: give it to **hdselect predict** to classify new samples.
- *Summary*: the scores and settings, for **hdselect summarize**.

@SCORES_HELP@

The *search score* is the best score that the search saw. It is too high, even on shuffled labels,
and is shown only for comparison with papers that report it.
    ]]></help>
    <expand macro="citations"/>
</tool>
