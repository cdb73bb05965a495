"""Backward elimination (Cumbo et al. 2024, Algorithm 2 and Figure 2) and forward selection."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from hdselect.methods.base import Search, Settings, Step, within
from hdselect.progress import Progress, silent

PATIENCE = 10  # forward rounds without a gain


class Scorer(Protocol):
    """Holds a current set of features, empty at first. `sign` is 1 to add and -1 to remove."""

    def score(self) -> float:
        """The accuracy of the current set."""

    def score_changes(self, features: np.ndarray, sign: int) -> np.ndarray:
        """The accuracy after changing each of these features alone."""

    def change(self, features: np.ndarray, sign: int) -> None: ...


def find_panel(
    scorer: Scorer, n_features: int, settings: Settings, progress: Progress = silent
) -> Search:
    """The smallest scored set within the uncertainty of the best, or the one of the fixed size."""
    walk = _backward if settings.direction == "backward" else _forward
    rounds = list(progress(walk(scorer, n_features, settings), None, "Searching"))
    path = [Step(features, score, score) for features, score, _ in rounds]
    smallest = settings.size or settings.min_features
    largest = settings.size or n_features
    allowed = [step for step in path if smallest <= len(step.features) <= largest]
    scores = np.array([step.score for step in allowed])
    good = np.flatnonzero(within(scores, scores.max(), settings.uncertainty))
    chosen = min((allowed[i] for i in good), key=lambda step: len(step.features))
    return Search(path, chosen, float(scores.max()), sum(count for _, _, count in rounds))


# Both walks yield the best set of each size that they score, its score, and how many were scored.
Scored = tuple[np.ndarray, float, int]


def _backward(scorer: Scorer, n_features: int, settings: Settings) -> Iterator[Scored]:
    kept = np.arange(n_features)
    scorer.change(kept, 1)
    highest = scorer.score()
    yield kept, highest, 1
    floor = settings.size or settings.min_features
    threshold = settings.threshold / 100
    while len(kept) > floor:
        scores = scorer.score_changes(kept, -1)
        order = np.argsort(-scores, kind="stable")
        best = float(scores[order[0]])
        yield np.delete(kept, order[0]), best, len(kept)
        # A fixed size must be reached, and a search that starts low may still rise.
        if settings.size is None and best < threshold <= highest:
            return
        close = int(within(scores, best, settings.uncertainty).sum())
        leaving = order[: min(close, len(kept) // 2, len(kept) - floor)]
        scorer.change(kept[leaving], -1)
        kept = np.delete(kept, leaving)
        highest = max(highest, best)
        if len(leaving) > 1:
            survivors = scorer.score()
            highest = max(highest, survivors)
            yield kept, survivors, 1


def _forward(scorer: Scorer, n_features: int, settings: Settings) -> Iterator[Scored]:
    waiting = np.ones(n_features, bool)
    highest, stalled = -1.0, 0
    for size in range(1, (settings.size or n_features) + 1):
        candidates = np.flatnonzero(waiting)
        scores = scorer.score_changes(candidates, 1)
        best, joining = float(scores.max()), candidates[[scores.argmax()]]
        scorer.change(joining, 1)
        waiting[joining] = False
        yield np.flatnonzero(~waiting), best, len(candidates)
        highest, stalled = (best, 0) if best > highest else (highest, stalled + 1)
        if settings.size is None and stalled >= PATIENCE and size >= settings.min_features:
            return
