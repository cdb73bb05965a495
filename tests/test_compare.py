"""`compare` and its classical learners, on simulated data."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

from hdselect import defaults
from hdselect.analyses import peers
from hdselect.analyses.comparison import Outcome, comparison_table, evaluate
from hdselect.analyses.design import Scheme
from hdselect.analyses.learners import LEARNERS
from hdselect.analyses.peers import PEERS, PeerLearner, scaler
from hdselect.analyses.validation import Fold
from hdselect.metrics import auc
from hdselect.samples import Samples

QUICK = ["--folds", 2, "--repeats", 1, "--jobs", 1]


def read(folder, stem="comparison"):
    return pd.read_csv(folder / f"{stem}.tsv", sep="\t", index_col=0)


def planted(seed, classes=3):
    """Skewed values on many scales, with gaps. Features 4, 9 and 14 each mark one class."""
    rng = np.random.default_rng(seed)
    y = np.arange(90) % classes
    logs = rng.normal(size=(90, 20))
    logs[np.arange(90), 4 + 5 * y] += 4
    values = np.exp(logs + np.linspace(-8, 8, 20))
    values[rng.random(values.shape) < 0.02] = np.nan
    values[:, 0], values[:, 1] = np.nan, 7
    return Samples.of(values, y)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", PEERS)
def test_each_peer_finds_planted_features_whatever_their_scale(name, classes):
    if name == "xgboost":
        pytest.importorskip("xgboost")
    panel, new = PeerLearner(name, folds=2).fit(planted(0, classes)), planted(1, classes)
    assert len(panel.features) <= 8
    assert len({4, 9, 14} & set(panel.features)) >= classes - 1
    assert auc(new.y, panel.scores(new)) > 0.9


def test_wide_tables_are_screened_and_positions_stay_the_tables(monkeypatch):
    monkeypatch.setattr(peers, "MOST_FEATURES", 6)
    assert list(PeerLearner("logistic", size=3).fit(planted(0)).features) == [4, 9, 14]


def test_scaling_comes_from_the_training_samples_alone():
    training = np.array([[0, 5], [2, 5], [4, 5], [np.nan, 5]], np.float32)
    new = np.array([[np.nan, 9], [0, 5], [64, 5]], np.float32)
    assert scaler(training, linear=False)(new)[0, 0] == 2
    expected = np.array([[0, 0], [-1, 0], [5, 0]]) / np.std([0, 1, 2, 1])
    np.testing.assert_allclose(scaler(training, linear=True)(new), expected, atol=1e-6)


def test_noise_scores_at_chance_though_the_chosen_features_fit_it():
    rng = np.random.default_rng(0)
    samples = Samples.of(rng.normal(size=(80, 1000)), np.arange(80) % 2)
    learner = PeerLearner("logistic", size=32, folds=2)
    assert auc(samples.y, learner.fit(samples).scores(samples)) > 0.95
    outcome = evaluate(learner, samples, Scheme(repeats=2), jobs=1)
    assert comparison_table(samples, {"logistic": outcome})["auc_low"][0] < 0.5


def test_inner_folds_keep_groups_whole(monkeypatch):
    samples, groups, seen = planted(0), np.arange(90) // 6, []
    monkeypatch.setattr(peers, "_tune", lambda *given: seen.append(given[3]) or (1, 2))
    PeerLearner("tree").fit(samples.grouped(groups))
    assert pd.Series(seen[0]).groupby(groups).nunique().max() == 1


def test_stable_and_shared_features_are_counted():
    samples = planted(0)
    panels = [[1, 2, 3], [1, 2, 3], [1, 2, 3], [1, 2], [1]]
    folds = [
        Fold(0, held, np.eye(3)[samples.y[held]], np.array(panel))
        for held, panel in zip(np.split(samples.rows, 5), panels, strict=True)
    ]
    outcomes = {"tree": Outcome([1, 5], folds, 0), "svm": Outcome([5, 6, 7], folds, 0)}
    row = comparison_table(samples, outcomes).iloc[1]
    columns = ["panel_size", "mean_fold_panel_size", "stable_features", "shared_with_first"]
    assert list(row[columns]) == pytest.approx([3, 2.4, 2, 1])


def test_our_row_is_what_select_reports_and_a_missing_extra_is_named(
    run, simulated, tmp_path, monkeypatch
):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    table = simulated / "cohort.tsv"
    assert "Left out: XGBoost" in run("compare", table, *QUICK, "-o", tmp_path).output
    run("select", table, *QUICK, "--no-report", "-o", tmp_path)
    result, overlap = read(tmp_path), read(tmp_path, "overlap")
    validation = json.loads((tmp_path / "summary.json").read_text())["validation"]
    assert list(result.index) == [name for name in LEARNERS if name != "xgboost"]
    assert result["held_out_auc"]["adaptive"] == pytest.approx(validation["auc"])
    assert set(overlap.query("in_panel_adaptive").index) == set(read(tmp_path, "selected").index)
    assert "marker" in overlap.index[0]
    assert (tmp_path / "comparison.png").exists() and (tmp_path / "comparison.pdf").exists()
    alone = run("compare", table, "--learners", "xgboost", "-o", tmp_path, status=1)
    assert "'xgboost' extra" in alone.output


def test_order_and_jobs_change_nothing(run, simulated, tmp_path):
    table = pd.read_csv(simulated / "cohort.tsv", sep="\t", index_col=0)
    table.iloc[::-1, [*range(59, -1, -1), 60]].to_csv(tmp_path / "reversed.tsv", sep="\t")
    options = [*QUICK, "--learners", "tree,svm", "--no-report"]
    run("compare", simulated / "cohort.tsv", *options, "-o", tmp_path / "a")
    run("compare", tmp_path / "reversed.tsv", *options, "--jobs", 2, "-o", tmp_path / "b")
    for stem in ("comparison", "overlap"):
        first, second = (read(tmp_path / f, stem).filter(regex="^(?!cpu)") for f in "ab")
        pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_feature_list_is_validated_only_if_independent(run, simulated, tmp_path):
    (tmp_path / "list.txt").write_text("s__Simulated_marker_07\n")
    command = ["compare", simulated / "cohort.tsv", "--features", tmp_path / "list.txt", *QUICK]
    command += ["--learners", "adaptive,logistic", "-o", tmp_path]
    assert "No accuracy is claimed" in run(*command).output
    assert read(tmp_path).filter(regex="held_out|auc|stable").isna().all(axis=None)
    run(*command, "--independent-panel", "--no-report")
    assert (read(tmp_path)["held_out_auc"] > 0.7).all()


def test_past_the_published_limit_the_others_go_on(run, simulated, tmp_path, monkeypatch):
    monkeypatch.setattr(defaults, "MAX_SEARCH_FEATURES", 10)
    options = [*QUICK, "--learners", "published,tree", "--size", 3, "--no-report"]
    result = run("compare", simulated / "cohort.tsv", *options, "-o", tmp_path)
    assert "at most 10 features" in result.output
    assert read(tmp_path)["panel_size"].to_dict() == {"tree": 3}


@pytest.mark.parametrize("option", [["--learners", "lasso"], ["--learners", ""], ["--size", 61]])
def test_impossible_options(run, simulated, tmp_path, option):
    result = run("compare", simulated / "cohort.tsv", *option, "-o", tmp_path / "out", status=2)
    assert option[0] in result.output and not (tmp_path / "out").exists()
