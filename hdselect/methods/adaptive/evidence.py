"""How strongly each boundary and each feature tells the classes apart, and the weights that follow.

docs/methods.md gives the formulas.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hdselect.kernel import kernel
from hdselect.methods.base import Settings
from hdselect.parallel import blocks, thread_map
from hdselect.samples import BLOCK_CELLS, Samples

# Added to a boundary's variance, so that a sample or two cannot make a rare one look strong.
TEST_FLOOR = 0.01
SCALE_FLOOR = 0.02
STAND_OUT = 0.25
SEVERAL = 10  # the second guess at how many features matter; the first is one


@dataclass(frozen=True)
class Evidence:
    share: np.ndarray  # features x boundaries: the training samples above each
    weight: np.ndarray  # features x boundaries: the square of each vector's scale
    separation: np.ndarray  # per feature: how far it alone moves the class means apart
    stand_out: np.ndarray  # per feature: near 0 unless it is far above the others
    total_features: int

    @classmethod
    def measure(
        cls, codes: np.ndarray, samples: Samples, training: np.ndarray, settings: Settings
    ) -> Self:
        """From `codes` (features x samples), using the samples where `training` is true."""
        count, levels, rows = len(codes), settings.levels, np.flatnonzero(training)
        share, weight = np.zeros((2, count, levels - 1), np.float32)
        separation, likelihood = np.zeros((2, count))
        cells = samples.y[rows].astype(np.uint32) * np.uint32(levels + 1) + np.uint32(1)
        rows, shape = rows.astype(np.uint32), (samples.n_classes, levels + 1)

        def fill(part: slice) -> None:
            out = share[part], weight[part], separation[part], likelihood[part]
            _measure(codes[part], rows, cells, np.empty(shape, np.int32), *out)

        thread_map(fill, blocks(count, 8 * BLOCK_CELLS // len(rows)), settings.jobs)
        return cls(share, weight, separation, _stand_out(likelihood), count)

    def keep(self, features: np.ndarray) -> "Evidence":
        parts = self.share, self.weight, self.separation, self.stand_out
        share, weight, separation, stand_out = (part[features] for part in parts)
        return Evidence(share, weight, separation, stand_out, self.total_features)

    def strongest(self) -> np.ndarray:
        """Feature positions by falling separation, ties in their own order."""
        return np.argsort(-self.separation, kind="stable")

    @property
    def selection_cost(self) -> float:
        """Grows as fewer features are kept: the selected look better than they are."""
        return 2 * float(np.log(self.total_features / len(self.share)))

    def scales(self) -> np.ndarray:
        """Each boundary vector's length, with stand-out features raised above the noise."""
        variance = self.share * (1 - self.share)
        noise = (variance / (variance + SCALE_FLOOR)).sum(dtype=np.float64)
        total = np.einsum("fb,fb->f", self.weight, variance)
        extra = STAND_OUT * (1 + self.selection_cost) * noise * self.stand_out
        growth = 1 + extra / np.maximum(total, 1e-6)
        return np.sqrt(self.weight * growth.astype(np.float32)[:, None])


def _stand_out(likelihood: np.ndarray) -> np.ndarray:
    """The chance that each feature is the one that matters, plus a share as one of several."""
    count = len(likelihood)
    inflation = max(1, likelihood.sum() / max(1, np.count_nonzero(likelihood)))
    odds = np.exp(np.minimum(0.45 * likelihood / inflation, 600)) / np.sqrt(10)
    alone, among_several = odds / (count + odds.sum()), odds / (count / SEVERAL + odds)
    return alone + 0.5 * among_several / np.sqrt(SEVERAL)


@kernel
def _measure(
    codes: np.ndarray,
    rows: np.ndarray,
    cells: np.ndarray,
    counts: np.ndarray,
    share: np.ndarray,
    weight: np.ndarray,
    separation: np.ndarray,
    likelihood: np.ndarray,
) -> None:
    classes, levels = len(counts), counts.shape[1] - 1
    flat = counts.reshape(-1)
    for f in range(len(codes)):
        # Count each class's levels; missing values fall in column 0.
        flat[:] = 0
        row = codes[f]
        for i in range(len(rows)):
            flat[np.uint32(cells[i] + row[rows[i]])] += 1
        # Make counts[c, q + 1] the samples at or above level q, and sum levels and their squares.
        n = total = squares = between = 0.0
        for c in range(classes):
            above = own = 0
            for level in range(levels - 1, -1, -1):
                here = counts[c, level + 1]
                above += here
                own += level * here
                squares += level * level * here
                counts[c, level + 1] = above
            if above:
                n += above
                total += own
                between += own * own / above
        spread = squares - total * total / n
        if n == 0 or spread < 1e-9:
            continue
        explained = (between - total * total / n) / spread
        if explained > 1e-12:
            likelihood[f] = -n * np.log(1 - explained if explained < 0.999 else 0.001)
        for b in range(levels - 1):
            above = 0
            for c in range(classes):
                above += counts[c, b + 2]
            p, gap = above / n, 0.0
            for c in range(classes):
                if counts[c, 1]:
                    excess = counts[c, b + 2] - p * counts[c, 1]
                    gap += excess * excess / counts[c, 1]
            variance = p * (1 - p)
            share[f, b] = p
            weight[f, b] = gap / (classes - 1) / (variance + TEST_FLOOR) / (variance + SCALE_FLOOR)
            separation[f] += weight[f, b] * gap
