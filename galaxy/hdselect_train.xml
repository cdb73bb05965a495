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
        <!-- Only a table -->
        <test expect_num_outputs="4">
            <expand macro="test_table"/>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;samples&quot;: 120"/>
                    <has_text text="&quot;features&quot;: 60"/>
                    <has_text_matching expression="&quot;auc&quot;: (0\.[89]|1)"/>
                </assert_contents>
            </output>
            <expand macro="has_figure"/>
        </test>
        <!-- Typed text reaches hdselect unchanged -->
        <test expect_num_outputs="4">
            <expand macro="test_table" file="new_cohort.csv" ftype="csv"/>
            <param name="classes" value="Crohn's disease,témoin $HOME"/>
            <param name="positive" value="Crohn's disease"/>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="random"/>
                    <param name="test_size" value="25"/>
                    <param name="repeats" value="2"/>
                </conditional>
            </section>
            <param name="name" value="it's `id` $(id); &lt;b&gt;"/>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;positive&quot;: &quot;Crohn's disease&quot;"/>
                    <has_text text="&quot;témoin $HOME&quot;: 20"/>
                    <has_text text="&quot;name&quot;: &quot;it's `id` $(id); &lt;b&gt;&quot;"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--test-size 25.0"/>
            </assert_command>
        </test>
        <!-- Leaving one study out, with confounders and shuffles -->
        <test expect_num_outputs="5">
            <expand macro="test_profiles"/>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="groups"/>
                </conditional>
                <param name="groups" value="study_name"/>
                <param name="covariates" value="age,gender"/>
                <param name="permutations" value="3"/>
            </section>
            <output name="groups" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="sim_north"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text_matching expression="&quot;p_value&quot;: 0\.\d"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--covariates=age,gender"/>
            </assert_command>
        </test>
        <!-- The published method, with tuned levels -->
        <test expect_num_outputs="5">
            <expand macro="test_table"/>
            <conditional name="learning">
                <param name="method" value="published"/>
            </conditional>
            <section name="validation">
                <conditional name="splits">
                    <param name="scheme" value="folds"/>
                    <param name="repeats" value="1"/>
                </conditional>
            </section>
            <section name="vectors">
                <param name="dimensionality" value="1000"/>
                <param name="levels" value="10,100"/>
            </section>
            <output name="tuning" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="levels"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;method&quot;: &quot;published&quot;"/>
                </assert_contents>
            </output>
        </test>
        <!-- A feature list gives no score -->
        <test expect_num_outputs="4">
            <expand macro="test_table"/>
            <param name="features" value="panel.tsv" ftype="tsv"/>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;features&quot;: 4"/>
                    <has_text text="&quot;validation&quot;: null"/>
                </assert_contents>
            </output>
        </test>
        <!-- unless it comes from other samples -->
        <test expect_num_outputs="4">
            <expand macro="test_table" file="new_cohort.xlsx" ftype="xlsx"/>
            <param name="features" value="panel.tsv" ftype="tsv"/>
            <section name="validation">
                <param name="independent_panel" value="true"/>
            </section>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;samples&quot;: 40"/>
                    <has_text text="&quot;features&quot;: 4"/>
                    <has_text_matching expression="&quot;auc&quot;: (0\.[89]|1)"/>
                </assert_contents>
            </output>
        </test>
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
