import doctest

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from hdselect import HDClassifier, HDSelector, estimators, load_model, read_table

SMALL = {"dimensionality": 1000, "levels": 10}
EACH = [
    HDClassifier(),
    HDSelector(),
    HDClassifier("published", **SMALL),
    HDSelector("published", **SMALL),
]


@pytest.fixture(scope="module")
def cohort(simulated):
    table = read_table(simulated / "cohort.tsv")
    return table.values, table.labels


@parametrize_with_checks(EACH)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_docstring_examples():
    assert doctest.testmod(estimators) == (0, 4)


def test_pipeline_and_grid_search_keep_feature_names(cohort):
    X, y = cohort
    pipeline = make_pipeline(HDSelector(), LogisticRegression()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"hdselector__size": [1, 4]}, cv=3).fit(X, y)
    names = search.best_estimator_[-1].feature_names_in_
    assert len(names) == 4 and all("marker" in name for name in names)


@pytest.mark.parametrize("estimator", EACH)
def test_order_threads_and_saving_change_nothing(estimator, cohort, tmp_path):
    X, y = cohort
    make, options = type(estimator), estimator.get_params()
    first = make(**options | {"jobs": 1}).fit(X, y)
    mixed = X.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    make(**options | {"jobs": 3}).fit(mixed, y[mixed.index]).save(tmp_path / "model")
    second = load_model(tmp_path / "model")
    assert type(second) is make and second.get_params() == options
    assert np.array_equal(first.predict_proba(X), second.predict_proba(X))
    assert np.array_equal(first.predict(X), first.classes_[first.predict_proba(X).argmax(axis=1)])
    assert first.class_vectors_.shape == (2, options["dimensionality"])
    if make is HDSelector:
        pd.testing.assert_frame_equal(first.path_, second.path_)
        panel = first.get_feature_names_out()
        assert np.array_equal(second.predict(X[panel]), first.predict(X))
        assert np.array_equal(first.transform(mixed), mixed[panel])


def test_bare_arrays_and_number_labels_survive_saving(cohort, tmp_path):
    X, y = cohort[0].to_numpy(), (cohort[1] == "CRC").astype(int).to_numpy()
    fitted = HDSelector(size=3).fit(X, y)
    fitted.save(tmp_path / "model.npz")
    assert np.array_equal(load_model(tmp_path / "model.npz").predict(X), fitted.predict(X))


def test_a_missing_feature_is_named(cohort):
    X, y = cohort
    with pytest.raises(ValueError, match="marker_07"):
        HDClassifier().fit(X, y).predict(X.drop(columns="s__Simulated_marker_07"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"retrain": 3}, "only to --method published"),
        ({"method": "other"}, "adaptive or published"),
        ({"levels": 2.5}, "whole number"),
        ({"size": 61}, "more than the 60"),
        ({"dimensionality": 10**7}, "100,000"),
    ],
)
def test_impossible_options_are_refused(options, message, cohort):
    with pytest.raises(ValueError, match=message):
        HDSelector(**options).fit(*cohort)
