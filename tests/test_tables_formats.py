"""The field's formats: small files written here, and real ones against pandas."""

import json

import biom
import h5py
import numpy as np
import pandas as pd
import pytest

from hdselect import read_table
from hdselect.errors import DataError, OptionError

ALL_RANKS = """#mpa_v4
clade_name,NCBI_tax_id,a,b
UNCLASSIFIED,-1,10,0
Total,,100,100
k__B,2,90,100
k__B|g__G,2|5,90,100
k__B|g__G|s__x,2|5|6,60,25
k__B|g__G|s__y,2|5|7,30,75
k__B|g__G|s__y|t__1,2|5|7|,30,75
"""


@pytest.fixture
def save(tmp_path):
    def save(text, name="table"):
        (tmp_path / name).write_text(text.replace(",", "\t"))
        return tmp_path / name

    return save


def by_sample(table):
    return table.values.to_dict("index")


def test_one_rank(save):
    path = save(ALL_RANKS)
    assert by_sample(read_table(path)) == {
        "a": {"s__x": 60, "s__y": 30},
        "b": {"s__x": 25, "s__y": 75},
    }
    assert by_sample(read_table(path, rank="genus")) == {"a": {"g__G": 90}, "b": {"g__G": 100}}
    assert read_table(path, rank="strain").features == ["t__1"]
    with pytest.raises(DataError, match=r"no family rank.*'genus'"):
        read_table(path, rank="family")
    with pytest.raises(OptionError, match="--rank"):
        read_table(path, rank="tribe")


def test_the_deepest_rank_and_ambiguous_names(save):
    names = ["k__B;f__F;g__odd", "k__B;f__H;g__odd", "k__B;f__H;g__", "k__B;f__H;g__G", "k__B;f__H"]
    path = save("taxon,a\n" + "".join(f"{name},0.5\n" for name in names))
    assert read_table(path).features == [*names[:3], "g__G"]


def test_species_are_summed_to_a_higher_rank(save):
    path = save("id,a\nk__B|g__G|s__x,1.5\nk__B|g__G|s__y,2\nk__B|g__H|s__z,4\nk__B|s__w,8\n")
    assert by_sample(read_table(path, rank="g")) == {"a": {"g__G": 3.5, "g__H": 4, "k__B|g__": 8}}


def test_names_with_bars_are_not_lineages(save):
    path = save("gene,a,b\nA1BG|1,900,5\nsp|P1|X,300,2\n")
    assert by_sample(read_table(path))["a"] == {"A1BG|1": 900, "sp|P1|X": 300}
    with pytest.raises(DataError, match="no lineages"):
        read_table(path, rank="genus")


def test_one_file_for_each_sample(save):
    paths = [
        save("#SampleID,Metaphlan2_Analysis\nk__B,100.0\nk__B|s__x,100.0\n", "two.txt"),
        save(
            "#mpa\n#SampleID,Metaphlan_Analysis\n"
            "#clade_name,clade_taxid,relative_abundance,coverage,additional_species\n"
            "k__B,2,100.0,-,\nk__B|s__y,2|7,70.5,3,k__B|s__z\nk__B|s__x,2|6,29.5,1,\n",
            "three.1.tsv",
        ),
        save("sample_id,s__z,s__x\nplain,1.5,2\n"),
    ]
    assert by_sample(read_table(paths)) == {
        "two": {"s__x": 100, "s__y": 0, "s__z": 0},
        "three.1": {"s__x": 29.5, "s__y": 70.5, "s__z": 0},
        "plain": {"s__x": 2, "s__y": 0, "s__z": 1.5},
    }
    with pytest.raises(DataError, match=r"Duplicate sample IDs.*'two'"):
        read_table([paths[0], paths[0]])
    with pytest.raises(DataError, match="different scales"):
        read_table([paths[0], save("sample_id,s__x\na,0.5\nb,0.25\n")])


def test_beta_values_for_each_sample(save):
    paths = [
        save("cg1,NA\ncg2,0.25\n", "a.level3betas.txt"),
        save("Composite Element REF,Beta_value,Chromosome,Start\ncg3,0.5,chr1,9\ncg2,1,*,0\n", "b"),
    ]
    sheet = save("File Name,Type\nb,Tumor\na.level3betas.txt,Normal\n", "sheet")
    table = read_table(paths, metadata=sheet, label="Type")
    assert table.labels.to_dict() == {"a.level3betas": "Normal", "b": "Tumor"}
    np.testing.assert_array_equal(table.matrix, [[np.nan, 0.25, np.nan], [np.nan, 1, 0.5]])


@pytest.mark.parametrize("corner", ["# Pathway", "id"])
def test_humann(save, corner):
    rows = (
        "UNMAPPED,9,9\nUNINTEGRATED,9,9\nP: x,300.5,0\nP: x|g__G.s__y,7,0\nP: x|unclassified,3,0\n"
    )
    table = read_table(save(f"{corner},a,b\n{rows}Q,901.5,40\n"))
    assert by_sample(table) == {"a": {"P: x": 25, "Q": 75}, "b": {"P: x": 0, "Q": 100}}


@pytest.mark.parametrize(
    "text",
    [
        "name,taxonomy_id,taxonomy_lvl,a_num,a_frac,b_num,b_frac\n"
        "x,5,G,50,.3,200,1\ny,6,G,150,.7,0,0\n",
        ",a,b,Kingdom,Phylum,Class\nx,50,200,B,P,C\ny,150,0,B,P,NA\n",
        "label,Group,numOtus,x,y,\n0.03,a,2,50,150,\n0.03,b,2,200,0,\n0.05,a,1,200,\n",
        "# Constructed from biom file\n"
        "#OTU ID,a,b,taxonomy\nx,50.0,200.0,k__B; g__G\ny,150.0,0.0,k__B\n",
    ],
)
def test_counts_become_percent(save, text):
    table = read_table(save(text))
    assert by_sample(table) == {"a": {"x": 25, "y": 75}, "b": {"x": 100, "y": 0}}
    assert table.labels is None and "percent" in table.notes[-1]


def test_biom(tmp_path):
    lineages = [{"taxonomy": ["k__B", genus]} for genus in ("g__G", "g__G", "g__")]
    counts = np.array([[50, 200], [100, 0], [50, 0]])
    source = biom.Table(
        counts, ["x", "y", "z"], ["a", "b"], lineages, [{"ill": "no"}, {"ill": "yes"}]
    )
    (tmp_path / "json").write_text(source.to_json("test"))
    with h5py.File(tmp_path / "hdf5", "w") as file:
        source.to_hdf5(file, "test")
    for path in (tmp_path / "json", tmp_path / "hdf5"):
        assert read_table(path).matrix.tolist() == [[25, 50, 25], [100, 0, 0]]
        table = read_table(path, rank="genus", label="ill")
        assert by_sample(table)["a"] == {"g__G": 75, "k__B|g__": 25}
        assert table.labels.tolist() == ["no", "yes"]


def test_geo(save):
    path = save(
        '!Series_title,"x"\n\n!Sample_title,"p","q"\n'
        '!Sample_characteristics_ch1,"age: 5","state: b"\n'
        '!Sample_characteristics_ch1,"state: a",""\n'
        '!series_matrix_table_begin\n"ID_REF","GSM1","GSM2"\n"7_at",-1,null\n8,2,3\n'
        "!series_matrix_table_end\n"
    )
    table = read_table(path, label="state")
    assert (table.features, table.labels.to_dict()) == (["7_at", "8"], {"GSM1": "a", "GSM2": "b"})
    np.testing.assert_array_equal(table.matrix, [[-1, 2], [np.nan, 3]])
    with pytest.raises(DataError, match=r"--label.*'state'"):
        read_table(path, require_labels=True)


def test_lefse(save):
    path = save(
        "oxygen,hi,lo,hi,lo\nsite,ear,gut,gut,gut\nsubject_id,11,11,12,13\n"
        "Life,1,1,1,1\nLife|A,.5,.2,1,0\nLife|B,.5,.8,0,1\n"
    )
    table = read_table(path)
    assert table.labels.to_dict() == {"1": "hi", "2": "lo", "3": "hi", "4": "lo"}
    assert (by_sample(table)["2"], table.subject_column) == ({"A": 0.2, "B": 0.8}, "subject_id")
    assert read_table(path, rank="1", label="site").features == ["Life"]


def count_table(path, depths, seed):
    """Samples of one community, which differ only in depth."""
    rng = np.random.default_rng(seed)
    shares = np.random.default_rng(0).lognormal(0, 2.5, 300)
    counts = [rng.multinomial(depth, shares / shares.sum()) for depth in depths]
    frame = pd.DataFrame(counts).add_prefix("Otu").add_prefix("s", axis=0).T
    frame.to_csv(path, sep="\t", index_label="#OTU ID")
    return frame


def test_rarefying_ignores_order_and_names_shallow_samples(tmp_path):
    frame = count_table(tmp_path / "a", [40, *range(2000, 4000, 100)], 1)
    frame.iloc[::-1, ::-1].to_csv(tmp_path / "b", sep="\t", index_label="#OTU ID")
    table = read_table(tmp_path / "a")
    assert table.profile["depth"] == 2000
    assert any("below that depth (1)" in note and "'s0'" in note for note in table.notes)
    reads = table.matrix[1:] * 20
    assert np.allclose(reads, reads.round()) and (reads.round() <= frame.T[1:]).all(axis=None)
    assert read_table(tmp_path / "b").values.iloc[::-1, ::-1].equals(table.values)
    assert not read_table(tmp_path / "a", seed=1).values.equals(table.values)


def test_depth_is_no_marker(run, tmp_path):
    deep = np.arange(120) % 2 == 0
    counts = count_table(tmp_path / "counts", np.where(deep, 3000, 1000), 2).T
    plain = (100 * counts.div(counts.sum(axis=1), axis=0)).assign(label=np.where(deep, "a", "b"))
    plain.to_csv(tmp_path / "scaled")
    plain["label"].to_csv(tmp_path / "sheet")
    aucs = {}
    for name in ("scaled", "counts"):
        joined = ["--metadata", tmp_path / "sheet", "--label", "label"]
        run("train", tmp_path / name, *joined, "--no-report", "-o", tmp_path / "out")
        aucs[name] = json.loads((tmp_path / "out/summary.json").read_text())["validation"]["auc"]
    assert aucs["scaled"] > 0.85 and abs(aucs["counts"] - 0.5) < 0.15


def test_feature_lists(save):
    path = save(ALL_RANKS)
    for text, features in [
        ("feature,weight\ns__y,1\ns__x,2\n", ["s__y", "s__x"]),
        ("k__B|g__G|s__x\n\n", ["k__B|g__G|s__x"]),
        ("g__G\n", ["g__G"]),
        ("feature,weight\n", []),
        ("feature\n", []),
    ]:
        table = read_table(path, features=save(text, "list"))
        assert table.features == features and table.matrix.shape == (2, len(features))
    counts = save("#OTU ID,a\nx,50\ny,150\n")
    assert read_table(counts, features=["x"]).matrix.tolist() == [[25]]
    with pytest.raises(DataError, match="lacks 1 of the 2 features of the --features list: 'z'"):
        read_table(save("gene,a\nx,1\ny,2\n"), features=["x", "z"])


def species(frame):
    frame = frame[frame.index.str.contains(r"s__[^|]*$")]
    return frame.rename(index=lambda name: name.rpartition("|")[2]).T


def independent(path):
    """Each real file as samples by features, read with pandas and what its format's manual says."""
    name = path.name

    def text(**options):
        return pd.read_csv(path, sep="\t", **{"index_col": 0} | options)

    if "single" in name:
        column = 1 if "mpa2" in name else 2
        return species(
            text(comment="#", header=None, usecols=[0, column]).set_axis([path.stem], axis=1)
        )
    if path.parent.name == "metaphlan" or "mpa_style" in name:
        frame = text(skiprows=int(path.read_bytes().startswith(b"#")), dtype=str)
        return species(frame.drop(columns="NCBI_tax_id", errors="ignore"))
    if path.suffix == ".biom":
        return biom.load_table(path).to_dataframe(dense=True).T
    if "converted" in name:
        return text(skiprows=1).drop(columns="taxonomy").T
    if "bracken" in name:
        return text().filter(like="_num").rename(columns=lambda name: name[:-4]).T
    if "pathabundance" in name:
        return text().loc[lambda frame: ~frame.index.str.contains(r"\||^UN(?:MAP|INT)")].T
    if path.suffix == ".shared":
        return text(index_col=1).filter(regex="^Otu")
    if "series_matrix" in name:
        return text(comment="!").rename(index=str).T
    frame = text(skiprows=3, header=None).rename(columns=str)
    return frame[frame.index.str.count(r"\|") == 5].rename(index=lambda n: n.split("|")[5]).T


def test_real_files(real_data):
    paths = [path for path in real_data.glob("formats/*/*") if "metadata" not in path.name]
    assert len(paths) >= 18
    for path in paths:
        table, expected = read_table(path), independent(path)
        assert (table.samples, table.features) == (list(expected.index), list(expected)), path
        expected = expected.to_numpy(float)
        totals = expected.sum(axis=1, keepdims=True)
        if depth := table.profile["depth"]:
            reads = table.matrix * np.minimum(depth, totals) / 100
            assert np.allclose(reads, reads.round()) and (reads.round() <= expected).all(), path
            np.testing.assert_allclose(table.matrix, 100 * expected / totals, atol=250 / depth**0.5)
        elif path.parent.name == "humann":
            np.testing.assert_allclose(table.matrix, 100 * expected / totals)
        else:
            np.testing.assert_allclose(table.matrix, expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("table", "options", "classes"),
    [
        (
            "metaphlan/hmp2_profiles.tsv",
            "--metadata metaphlan/hmp2_metadata_samples_in_columns.tsv --label diagnosis",
            {"CD": 63, "UC": 38, "nonIBD": 28},
        ),
        (
            "metaphlan/ThomasAM_2019_c__CMD.tsv",
            "--metadata metaphlan/ThomasAM_2019_c__metadata.tsv --label study_condition",
            {"CRC": 40, "control": 40},
        ),
        (
            "biom/json_tengeler.biom",
            "--metadata biom/json_tengeler_metadata.csv --label Treatment",
            {"ADHD": 13, "Control": 14},
        ),
        (
            "biom/hdf5_moving_pictures.biom",
            "--metadata qiime2/sample-metadata.tsv --label body-site",
            {"gut": 8, "left palm": 8, "right palm": 9, "tongue": 9},
        ),
        (
            "mothur/schubert.subsample.shared",
            "--metadata mothur/schubert.metadata.tsv --label disease_stat --encoding latin-1",
            {"Case": 94, "DiarrhealControl": 89, "NonDiarrhealControl": 155},
        ),
        ("geo/GSE51280_series_matrix.txt.gz", "--label clinicalbenefit", {"0": 12, "1": 12}),
        ("lefse/hmp_aerobiosis.txt", "", {"High_O2": 30, "Low_O2": 10, "Mid_O2": 15}),
    ],
)
def test_real_files_go_through_select(
    real_data, run, tmp_path, monkeypatch, table, options, classes
):
    monkeypatch.chdir(real_data.resolve() / "formats")
    run("select", table, *options.split(), "--repeats", 1, "--no-report", "-o", tmp_path)
    assert json.loads((tmp_path / "summary.json").read_text())["classes"] == classes
    assert len(pd.read_csv(tmp_path / "selected.tsv", sep="\t"))
