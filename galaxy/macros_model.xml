<macros>
    <!-- What the tools that fit and validate models share. -->
    <xml name="integers" tokens="argument,label,help" token_value="">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="true" label="@LABEL@" help="@HELP@ Several values, separated by commas, are tuned within the training samples.">
            <validator type="regex" message="Give whole numbers above zero, separated by commas, such as 100,1000">^\s*([1-9]\d*(\s*,\s*[1-9]\d*)*)?\s*$</validator>
        </param>
    </xml>
    <xml name="method">
        <conditional name="learning">
            <param argument="--method" type="select" label="Method">
                <option value="adaptive" selected="true">Adaptive (recommended)</option>
                <option value="published">As published by Cumbo et al.</option>
            </param>
            <when value="adaptive"/>
            <when value="published">
                <param argument="--retrain" type="integer" value="10" min="0" label="Most retraining passes" help="Each pass corrects the model on the training samples that it gets wrong."/>
                <yield/>
            </when>
        </conditional>
    </xml>
    <xml name="vectors">
        <section name="vectors" title="Vectors">
            <expand macro="integers" argument="--dimensionality" value="10000" label="Dimensionality" help="The length of the vector that stands for a sample."/>
            <expand macro="integers" argument="--levels" label="Levels" help="The steps that values are cut into. Empty: the method's own choice."/>
        </section>
    </xml>
    <token name="@METHOD@"><![CDATA[
--method $learning.method
#if $learning.method == "published"
    --retrain $learning.retrain
#end if
$option("--dimensionality", $vectors.dimensionality)
$option("--levels", $vectors.levels)
$option("--covariates", $validation.covariates)
--permutations $validation.permutations
    ]]></token>

    <xml name="validation">
        <section name="validation" title="Validation">
            <conditional name="splits">
                <param name="scheme" type="select" label="Hold samples out">
                    <option value="folds" selected="true">in folds (cross-validation)</option>
                    <option value="random">in random splits</option>
                    <option value="groups">one study or subject at a time</option>
                    <option value="none">not at all, and report no accuracy</option>
                </param>
                <when value="folds">
                    <expand macro="repeats"/>
                </when>
                <when value="random">
                    <param argument="--test-size" type="float" value="20" min="1" max="99" label="Percent of samples held out"/>
                    <expand macro="repeats"/>
                </when>
                <when value="groups"/>
                <when value="none"/>
            </conditional>
            <param argument="--folds" type="integer" value="5" min="2" label="Folds" help="Also used for the choices made within the training samples."/>
            <expand macro="text" argument="--groups" label="Study or subject column" help="Samples that share a value are never split between training and testing. Empty: a subject column with repeats, if the metadata has one. Type none for no groups."/>
            <param argument="--independent-panel" type="boolean" truevalue="--independent-panel" falsevalue="" checked="false" label="The feature list was chosen on other samples" help="Otherwise a run with a feature list reports no accuracy, because it would be too high."/>
            <yield/>
        </section>
    </xml>
    <xml name="repeats">
        <param argument="--repeats" type="integer" optional="true" min="1" label="Repeats" help="Empty: more for small studies, fewer for large ones."/>
    </xml>
    <xml name="checks">
        <expand macro="text" argument="--covariates" label="Possible confounders" help="Metadata columns, such as age,gender. The report shows how well they predict the class on their own."/>
        <param argument="--permutations" type="integer" value="0" min="0" label="Label shuffles" help="Gives a p-value for the whole procedure. Each shuffle takes as long as the validation."/>
    </xml>
    <token name="@VALIDATION@"><![CDATA[
#if $validation.splits.scheme == "none"
    --repeats 0
#elif $validation.splits.scheme == "groups"
    --leave-one-group-out
#else
    $option("--repeats", $validation.splits.repeats)
#end if
#if $validation.splits.scheme == "random"
    --test-size $validation.splits.test_size
#end if
--folds $validation.folds
$option("--groups", $validation.groups)
$validation.independent_panel
--seed $seed
    ]]></token>

    <xml name="extras">
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="More outputs">
            <yield/>
            <option value="predictions">Each sample's held-out prediction, averaged over repeats</option>
            <option value="folds">Every held-out prediction, by repeat and fold</option>
        </param>
    </xml>
    <xml name="extra" tokens="name,title">
        <expand macro="tsv" name="@NAME@" title="@TITLE@">
            <filter>extras and "@NAME@" in extras</filter>
        </expand>
    </xml>
    <xml name="model_outputs">
        <expand macro="tsv" name="tuning" title="tuning">
            <filter>"," in f"{vectors['dimensionality']}{vectors['levels']}"</filter>
        </expand>
        <expand macro="tsv" name="groups" title="scores by group">
            <filter>validation["splits"]["scheme"] == "groups"</filter>
        </expand>
        <expand macro="extra" name="folds" title="predictions by fold"/>
        <expand macro="extra" name="predictions" title="held-out predictions"/>
        <expand macro="summary_output"/>
        <data name="model" format="npz" from_work_dir="out/model.npz" label="${tool.name} on ${on_string}: model"/>
        <expand macro="figure" file="report" title="report"/>
    </xml>

    <token name="@SCORES_HELP@"><![CDATA[
**Reading the scores**

Quote the *held-out* scores. They come from samples that played no part in any choice, so they
estimate how the result does on new people from the same population. The AUC is the chance that a
case is ranked above a control: 0.5 is guessing and 1 is perfect. If its interval includes 0.5, the
data show no reliable signal.

If a person gave several samples, or the samples come from several studies, name that column under
*Validation*. Otherwise the model can score well by recognising the person or the study.
    ]]></token>
</macros>
