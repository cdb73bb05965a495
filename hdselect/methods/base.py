"""The interface that both methods offer, and the settings and results that pass through it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hdselect import defaults
from hdselect.progress import Progress
from hdselect.samples import Samples


@dataclass(frozen=True)
class Settings:
    """One fit's options, each with one value. Threshold and uncertainty are in percent."""

    levels: int
    dimensionality: int = defaults.DIMENSIONALITY
    retrain: int = defaults.RETRAIN
    seed: int = defaults.SEED
    jobs: int = 1
    direction: str = defaults.DIRECTION
    size: int | None = None
    min_features: int = defaults.MIN_FEATURES
    threshold: float = defaults.THRESHOLD
    uncertainty: float = defaults.UNCERTAINTY


@dataclass(frozen=True)
class Step:
    """One set on a search path: feature positions, and its inner-fold scores."""

    features: np.ndarray
    score: float
    accuracy: float


@dataclass(frozen=True)
class Search:
    path: list[Step]
    chosen: Step
    best_score: float
    models_evaluated: int
    warning: str | None = None

    def growth(self) -> list[tuple[Step, np.ndarray]]:
        """The steps from small to large, each with the features that the one before lacks."""
        steps = sorted(self.path, key=lambda step: len(step.features))
        before = [np.empty(0, np.int64), *(step.features for step in steps)]
        return [
            (step, step.features[~np.isin(step.features, smaller)])
            for step, smaller in zip(steps, before, strict=False)
        ]


# The classes and class scores of the samples that each of some inner folds held out.
Trials = list[tuple[np.ndarray, np.ndarray]]


class Model(Protocol):
    """Class vectors, and all that is needed to encode samples with the same features."""

    @property
    def class_vectors(self) -> np.ndarray: ...

    def scores(self, samples: Samples, jobs: int) -> np.ndarray:
        """Samples x classes. The first of the highest is the prediction."""

    def contributions(self, samples: Samples) -> np.ndarray:
        """How much each feature adds to the lead of the samples' own classes."""

    def to_arrays(self) -> dict[str, np.ndarray]: ...


class Method(Protocol):
    """A method is a package with these names. `fold` gives each sample's inner fold."""

    METRIC: str  # what its search maximises: "accuracy" or "auc"
    OWN_OPTIONS: tuple[str, ...]  # those that no other method uses

    def default_levels(self, samples: Samples, dimensionality: int, jobs: int) -> int: ...

    def check(self, samples: int, searched_features: int, settings: Settings) -> None:
        """Refuse impossible settings, and jobs past the method's limits."""

    def fit(
        self, samples: Samples, trials: list[np.ndarray], settings: Settings
    ) -> tuple[Model, Trials]:
        """Fit on all samples, and also try holding out each mask in `trials`."""

    def search(
        self, samples: Samples, fold: np.ndarray, settings: Settings, progress: Progress
    ) -> tuple[Model, Trials, Search]:
        """Choose features, and fit a model that takes those alone."""

    def load(self, arrays: dict[str, np.ndarray], n_features: int) -> Model:
        """Raises ValueError if the arrays do not fit together: kernels check no bounds."""


def trial_folds(fold: np.ndarray) -> list[np.ndarray]:
    """Masks of as many of the inner folds as it takes to fit one temperature."""
    enough = np.cumsum(np.bincount(fold)).searchsorted(defaults.TRIAL_PREDICTIONS)
    return [fold == k for k in range(min(fold.max(), enough) + 1)]


def within(scores: np.ndarray, best: float, uncertainty: float) -> np.ndarray:
    """Which scores are within `uncertainty` percent of the best, allowing for rounding."""
    return scores >= best * (1 - uncertainty / 100) - 1e-9
