"""train, select and predict, through the real command line."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from hdselect import defaults
from hdselect.runs import learn

QUICK = ["--repeats", 1, "--no-report"]
METHODS = [["--method", "adaptive"], ["--method", "published", "--levels", 50]]


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def table(folder, stem):
    return pd.read_csv(folder / f"{stem}.tsv", sep="\t")


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


@pytest.fixture
def cohort(simulated):
    return pd.read_csv(simulated / "cohort.tsv", sep="\t", index_col=0)


@pytest.fixture
def save(tmp_path):
    def write(frame, name="table.tsv"):
        frame.to_csv(tmp_path / name, sep="\t")
        return tmp_path / name

    return write


@pytest.fixture
def study(simulated):
    metadata = ["--metadata", simulated / "metadata.tsv", "--label", "study_condition"]
    return [simulated / "profiles.tsv", *metadata]


@pytest.fixture(scope="module")
def selected(run, simulated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("selected")
    return folder, run("select", simulated / "cohort.tsv", "-o", folder).output


def test_select_finds_the_planted_markers_and_says_how_sure_it_is(selected):
    folder, output = selected
    panel, result = table(folder, "selected"), summary(folder)
    assert panel["feature"][:4].str.contains("marker").all() and len(panel) <= 8
    assert panel.set_index("feature")["higher_in"]["s__Simulated_marker_48"] == "control"
    assert (panel["selection_frequency"][:4] > 0.9).all()
    low, high = result["validation"]["auc_interval"]
    assert 0.8 < low < result["validation"]["auc"] < high <= 1
    assert output.startswith("Held-out AUC") and "optimistic" in output and str(folder) in output
    assert table(folder, "path").query("chosen")["size"].tolist() == [len(panel)]
    assert len(table(folder, "predictions")) == 120 and len(table(folder, "folds")) == 600
    assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("command", ["train", "select"])
def test_order_and_jobs_leave_the_tables_the_same(run, cohort, save, tmp_path, command, method):
    cohort.iloc[::7, 3] = np.nan
    mixed = cohort.iloc[:, [*np.random.default_rng(0).permutation(60), 60]].sample(
        frac=1, random_state=0
    )
    run(command, save(cohort), *method, *QUICK, "--jobs", 1, "-o", tmp_path / "a")
    run(command, save(mixed), *method, *QUICK, "--jobs", 3, "-o", tmp_path / "b")
    assert contents(tmp_path / "a", "*.tsv") == contents(tmp_path / "b", "*.tsv")
    assert summary(tmp_path / "a")["missing_values"] == 18


@pytest.mark.parametrize("method", METHODS)
def test_a_new_process_predicts_the_same(run, simulated, tmp_path, method):
    run("select", simulated / "cohort.tsv", *method, "--repeats", 0, "--no-report", "-o", tmp_path)
    predict = ["predict", tmp_path / "model.npz", simulated / "new_cohort.tsv", "-o"]
    run(*predict, tmp_path / "here")
    subprocess.run([sys.executable, "-m", "hdselect", *predict, tmp_path / "there"], check=True)
    assert contents(tmp_path / "here") == contents(tmp_path / "there")
    assert summary(tmp_path)["validation"] is None
    assert summary(tmp_path / "here")["validation"]["samples"] == 40


def test_predict_scores_only_samples_that_are_new(run, selected, simulated, save, tmp_path):
    model = selected[0] / "model.npz"
    run("predict", model, simulated / "cohort.tsv", "-o", tmp_path / "old")
    assert summary(tmp_path / "old")["validation"] is None
    assert b"sim001" not in model.read_bytes()
    # Another cohort that happens to use the same IDs.
    new = pd.read_csv(simulated / "new_cohort.tsv", sep="\t", index_col=0)
    run("predict", model, save(new.rename(lambda name: "sim" + name[3:])), "-o", tmp_path / "new")
    assert summary(tmp_path / "new")["validation"]["samples"] == 40
    assert summary(tmp_path / "new")["validation"]["auc"] > 0.85


def test_shared_ids_are_no_clash_even_for_one_binary_feature(run, cohort, save, tmp_path):
    presence = (cohort.iloc[:, :-1] > 0).astype(int).assign(label=cohort["study_condition"])
    first, second = presence[:60], presence[60:].set_axis(presence.index[:60])
    run("select", save(first), "--size", 1, "--repeats", 0, "--no-report", "-o", tmp_path / "m")
    panel = [*table(tmp_path / "m", "selected")["feature"], "label"]
    for frame, known in ((second, 0), (first, 60), (first[panel], 60)):
        run("predict", tmp_path / "m/model.npz", save(frame), "-o", tmp_path / "p")
        assert summary(tmp_path / "p")["training_samples"] == known


def test_predict_takes_one_sample_without_a_label(run, selected, cohort, save, tmp_path):
    run("predict", selected[0] / "model.npz", save(cohort.iloc[:1, :-1]), "-o", tmp_path / "out")
    assert list(table(tmp_path / "out", "predictions"))[:4] == [
        *("sample", "predicted", "probability_CRC", "probability_control")
    ]


def test_a_feature_list_is_validated_only_if_it_is_independent(run, selected, simulated, tmp_path):
    train = ["train", simulated / "cohort.tsv", "--features", selected[0] / "selected.tsv", *QUICK]
    assert "--independent-panel" in run(*train, "-o", tmp_path).output
    assert summary(tmp_path)["validation"] is None and table(tmp_path, "predictions").empty
    run(*train, "--independent-panel", "-o", tmp_path)
    assert summary(tmp_path)["validation"]["auc"] > 0.9


def test_prepare_does_not_hide_a_feature_list_or_repeated_subjects(
    run, selected, cohort, save, tmp_path
):
    run("prepare", save(cohort), "--features", selected[0] / "selected.tsv", "-o", tmp_path / "a")
    run("train", tmp_path / "a/all.abundance.tsv", *QUICK, "-o", tmp_path / "a")
    assert summary(tmp_path / "a")["validation"] is None

    sheet = save(cohort[[]].assign(patient=np.arange(120) // 3), "sheet.tsv")
    run("prepare", save(cohort), "--metadata", sheet, "-o", tmp_path / "b")
    run("train", tmp_path / "b/all.abundance.tsv", *QUICK, "-o", tmp_path / "b")
    result = summary(tmp_path / "b")
    assert (result["parameters"]["groups"], result["features"]) == ("patient", 60)


def test_chance_comes_first(run, cohort, save, tmp_path):
    cohort["study_condition"] = np.random.default_rng(0).permutation(cohort["study_condition"])
    output = run("select", save(cohort), *QUICK, "--permutations", 4, "-o", tmp_path / "out").output
    assert output.startswith("No better than chance")
    assert next(iter(summary(tmp_path / "out").values())).startswith("No better than chance")


def test_an_unreached_threshold_comes_first(run, simulated, tmp_path):
    options = ["--method", "published", "--accuracy_threshold", 100, "--compact-accuracy", 100]
    output = run(
        "select", simulated / "cohort.tsv", *options, "--repeats", 0, "-o", tmp_path
    ).output
    assert output.startswith("No feature set reached") and table(tmp_path, "compact").empty


def test_groups_permutations_and_covariates(run, study, tmp_path):
    options = ["--groups", "study_name", "--leave-one-group-out", "--covariates", "age,gender"]
    run("train", *study, *options, "--permutations", 19, "--no-report", "-o", tmp_path)
    validation = summary(tmp_path)["validation"]
    assert table(tmp_path, "groups")["group"].tolist() == ["sim_north", "sim_south"]
    assert validation["p_value"] == 0.05 and validation["covariates"]["auc"] < 0.65


def test_tuning_skips_impossible_pairs(run, study, tmp_path):
    options = ["--levels", "2,400", "--dimensionality", "500,2000", "--test-size", 20]
    run("train", *study, "--method", "published", *options, *QUICK, "-o", tmp_path)
    tuning = table(tmp_path, "tuning")
    assert tuning[["dimensionality", "levels"]].values.tolist() == [
        [500, 2],
        [2000, 2],
        [2000, 400],
    ]
    assert tuning["inner_accuracy"].idxmax() == tuning["chosen"].idxmax()
    assert len(table(tmp_path, "predictions")) == 24


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("columns", [[0], [8, 9]])
def test_one_feature_or_constant_ones_work(run, cohort, save, tmp_path, method, columns):
    cohort.iloc[:, 8:10] = 5
    run(
        "select",
        save(cohort.iloc[:, [*columns, 60]]),
        *method,
        "--repeats",
        1,
        "-o",
        tmp_path / "o",
    )
    assert summary(tmp_path / "o")["validation"]["better_than_chance"] == (columns == [0])


@pytest.mark.parametrize(
    ("rows", "options", "status", "message"),
    [
        (slice(None, None, 2), [], 1, "one class, 'CRC'"),
        (slice(7), [], 1, "'control' has 3 sample(s), too few for 5 folds: --folds 3"),
        (slice(None), ["--retrain", 3], 2, "--retrain applies only to --method published"),
        (slice(None), ["--leave-one-group-out"], 2, "needs --groups"),
        (slice(None), ["--levels", "x"], 2, "--levels"),
        (slice(None), ["--method", "published", "--levels", 6000], 2, "at least 12,000"),
        (slice(None), ["--method", "published"], 1, "at most 59 features, not 60. Add --prefilter"),
    ],
)
def test_refusals_are_short_and_write_nothing(
    run, cohort, save, tmp_path, monkeypatch, rows, options, status, message
):
    monkeypatch.setattr(defaults, "MAX_SEARCH_FEATURES", 59)
    result = run("select", save(cohort.iloc[rows]), *options, "-o", tmp_path / "out", status=status)
    assert message in result.stderr and len(result.stderr.splitlines()) <= 2
    assert not (tmp_path / "out").exists()


def test_bad_model_files_say_what_they_are(run, selected, simulated, tmp_path):
    whole = (selected[0] / "model.npz").read_bytes()
    (tmp_path / "truncated").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text").write_text("sample\tvalue\n")
    np.savez(tmp_path / "foreign.npz", values=np.zeros(3))
    arrays = dict(np.load(selected[0] / "model.npz"))
    np.savez(tmp_path / "partial.npz", **{k: v for k, v in arrays.items() if k != "scale"})
    np.savez(tmp_path / "uneven.npz", **arrays | {"scale": arrays["scale"][:1]})
    header = arrays["header"].tobytes().replace(b'"format": 1', b'"format": 2')
    np.savez(tmp_path / "newer.npz", **arrays | {"header": np.frombuffer(header, np.uint8)})
    expected = {"truncated": "is truncated", "text": "is not an", "foreign.npz": "is not an"}
    expected |= {"partial.npz": "damaged", "uneven.npz": "damaged", "newer.npz": "newer hdselect"}
    for name, message in expected.items():
        arguments = [tmp_path / name, simulated / "cohort.tsv", "-o", tmp_path / "out"]
        assert message in run("predict", *arguments, status=1).stderr


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_failed_run_leaves_the_earlier_one_whole(run, simulated, tmp_path, monkeypatch, failure):
    def fail(*_):
        raise failure

    run("select", simulated / "cohort.tsv", *QUICK, "-o", tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(learn, "write_tsv", fail)
    run("train", simulated / "new_cohort.tsv", *QUICK, "-o", tmp_path, status=1)
    assert contents(tmp_path) == before


def test_a_rerun_replaces_its_own_files_and_no_others(run, simulated, tmp_path):
    data = simulated / "cohort.tsv"
    (tmp_path / "notes.txt").write_text("mine")
    run("select", data, *QUICK, "-o", tmp_path)
    run("predict", tmp_path / "model.npz", data, "-o", tmp_path, status=1)
    run("train", data, "--features", tmp_path / "selected.tsv", "-o", tmp_path, status=1)
    assert summary(tmp_path)["command"] == "select"
    run("train", data, *QUICK, "-o", tmp_path)
    assert not (tmp_path / "selected.tsv").exists() and (tmp_path / "notes.txt").exists()


def test_help_imports_no_numerical_library():
    code = "import sys; from hdselect.cli import main; main(['--help'], standalone_mode=False); "
    check = "assert not {'numpy', 'pandas', 'polars', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code + check], check=True)
