"""The reported scores of held-out predictions, and how sure they are."""

from typing import Any

import numpy as np

from hdselect.analyses.validation import Fold, by_repeat, held_out_auc
from hdselect.metrics import auc, comparable_parts, log_odds, placements
from hdselect.samples import Samples
from hdselect.splits import independent_units

NORMAL_95 = 1.96
# Folds share most of their training samples, so their AUCs err together. Under shuffled labels
# the spread of a cross-validated AUC is about this many textbook standard errors.
OVERLAP = 1.4
SIGNIFICANCE = 0.05


def score_folds(
    samples: Samples,
    folds: list[Fold],
    positive: int | None = None,
    shuffled_aucs: list[float] | None = None,
    overlap: float = OVERLAP,
) -> dict[str, Any]:
    """The `validation` part of a summary. A score that these samples cannot give is NaN or None.

    `overlap` is 1 for samples of another cohort, scored by one model.
    """
    y = samples.y[np.concatenate([fold.held for fold in folds])]
    right = y == np.concatenate([fold.scores.argmax(axis=1) for fold in folds])
    sizes = np.bincount(y, minlength=samples.n_classes)
    recalls = np.bincount(y, right, samples.n_classes) / np.where(sizes, sizes, np.nan)
    area = held_out_auc(samples.y, folds)
    interval = None if np.isnan(area) else _interval(area, samples, folds, overlap)
    p_value = None
    if shuffled_aucs and interval:
        p_value = (1 + sum(not null < area - 1e-9 for null in shuffled_aucs)) / (
            1 + len(shuffled_aucs)
        )
    return {
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(np.nanmean(recalls)),
        "auc": area,
        "auc_interval": interval,
        "sensitivity": None if positive is None else float(recalls[positive]),
        "specificity": None if positive is None else float(recalls[1 - positive]),
        "majority_accuracy": float(sizes.max() / sizes.sum()),
        "better_than_chance": bool(interval and interval[0] > 0.5)
        or (p_value or 1) <= SIGNIFICANCE,
        "p_value": p_value,
    }


def score_groups(y: np.ndarray, folds: list[Fold], names: np.ndarray) -> list[dict[str, Any]]:
    """A row for each fold of leave-one-group-out."""
    rows = [
        {
            "group": names[fold.held[0]],
            "samples": len(fold.held),
            "accuracy": float(np.mean(fold.scores.argmax(axis=1) == y[fold.held])),
            "auc": auc(y[fold.held], fold.scores),
        }
        for fold in folds
    ]
    return sorted(rows, key=lambda row: row["group"])


def selection_frequency(folds: list[Fold], n_features: int) -> np.ndarray:
    """The share of outer folds whose panel holds each feature."""
    counts = np.zeros(n_features)
    for fold in folds:
        counts[slice(None) if fold.features is None else fold.features] += 1
    return counts / (len(folds) or np.nan)


def stability(folds: list[Fold], n_features: int) -> float | None:
    """Nogueira, Sechidis and Brown's index: 1 for identical panels, about 0 for random ones."""
    frequency = selection_frequency(folds, n_features)
    share = frequency.mean()
    if len(folds) < 2 or share == 1:
        return None
    disagreement = np.mean(frequency * (1 - frequency)) * len(folds) / (len(folds) - 1)
    return float(1 - disagreement / (share * (1 - share)))


def _interval(area: float, samples: Samples, folds: list[Fold], overlap: float) -> list[float]:
    """Wilson's 95% interval for a variance of k AUC (1 - AUC): sound near 0.5 and near 1."""
    width = (NORMAL_95 * overlap) ** 2 * _variance_factor(samples, folds)
    if np.any(np.bincount(samples.groups) > 1) and 0 < area < 1:
        width = max(width, _between_groups(samples, folds) / (area * (1 - area)))
    middle = (area + width / 2) / (1 + width)
    half = np.sqrt(width * area * (1 - area) + width**2 / 4) / (1 + width)
    return [max(0.0, float(middle - half)), min(1.0, float(middle + half))]


def _variance_factor(samples: Samples, folds: list[Fold]) -> float:
    """k, from Kish's effective size of each class.

    A unit counts once however many samples it has, and however often they are held out.
    """
    held = np.concatenate([fold.held for fold in folds])
    y, unit = samples.y[held], independent_units(samples)[held]

    def inverse_size(side: np.ndarray) -> float:
        return float(np.sum(np.bincount(unit[side]) ** 2) / side.sum() ** 2)

    factors = [(inverse_size(y == c) + inverse_size(y != c)) / 3 for c in np.unique(y)]
    return float(np.mean(factors)) / (len(factors) - 1)


def _between_groups(samples: Samples, folds: list[Fold]) -> float:
    """The squared half-width that the differences between groups (studies, say) call for."""
    from scipy.special import stdtrit

    widths = [0.0]
    for held, scores, fold in by_repeat(folds):
        y, odds, groups = samples.y[held], log_odds(scores), samples.groups[held]
        influence, count = np.zeros(len(held)), len(np.unique(groups))
        for c in np.unique(y):
            member, right = y == c, np.zeros(len(held))
            for part in comparable_parts(member, fold):
                right[part] = placements(member[part], odds[part, c])
            for side in (member, ~member):
                if side.any():
                    influence[side] += (right[side] - right[side].mean()) / side.sum()
        if count > 1:
            totals = np.bincount(groups, influence) / len(np.unique(y))
            widths.append(stdtrit(count - 1, 0.975) ** 2 * totals @ totals * count / (count - 1))
    return float(np.mean(widths[1:] or widths))
