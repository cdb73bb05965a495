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
    $option("--prefilter", $learning.prefilter)
#end if
$option("--size", $size)
--direction $search.direction
--min-features $search.min_features
--uncertainty $search.uncertainty
--compact-accuracy $search.compact_accuracy
@VALIDATION@
@RUN@
    ]]></command>
    <inputs>
        <expand macro="table"/>
        <expand macro="method">
            <param argument="--threshold" type="float" value="60" min="0" max="100" label="Accuracy threshold, in percent" help="Elimination ends when accuracy falls below this."/>
            <param argument="--prefilter" type="integer" optional="true" min="1" label="Search only this many features" help="Those that best separate the classes in each training fold. For very wide tables."/>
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
        <!-- Only a table -->
        <test expect_num_outputs="5">
            <expand macro="test_table"/>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;method&quot;: &quot;adaptive&quot;"/>
                    <has_text text="&quot;name&quot;: &quot;cohort.tsv&quot;"/>
                    <has_text_matching expression="&quot;auc&quot;: (0\.[89]|1)"/>
                </assert_contents>
            </output>
            <output name="model" ftype="npz">
                <assert_contents>
                    <has_archive_member path=".*npy"/>
                </assert_contents>
            </output>
            <expand macro="has_figure"/>
            <output name="selected" ftype="tsv">
                <assert_contents>
                    <has_text text="marker_07"/>
                    <has_text text="marker_48"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--jobs &quot;${GALAXY_SLOTS:-1}&quot;"/>
                <not_has_text text="--threshold"/>
            </assert_command>
        </test>
        <!-- The published method on profiles and metadata, with every extra output -->
        <test expect_num_outputs="9">
            <expand macro="test_profiles"/>
            <conditional name="learning">
                <param name="method" value="published"/>
                <param name="retrain" value="3"/>
                <param name="threshold" value="55"/>
                <param name="prefilter" value="30"/>
            </conditional>
            <section name="search">
                <param name="uncertainty" value="2"/>
                <param name="compact_accuracy" value="65"/>
            </section>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="folds"/>
                    <param name="repeats" value="1"/>
                </conditional>
                <param name="folds" value="3"/>
            </section>
            <section name="vectors">
                <param name="dimensionality" value="2000"/>
                <param name="levels" value="100"/>
            </section>
            <param name="extras" value="compact,path,predictions,folds"/>
            <output name="path" ftype="tsv">
                <assert_contents>
                    <has_n_lines min="3"/>
                </assert_contents>
            </output>
            <output name="compact" ftype="tsv">
                <assert_contents>
                    <has_text text="Simulated_marker"/>
                </assert_contents>
            </output>
            <output name="folds" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="121"/>
                    <has_text_matching expression="\t1\t3\n"/>
                </assert_contents>
            </output>
            <output name="predictions" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="121"/>
                    <has_text_matching expression="^sample\tpredicted"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;method&quot;: &quot;published&quot;"/>
                    <has_text text="&quot;search_score&quot;"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--retrain 3"/>
                <has_text text="--threshold 55.0"/>
                <has_text text="--prefilter=30"/>
                <has_text text="--uncertainty 2.0"/>
                <has_text text="--compact-accuracy 65.0"/>
                <has_text text="--dimensionality=2000"/>
            </assert_command>
        </test>
        <!-- A forward search for a panel of fixed size, without validation -->
        <test expect_num_outputs="5">
            <expand macro="test_table"/>
            <param name="size" value="3"/>
            <section name="search">
                <param name="direction" value="forward"/>
            </section>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="none"/>
                </conditional>
            </section>
            <param name="seed" value="7"/>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;validation&quot;: null"/>
                </assert_contents>
            </output>
            <output name="selected" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_text text="Simulated_marker"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--direction forward"/>
                <has_text text="--seed 7"/>
            </assert_command>
        </test>
        <!-- A wrong column name lists the right ones -->
        <test expect_failure="true">
            <expand macro="test_profiles" label="diagnosis"/>
            <assert_stderr>
                <has_text text="diagnosis"/>
                <has_text text="study_condition"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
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
