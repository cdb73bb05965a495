"""All that is learnt from training samples: tuning, prefilter, search, fit and temperature.

The estimators and every outer fold of the command line come through `Learner.fit`, which is given
the training samples and nothing else.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import product
from numbers import Integral, Real
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from hdselect import defaults
from hdselect.errors import DataError, OptionError, listing
from hdselect.methods import METHODS
from hdselect.methods.adaptive import strongest_features
from hdselect.methods.base import Model, Search, Settings, Step, trial_folds
from hdselect.metrics import auc, fit_temperature
from hdselect.parallel import cores
from hdselect.progress import Progress, silent
from hdselect.samples import Samples
from hdselect.splits import assign_folds, splits_of


@dataclass(frozen=True)
class Fitted:
    """A model of the features at the positions `features`, and how it was arrived at."""

    model: Model
    features: np.ndarray
    temperature: float
    settings: Settings
    search: Search | None = None
    tuning: list[dict[str, Any]] | None = None

    def scores(self, samples: Samples) -> np.ndarray:
        """Samples x classes, whose softmax is the class probabilities."""
        return self.panel_scores(samples.keep(self.features))

    def panel_scores(self, samples: Samples) -> np.ndarray:
        """The same, for samples that have only the model's features, in its order."""
        return self.model.scores(samples, self.settings.jobs) / self.temperature

    def renumbered(self, positions: np.ndarray) -> "Fitted":
        """The same fit, where feature f is known as `positions[f]`."""
        search = self.search
        if search is not None:
            path = [replace(step, features=positions[step.features]) for step in search.path]
            chosen = replace(search.chosen, features=positions[search.chosen.features])
            search = replace(search, path=path, chosen=chosen)
        return replace(self, features=positions[self.features], search=search)

    def path_rows(self, names: np.ndarray) -> list[dict[str, Any]]:
        """The search path in the order walked. `features` are those that smaller sets lack."""
        rows = [
            {
                "size": len(step.features),
                "score": step.score,
                "accuracy": step.accuracy,
                "chosen": len(step.features) == len(self.features),
                "features": names[new].tolist(),
            }
            for step, new in (self.search.growth() if self.search else [])
        ]
        return rows[::-1] if self.settings.direction == "backward" else rows


@dataclass(frozen=True)
class Learner:
    """The options of a classifier, or with `select` of a selector. None means the default."""

    method: str = defaults.METHOD
    select: bool = False
    dimensionality: int | Sequence[int] | None = None
    levels: int | Sequence[int] | None = None
    retrain: int | None = None
    folds: int = defaults.FOLDS
    seed: int = defaults.SEED
    jobs: int | None = None
    direction: str = defaults.DIRECTION
    size: int | None = None
    min_features: int = defaults.MIN_FEATURES
    threshold: float | None = None
    uncertainty: float = defaults.UNCERTAINTY
    compact_accuracy: float = defaults.COMPACT_ACCURACY
    prefilter: int | None = None

    SEARCH_OPTIONS = (
        "direction",
        "size",
        "min_features",
        "threshold",
        "uncertainty",
        "compact_accuracy",
        "prefilter",
    )

    def __post_init__(self) -> None:
        for name, (valid, wanted) in _RULES.items():
            value = getattr(self, name)
            if not (value is None and getattr(Learner, name) is None) and not valid(value):
                raise OptionError(
                    f"{_flag(name)} must be {wanted}, not {listing(np.ravel(value))}."
                )
        for owner, method in METHODS.items():
            for name in method.OWN_OPTIONS:
                if owner != self.method and getattr(self, name) is not None:
                    raise OptionError(f"{_flag(name)} applies only to --method {owner}.")
        if self.size is not None and self.size < self.min_features:
            raise OptionError(f"--size {self.size} is below --min-features {self.min_features}.")

    @property
    def threads(self) -> int:
        return cores() if self.jobs in (None, -1) else int(self.jobs or 1)

    def candidates(self, samples: Samples) -> list[Settings]:
        """The settings to choose from, smallest first. Refuses a job that cannot be done."""
        method = METHODS[self.method]
        searched = min(samples.n_features, self.prefilter or samples.n_features) * self.select
        if self.select and max(self.size or 0, self.min_features) > searched:
            name = "size" if self.size else "min_features"
            raise OptionError(
                f"{_flag(name)} {getattr(self, name)} is more than the {searched} feature(s) "
                "to choose from."
            )
        given = {field.name: getattr(self, field.name) for field in fields(Settings)}
        shared = {name: value for name, value in given.items() if value is not None}
        possible, refusals = [], []
        sizes = _each(self.dimensionality) or [defaults.DIMENSIONALITY]
        if len(samples) * max(sizes) > defaults.MAX_ENCODED_CELLS:
            raise DataError(
                f"Samples x dimensionality may be at most {defaults.MAX_ENCODED_CELLS:,}. "
                "Lower --dimensionality."
            )
        for size, levels in product(sizes, _each(self.levels) or [0]):
            levels = levels or method.default_levels(samples, size, self.threads)
            own: dict[str, Any] = {"dimensionality": size, "levels": levels, "jobs": self.threads}
            settings = Settings(**shared | own)
            try:
                method.check(len(samples), searched, settings)
                possible.append(settings)
            except OptionError as refusal:
                refusals.append(refusal)
        if not possible:
            raise refusals[-1]
        return possible

    def fit(self, samples: Samples, progress: Progress = silent) -> Fitted:
        with one_blas_thread():
            method, candidates = METHODS[self.method], self.candidates(samples)
            fold = assign_folds(samples, self.folds, np.random.default_rng([self.seed, 1]))
            kept = np.arange(samples.n_features)
            if self.prefilter:
                kept = strongest_features(samples, self.prefilter, self.threads)
                samples = samples.keep(kept)
            settings, tuning = candidates[0], None
            if max(len(_each(self.levels)), len(_each(self.dimensionality))) > 1:
                tried = progress(candidates, len(candidates), "Tuning")
                tuning = [self._try(samples, fold, settings) for settings in tried]
                settings = candidates[int(np.argmax([row[method.METRIC] for row in tuning]))]
            if self.select:
                model, trials, search = method.search(samples, fold, settings, progress)
            else:
                (model, trials), search = method.fit(samples, trial_folds(fold), settings), None
            temperature = fit_temperature(*map(np.concatenate, zip(*trials, strict=True)))
        used = search.chosen.features if search else np.arange(len(kept))
        return Fitted(model, used, temperature, settings, search, tuning).renumbered(kept)

    def compact(self, search: Search) -> Step | None:
        """The smallest set on the path whose accuracy is above `compact_accuracy`."""
        good = [step for step in search.path if step.accuracy > self.compact_accuracy / 100 + 1e-9]
        return min(good, key=lambda step: len(step.features), default=None)

    def _try(self, samples: Samples, fold: np.ndarray, settings: Settings) -> dict[str, Any]:
        """The inner-fold scores of a classifier with these settings."""
        scores = np.empty((len(samples), samples.n_classes))
        for training, held in splits_of(fold):
            model, _ = METHODS[self.method].fit(samples.take(training), [], settings)
            scores[held] = model.scores(samples.take(held), settings.jobs)
        return {
            "dimensionality": settings.dimensionality,
            "levels": settings.levels,
            "accuracy": float(np.mean(scores.argmax(axis=1) == samples.y)),
            "auc": auc(samples.y, scores, fold),
        }


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager:
    """BLAS may sum in another order on more threads, and would crowd out our own."""
    return _libraries().limit(limits=1, user_api="blas")


def _each(values: Any) -> list[int]:
    return [] if values is None else sorted({int(value) for value in np.ravel(values)})


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


Rule = tuple[Callable[[Any], bool], str]


def _whole(least: int, most: float = np.inf, several: bool = False) -> Rule:
    def valid(value: Any) -> bool:
        values = list(np.ravel(value)) if several else [value]
        return bool(values) and all(
            isinstance(v, Integral) and least <= int(v) <= most for v in values
        )

    return valid, f"a whole number from {least} " + ("up" if most == np.inf else f"to {most:,}")


def _one_of(*choices: str) -> Rule:
    return (lambda value: value in choices), " or ".join(choices)


_PERCENT: Rule = (lambda value: isinstance(value, Real) and 0 <= float(value) <= 100), "0 to 100"
_RULES: dict[str, Rule] = {
    "method": _one_of(*METHODS),
    "dimensionality": _whole(4, defaults.MAX_DIMENSIONALITY, several=True),
    "levels": _whole(2, several=True),
    "retrain": _whole(0),
    "folds": _whole(2),
    "seed": _whole(0),
    "jobs": _whole(-1),
    "direction": _one_of("backward", "forward"),
    "size": _whole(1),
    "min_features": _whole(1),
    "threshold": _PERCENT,
    "uncertainty": _PERCENT,
    "compact_accuracy": _PERCENT,
    "prefilter": _whole(1),
}
