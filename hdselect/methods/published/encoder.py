"""Samples as sums of level vectors, each rotated by its feature's position."""

from dataclasses import dataclass

import numpy as np

from hdselect.kernel import kernel
from hdselect.methods.published.levels import MISSING, LevelVectors, bin_values
from hdselect.parallel import blocks, thread_map
from hdselect.samples import Samples

INT16_MAX = np.iinfo(np.int16).max
KEPT_CELLS = 10_000_000  # samples x dimensions: more are not worth the memory to keep
BATCH = 16  # samples encoded together: one cache line of each feature's values


@dataclass(frozen=True)
class Encoder:
    levels: LevelVectors
    low: float
    high: float
    rotations: np.ndarray  # one per feature, below the dimensionality

    def codes(self, values: np.ndarray) -> np.ndarray:
        return bin_values(values, self.low, self.high, len(self.levels))

    def encode(self, samples: Samples, jobs: int) -> np.ndarray:
        """Samples x dimensions. No entry can exceed the number of features, which sets the type."""
        kind = np.int16 if samples.n_features <= INT16_MAX else np.int32
        vectors = np.empty((len(samples), len(self.levels.base)), kind)
        known, rows = self._known(samples), samples.rows.tolist()
        is_new = np.array([row not in (known or ()) for row in rows])
        new = np.flatnonzero(is_new)

        def fill(part: slice) -> None:
            codes = self.codes(samples.take(new[part]).by_sample())
            vectors[new[part]] = bundle(codes, self.rotations, self.levels)

        thread_map(fill, blocks(len(new), BATCH), jobs)
        if known is not None:
            for row, vector, fresh in zip(rows, vectors, is_new, strict=True):
                if fresh:
                    known[row] = vector.copy()
                else:
                    vector[:] = known[row]
        return vectors

    def _known(self, samples: Samples) -> dict[int, np.ndarray] | None:
        """Vectors by row. Most folds have the same range, and so encode a sample the same way."""
        height, width = samples.values.shape
        if samples.n_features < width or height * len(self.levels.base) > max(
            KEPT_CELLS, height * width // 10
        ):
            return None
        arrays = samples.columns, self.rotations, self.levels.base, self.levels.flips
        key = id(samples.values), self.low, self.high, *(hash(a.tobytes()) for a in arrays)
        return samples.memo.setdefault(key, {})


def value_range(samples: Samples, jobs: int) -> tuple[float, float]:
    """The overall minimum and maximum, or zeros where every value is missing."""
    ends = samples.map_features(
        lambda block, _: (np.fmin.reduce(block, None), np.fmax.reduce(block, None)), jobs
    )
    low, high = np.nan_to_num([np.fmin.reduce(ends, None), np.fmax.reduce(ends, None)])
    return float(low), float(high)


def bundle(codes: np.ndarray, rotations: np.ndarray, levels: LevelVectors) -> np.ndarray:
    """Encode samples x features of level numbers, in whichever of two exact ways is cheaper."""
    shape = len(codes), len(levels.base)
    if len(rotations) <= min(len(levels.base) // 2, INT16_MAX):
        vectors = np.zeros(shape, np.int16)
        _add_rotated(codes, rotations, levels.base.astype(np.int16), levels.onset, vectors)
        return vectors
    # Every present value adds level 0, which is a circular convolution. Its rounding error is
    # below 1e-6 for any table that we accept. The kernel then corrects the flipped positions.
    present, flipped = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
    crowd = int(np.bincount(rotations).max())
    kind = np.int16 if crowd <= INT16_MAX else np.int32
    _add_flips(
        codes,
        rotations,
        levels.flips,
        levels.base,
        np.empty((3, shape[1]), kind),
        np.iinfo(kind).max // crowd,
        np.empty(len(levels) + 2, np.int64),
        np.empty(len(rotations), np.uint32),
        present,
        flipped,
    )
    level_zero = np.fft.irfft(np.fft.rfft(present) * np.fft.rfft(levels.base), shape[1])
    return np.rint(level_zero).astype(np.int32) - 2 * flipped


@kernel
def _add_rotated(
    codes: np.ndarray, rotations: np.ndarray, base: np.ndarray, onset: np.ndarray, out: np.ndarray
) -> None:
    """O(features x dimensions) per sample."""
    for i in range(len(codes)):
        for f in range(len(rotations)):
            level = codes[i, f]
            if level == MISSING:
                continue
            wrap = len(base) - rotations[f]
            for start, stop, to in ((0, wrap, len(base) - wrap), (wrap, len(base), 0)):
                signs, onsets, target = base[start:stop], onset[start:stop], out[i, to:]
                for p in range(len(signs)):
                    target[p] += -signs[p] if onsets[p] <= level else signs[p]


@kernel
def _add_flips(
    codes: np.ndarray,
    rotations: np.ndarray,
    flips: np.ndarray,
    base: np.ndarray,
    scratch: np.ndarray,
    room: int,
    ends: np.ndarray,
    by_level: np.ndarray,
    present: np.ndarray,
    flipped: np.ndarray,
) -> None:
    """O(features + dimensions^2) per sample.

    Going down the levels, `counts` holds the features at or above the level, per rotation. Each
    position that flips there adds one shifted copy of it. Sums gather in the narrow `partial`,
    which is emptied before `room` copies can overflow it.
    """
    size = len(base)
    counts, partial = scratch[:2].reshape(-1), scratch[2]  # counts twice over: a shift is a slice
    for i in range(len(codes)):
        # A counting sort: the rotations of level q end up in by_level[ends[q]:ends[q + 1]].
        row = codes[i]
        ends[:] = 0
        for level in row:
            ends[np.uint32(level + 2)] += 1
        total = 0
        for q in range(len(ends)):
            total += ends[q]
            ends[q] = total
        for f in range(len(row)):
            slot = np.uint32(row[f] + 1)
            by_level[np.uint64(ends[slot])] = rotations[f]
            ends[slot] += 1

        scratch[:] = 0
        added = 0
        for level in range(len(flips), -1, -1):
            for rotation in by_level[ends[level] : ends[level + 1]]:
                counts[rotation] += 1
                counts[rotation + np.uint32(size)] += 1
            if level == 0:
                break
            for position in flips[level - 1]:
                shifted, sign = counts[size - position :], base[position]
                for k in range(size):
                    partial[k] += sign * shifted[k]
                added += 1
                if added == room:
                    added = 0
                    for k in range(size):
                        flipped[i, k] += partial[k]
                        partial[k] = 0
        for k in range(size):
            flipped[i, k] += partial[k]
            present[i, k] = counts[k]
