"""The scikit-learn estimators."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from hdselect import defaults
from hdselect.errors import DataError, listing
from hdselect.learner import Learner
from hdselect.metrics import softmax
from hdselect.model_file import StoredModel
from hdselect.samples import Samples

NUMBERS: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}


class HDClassifier(ClassifierMixin, BaseEstimator):
    """A hyperdimensional classifier for two or more classes. NaN is a missing value.

    The parameters are the options of `hdselect train`; None is the method's default. Several
    `levels` or `dimensionality` are tuned on inner folds. With a DataFrame, the fit does not depend
    on the order of rows or columns, and prediction finds columns by name.

    Attributes: `classes_`, `class_vectors_` (classes x dimensionality), `levels_`,
    `dimensionality_`, `temperature_`, `n_features_in_` and `feature_names_in_`.

    >>> X = [[0, 5], [1, 6], [0, 7], [8, 6], [9, 5], [7, 7]]
    >>> HDClassifier().fit(X, list("aaabbb")).predict([[9, 6]]).tolist()
    ['b']
    """

    def __init__(
        self,
        method: str = defaults.METHOD,
        *,
        dimensionality: int | Sequence[int] = defaults.DIMENSIONALITY,
        levels: int | Sequence[int] | None = None,
        retrain: int | None = None,
        folds: int = defaults.FOLDS,
        seed: int = defaults.SEED,
        jobs: int | None = None,
    ):
        self.method = method
        self.dimensionality = dimensionality
        self.levels = levels
        self.retrain = retrain
        self.folds = folds
        self.seed = seed
        self.jobs = jobs

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit to samples x features. Inner folds keep each of the `groups` whole."""
        learner = Learner(select=isinstance(self, HDSelector), **self.get_params())
        ids = X.index if isinstance(X, pd.DataFrame) else None
        X, y = validate_data(self, X, y, **NUMBERS)
        check_classification_targets(y)
        names = getattr(self, "feature_names_in_", None)
        samples, classes = Samples.in_order(_contiguous(X), y, ids, names)
        if len(classes) < 2:
            raise DataError(f"All samples are of one class, {classes[0]}, and two are needed.")
        if groups is not None:
            if len(groups) != len(X):
                raise DataError(f"There are {len(groups)} groups for {len(X)} samples.")
            samples = samples.grouped(pd.factorize(np.asarray(groups)[samples.rows])[0])
        known = [] if ids is None else ids[samples.rows]
        listed = None if names is None else list(names)
        stored = StoredModel.of(
            learner, learner.fit(samples), samples, known, list(classes), listed
        )
        return self._hold(stored, classes)

    def predict(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return self.classes_[scores.argmax(axis=1)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Samples x classes, as if the classes were equally common: not a risk in a population."""
        return softmax(self._scores(X))

    def decision_function(self, X: Any) -> np.ndarray:
        """The log odds of `classes_[1]`; for more classes, a score for each."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `load_model` and `hdselect predict`."""
        check_is_fitted(self)
        self.model_.save(path)

    def _hold(self, stored: StoredModel, classes: np.ndarray) -> Self:
        self.model_, self.classes_, self.n_features_in_ = stored, classes, stored.n_features
        if stored.names is not None:
            self.feature_names_in_ = np.array(stored.names, object)
        self.class_vectors_ = stored.fitted.model.class_vectors
        self.temperature_ = stored.fitted.temperature
        self.levels_ = stored.fitted.settings.levels
        self.dimensionality_ = stored.fitted.settings.dimensionality
        return self

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        fitted = self.model_.fitted
        if self._by_name(X):
            values = check_array(self._columns(X, fitted.features), **NUMBERS)
            return fitted.panel_scores(Samples.of(_contiguous(values)))
        return fitted.scores(
            Samples.of(_contiguous(validate_data(self, X, reset=False, **NUMBERS)))
        )

    def _by_name(self, X: Any) -> bool:
        return isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_")

    def _columns(self, X: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
        names = pd.Index(self.feature_names_in_[positions])
        if len(absent := names[~names.isin(X.columns)]):
            raise DataError(f"X lacks features that the model uses: {listing(absent)}.")
        if len(twice := names.intersection(X.columns[X.columns.duplicated()])):
            raise DataError(f"X has these features more than once: {listing(twice)}.")
        return X[names]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        # Levels that are rotated by a position or two tell few features apart poorly.
        tags.classifier_tags.poor_score = self.method == "published"
        return tags


class HDSelector(SelectorMixin, HDClassifier):
    """Searches for a panel of features, then transforms to it and predicts from it.

    The parameters are the options of `hdselect select`. `fit` is one search, and its scores are
    optimistic: wrap it in cross-validation to learn how well the panel will hold.

    Attributes, beside those of `HDClassifier`: `support_`, `compact_support_`, `search_score_`,
    `models_evaluated_`, and `path_`, a DataFrame with the columns of path.tsv.

    >>> X = [[0, 5], [1, 6], [0, 7], [8, 6], [9, 5], [7, 7]]
    >>> HDSelector(size=1).fit(X, list("aaabbb")).get_support().tolist()
    [True, False]
    """

    def __init__(
        self,
        method: str = defaults.METHOD,
        *,
        dimensionality: int | Sequence[int] = defaults.DIMENSIONALITY,
        levels: int | Sequence[int] | None = None,
        retrain: int | None = None,
        folds: int = defaults.FOLDS,
        direction: str = defaults.DIRECTION,
        size: int | None = None,
        min_features: int = defaults.MIN_FEATURES,
        threshold: float | None = None,
        uncertainty: float = defaults.UNCERTAINTY,
        compact_accuracy: float = defaults.COMPACT_ACCURACY,
        prefilter: int | None = None,
        seed: int = defaults.SEED,
        jobs: int | None = None,
    ):
        shared = {"levels": levels, "retrain": retrain, "folds": folds, "seed": seed, "jobs": jobs}
        super().__init__(method, dimensionality=dimensionality, **shared)  # type: ignore[arg-type]
        self.direction = direction
        self.size = size
        self.min_features = min_features
        self.threshold = threshold
        self.uncertainty = uncertainty
        self.compact_accuracy = compact_accuracy
        self.prefilter = prefilter

    def transform(self, X: Any) -> Any:
        """Keep the panel's columns."""
        check_is_fitted(self)
        if self._by_name(X):
            return self._columns(X, self.get_support(indices=True)).to_numpy()
        return super().transform(X)

    def _hold(self, stored: StoredModel, classes: np.ndarray) -> Self:
        search, every = stored.fitted.search, np.arange(stored.n_features)
        assert search is not None
        compact = stored.learner.compact(search)
        self.support_ = np.isin(every, stored.fitted.features)
        self.compact_support_ = np.isin(every, compact.features if compact else [])
        self.search_score_, self.models_evaluated_ = search.best_score, search.models_evaluated
        names = every if stored.names is None else np.array(stored.names, object)
        self.path_ = pd.DataFrame(stored.fitted.path_rows(names))
        return super()._hold(stored, classes)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_


def load_model(path: str | PathLike[str]) -> HDClassifier:
    """Open a model.npz: an `HDSelector` if a search made it, or else an `HDClassifier`."""
    stored = StoredModel.load(path)
    estimator = HDSelector() if stored.learner.select else HDClassifier()
    options = {name: getattr(stored.learner, name) for name in estimator.get_params()}
    estimator.set_params(**{name: value for name, value in options.items() if value is not None})
    return estimator._hold(stored, np.array(stored.classes))


def _contiguous(X: np.ndarray) -> np.ndarray:
    if max(np.fmax.reduce(X, None), -np.fmin.reduce(X, None)) > np.finfo(np.float32).max:
        raise DataError("X has values beyond 3e38, the range of float32. Rescale them.")
    return X if X.flags.forc else np.ascontiguousarray(X)
