"""Five classical learners, each choosing a panel by its own importances.

All that a peer learns (medians, scales, the ranking, its setting and the panel size) comes from
the samples that it is given, and within those from the training side of each inner fold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from hdselect import defaults
from hdselect.errors import import_extra
from hdselect.learner import one_blas_thread
from hdselect.methods.adaptive import strongest_features
from hdselect.methods.base import within
from hdselect.metrics import auc, balanced_weights
from hdselect.samples import Samples
from hdselect.splits import assign_folds, splits_of

LARGEST_PANEL = 128  # as in the adaptive search
MOST_FEATURES = 5_000  # wider tables are screened first, or every fit would copy gigabytes


class Peer(NamedTuple):
    build: Callable[[Any, int], Any]  # (setting, seed) -> a scikit-learn classifier
    settings: tuple[Any, ...] = (None,)  # tried in the inner folds, most regularised first
    linear: bool = False
    final: Any = None  # a costlier setting for the fits that follow the inner folds


def _xgboost(_: None, seed: int) -> Any:
    xgboost = import_extra("xgboost", "xgboost", "The XGBoost learner")
    return xgboost.XGBClassifier(
        n_estimators=50, learning_rate=0.15, max_depth=3, n_jobs=1, random_state=seed
    )


PEERS = {
    "forest": Peer(
        lambda trees, seed: RandomForestClassifier(trees, random_state=seed), (30,), final=300
    ),
    "tree": Peer(
        lambda leaf, seed: DecisionTreeClassifier(min_samples_leaf=leaf, random_state=seed),
        (15, 5, 1),
    ),
    "svm": Peer(lambda c, seed: LinearSVC(C=c, dual=False), (0.001, 0.01, 0.1), linear=True),
    "logistic": Peer(
        lambda c, seed: LogisticRegression(C=c, max_iter=1000), (0.01, 0.1, 1), linear=True
    ),
    "xgboost": Peer(_xgboost),
}


def scaler(training: np.ndarray, linear: bool) -> Callable[[np.ndarray], np.ndarray]:
    """Fill missing values with medians, and for a linear learner take logs and standardise.

    Abundances span orders of magnitude, so without logs a few samples would decide the fit.
    """
    fill = np.zeros(training.shape[1], training.dtype)
    measured = ~np.isnan(training).all(axis=0)
    fill[measured] = np.ma.median(np.ma.masked_invalid(training[:, measured]), axis=0)

    def filled(values: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(values), fill, values)

    if not linear:
        return filled
    known = filled(training)
    # Zero stands at half of the feature's least positive value. Signed data is left unlogged.
    zero = np.min(known, axis=0, where=known > 0, initial=np.finfo(known.dtype).max) / 2
    signed = (known < 0).any()

    def logged(values: np.ndarray) -> np.ndarray:
        values = filled(values).astype(float)
        return values if signed else np.log(np.maximum(values, zero))

    known = logged(known)
    mean, spread = known.mean(axis=0), np.where(np.ptp(known, axis=0), known.std(axis=0), np.inf)
    return lambda values: (logged(values) - mean) / spread


class Trained:
    """One classifier, trained with balanced classes on scaled values."""

    def __init__(self, classifier: Any, values: np.ndarray, y: np.ndarray, classes: int) -> None:
        self.known, codes = np.unique(y, return_inverse=True)
        self.classes = classes
        with config_context(assume_finite=True, skip_parameter_validation=True):
            self.classifier = classifier.fit(values, codes, sample_weight=balanced_weights(codes))

    def ranking(self, least: int | None) -> np.ndarray:
        """The features that it uses, most important first, made up to `least`. Ties go by name."""
        if hasattr(self.classifier, "coef_"):
            importance = np.abs(self.classifier.coef_).sum(axis=0)
        else:
            importance = self.classifier.feature_importances_
        return np.argsort(-importance, kind="stable")[: max(np.sum(importance > 0), least or 1)]

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Samples x classes, on a log scale. A class that training lacked comes last."""
        if hasattr(self.classifier, "coef_"):
            own = self.classifier.decision_function(values)
            own = own if own.ndim == 2 else np.column_stack([np.zeros_like(own), own])
        else:
            own = np.log(self.classifier.predict_proba(values).astype(float) + 1e-6)
        scores = np.full((len(values), self.classes), -1e6)
        scores[:, self.known] = own
        return scores


@dataclass
class Panel:
    """Chosen feature positions, and the model that was refitted on them."""

    features: np.ndarray
    scale: Callable[[np.ndarray], np.ndarray]
    model: Trained

    def scores(self, samples: Samples) -> np.ndarray:
        return self.model.scores(self.scale(samples.keep(self.features).by_sample()))


@dataclass(frozen=True)
class PeerLearner:
    """One of PEERS, for nested validation. Without a `size`, inner folds choose one."""

    name: str
    size: int | None = None
    folds: int = defaults.FOLDS
    seed: int = defaults.SEED

    def fit(self, samples: Samples) -> Panel:
        """Rank features, keep as many as the inner folds favour, and refit on those."""
        peer, y, classes = PEERS[self.name], samples.y, samples.n_classes
        seed = self.seed % 2**32  # scikit-learn takes no larger one
        kept, most = np.arange(samples.n_features), max(MOST_FEATURES, self.size or 0)
        with one_blas_thread():
            if len(kept) > most:
                kept = strongest_features(samples, most, 1)
            values = samples.keep(kept).by_sample()
            fold = assign_folds(samples, self.folds, np.random.default_rng([self.seed, 1]))
            setting, size = _tune(peer, samples, values, fold, self.size, seed)
            build = partial(peer.build, peer.final or setting, seed)
            whole = Trained(build(), scaler(values, peer.linear)(values), y, classes)
            best = np.sort(whole.ranking(self.size)[:size])
            scale = scaler(values[:, best], peer.linear)
            return Panel(kept[best], scale, Trained(build(), scale(values[:, best]), y, classes))


def _tune(
    peer: Peer, samples: Samples, values: np.ndarray, fold: np.ndarray, size: int | None, seed: int
) -> tuple[Any, int]:
    """The setting and the smallest size whose inner AUC is within the uncertainty of the best."""
    largest = min(LARGEST_PANEL, values.shape[1])
    sizes = (
        [size] if size else sorted({min(2**i, largest) for i in range(largest.bit_length() + 1)})
    )
    if len(sizes) == len(peer.settings) == 1:
        return peer.settings[0], sizes[0]
    y, classes = samples.y, samples.n_classes
    scores = np.zeros((len(sizes), len(peer.settings), len(y), classes))
    for training, held in splits_of(fold):
        if not np.ptp(y[training]):
            continue  # nothing to learn from one class; every candidate ties on this fold
        scaled = scaler(values[training], peer.linear)(values)
        known, unseen = scaled[training], scaled[held]
        for j, setting in enumerate(peer.settings):
            ranking = Trained(peer.build(setting, seed), known, y[training], classes).ranking(size)
            for i, count in enumerate(sizes):
                kept = np.sort(ranking[:count])
                model = Trained(peer.build(setting, seed), known[:, kept], y[training], classes)
                scores[i, j, held] = model.scores(unseen[:, kept])
    aucs = np.array([[auc(y, tried, fold) for tried in row] for row in scores])
    smallest = within(aucs, aucs.max(), defaults.UNCERTAINTY).any(axis=1).argmax()
    return peer.settings[aucs[smallest].argmax()], sizes[smallest]
