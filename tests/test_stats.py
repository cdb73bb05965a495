"""`stats` against SciPy, a slow stratified test and the 2024 paper. Other data is simulated."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hdselect.analyses import ranks
from hdselect.analyses.statistics import Cutoffs, feature_statistics
from hdselect.tables import Table


def simulate(classes=2, dtype=np.float64, order="C"):
    """Ties, zeros and missing values, in unequal classes and four strata."""
    rng = np.random.default_rng(classes)
    codes = rng.choice(classes, 90, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    values = rng.lognormal(codes[:, None] * np.linspace(0, 1, 24), 1)
    values[:, ::2] = values[:, ::2].round()
    values[rng.random(values.shape) < np.linspace(0, 0.6, 24)] = 0
    values[rng.random(values.shape) < 0.05] = np.nan
    strata = np.where(codes == 0, rng.integers(3, size=90), rng.integers(4, size=90))
    return table_of(np.array(values, dtype, order=order), [f"c{c}" for c in codes], strata)


def table_of(values, labels, strata=None):
    samples = [f"s{i}" for i in range(len(labels))]
    features = [f"f{i:02}" for i in range(values.shape[1])]
    metadata = pd.DataFrame({"study": strata}, index=samples).astype(str)
    positive = "c1" if len(set(labels)) == 2 else None
    return Table(values, samples, features, pd.Series(labels, samples), positive, metadata)


def by_name(table, **options):
    return feature_statistics(table, Cutoffs(), **options).set_index("feature").sort_index()


def groups(table, feature):
    return [part.dropna().astype(float) for _, part in table.values[feature].groupby(table.labels)]


def read(folder):
    return pd.read_csv(folder / "stats.tsv", sep="\t", index_col="feature")


@pytest.mark.parametrize(("dtype", "order"), [(np.float64, "C"), (np.float32, "F")])
def test_two_classes_agree_with_scipy(dtype, order):
    table = simulate(2, dtype, order)
    corrected, plain = by_name(table), by_name(table, correct_ties=False)
    for feature, row in corrected.iterrows():
        control, case = groups(table, feature)
        expected = stats.mannwhitneyu(case, control, use_continuity=False, method="asymptotic")
        assert row["p_value"] == pytest.approx(expected.pvalue)
        assert plain["p_value"][feature] == pytest.approx(stats.ranksums(case, control).pvalue)
        assert row["log2_fold_change"] == pytest.approx(np.log2(case.mean() / control.mean()))
        assert row["prevalence_c1"] == pytest.approx((case > 0).mean())
        assert row["mean_c0"] == pytest.approx(control.mean())
    np.testing.assert_allclose(
        corrected["fdr"], stats.false_discovery_control(corrected["p_value"])
    )


def test_more_classes_agree_with_scipy_when_one_is_never_measured():
    table = simulate(4)
    for column, name in enumerate(["c0", "c2", "c3"]):
        table.matrix[table.labels == name, column] = np.nan
    for feature, row in by_name(table).iterrows():
        parts = [part for part in groups(table, feature) if len(part)]
        means = [part.mean() for part in parts]
        assert row["p_value"] == pytest.approx(stats.kruskal(*parts).pvalue)
        if min(means) > 0:
            assert row["log2_fold_change"] == pytest.approx(np.log2(max(means) / min(means)))


@pytest.mark.parametrize("classes", [2, 4])
def test_the_stratified_test_agrees_with_its_definition(classes):
    table = simulate(classes)
    members = pd.get_dummies(table.labels).astype(float)
    for feature, p_value in by_name(table, block="study")["p_value"].items():
        sums, covariance = 0, 0
        for _, part in table.values[feature].dropna().groupby(table.column("study")):
            scores = stats.rankdata(part) / (len(part) + 1)
            centred = (members.loc[part.index] - members.loc[part.index].mean()).to_numpy()
            sums += scores @ centred
            covariance += scores.var(ddof=1) * centred.T @ centred
        statistic = sums @ np.linalg.pinv(covariance, 1e-9) @ sums
        assert p_value == pytest.approx(stats.chi2.sf(statistic, classes - 1))


def test_blocking_removes_a_difference_between_studies():
    rng = np.random.default_rng(0)
    study = np.arange(200) % 2
    case = rng.random(200) < 0.2 + 0.6 * study
    values = rng.random((200, 50)) + study[:, None]
    table = table_of(values, [f"c{int(c)}" for c in case], study)
    assert by_name(table)["fdr"].max() < 0.001
    assert by_name(table, block="study")["fdr"].min() > 0.05


def test_zero_means_constants_and_unmeasured_features():
    nan = np.nan
    values = np.array(
        [[0, 0, 3, nan, nan], [0, 0, 3, nan, nan], [4, 0, 3, 1, nan], [8, 0, 3, 2, nan]]
    )
    result = by_name(table_of(values, ["c0", "c0", "c1", "c1"]))
    np.testing.assert_allclose(result["log2_fold_change"], [np.log2(6 / (4 / 8)), 0, 0, nan, nan])
    assert list(result["p_value"][1:]) == [1] * 4
    assert list(result["higher_in"].fillna("")) == ["c1", "", "", "", ""]


def test_negative_values_have_no_fold_change_and_can_be_significant():
    table = simulate()
    table.matrix[:, -1] = (table.labels == "c1") - 0.5
    result = by_name(table)
    assert result["log2_fold_change"].isna().all()
    assert result["significant"].iloc[-1]


def test_order_blocks_and_jobs_change_nothing(monkeypatch):
    table = simulate(3)
    table.matrix[:, 5] = table.matrix[:, 4]
    expected = feature_statistics(table, Cutoffs(), "study")
    rng = np.random.default_rng(1)
    rows, columns = rng.permutation(90), np.arange(24)[::-1]
    shuffled = table_of(
        table.matrix[rows][:, columns],
        list(table.labels.iloc[rows]),
        list(table.column("study").iloc[rows]),
    )
    shuffled.features.reverse()
    monkeypatch.setattr(ranks, "BLOCK_CELLS", 1)
    monkeypatch.setattr(ranks, "FEWEST_IN_BLOCK", 5)
    result = feature_statistics(shuffled, Cutoffs(), "study", jobs=2)
    pd.testing.assert_frame_equal(result, expected, check_exact=True)


def test_the_command_finds_the_markers_and_a_list_only_narrows(run, simulated, tmp_path):
    run("stats", simulated / "cohort.tsv", "-o", tmp_path / "all")
    whole = read(tmp_path / "all")
    assert all("marker" in name for name in whole.index[:4]) and whole["significant"][:4].all()
    assert {"stats.png", "stats.pdf"} < {path.name for path in (tmp_path / "all").iterdir()}
    for names in (list(whole.index[[2, 30]]), []):
        listed = tmp_path / "list.tsv"
        listed.write_text("\n".join(["feature", *names]) + "\n")
        run("stats", simulated / "cohort.tsv", "--features", listed, "-o", tmp_path / "few")
        assert read(tmp_path / "few")["fdr"].to_dict() == whole["fdr"][names].to_dict()


def test_listed_features_match_by_lineage_and_absent_ones_are_named(run, simulated, tmp_path):
    listed = tmp_path / "list.txt"
    command = ["stats", simulated / "cohort.tsv", "--features", listed, "--no-report"]
    listed.write_text("k__Bacteria|g__Genus7|s__Simulated_marker_07\ns__Unknown\n")
    assert "not in the table (1): 's__Unknown'" in run(*command, "-o", tmp_path).output
    assert list(read(tmp_path).index) == ["s__Simulated_marker_07"]
    listed.write_text("s__Unknown\n")
    assert "none of the features" in run(*command, "-o", tmp_path, status=1).output


@pytest.mark.parametrize(
    ("option", "value"), [("--min-log2-fold-change", 9), ("--max-p-value", 0), ("--max-fdr", 0)]
)
def test_each_cut_off_applies(run, simulated, tmp_path, option, value):
    run("stats", simulated / "cohort.tsv", option, value, "--no-report", "-o", tmp_path)
    assert not read(tmp_path)["significant"].any()


def test_metadata_cautions_and_errors(run, simulated, tmp_path):
    sheet = pd.read_csv(simulated / "metadata.tsv", sep="\t")
    sheet["subject_id"] = np.arange(len(sheet)) // 2
    sheet["site"] = ["", *sheet["gender"][1:]]
    sheet.to_csv(tmp_path / "sheet.tsv", sep="\t", index=False)
    command = ["stats", simulated / "cohort.tsv", "--metadata", tmp_path / "sheet.tsv"]
    command += ["--no-report", "-o", tmp_path / "out"]
    assert "is empty for 'sim001'" in run(*command, "--block", "site", status=1).output
    assert "two classes" in run(*command, "--block", "study_condition", status=1).output
    assert not (tmp_path / "out").exists()
    assert "not independent" in run(*command).output
    assert "not independent" not in run(*command, "--block", "subject_id").output


@pytest.fixture(scope="module")
def prepared(run, real_data, tmp_path_factory):
    folder, crc = tmp_path_factory.mktemp("crc"), real_data / "crc"
    options = (
        "--label study_condition --classes CRC,control --in-every study_name --min-total 1 "
        "--min-prevalence 5 --stratify gender --stratify age_category --presence --no-report"
    )
    inputs = [crc / "profiles.tsv.gz", "--metadata", crc / "metadata.tsv.gz"]
    run("prepare", *inputs, *options.split(), "-o", folder)
    return folder


@pytest.mark.parametrize(
    ("stratum", "species", "expected"),
    [
        ("all", "Gemella_morbillorum", [0.3960, 0.0326, 3.60, 1.32e-5]),
        ("all", "Parvimonas_micra", [0.4653, 0.0978, 2.25, 1.05e-5]),
        ("male", "Parvimonas_micra", [0.4478, 0.0755, 2.57, 4.77e-4]),
        ("male", "Bifidobacterium_pseudocatenulatum", [0.2388, 0.6038, -1.34, 6.15e-4]),
        ("female", "Gemella_morbillorum", [0.5, 0.0256, 4.29, 5.05e-4]),
        ("adult", "Parvimonas_micra", [0.5932, 0.06, 3.31, 1.72e-6]),
    ],
)
def test_the_statistics_of_the_2024_paper(run, prepared, tmp_path, stratum, species, expected):
    table = prepared / f"{stratum}.presence.tsv"
    run("stats", table, "--no-tie-correction", "--no-report", "-o", tmp_path)
    row = read(tmp_path).loc[f"s__{species}"]
    found = row[["prevalence_CRC", "prevalence_control", "log2_fold_change", "p_value"]]
    assert list(found) == pytest.approx(expected, rel=0.01)
    assert row["significant"]
