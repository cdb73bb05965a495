"""Ranking features by what they add to the separation of the classes."""

import numpy as np

from hdselect.methods.adaptive import ridge
from hdselect.methods.adaptive.encoder import encode_apart
from hdselect.methods.adaptive.evidence import Evidence
from hdselect.methods.base import Settings
from hdselect.samples import Samples

POOL = 256  # features are dropped on their own evidence down to this many, and refitted after that
PENALTY = 3.0
ROUND_SHARE = 0.2


def rank_features(
    codes: np.ndarray,
    samples: Samples,
    training: np.ndarray,
    evidence: Evidence,
    settings: Settings,
) -> np.ndarray:
    """Feature positions, best first, from the `training` samples. Any head of it is a panel."""
    order, rows = evidence.strongest(), np.flatnonzero(training)
    pool = np.sort(order[:POOL])
    kept = evidence.keep(pool)
    encoded = encode_apart(codes[pool].take(rows, axis=1), kept.share, np.sqrt(kept.weight))
    _, targets = ridge.centre(encoded, samples.y[rows], samples.n_classes)
    by_feature = encoded.reshape(len(pool), -1, len(rows))
    walk = _backward if settings.direction == "backward" else _forward
    order[:POOL] = pool[walk(by_feature, targets)]
    return order


def _refit(encoded: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Class vectors, features x boundaries x classes, as if sample vectors had mean square 1."""
    flat = encoded.reshape(-1, len(targets))
    penalty = PENALTY * max(float(np.vdot(flat, flat)) / len(targets), 1e-12)
    return ridge.solve(flat, targets, penalty).reshape(*encoded.shape[:2], -1)


def _backward(encoded: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Refit, and drop the fifth that add least to the separation under those class vectors."""
    pulls = _pulls(encoded, targets)
    order, count = np.arange(len(encoded)), len(encoded)
    while count > 1:
        kept = np.sort(order[:count])
        adds = np.einsum("fbc,fbc->f", _refit(encoded[kept], targets), pulls[kept])
        order[:count] = kept[_best_first(adds)]
        count = int(count * (1 - ROUND_SHARE))
    return order


def _forward(encoded: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Add the features that best separate what the class vectors so far leave over, and refit."""
    order, count, left = np.arange(len(encoded)), 0, targets
    while count < len(order):
        waiting = np.sort(order[count:])
        order[count:] = waiting[_best_first((_pulls(encoded, left)[waiting] ** 2).sum(axis=(1, 2)))]
        count += max(1, int(count * ROUND_SHARE))
        kept = encoded[order[:count]]
        left = targets - np.tensordot(kept, _refit(kept, targets), ((0, 1), (0, 1)))
    return order


def _pulls(encoded: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Features x boundaries x classes: how each coordinate's class means differ from its mean."""
    return (encoded.reshape(-1, len(targets)) @ targets).reshape(*encoded.shape[:2], -1)


def _best_first(gains: np.ndarray) -> np.ndarray:
    # Rounded, so that identical features tie and go by name.
    return np.argsort(-(gains / max(np.abs(gains).max(), 1e-30)).round(5), kind="stable")
