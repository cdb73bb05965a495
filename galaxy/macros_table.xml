<macros>
    <!-- How every tool but summarize takes its table. -->
    <token name="@TABLE_FORMATS@">tabular,tsv,csv,txt,tabular.gz,biom1,biom2,parquet,xlsx</token>

    <xml name="table">
        <conditional name="source">
            <param name="layout" type="select" label="The samples are in">
                <option value="table" selected="true">one table</option>
                <option value="files">one file each</option>
            </param>
            <when value="table">
                <param name="table" type="data" format="@TABLE_FORMATS@" label="Table" help="A plain table with the sample ID first and the class last, or the output of a program such as MetaPhlAn."/>
            </when>
            <when value="files">
                <param name="files" type="data" format="@TABLE_FORMATS@" multiple="true" label="Files" help="A collection, or several datasets. Each one's name is its sample ID."/>
            </when>
        </conditional>
        <param argument="--metadata" type="data" format="tabular,tsv,csv,txt,xlsx" optional="true" label="Metadata" help="A sheet that describes the samples. Not needed if the table's last column is the class."/>
        <expand macro="text" argument="--label" label="Class column" help="Its name in the metadata or the table. Empty: the table's last column. A wrong name lists the right ones."/>
        <expand macro="text" argument="--classes" label="Classes to keep" help="Separated by commas, such as CRC,control. Empty: all."/>
        <expand macro="text" argument="--positive" label="Case class" help="Empty: of two classes, the one that is not named like a control."/>
    </xml>

    <xml name="features" tokens="help">
        <param argument="--features" type="data" format="tsv,tabular,txt" optional="true" label="Feature list" help="A panel from hdselect select, or one name per line. @HELP@"/>
    </xml>

    <xml name="reading">
        <section name="reading" title="Reading the table">
            <param argument="--samples-in" type="select" label="The table's samples are its">
                <option value="auto" selected="true">rows or columns, as the content shows</option>
                <option value="rows">rows</option>
                <option value="columns">columns</option>
            </param>
            <expand macro="text" argument="--rank" label="Taxonomic rank" help="Such as genus. Empty: species, or else the deepest rank."/>
            <expand macro="text" argument="--id-column" label="Sample ID column" help="Empty: the first, or the metadata column that matches the table."/>
            <expand macro="text" argument="--strip-suffix" label="Ending to remove from sample IDs" help="Such as _profile."/>
            <expand macro="text" argument="--separator" label="Separator" help="A character, or the word tab or space. Empty: found from the content."/>
            <expand macro="text" argument="--encoding" label="Text encoding" help="Such as latin-1. Empty: UTF-8."/>
        </section>
    </xml>

    <xml name="name">
        <expand macro="text" argument="--name" label="Name of this run" help="Shown in the results. Empty: the name of the table."/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" label="Random seed" help="The same data and seed give the same results."/>
    </xml>

    <!-- Links carry the datasets' names into sample IDs and messages; folders keep twins apart. -->
    <token name="@LINK_TABLES@"><![CDATA[
@FUNCTIONS@
#set tables = [$source.table] if $source.layout == "table" else list($source.files)
#set links = []
#for number, dataset in enumerate(tables, 1)
    #set file_name = $title(dataset).replace("/", "_").encode()[:255].decode(errors="ignore")
    #silent links.append(shlex.quote("%d/%s" % (number, file_name if file_name.strip(".") else "table")))
    mkdir $number && ln -s '$dataset' $links[-1] &&
#end for
#if $metadata
    ln -s '$metadata' metadata &&
#end if
    ]]></token>
    <token name="@TABLE@"><![CDATA[
${" ".join(links)}
--output out
#if $metadata
    --metadata metadata
#end if
$option("--label", $label)
$option("--classes", $classes)
$option("--positive", $positive)
#if $reading.samples_in != "auto"
    --samples-in $reading.samples_in
#end if
$option("--rank", $reading.rank)
$option("--id-column", $reading.id_column)
$option("--strip-suffix", $reading.strip_suffix)
$option("--separator", $reading.separator)
$option("--encoding", $reading.encoding)
    ]]></token>
    <token name="@FEATURES@"><![CDATA[
#if $features
    --features '$features'
#end if
    ]]></token>
    <token name="@RUN@"><![CDATA[
#set default_name = $title(tables[0]) if len(tables) == 1 else "%d samples" % len(tables)
$option("--name", str($name).strip() or default_name)
--jobs "\${GALAXY_SLOTS:-1}"
    ]]></token>

    <token name="@TABLE_HELP@"><![CDATA[
**Your data**

The simplest input is one table with a row per sample, the sample ID first and the class last::

    sample  species_A  species_B  diagnosis
    S1      0.0        12.4       control
    S2      3.1        0.7        CRC

Tables from MetaPhlAn, HUMAnN, Kraken, Bracken, mothur and QIIME 2 (BIOM) work as they are, and so
do Excel and Parquet files. If the table holds no classes, add a *Metadata* sheet with a row per
sample and type the name of its *Class column*. Samples are matched by ID, in any order.
    ]]></token>

    <xml name="test_table" token_file="cohort.tsv" token_ftype="tsv">
        <conditional name="source">
            <param name="layout" value="table"/>
            <param name="table" value="@FILE@" ftype="@FTYPE@"/>
        </conditional>
    </xml>
    <xml name="test_files">
        <conditional name="source">
            <param name="layout" value="files"/>
            <param name="files" value="samples/new001.tsv,samples/new002.tsv,samples/new003.tsv,samples/new004.tsv" ftype="tabular"/>
        </conditional>
    </xml>
    <xml name="test_profiles" token_file="profiles.tsv" token_ftype="tabular" token_label="study_condition">
        <expand macro="test_table" file="@FILE@" ftype="@FTYPE@"/>
        <param name="metadata" value="metadata.tsv" ftype="tsv"/>
        <param name="label" value="@LABEL@"/>
    </xml>
</macros>
