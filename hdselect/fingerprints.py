"""Knowing a training sample again without keeping its ID.

A sample's fingerprint is a hash of its ID and its values in the model's features. A small panel has
few distinct values, so that `S1` of another cohort could match by chance; one more byte for each of
a few other features, the witnesses, tells such samples apart wherever a table has those features.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from hdselect.samples import Samples

KEY = 8  # bytes
MOST_HASHED = 256  # of the model's features: enough to tell samples apart, and quick
MOST_WITNESSES = 56


def pick_witnesses(n_features: int, used: np.ndarray) -> np.ndarray:
    """The positions of a few features that the model does not use."""
    unused = np.flatnonzero(~np.isin(np.arange(n_features), used))
    return unused[:: max(1, -(-len(unused) // MOST_WITNESSES))]


def fingerprints(ids: Iterable[Any], used: Samples, witnesses: np.ndarray) -> np.ndarray:
    """Samples x bytes. `witnesses` are their values, samples x witnesses."""
    hashed = used.keep(slice(None, None, -(-used.n_features // MOST_HASHED))).by_sample()
    digests = b"".join(
        hashlib.blake2b(row.tobytes() + str(name).encode(errors="replace")).digest()
        for name, row in zip(ids, _bits(hashed), strict=True)
    )
    prints = np.frombuffer(digests, np.uint8).reshape(-1, 64)[:, : KEY + witnesses.shape[1]].copy()
    prints[:, KEY:] += (_bits(witnesses) % 251).astype(np.uint8)
    return prints


def recognise(prints: np.ndarray, known: np.ndarray, witnessed: np.ndarray) -> np.ndarray:
    """Which of `prints` are among `known`, going by the witnesses where `witnessed` is true."""
    compared = np.append(np.ones(KEY, bool), witnessed)
    seen = {row.tobytes() for row in known[:, compared]}
    return np.array([row.tobytes() in seen for row in prints[:, compared]])


def _bits(values: np.ndarray) -> np.ndarray:
    # Adding zero makes -0 into 0, and infinity stands for every kind of NaN.
    return np.where(np.isnan(values), np.inf, values + 0).astype("<f4").view("<u4")
