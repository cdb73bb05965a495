"""Class vectors by bundling and retraining, and prediction by cosine (Algorithm 1).

Class vectors, products and norms are whole numbers held in float64. They are exact up to 2^53,
and past that they round where int64 would in the end wrap around.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from hdselect.kernel import step, summing_kernel
from hdselect.methods.published.encoder import Encoder
from hdselect.methods.published.levels import MISSING, LevelVectors
from hdselect.parallel import blocks
from hdselect.samples import Samples

# Cosines this close are equal but for rounding, and the first class wins.
TIE = 1e-12
SCORED_TOGETHER = 1024


@dataclass(frozen=True)
class PublishedModel:
    encoder: Encoder
    class_vectors: np.ndarray

    def scores(self, samples: Samples, jobs: int) -> np.ndarray:
        parts = blocks(len(samples), SCORED_TOGETHER)
        vectors = (self.encoder.encode(samples.take(part), jobs) for part in parts)
        return np.vstack([cosines(self.class_vectors, part) for part in vectors])

    def contributions(self, samples: Samples) -> np.ndarray:
        levels = self.encoder.levels
        lengths = np.linalg.norm(self.class_vectors, axis=1, keepdims=True)
        directions = self.class_vectors / np.maximum(lengths, 1)
        leads = directions - directions.mean(axis=0)
        codes = self.encoder.codes(samples.by_feature())
        result = np.zeros(len(codes))
        for f, rotation in enumerate(self.encoder.rotations):
            terms = np.roll(leads, -rotation, axis=1) * levels.base
            # Classes x levels: each level vector's product with each class's lead.
            change = np.cumsum(terms[:, levels.flips].sum(axis=2), axis=1)
            products = terms.sum(axis=1, keepdims=True) - 2 * np.pad(change, ((0, 0), (1, 0)))
            own = np.where(codes[f] == MISSING, 0, products[samples.y, codes[f]])
            result[f] = (own / samples.class_sizes[samples.y]).sum()
        return result

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "base": self.encoder.levels.base,
            "flips": self.encoder.levels.flips,
            "range": np.array([self.encoder.low, self.encoder.high]),
            "rotations": self.encoder.rotations,
            "class_vectors": self.class_vectors,
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], n_features: int) -> Self:
        levels = LevelVectors(arrays["base"], arrays["flips"])
        low, high = arrays["range"].tolist()
        rotations, classes = arrays["rotations"], arrays["class_vectors"]
        inside = np.isin(np.append(rotations, levels.flips), np.arange(classes.shape[1])).all()
        if not inside or (len(rotations), len(levels.base)) != (n_features, classes.shape[1]):
            raise ValueError("its arrays do not fit together")
        return cls(Encoder(levels, low, high, rotations), classes)


def train(
    vectors: np.ndarray, y: np.ndarray, rows: np.ndarray, n_classes: int, passes: int
) -> np.ndarray:
    """Class vectors from the encoded samples `rows`, after at most `passes` of retraining."""
    class_vectors = np.zeros((n_classes, vectors.shape[1]))
    _train(vectors, y, rows, passes, class_vectors, np.empty(n_classes), np.empty((n_classes, 1)))
    return class_vectors


def cosines(class_vectors: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Samples x classes, with ties for the highest made exact. A zero vector gives 0."""
    scores = np.empty((len(vectors), len(class_vectors)))
    _cosines(class_vectors, vectors, scores)
    best = scores.max(axis=1, keepdims=True)
    return np.where(scores + TIE * np.abs(scores) >= best, best, scores)


@step
def inverse_length(squared: float) -> float:
    return 1 / math.sqrt(squared) if squared > 0 else 0.0


@step
def nearest(products: np.ndarray, sample: int, inverse_lengths: np.ndarray) -> int:
    """The class with the highest cosine, given `products[class, sample]`."""
    winner, best = 0, products[0, sample] * inverse_lengths[0]
    for c in range(1, len(inverse_lengths)):
        value = products[c, sample] * inverse_lengths[c]
        if value > best + TIE * abs(best):
            winner, best = c, value
    return winner


@step
def settled(mistakes: int, last: int) -> bool:
    """Whether retraining stops after this pass."""
    return mistakes == 0 or mistakes == last


@summing_kernel
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for k in range(len(first)):
        total += np.float64(first[k]) * second[k]
    return total


@summing_kernel
def _add(target: np.ndarray, vector: np.ndarray, sign: float) -> float:
    """Add or subtract in place, and return the inverse of the new length."""
    squared = 0.0
    for k in range(len(target)):
        target[k] += sign * vector[k]
        squared += target[k] * target[k]
    return inverse_length(squared)


@summing_kernel
def _train(
    vectors: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    passes: int,
    classes: np.ndarray,
    inverse: np.ndarray,
    products: np.ndarray,
) -> None:
    inverse[:] = 0
    for i in rows:
        inverse[y[i]] = _add(classes[y[i]], vectors[i], 1.0)
    last = -1
    for _ in range(passes):
        mistakes = 0
        for i in rows:
            for c in range(len(classes)):
                products[c, 0] = _dot(classes[c], vectors[i])
            guess = nearest(products, np.int64(0), inverse)
            if guess != y[i]:
                mistakes += 1
                inverse[guess] = _add(classes[guess], vectors[i], -1.0)
                inverse[y[i]] = _add(classes[y[i]], vectors[i], 1.0)
        if settled(mistakes, last):
            break
        last = mistakes


@summing_kernel
def _cosines(classes: np.ndarray, vectors: np.ndarray, out: np.ndarray) -> None:
    for c in range(len(classes)):
        inverse = inverse_length(_dot(classes[c], classes[c]))
        for i in range(len(vectors)):
            out[i, c] = _dot(classes[c], vectors[i]) * inverse
    for i in range(len(vectors)):
        inverse = inverse_length(_dot(vectors[i], vectors[i]))
        for c in range(len(classes)):
            out[i, c] *= inverse
