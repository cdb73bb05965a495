"""Nested validation: the whole procedure is fitted again without each held-out set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

import numpy as np
from joblib import Parallel, delayed

from hdselect.analyses.cluster import run_on_cluster
from hdselect.analyses.design import Scheme
from hdselect.learner import Fitted, Learner, one_blas_thread
from hdselect.metrics import auc
from hdselect.progress import Progress, silent
from hdselect.samples import Samples
from hdselect.splits import Split, shuffled_labels

# Past this many cells, folds take turns and share the threads, so that one is in memory at a time.
ONE_FOLD_AT_A_TIME = 20_000_000


class Scoring(Protocol):
    @property
    def features(self) -> np.ndarray: ...

    def scores(self, samples: Samples) -> np.ndarray:
        """Samples x classes, whose softmax is the class probabilities."""


class Learning(Protocol):
    def fit(self, samples: Samples) -> Scoring: ...


@dataclass(frozen=True)
class Fold:
    """The scores of the samples at `held`, and what was chosen without them."""

    repeat: int
    held: np.ndarray
    scores: np.ndarray
    features: np.ndarray | None  # None where all were used
    tuned: tuple[int, int] | None = None  # dimensionality and levels


def score_fold(learner: Learning, repeat: int, split: Split, samples: Samples) -> Fold:
    training, held = split
    fitted = learner.fit(samples.take(training))
    # The held-out labels stay here.
    scores = fitted.scores(replace(samples.take(held), y=np.zeros_like(held)))
    chosen = fitted.features if len(fitted.features) < samples.n_features else None
    settings = getattr(fitted, "settings", None)
    return Fold(
        repeat, held, scores, chosen, settings and (settings.dimensionality, settings.levels)
    )


def fold_tasks(learner: Learning, splits: list[list[Split]]) -> list[Callable[[Samples], Fold]]:
    return [
        partial(score_fold, learner, repeat, split)
        for repeat, own in enumerate(splits)
        for split in own
    ]


def by_repeat(folds: list[Fold]) -> Iterable[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each repeat's held-out positions, their scores and their fold numbers."""
    for repeat in sorted({fold.repeat for fold in folds}):
        own = [fold for fold in folds if fold.repeat == repeat]
        numbers = np.repeat(np.arange(len(own)), [len(fold.held) for fold in own])
        yield np.concatenate([f.held for f in own]), np.vstack([f.scores for f in own]), numbers


def held_out_auc(y: np.ndarray, folds: list[Fold]) -> float:
    """The mean over repeats. NaN if none held out more than one class."""
    each = np.array([auc(y[held], scores, fold) for held, scores, fold in by_repeat(folds)])
    return np.nan if np.isnan(each).all() else float(np.nanmean(each))


def _shuffled_auc(learner: Learner, scheme: Scheme, number: int, samples: Samples) -> float:
    rng = np.random.default_rng([scheme.seed, 3, number])
    samples = replace(samples, y=shuffled_labels(samples, rng))
    tasks = fold_tasks(learner, scheme.splits(samples))
    return held_out_auc(samples.y, [task(samples) for task in tasks])


def fit_and_validate(
    learner: Learner,
    samples: Samples,
    scheme: Scheme,
    permutations: int = 0,
    cluster: str | None = None,
    progress: Progress = silent,
) -> tuple[Fitted, list[Fold], list[float]]:
    """The fit on all samples, the outer folds, and the held-out AUC of each label shuffle."""
    splits = scheme.splits(samples)
    count = 1 + sum(map(len, splits)) + permutations
    large = len(samples) * samples.n_features > ONE_FOLD_AT_A_TIME
    together = 1 if large else min(learner.threads, count)
    # Threads that are busy with whole folds cannot also share one fold's work.
    each = replace(learner, jobs=1) if cluster or together > 1 else learner
    final = partial(each.fit, progress=progress if together == 1 and not cluster else silent)
    tasks: list[Callable[[Samples], Any]] = [final, *fold_tasks(each, splits)]
    tasks += [partial(_shuffled_auc, each, scheme, number) for number in range(permutations)]
    with one_blas_thread():
        if cluster:
            running = run_on_cluster(tasks, samples, cluster)
        else:
            threads = Parallel(together, backend="threading", return_as="generator")
            running = threads(delayed(task)(samples) for task in tasks)
        fitted, *results = progress(running, count, "Fitting and validating")
    return fitted, results[: len(results) - permutations], results[len(results) - permutations :]
