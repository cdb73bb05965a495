"""Scores of predictions, on arrays of class numbers and class scores."""

import numpy as np


def balanced_weights(y: np.ndarray) -> np.ndarray:
    """Sample weights with mean 1 that give each class present the same total."""
    sizes = np.bincount(y)
    return len(y) / (np.count_nonzero(sizes) * sizes[y])


def log_odds(scores: np.ndarray) -> np.ndarray:
    """Each class against the rest under a softmax. It ranks as probabilities do, without ties
    where those round to 0 or 1."""
    others = np.full((2, *scores.shape), -np.inf)
    others[0, :, 1:] = np.logaddexp.accumulate(scores[:, :-1], axis=1)
    others[1, :, :-1] = np.logaddexp.accumulate(scores[:, :0:-1], axis=1)[:, ::-1]
    return scores - np.logaddexp(*others)


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def placements(member: np.ndarray, score: np.ndarray) -> np.ndarray:
    """For each sample, the share of its pairs with the other side that are ranked rightly.

    Ties count half. The mean over either side is the AUC.
    """
    right = np.empty(len(score))
    for side, sign in ((member, 1), (~member, -1)):
        own, other = sign * score[side], np.sort(sign * score[~side])
        below = other.searchsorted(own, "left") + other.searchsorted(own, "right")
        right[side] = below / (2 * len(other))
    return right


def comparable_parts(member: np.ndarray, fold: np.ndarray) -> list[np.ndarray]:
    """The sets of samples to rank within: folds, or all at once if a fold lacks one side."""
    parts = [np.flatnonzero(fold == k) for k in np.unique(fold)]
    if all(np.ptp(member[part].astype(int)) for part in parts):
        return parts
    return [np.arange(len(member))] if member.any() and not member.all() else []


def auc(y: np.ndarray, scores: np.ndarray, fold: np.ndarray | None = None) -> float:
    """AUC within each fold, averaged over folds and then over classes, each against the rest.

    It is NaN where there is one class.
    """
    odds = log_odds(scores)
    fold = np.zeros_like(y) if fold is None else fold
    # With two classes, the second curve is the first one mirrored.
    members = [y == c for c in range(1 if scores.shape[1] == 2 else scores.shape[1])]
    per_class = [
        np.mean([placements(member[part], odds[part, c])[member[part]].mean() for part in parts])
        for c, member in enumerate(members)
        if (parts := comparable_parts(member, fold))
    ]
    return float(np.mean(per_class)) if per_class else np.nan


def fit_temperature(y: np.ndarray, scores: np.ndarray) -> float:
    """The softmax temperature with the least class-balanced log loss on held-out scores."""
    centred = scores - scores.max(axis=1, keepdims=True)
    spread = np.sqrt(np.mean(centred**2))
    if spread == 0:
        return 1.0
    # Platt's soft targets: a few samples, all classified rightly, do not justify certainty.
    doubt = 1 / (np.bincount(y)[y] + 2)
    own = centred[np.arange(len(y)), y]
    target = (1 - doubt) * own + doubt * (centred.sum(axis=1) - own) / (scores.shape[1] - 1)
    weights = balanced_weights(y)
    low, high = np.log(0.01), np.log(100)
    for _ in range(14):  # the loss is convex, so bisect on its slope
        middle = (low + high) / 2
        expected = (softmax(centred * np.exp(middle) / spread) * centred).sum(axis=1)
        low, high = (low, middle) if (weights * (expected - target)).sum() > 0 else (middle, high)
    return float(spread / np.exp(middle))
