"""Stratified splits that keep groups whole, and label shuffles that respect them.

scikit-learn's splitters are not used: none draws a split of a given size that is both stratified
and grouped, and importing them takes as long as a whole default search.
"""

import numpy as np

from hdselect.samples import Samples

Split = tuple[np.ndarray, np.ndarray]  # positions of the training and of the held-out samples


def assign_folds(samples: Samples, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Give each sample a fold, with fewer folds where there are fewer groups."""
    groups = _finest_needed(samples)
    folds = min(folds, groups.max() + 1)
    if groups.max() + 1 < len(samples):
        return _deal_groups(samples, groups, np.full(folds, 1 / folds), rng)
    fold = np.empty(len(samples), np.int64)
    fold[_shuffled_by_class(samples.y, rng)] = np.arange(len(samples)) % folds
    return fold


def splits_of(fold: np.ndarray) -> list[Split]:
    """Hold out each fold in turn."""
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def random_split(samples: Samples, share: float, rng: np.random.Generator) -> Split:
    """Hold out about `share` of each class."""
    groups = _finest_needed(samples)
    if groups.max() + 1 < len(samples):
        held = _deal_groups(samples, groups, np.array([1 - share, share]), rng) == 1
    else:
        sizes = samples.class_sizes
        wanted = np.clip(np.rint(share * sizes), 1, sizes - 1)
        place = np.arange(len(samples)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        held = np.empty(len(samples), bool)
        held[_shuffled_by_class(samples.y, rng)] = place < np.repeat(wanted, sizes)
    return np.flatnonzero(~held), np.flatnonzero(held)


def shuffled_labels(samples: Samples, rng: np.random.Generator) -> np.ndarray:
    """Labels as they could have been if the features meant nothing.

    Units of one class swap labels whole: one-class groups among themselves, and one-class
    subjects within their group. A subject with several classes shuffles its own.
    """
    y = samples.y.copy()
    unit = independent_units(samples)
    for mixed in np.unique(unit[~_of_one_class(unit, y)]):
        y[unit == mixed] = rng.permutation(y[unit == mixed])
    block = np.where(_of_one_class(samples.groups, y), -1, samples.groups)
    pure = _of_one_class(unit, y)
    for value in np.unique(block[pure]):
        members = np.flatnonzero(pure & (block == value))
        _, first, which = np.unique(unit[members], return_index=True, return_inverse=True)
        y[members] = rng.permutation(y[members[first]])[which]
    return y


def independent_units(samples: Samples) -> np.ndarray:
    """Number the units that were labelled independently: one-class groups, or else subjects."""
    whole = _of_one_class(samples.groups, samples.y)
    return _renumber(np.where(whole, -1 - samples.groups, samples.subjects))


def _of_one_class(units: np.ndarray, y: np.ndarray) -> np.ndarray:
    some_label = np.empty(units.max() + 1, y.dtype)
    some_label[units] = y
    return np.bincount(units, y != some_label[units])[units] == 0


def _renumber(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _finest_needed(samples: Samples) -> np.ndarray:
    # A training set of one group (one of two studies, say) can only be split within that group.
    # The outer split is still by group, so no reported score depends on this.
    for units in (samples.groups, samples.subjects):
        if np.ptp(units):
            return _renumber(units)
    return np.arange(len(samples))


def _shuffled_by_class(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.lexsort((rng.random(len(y)), y))


def _deal_groups(
    samples: Samples, groups: np.ndarray, shares: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Deal whole groups, each to the part that has least of its share of the group's classes."""
    holds = np.zeros((groups.max() + 1, samples.n_classes))
    np.add.at(holds, (groups, samples.y), 1 / samples.class_sizes[samples.y])
    # Large groups go first so that small ones can even things out; the noise makes repeats differ.
    order = np.argsort(-holds.sum(axis=1) * rng.exponential(size=len(holds)))
    filled = np.zeros((len(shares), samples.n_classes))
    part = np.empty(len(holds), np.int64)
    for group in order:
        part[group] = np.lexsort((filled.sum(axis=1), filled @ holds[group]))[0]
        filled[part[group]] += holds[group] / shares[part[group]]
    return part[groups]
