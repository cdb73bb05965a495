"""The current feature set of a search, as the tables that `candidates` scores from."""

import numpy as np

from hdselect.kernel import kernel
from hdselect.methods.base import Settings
from hdselect.methods.published.candidates import changed_gram, climb, score_candidates
from hdselect.methods.published.encoder import BATCH, Encoder, bundle
from hdselect.methods.published.levels import MISSING
from hdselect.parallel import blocks, thread_map
from hdselect.samples import Samples

# Changing features one by one costs (changed x candidates); past this, starting afresh is cheaper.
REBUILD_ABOVE = 150_000
SCRATCH_BYTES = 2 << 30


class GramScorer:
    """Scores feature sets by mean k-fold accuracy, exactly as encoding and training them would.

    It keeps three things up to date as features come and go:

    - `gram`: the products of the encoded samples with each other;
    - `anchors[f, q, j]`: the product of sample j with level q at feature f's rotation, for both
      of two levels, or else for level 0 alone;
    - `vectors`: the encoded samples, dimensions first, from which higher levels are reached.
    """

    def __init__(self, samples: Samples, encoder: Encoder, fold: np.ndarray, settings: Settings):
        n, levels = len(samples), encoder.levels
        self.encoder, self.jobs = encoder, settings.jobs
        self.codes = encoder.codes(samples.by_feature())
        self.fixed = (levels.base, levels.flips, *_levels_in_use(self.codes, len(levels)))
        self.member = np.zeros(samples.n_features, bool)

        anchored = 2 if len(levels) == 2 else 1
        self.anchor_vectors = np.array([levels.vector(q) for q in range(anchored)])
        self.gram = np.zeros((n, n))
        self.anchors = np.zeros((samples.n_features, anchored, n), np.int32)
        self.vectors = np.zeros((len(levels.base) * (len(levels) > anchored), n), np.int16)
        self.state = (self.gram, self.anchors, self.vectors.reshape(-1))
        self.overlaps = self._level_overlaps()

        self.fold_sizes = np.bincount(fold)
        held_out = fold == np.arange(len(self.fold_sizes))[:, None]
        order = np.argsort(held_out, axis=1, kind="stable").astype(np.uint32)
        y = samples.y.astype(np.uint32)
        self.task = (y, fold, order, n - self.fold_sizes, settings.retrain)
        self.scratch = [
            (
                np.empty((self.fixed[2].shape[1], n), np.int32),
                np.empty((n, n)),
                np.empty((len(order) + 1, samples.n_classes, n)),
                # Two rows, padded so that no two threads write to one cache line.
                np.empty((32, samples.n_classes))[15:17],
            )
            for _ in range(max(1, min(self.jobs, SCRATCH_BYTES // self.gram.nbytes)))
        ]

    def score(self) -> float:
        return float(self.score_changes(np.zeros(1, np.int64), 0)[0])

    def score_changes(self, features: np.ndarray, sign: int) -> np.ndarray:
        correct = np.empty((len(features), len(self.fold_sizes)), np.int64)
        shared = self.fixed, self.state, self.task

        def score_part(work: tuple[slice, tuple]) -> None:
            part, scratch = work
            score_candidates(features[part], sign, *shared, scratch, correct[part])

        parts = blocks(len(features), -(-len(features) // len(self.scratch)))
        thread_map(score_part, zip(parts, self.scratch, strict=False), self.jobs)
        # Rounded, so that equal accuracies tie whichever folds they come from.
        return (correct / self.fold_sizes).mean(axis=1).round(12)

    def change(self, features: np.ndarray, sign: int) -> None:
        # Only features that can still be candidates need their anchors.
        live = np.flatnonzero(self.member == (sign < 0))
        self.member[features] = sign > 0
        if len(features) * len(live) > REBUILD_ABOVE:
            self._rebuild()
            return
        table, onset = self.scratch[0][0], self.encoder.levels.onset
        _change(
            features, sign, live, self.codes, self.overlaps, onset, self.fixed, self.state, table
        )

    def _rebuild(self) -> None:
        rotations, size = self.encoder.rotations, len(self.encoder.levels.base)
        codes = self.codes[self.member]
        encoded = np.empty((len(self.gram), size))

        def fill(part: slice) -> None:
            own = np.ascontiguousarray(codes[:, part].T)
            encoded[part] = bundle(own, rotations[self.member], self.encoder.levels)
            for q, anchor in enumerate(self.anchor_vectors):
                self.anchors[:, q, part] = _correlate(encoded[part], anchor)[:, rotations].T
            if self.vectors.size:
                self.vectors[:, part] = encoded[part].T

        thread_map(fill, blocks(len(encoded), BATCH), self.jobs)
        np.matmul(encoded, encoded.T, out=self.gram)

    def _level_overlaps(self) -> np.ndarray:
        """`[q, lag, level]`: anchor q's product with a level rotated `lag` further than it.

        Lags count from the most negative that two features can have. The last level is all
        zeros, for missing values.
        """
        base, flips = self.fixed[:2]
        reach = len(self.codes) - 1
        lags = np.arange(min(2 * reach + 1, len(base))) - reach
        shape = (len(self.anchor_vectors), len(flips) + 2, len(lags))
        overlaps = np.zeros(shape, np.int32)
        for table, anchor in zip(overlaps, self.anchor_vectors, strict=True):
            table[0] = _correlate(anchor, base)[lags % len(base)]
            shifted = np.tile(np.roll(anchor, reach), 2).astype(np.int16)
            _climb_all(table, shifted, base, flips)
        return np.ascontiguousarray(overlaps.transpose(0, 2, 1))


def _correlate(vectors: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The products of whole-number vectors with `other` at every rotation."""
    spectrum = np.fft.rfft(vectors) * np.fft.rfft(other).conj()
    return np.rint(np.fft.irfft(spectrum, len(other)))


def _levels_in_use(codes: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's distinct codes in order, padded with `levels`, and each value's place."""
    order = np.argsort(codes, axis=1, kind="stable")
    ordered = np.take_along_axis(codes, order, axis=1)
    ranks = (np.diff(ordered, axis=1, prepend=ordered[:, :1]) != 0).cumsum(axis=1, dtype=np.uint16)
    used = np.full((len(codes), int(ranks.max()) + 1), levels, np.int32)
    np.put_along_axis(used, ranks, ordered, axis=1)
    place = np.empty_like(ranks)
    np.put_along_axis(place, order, ranks, axis=1)
    return used, place


@kernel
def _climb_all(table: np.ndarray, shifted: np.ndarray, base: np.ndarray, flips: np.ndarray) -> None:
    one = np.int64(1)
    for level in range(len(flips)):
        for j in range(table.shape[1]):
            table[level + 1, j] = table[level, j]
        climb(table[level + 1], level, level + one, one - 1, shifted, one, base, flips)


@kernel
def _change(
    features: np.ndarray,
    sign: int,
    live: np.ndarray,
    codes: np.ndarray,
    overlaps: np.ndarray,
    onset: np.ndarray,
    fixed: tuple,
    state: tuple,
    table: np.ndarray,
) -> None:
    base = fixed[0]
    gram, anchors, vectors = state
    n, size = len(gram), len(base)
    for feature in features:
        changed_gram(feature, sign, fixed, state, table, gram)
        levels = codes[feature]
        for other in live:
            lag = (feature - other + len(codes) - 1) % size
            for q in range(len(overlaps)):
                row, overlap = anchors[other, q], overlaps[q, lag]
                for j in range(n):
                    row[j] += sign * overlap[levels[j]]  # MISSING picks the zeros at the end
        for position in range(size if len(vectors) else 0):
            entries = vectors[(position + feature) % size * n :]
            value, first = np.int16(sign * base[position]), onset[position]
            for j in range(n):
                entries[j] += 0 if levels[j] == MISSING else -value if first <= levels[j] else value
