"""One vector per class, by least squares on unit-length sample vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hdselect.methods.adaptive import ridge
from hdselect.methods.adaptive.encoder import BoundaryVectors, encode_apart, random_vectors
from hdselect.methods.adaptive.evidence import Evidence
from hdselect.methods.adaptive.levels import find_levels
from hdselect.methods.base import Settings
from hdselect.parallel import blocks
from hdselect.samples import Samples

PENALTY = 3.0
SCORED_TOGETHER = 1024


@dataclass(frozen=True)
class AdaptiveModel:
    boundaries: np.ndarray  # features x (levels - 1), as are the next two
    share: np.ndarray
    scale: np.ndarray
    vectors: BoundaryVectors
    class_vectors: np.ndarray
    offsets: np.ndarray

    def scores(self, samples: Samples, jobs: int) -> np.ndarray:
        classes = self.class_vectors
        classes = self.vectors.products(classes) if self.vectors.orthogonal else classes
        parts = []
        for part in blocks(len(samples), SCORED_TOGETHER):
            codes = find_levels(samples.take(part), self.boundaries, jobs)
            encoded = _unit(self.vectors.encode(codes, self.share, self.scale, jobs))
            # Not BLAS, whose rounding varies along a batch and would untie identical samples.
            parts.append(np.einsum("ck,kn->nc", classes, encoded) + self.offsets)
        return np.vstack(parts)

    def contributions(self, samples: Samples) -> np.ndarray:
        encoded = encode_apart(find_levels(samples, self.boundaries, 1), self.share, self.scale)
        _, targets = ridge.centre(encoded, samples.y, samples.n_classes)
        terms = (encoded @ targets) * self.vectors.products(self.class_vectors).T
        return terms.reshape(samples.n_features, -1).sum(axis=1)

    def to_arrays(self) -> dict[str, np.ndarray]:
        own = {name: value for name, value in vars(self).items() if name != "vectors"}
        return {**own, "positions": self.vectors.positions, "signs": self.vectors.signs}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], n_features: int) -> Self:
        classes = arrays["class_vectors"]
        vectors = BoundaryVectors(arrays["positions"], arrays["signs"], classes.shape[1])
        spacing = arrays["boundaries"], arrays["share"], arrays["scale"]
        shapes = {array.shape for array in spacing}
        if shapes != {(n_features, len(vectors.positions) / n_features)}:
            raise ValueError("its arrays do not fit together")
        return cls(*spacing, vectors, classes, arrays["offsets"])


def fit_model(
    boundaries: np.ndarray,
    codes: np.ndarray,
    samples: Samples,
    evidence: Evidence,
    settings: Settings,
) -> AdaptiveModel:
    """Fit on all the samples, whose levels are `codes`."""
    vectors, scale, encoded = _encode(codes, evidence, settings)
    classes, offsets = _class_vectors(encoded, samples.y, samples.n_classes, evidence)
    return AdaptiveModel(
        boundaries, evidence.share, scale, vectors, vectors.expand(classes), offsets
    )


def held_out_scores(
    codes: np.ndarray, samples: Samples, held: np.ndarray, evidence: Evidence, settings: Settings
) -> np.ndarray:
    """Score the samples where `held` is true, with class vectors from the others."""
    *_, encoded = _encode(codes, evidence, settings)
    training = encoded.compress(~held, axis=1)
    classes, offsets = _class_vectors(training, samples.y[~held], samples.n_classes, evidence)
    return np.einsum("ck,kn->nc", classes, encoded.compress(held, axis=1)) + offsets


def _encode(
    codes: np.ndarray, evidence: Evidence, settings: Settings
) -> tuple[BoundaryVectors, np.ndarray, np.ndarray]:
    features, each = evidence.share.shape
    vectors = random_vectors(features, each, settings.dimensionality, settings.seed)
    scale = evidence.scales()
    return vectors, scale, _unit(vectors.encode(codes, evidence.share, scale, settings.jobs))


def _unit(encoded: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("kn,kn->n", encoded, encoded, dtype=np.float64))
    encoded /= np.maximum(lengths, 1e-12).astype(np.float32)
    return encoded


def _class_vectors(
    encoded: np.ndarray, y: np.ndarray, n_classes: int, evidence: Evidence
) -> tuple[np.ndarray, np.ndarray]:
    mean, targets = ridge.centre(encoded, y, n_classes)
    classes = ridge.solve(encoded, targets, PENALTY + evidence.selection_cost).T.astype(np.float64)
    return classes, -classes @ mean
