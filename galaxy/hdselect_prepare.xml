<tool id="hdselect_prepare" name="hdselect prepare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>filtered and stratified tables</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_table.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3695"/>
    <expand macro="runtime"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@LINK_TABLES@
#set use_columns = bool($metadata) or not $advanced.columns_need_metadata
#set label = $label if use_columns else ""
@HDSELECT@ prepare
@TABLE@
@FEATURES@
#if use_columns
    $option("--in-every", $in_every)
    #for stratum in str($stratify).split(",")
        $option("--stratify", stratum.strip())
    #end for
#end if
$option("--min-total", $min_total)
$option("--min-prevalence", $min_prevalence)
$option("--max-missing", $max_missing)
$presence
--min-class-size $advanced.min_class_size
--seed $seed
@RUN@
    ]]></command>
    <inputs>
        <expand macro="table"/>
        <expand macro="text" argument="--in-every" label="Keep features found in every study" help="The metadata column that names the study."/>
        <param argument="--min-total" type="float" optional="true" min="0" label="Keep features whose sum over all samples is at least" help="Cumbo et al. 2024: 1, for abundances in percent."/>
        <param argument="--min-prevalence" type="float" optional="true" min="0" max="100" label="Keep features found in at least this percent of samples" help="Cumbo et al. 2024: 5."/>
        <param argument="--max-missing" type="float" optional="true" min="0" max="100" label="Keep features missing in at most this percent of samples"/>
        <expand macro="text" argument="--stratify" label="Also make a table for each value of" help="Metadata columns, separated by commas, such as gender,age_category. Write age:65 to cut a number in two, or gender:female for one value."/>
        <param argument="--presence" type="boolean" truevalue="--presence" falsevalue="" checked="false" label="Also make presence/absence tables"/>
        <expand macro="features" help="Only these are kept."/>
        <expand macro="reading"/>
        <section name="advanced" title="Advanced">
            <param argument="--min-class-size" type="integer" value="10" min="1" label="Fewest samples in a class" help="A stratum with a smaller class is skipped and named."/>
            <param name="columns_need_metadata" type="boolean" checked="false" label="Use the class, study and strata columns only if there is metadata" help="Lets one workflow run both on profiles with metadata and on a plain table."/>
        </section>
        <expand macro="name"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="figure" file="cohort" title="cohort"/>
        <expand macro="tsv" name="filters" title="filters"/>
        <expand macro="tsv" name="strata" title="strata"/>
        <expand macro="tsv" name="samples" title="sample metadata"/>
        <collection name="tables" type="list" label="${tool.name} on ${on_string}: tables">
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(abundance|presence))\.tsv$" directory="out" format="tsv"/>
        </collection>
    </outputs>
    <tests>
        <!-- One file per sample -->
        <test expect_num_outputs="6">
            <expand macro="test_files"/>
            <param name="metadata" value="new_metadata.tsv" ftype="tsv"/>
            <param name="label" value="study_condition"/>
            <output_collection name="tables" type="list" count="1">
                <element name="all.abundance" ftype="tsv">
                    <assert_contents>
                        <has_n_lines n="5"/>
                        <has_text_matching expression="\nnew001\t.*\tCRC\n"/>
                        <has_text_matching expression="\nnew004\t.*\tcontrol\n"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- Only a table -->
        <test expect_num_outputs="6">
            <expand macro="test_table"/>
            <output name="samples" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="121"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list" count="1">
                <element name="all.abundance" ftype="tsv">
                    <assert_contents>
                        <has_n_lines n="121"/>
                        <has_n_columns n="62"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- The paper's filters and strata -->
        <test expect_num_outputs="6">
            <expand macro="test_profiles"/>
            <param name="classes" value="CRC,control"/>
            <param name="in_every" value="study_name"/>
            <param name="min_total" value="1"/>
            <param name="min_prevalence" value="30"/>
            <param name="max_missing" value="10"/>
            <param name="stratify" value="gender, age_category"/>
            <param name="presence" value="true"/>
            <expand macro="has_figure"/>
            <output name="filters" ftype="tsv">
                <assert_contents>
                    <has_text text="prevalence"/>
                </assert_contents>
            </output>
            <output name="strata" ftype="tsv">
                <assert_contents>
                    <has_text text="senior"/>
                </assert_contents>
            </output>
            <output name="samples" ftype="tsv">
                <assert_contents>
                    <has_text text="age_category"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list" count="10">
                <element name="all.presence" ftype="tsv">
                    <assert_contents>
                        <has_n_lines n="121"/>
                        <has_text_matching expression="\nsim001(\t[01])+\tCRC\n"/>
                    </assert_contents>
                </element>
                <element name="male.abundance" ftype="tsv">
                    <assert_contents>
                        <has_text text="sim001"/>
                        <not_has_text text="sim003"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- BIOM in HDF5 at another rank. A small stratum is skipped and named -->
        <test expect_num_outputs="6">
            <expand macro="test_table" file="new_profiles.biom2" ftype="biom2"/>
            <param name="metadata" value="new_metadata.tsv" ftype="tsv"/>
            <param name="label" value="study_condition"/>
            <param name="stratify" value="age:50"/>
            <section name="reading">
                <param name="rank" value="genus"/>
            </section>
            <section name="advanced">
                <param name="min_class_size" value="5"/>
            </section>
            <output name="strata" ftype="tsv">
                <assert_contents>
                    <has_text text="skipped" n="1"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list" count="2">
                <element name="all.abundance" ftype="tsv">
                    <assert_contents>
                        <has_text text="g__Genus0"/>
                        <has_n_columns n="17"/>
                    </assert_contents>
                </element>
            </output_collection>
            <assert_stdout>
                <has_text text="skipped: a class has fewer than 5"/>
            </assert_stdout>
        </test>
        <!-- A workflow's column names are dropped for a plain table -->
        <test expect_num_outputs="6">
            <expand macro="test_table"/>
            <param name="label" value="diagnosis"/>
            <param name="in_every" value="study_name"/>
            <param name="stratify" value="gender"/>
            <section name="advanced">
                <param name="columns_need_metadata" value="true"/>
            </section>
            <output_collection name="tables" type="list" count="1">
                <element name="all.abundance" ftype="tsv">
                    <assert_contents>
                        <has_n_lines n="121"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins profiles with their metadata, drops rare features, and splits the samples into strata such as
women and men. The filters never look at the classes. This step is optional: the other tools read
the same inputs.

@TABLE_HELP@

**Results**

- *Tables*: a collection with one table per stratum and form, such as ``all.abundance`` and
  ``female.presence``. Run **hdselect select** on the collection to analyse them all at once.
- *Sample metadata*: give it to the next tool as *Metadata*, so that the samples of one person stay
  together.
- *Strata*: the number of samples in each stratum, and those that were too small.
- *Filters*: what each filter removed.
- *Cohort*: a figure of the samples and features.
    ]]></help>
    <expand macro="citations"/>
</tool>
