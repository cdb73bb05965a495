"""Class-balanced, regularised least squares, in time that is linear in the samples."""

import numpy as np

from hdselect.metrics import balanced_weights

DIRECT_UP_TO = 500  # the smaller side, above which conjugate gradients are faster
TOLERANCE = 1e-3


def centre(encoded: np.ndarray, y: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Centre and weight coordinates x samples in place; return their mean and matching targets."""
    weights = balanced_weights(y).astype(np.float32)
    mean = encoded @ weights / len(y)
    encoded -= mean[:, None]
    encoded *= np.sqrt(weights)
    member = np.eye(n_classes, dtype=np.float32)[y]
    return mean, (member - weights @ member / len(y)) * np.sqrt(weights)[:, None]


def solve(encoded: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """The coordinates x classes W that minimises |encoded' W - targets|^2 + penalty |W|^2."""
    # Centred targets sum to zero over the classes, so the last one needs no solving.
    targets = np.ascontiguousarray(targets[:, :-1])
    if min(encoded.shape) > DIRECT_UP_TO:
        solution = _conjugate_gradients(encoded, targets, penalty)
    elif len(encoded) < len(targets):
        solution = _direct(encoded @ encoded.T, encoded @ targets, penalty)
    else:
        solution = encoded @ _direct(encoded.T @ encoded, targets, penalty)
    return np.hstack([solution, -solution.sum(axis=1, keepdims=True)])


def _direct(gram: np.ndarray, right: np.ndarray, penalty: float) -> np.ndarray:
    gram.flat[:: len(gram) + 1] += penalty
    return np.linalg.solve(gram, right)


def _conjugate_gradients(encoded: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    # All classes step together, so that each step reads the matrix twice and no more.
    # Dividing by the diagonal evens out the boundaries' weights, which spread as samples grow.
    diagonal = np.einsum("kn,kn->k", encoded, encoded)[:, None] + np.float32(penalty)
    residual = encoded @ targets
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = np.vdot(residual, direction)
    enough = size * TOLERANCE**2
    for _ in range(min(encoded.shape)):
        if size <= enough:
            break
        image = encoded @ (encoded.T @ direction) + np.float32(penalty) * direction
        length = size / np.vdot(direction, image)
        solution += length * direction
        residual -= length * image
        size, before = np.vdot(residual, residual / diagonal), size
        direction = residual / diagonal + size / before * direction
    return solution
