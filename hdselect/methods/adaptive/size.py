"""How many features the panel gets, from inner folds that scored each size."""

import numpy as np

from hdselect.methods.base import Settings, within
from hdselect.metrics import balanced_weights

SIZES = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128)
SMOOTHING = 0.7  # octaves
# Where inner folds are too noisy to tell, the size leans towards this one.
USUAL_SIZE = 40
LEAN = 3.0
EXTRA_ERRORS = 0.25  # a panel may make this share more errors than the best size does


def panel_sizes(n_features: int, settings: Settings) -> np.ndarray:
    """The sizes that inner folds score."""
    smallest = min(settings.min_features, n_features)
    wanted = [*SIZES, smallest, settings.size or smallest]
    return np.unique(np.clip(wanted, smallest, n_features))


def choose_size(
    sizes: np.ndarray, aucs: np.ndarray, scores: np.ndarray, y: np.ndarray, uncertainty: float
) -> int:
    """The smallest size whose smoothed inner AUC is within the uncertainty of the best.

    `scores` are the inner folds' held-out ones: sizes x samples x classes.
    """
    octaves = np.log2(sizes)
    nearness = np.exp(-0.5 * ((octaves[:, None] - octaves) / SMOOTHING) ** 2)
    nearness /= nearness.sum(axis=1, keepdims=True)
    smooth = nearness @ aucs

    # Sizes differ by chance most where samples are few, the signal is weak, and small and usual
    # panels score samples differently.
    distance = (octaves - np.log2(USUAL_SIZE)) ** 2
    best = min(smooth.max(), 1.0)
    variance = best * (1 - best) * 2 * np.mean(1 / np.unique_counts(y).counts) / 3
    small, usual = scores[0], scores[distance.argmin()]
    agreement = np.vdot(small, usual) / (np.linalg.norm(small) * np.linalg.norm(usual) or 1)
    merit = smooth - LEAN * variance * (1 - agreement) * (distance - distance.min())

    # AUC reaches 1 before every sample is classified rightly, so errors count too.
    right = nearness @ ((scores.argmax(axis=2) == y) * balanced_weights(y)).mean(axis=1)
    accurate = within(right + EXTRA_ERRORS * (1 - right.max()), right.max(), uncertainty)
    merit = np.where(accurate, np.maximum(merit, 0), -1)
    return int(sizes[within(merit, merit.max(), uncertainty).argmax()])
