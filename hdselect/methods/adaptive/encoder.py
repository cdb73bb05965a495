"""Samples as sums of the vectors of the boundaries that their values exceed, centred and scaled."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from hdselect.kernel import kernel
from hdselect.methods.adaptive.levels import MISSING
from hdselect.parallel import blocks, thread_map
from hdselect.samples import BLOCK_CELLS


@dataclass(frozen=True)
class BoundaryVectors:
    """One sparse random unit vector per boundary: `signs` at `positions`, both boundaries x width.

    While they fit, the vectors share no position. They are then exactly orthogonal, and work is
    done on one coordinate per boundary, which gives the same products as the full vectors. Past
    that, each has one position, shared with others, and the coordinates are the dimensions.
    """

    positions: np.ndarray
    signs: np.ndarray
    dimensionality: int

    @property
    def orthogonal(self) -> bool:
        return len(self.positions) <= self.dimensionality

    def encode(
        self, codes: np.ndarray, share: np.ndarray, scale: np.ndarray, jobs: int
    ) -> np.ndarray:
        """Coordinates x samples, from the levels of features x samples."""
        if self.orthogonal:
            return encode_apart(codes, share, scale)
        order, starts = self._by_position
        signed = scale * self.signs.reshape(scale.shape)
        out = np.zeros((self.dimensionality, codes.shape[1]), np.float32)
        parts = blocks(len(out), 64 * BLOCK_CELLS * len(out) // (len(order) * codes.shape[1]))
        thread_map(
            lambda part: _sum(codes, share, signed, order, starts[part.start :], out[part]),
            parts,
            jobs,
        )
        return out

    def expand(self, coordinates: np.ndarray) -> np.ndarray:
        """Full vectors from rows of coordinates."""
        if not self.orthogonal:
            return np.ascontiguousarray(coordinates)
        vectors = np.zeros((len(coordinates), self.dimensionality))
        vectors[:, self.positions] = coordinates[:, :, None] * self._entries
        return vectors

    def products(self, vectors: np.ndarray) -> np.ndarray:
        """Each full vector's product with each boundary's vector."""
        return (vectors[:, self.positions] * self._entries).sum(axis=2)

    @property
    def _entries(self) -> np.ndarray:
        return self.signs / np.sqrt(self.signs.shape[1])

    @cached_property
    def _by_position(self) -> tuple[np.ndarray, np.ndarray]:
        # One dimension at a time keeps the running sums in cache, and threads out of each other's.
        positions = self.positions.ravel()
        keys = np.sort((positions.astype(np.int64) << 32) + np.arange(len(positions)))
        starts = keys.searchsorted(np.arange(self.dimensionality + 1) << 32)
        return keys.astype(np.uint32), starts


@lru_cache(maxsize=32)
def random_vectors(features: int, each: int, dimensionality: int, seed: int) -> BoundaryVectors:
    """For `each` boundaries of every feature. Kept, because every fold asks for the same ones."""
    rng = np.random.default_rng(seed)
    shape = features * each, max(1, dimensionality // (features * each))
    if shape[0] <= dimensionality:
        places = rng.permutation(dimensionality)[: shape[0] * shape[1]]
    else:  # a feature's boundaries lie side by side, so that its levels are fetched once for all
        places = (rng.permutation(features)[:, None] * each + np.arange(each)) % dimensionality
    signs = rng.integers(2, size=shape, dtype=np.int8) * 2 - 1
    return BoundaryVectors(places.astype(np.int32).reshape(shape), signs, dimensionality)


def encode_apart(codes: np.ndarray, share: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Boundaries x samples: the encoding by orthogonal vectors."""
    out = np.zeros((share.size, codes.shape[1]), np.float32)
    order = np.arange(share.size, dtype=np.uint32)
    _sum(codes, share, scale, order, np.arange(share.size + 1), out)
    return out


@kernel
def _sum(
    codes: np.ndarray,
    share: np.ndarray,
    scale: np.ndarray,
    order: np.ndarray,
    starts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add to each row k of `out` the terms of the boundaries `order[starts[k]:starts[k + 1]]`."""
    each = np.uint32(share.shape[1])
    for k in range(len(out)):
        target = out[k]
        for boundary in order[starts[k] : starts[k + 1]]:
            f, b = boundary // each, boundary % each
            below = -share[f, b] * scale[f, b]
            above, levels, level = below + scale[f, b], codes[f], np.int8(b)
            for i in range(len(target)):
                term = above if levels[i] > level else below
                target[i] += np.float32(0) if levels[i] == MISSING else term
