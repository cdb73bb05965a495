"""Splits, scores, and the promise that no reported score saw its own samples."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from hdselect.analyses.design import Scheme
from hdselect.analyses.scoring import score_folds, stability
from hdselect.analyses.validation import Fold, fit_and_validate, score_fold
from hdselect.learner import Learner
from hdselect.metrics import auc, fit_temperature, softmax
from hdselect.samples import Samples
from hdselect.splits import assign_folds, shuffled_labels


def noise(seed, n=60, width=30, classes=2):
    rng = np.random.default_rng(seed)
    return Samples.of(rng.random((n, width)), rng.permutation(np.arange(n) % classes))


def by_subject(seed, subjects=24):
    rng = np.random.default_rng(seed)
    subject = np.repeat(np.arange(subjects), rng.integers(1, 6, subjects))
    values = rng.random((subjects, 20))[subject] + rng.random((len(subject), 20)) / 20
    return Samples.of(values, subject % 2).grouped(subject, subject)


@pytest.mark.parametrize("seed", range(5))
def test_auc_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y, fold = rng.permutation(np.arange(60) % 3), np.arange(60) % 2
    scores = rng.normal(size=(60, 3))
    each = [
        roc_auc_score(y[fold == k], softmax(scores[fold == k]), multi_class="ovr") for k in (0, 1)
    ]
    assert auc(y, scores, fold) == pytest.approx(np.mean(each))
    tied = np.c_[np.zeros(60), rng.integers(3, size=60)]
    assert auc(y % 2, tied) == pytest.approx(roc_auc_score(y % 2, tied[:, 1]))
    assert auc(y % 2, tied, fold=y) == auc(y % 2, tied)  # folds of one class are pooled


def test_the_temperature_recovers_the_true_one():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 2, 4000)
    y = (rng.random(4000) < 1 / (1 + np.exp(-odds))).astype(int)
    assert fit_temperature(y, np.c_[np.zeros(4000), odds * 0.01]) == pytest.approx(0.01, rel=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_stratified(seed):
    samples = noise(seed, n=53, classes=3)
    counts = pd.crosstab(assign_folds(samples, 5, np.random.default_rng(seed)), samples.y)
    assert len(counts) == 5
    assert (counts.max() - counts.min()).max() <= 1


@pytest.mark.parametrize(
    "scheme", [Scheme(), Scheme(test_size=20), Scheme(leave_one_group_out=True)]
)
def test_no_split_divides_a_group_inner_or_outer(scheme):
    samples = by_subject(1)
    for training, held in (split for repeat in scheme.splits(samples) for split in repeat):
        assert sorted([*training, *held]) == list(range(len(samples)))
        assert not set(samples.groups[training]) & set(samples.groups[held])
        inner = samples.take(training)
        fold = assign_folds(inner, 5, np.random.default_rng(0))
        assert pd.Series(fold).groupby(inner.groups).nunique().max() == 1


def test_repeats_and_test_size():
    assert [len(Scheme().splits(noise(0, n))) for n in (20, 193, 600)] == [10, 3, 1]
    samples = noise(0, 100)
    for [(_, held)] in Scheme(test_size=20, repeats=3).splits(samples):
        assert np.bincount(samples.y[held]).tolist() == [10, 10]


def test_shuffles_respect_subjects_and_studies():
    samples = by_subject(2)
    subject, study = samples.subjects, samples.subjects // 8
    y = shuffled_labels(samples.grouped(study, subject), np.random.default_rng(0))
    frame = pd.DataFrame({"old": samples.y, "new": y, "subject": subject, "study": study})
    assert (y != samples.y).any()
    assert frame.groupby("subject")["new"].nunique().max() == 1
    totals = frame.drop_duplicates("subject").groupby("study").sum()
    assert totals["old"].equals(totals["new"])

    pairs = Samples.of(np.zeros((40, 1)), np.arange(40) % 2).grouped(*[np.arange(40) // 2] * 2)
    y = shuffled_labels(pairs, np.random.default_rng(0))
    assert (y != pairs.y).any() and (y.reshape(-1, 2).sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    "learner",
    [
        Learner(select=True, levels=[4, 8]),
        Learner("published", select=True, dimensionality=500, levels=[4, 20], prefilter=12),
        Learner("published", dimensionality=500),
    ],
)
def test_held_out_samples_cannot_change_their_fold(learner):
    class Recording:
        def fit(self, samples):
            fits.append(learner.fit(samples))
            return fits[-1]

    samples, fits = noise(3), []
    split = Scheme().splits(samples)[0][0]
    values, y = samples.values.copy(), samples.y.copy()
    values[split[1]], y[split[1]] = 1e3 * values[split[1]] - 500, 1 - y[split[1]]
    first = score_fold(Recording(), 0, split, samples)
    second = score_fold(Recording(), 0, split, replace(samples, values=values, y=y))
    assert not np.array_equal(first.scores, second.scores)
    assert (fits[0].settings, fits[0].temperature) == (fits[1].settings, fits[1].temperature)
    np.testing.assert_equal(fits[0].features, fits[1].features)
    np.testing.assert_equal(fits[0].model.to_arrays(), fits[1].model.to_arrays())


@pytest.mark.parametrize(
    ("learner", "make"),
    [
        (Learner(select=True), noise),
        (Learner("published", select=True, dimensionality=200, levels=2), noise),
        (Learner(), by_subject),
    ],
)
def test_meaningless_labels_score_as_chance(learner, make):
    results = []
    for seed in range(20):
        samples = make(seed)
        _, folds, _ = fit_and_validate(learner, samples, Scheme(repeats=1, seed=seed))
        results.append(score_folds(samples, folds))
    assert 0.42 < np.mean([result["auc"] for result in results]) < 0.58
    assert sum(result["better_than_chance"] for result in results) <= 2


def test_repeats_and_repeated_samples_do_not_narrow_the_interval():
    samples = noise(0)
    scores = np.c_[np.zeros(60), samples.y + samples.values[:, 0] * 2]
    once = score_folds(samples, [Fold(0, samples.rows, scores, None)])["auc_interval"]
    repeated = [Fold(repeat, samples.rows, scores, None) for repeat in range(10)]
    assert score_folds(samples, repeated)["auc_interval"] == pytest.approx(once)
    subject = np.tile(samples.rows, 3)
    copies = Samples.of(samples.values[subject], samples.y[subject]).grouped(subject, subject)
    tripled = score_folds(copies, [Fold(0, copies.rows, scores[subject], None)])
    assert tripled["auc_interval"] == pytest.approx(once)


def test_stability_is_one_for_equal_panels_and_near_zero_for_random_ones():
    rng = np.random.default_rng(0)
    assert stability([Fold(0, None, None, np.arange(5))] * 4, 100) == 1
    drawn = [Fold(0, None, None, rng.permutation(100)[:10]) for _ in range(50)]
    assert abs(stability(drawn, 100)) < 0.05


def test_no_subject_of_a_real_cohort_crosses_a_split(run, real_data, tmp_path):
    table, sheet = (real_data / f"cohorts/ibd_hall{part}.tsv.gz" for part in ("", ".metadata"))
    run("select", table, "--metadata", sheet, "--no-report", "-o", tmp_path)
    folds = pd.read_csv(tmp_path / "folds.tsv", sep="\t")
    subjects = pd.read_csv(sheet, sep="\t", index_col=0)["subject_id"]
    assert folds.groupby(["repeat", folds["sample"].map(subjects)])["fold"].nunique().max() == 1


def test_the_default_panel_of_the_crc_cohort_has_the_papers_markers(run, real_data, tmp_path):
    run("select", real_data / "crc/abundance.tsv.gz", "--no-report", "-o", tmp_path)
    panel = set(pd.read_csv(tmp_path / "selected.tsv", sep="\t")["feature"])
    assert {"s__Gemella_morbillorum", "s__Parvimonas_micra"} <= panel
    assert json.loads((tmp_path / "summary.json").read_text())["validation"]["better_than_chance"]
