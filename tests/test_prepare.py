import numpy as np
import pandas as pd
import pytest

from hdselect import read_table

PAPER = "--label study_condition --in-every study_name --min-total 1 --min-prevalence 5"
PAPER += " --classes CRC,control --stratify gender --stratify age_category --presence"


def load(path):
    return pd.read_csv(path, sep="\t", index_col=0)


@pytest.fixture
def prepare(run, tmp_path):
    def prepare(table, *options, metadata=None, status=0):
        (tmp_path / "table").write_text(table, encoding="utf-8")
        if metadata is not None:
            (tmp_path / "sheet").write_text(metadata, encoding="utf-8")
            options = (*options, "--metadata", tmp_path / "sheet")
        return run("prepare", tmp_path / "table", *options, "-o", tmp_path / "out", status=status)

    return prepare


def test_the_papers_preprocessing(real_data, run, tmp_path):
    crc = real_data / "crc"
    joined = [crc / "profiles.tsv.gz", "--metadata", crc / "metadata.tsv.gz"]
    run("prepare", *joined, *PAPER.split(), "--no-report", "-o", tmp_path)
    for form in ("abundance", "presence"):
        written, expected = load(tmp_path / f"all.{form}.tsv"), load(crc / f"{form}.tsv.gz")
        pd.testing.assert_frame_equal(written, expected, rtol=1e-14, atol=0)
    assert load(tmp_path / "filters.tsv")["features"].tolist() == [688, 330, 267, 236]
    counts = {"male": [67, 53], "female": [34, 39], "adult": [59, 50], "senior": [42, 42]}
    for name, sizes in counts.items():
        assert load(tmp_path / "strata.tsv").loc[name, ["CRC", "control"]].tolist() == sizes
        labels = load(tmp_path / f"{name}.presence.tsv")["label"]
        assert labels.value_counts()[["CRC", "control"]].tolist() == sizes


def test_strata_and_their_metadata(simulated, run, tmp_path):
    joined = [simulated / "profiles.tsv", "--metadata", simulated / "metadata.tsv"]
    result = run("prepare", *joined, *PAPER.split(), "--stratify", "age:65", "-o", tmp_path)
    cohort, sheet = load(simulated / "cohort.tsv"), load(simulated / "metadata.tsv")
    women = cohort[sheet["gender"] == "female"].rename(columns={"study_condition": "label"})
    assert load(tmp_path / "female.abundance.tsv").equals(women)
    assert (load(tmp_path / "female.presence.tsv").iloc[:, :-1] == (women.iloc[:, :-1] > 0)).all(
        axis=None
    )
    assert load(tmp_path / "age_up_to_65.abundance.tsv").equals(
        load(tmp_path / "adult.abundance.tsv")
    )
    cases = women.index[women["label"] == "CRC"]
    assert (
        f"female={len(cases)};"
        in load(tmp_path / "samples.tsv").loc[cases[0], "class_size_by_stratum"]
    )
    assert f"{len(cases)} CRC" in result.stdout
    table = read_table(tmp_path / "female.presence.tsv", metadata=tmp_path / "samples.tsv")
    assert set(table.column("gender")) == {"female"} and table.positive == "CRC"
    assert (tmp_path / "cohort.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "cohort.pdf").read_bytes().startswith(b"%PDF")


def test_filters_come_before_classes(prepare, tmp_path):
    table = (
        "id,study,one_study,small,rare,gappy,third_class,class\n"
        "a,x,9,.1,9,NA,0,p\nb,x,9,.1,0,1,0,q\nc,x,0,.1,0,1,5,r\n"
        "d,y,0,.1,9,NA,0,p\ne,y,0,.1,0,1,5,r\nf,y,0,.1,0,1,5,r\n"
    )
    filters = "--in-every study --min-total 1 --min-prevalence 50 --max-missing 30 --classes p,q"
    prepare(table, *filters.split(), "--no-report")
    assert load(tmp_path / "out/filters.tsv")["removed"].tolist() == [0, 1, 1, 1, 1]
    written = (tmp_path / "out/all.abundance.tsv").read_text()
    assert written == "sample_id\tthird_class\tlabel\na\t0\tp\nb\t0\tq\nd\t0\tp\n"
    assert "removes the last" in prepare(table, "--min-total", 99, status=1).stderr
    assert (tmp_path / "out/all.abundance.tsv").read_text() == written


@pytest.mark.parametrize("turned", [False, True])
def test_full_precision_without_labels(prepare, tmp_path, monkeypatch, turned):
    monkeypatch.setattr("hdselect.tables.write.PIECE_CELLS", 10)
    rng = np.random.default_rng(0)
    values = rng.random((40, 3)) * 10.0 ** rng.integers(-30, 30, (40, 3))
    values[:2] = [[np.nan, 0, 10], [100, 1e16, np.nan]]
    frame = pd.DataFrame(values, columns=["a\tb", 'c"d', "e,f"]).add_prefix("s", axis=0)
    text = frame.T.to_csv(index_label="gene") if turned else frame.to_csv(index_label="sample")
    prepare(text, "--presence", *["--no-report"] * turned)
    table = read_table(tmp_path / "out/all.abundance.tsv", metadata=tmp_path / "out/samples.tsv")
    assert table.values.equals(frame) and table.labels is None
    assert read_table(tmp_path / "out/all.presence.tsv").values.equals(np.sign(frame))


def test_stratum_names_are_safe_and_distinct(prepare, tmp_path):
    table = "id,$a_$,class\n" + "".join(f"s{n},{n},{['$x^$', '<b>'][n % 2]}\n" for n in range(6))
    places = ["../up", "./up", "All"]
    sheet = "id,place,smoker,drinker,patient\n" + "".join(
        f"s{n},{places[n // 2]},{'yes' if n < 4 else 'no'},{'yes' if n else ''},p{n // 2}\n"
        for n in range(6)
    )
    by = ["--stratify", "place", "--stratify", "smoker", "--stratify", "drinker:YES"]
    result = prepare(table, *by, "--min-class-size", 1, "--name", "$x^$", metadata=sheet)
    names = ["all", "place_up", "place_up_2", "place_All", "no", "smoker_yes", "drinker_yes"]
    assert {
        path.name for path in tmp_path.rglob("*.abundance.tsv") if path.parent.name == "out"
    } == {f"{name}.abundance.tsv" for name in names}
    assert "no 'drinker', in none of its strata: 1" in result.stdout

    result = prepare(table, *by, "--min-class-size", 2, "--no-report", metadata=sheet)
    status = load(tmp_path / "out/strata.tsv")["status"]
    assert list(status.index[status == "written"]) == ["all", "smoker_yes", "drinker_yes"]
    assert result.stdout.count("skipped") == 4 and not (tmp_path / "out/no.abundance.tsv").exists()
    passed_on = read_table(
        tmp_path / "out/all.abundance.tsv", metadata=tmp_path / "out/samples.tsv"
    )
    assert passed_on.subject_column == "patient"


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--stratify age", 1, "no column 'age'"),
        ("--stratify sex:65", 1, "cannot be cut at 65"),
        ("--stratify sex:x", 1, "only 'f', 'm'"),
        ("--presence", 1, "negative"),
        ("--positive z", 1, "--positive names 'z'"),
        ("--min-prevalence 101", 2, "--min-prevalence"),
    ],
)
def test_refusals(prepare, tmp_path, options, status, message):
    result = prepare("id,sex,g,class\na,f,-1,p\nb,m,2,q\n", *options.split(), status=status)
    assert message in result.stderr and not (tmp_path / "out").exists()
