"""Levels per feature: boundaries at its training quantiles, and how many a value exceeds."""

import numpy as np

from hdselect.kernel import kernel
from hdselect.samples import Samples

MISSING = -1


def fit_levels(samples: Samples, levels: int, jobs: int) -> tuple[np.ndarray, np.ndarray]:
    """The boundaries (features x levels - 1) and these samples' levels (features x samples).

    Repeated quantiles stay, so that a mostly absent feature weighs as much as any other.
    """
    boundaries = np.empty((samples.n_features, levels - 1), np.float32)
    codes = np.empty((samples.n_features, len(samples)), np.int8)

    def fill(block: np.ndarray, part: slice) -> None:
        _quantiles(np.sort(block, axis=1), boundaries[part])
        _count_exceeded(block, boundaries[part], codes[part])

    samples.map_features(fill, jobs)
    return boundaries, codes


def find_levels(samples: Samples, boundaries: np.ndarray, jobs: int) -> np.ndarray:
    """Features x samples: the number of boundaries that each value exceeds."""
    codes = np.empty((samples.n_features, len(samples)), np.int8)
    samples.map_features(
        lambda block, part: _count_exceeded(block, boundaries[part], codes[part]), jobs
    )
    return codes


@kernel
def _quantiles(ordered: np.ndarray, out: np.ndarray) -> None:
    for f in range(len(ordered)):
        row, last = ordered[f], ordered.shape[1] - 1
        while last > 0 and row[last] != row[last]:  # missing values sort to the end
            last -= 1
        for b in range(out.shape[1]):
            place = last * (b + 1) / (out.shape[1] + 1)
            below = int(place)
            low, high = np.float64(row[below]), row[below + (below < last)]
            out[f, b] = low + (high - low) * (place - below)
        # Absent stays apart from present, and a few low values apart from a constant rest.
        if row[0] == 0 or out[f, 0] == row[last]:
            out[f, 0] = row[0]


@kernel
def _count_exceeded(block: np.ndarray, boundaries: np.ndarray, codes: np.ndarray) -> None:
    for f in range(len(block)):
        values, out = block[f], codes[f]
        for i in range(len(values)):
            out[i] = 0 if values[i] == values[i] else MISSING
        for b in range(boundaries.shape[1]):
            boundary = boundaries[f, b]
            for i in range(len(values)):
                out[i] += values[i] > boundary
