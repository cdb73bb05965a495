"""Level vectors, and the equal bins that pick one for a value (Cumbo et al. 2024, Algorithm 1)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hdselect.kernel import kernel

MISSING = -1


@dataclass(frozen=True)
class LevelVectors:
    """Level 0 is `base`, and level q is level q - 1 with the positions `flips[q - 1]` negated."""

    base: np.ndarray  # int8, -1 or 1
    flips: np.ndarray  # int32, no position twice

    @classmethod
    def random(cls, dimensionality: int, levels: int, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        base = rng.choice(np.array([-1, 1], np.int8), dimensionality)
        each = dimensionality // 2 // levels
        flips = rng.permutation(dimensionality)[: (levels - 1) * each]
        return cls(base, flips.reshape(levels - 1, each).astype(np.int32))

    def __len__(self) -> int:
        return len(self.flips) + 1

    @cached_property
    def onset(self) -> np.ndarray:
        """The first level at which each position is flipped; past the last one if it never is."""
        onset = np.full(len(self.base), len(self), np.int16)
        onset[self.flips] = np.arange(1, len(self))[:, None]
        return onset

    def vector(self, level: int) -> np.ndarray:
        return np.where(self.onset <= level, -self.base, self.base)


def bin_values(values: np.ndarray, low: float, high: float, levels: int) -> np.ndarray:
    """The level of each value, among equal bins from `low` to `high`, clipped outside."""
    codes = np.empty(values.shape, np.int16)
    _bin(values.ravel(), low, high - low if high > low else np.inf, levels, codes.ravel())
    return codes


@kernel
def _bin(values: np.ndarray, low: float, span: float, levels: int, codes: np.ndarray) -> None:
    for i in range(len(values)):
        place = (values[i] - low) * levels / span
        place = 0.0 if place < 0 else place
        place = levels - 1.0 if place > levels - 1 else place
        codes[i] = np.int32(place if place == place else MISSING)
