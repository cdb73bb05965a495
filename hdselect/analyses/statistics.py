"""Per-feature statistics: prevalence, means, fold change, a rank test and its FDR."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from hdselect import defaults
from hdselect.analyses.ranks import Ranked, rank_test
from hdselect.errors import DataError, listing
from hdselect.progress import Progress, silent
from hdselect.tables import Table


class Cutoffs(NamedTuple):
    """What a significant feature must meet."""

    min_log2_fold_change: float = defaults.MIN_LOG2_FOLD_CHANGE
    max_p_value: float = defaults.MAX_P_VALUE
    max_fdr: float = defaults.MAX_FDR


def feature_statistics(
    table: Table,
    cutoffs: Cutoffs,
    block: str | None = None,
    correct_ties: bool = True,
    jobs: int = 1,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The rows of stats.tsv, smallest p-value first. Ties go by name."""
    codes, classes = pd.factorize(table.labels, sort=True)
    if len(classes) < 2:
        raise DataError(f"Every sample is in class {listing(classes)}. A test needs two classes.")
    strata = np.zeros_like(codes) if block is None else _strata(table, block, codes)
    ranked = rank_test(table.matrix, codes, strata, correct_ties, jobs, progress)
    measured = np.where(ranked.measured > 0, ranked.measured, np.nan)
    means = ranked.total / measured
    highest = np.fmax.reduce(means, axis=1)
    differ = highest > np.fmin.reduce(means, axis=1)
    leader = (means == highest[:, None]).argmax(axis=1)
    case = classes.get_loc(table.positive) if len(classes) == 2 else None
    change = _log2_fold_change(means, ranked, case)
    p_values = np.where(ranked.freedom > 0, chdtrc(ranked.freedom.clip(1), ranked.statistic), 1)
    fdr = benjamini_hochberg(p_values)
    # A fold change that is not defined holds no feature back.
    large = ~(np.abs(change) < cutoffs.min_log2_fold_change - 1e-9)
    columns = {
        "feature": np.array(table.features, dtype=object),
        "log2_fold_change": change,
        "p_value": p_values,
        "fdr": fdr,
        "significant": large & (p_values <= cutoffs.max_p_value) & (fdr <= cutoffs.max_fdr),
        "higher_in": np.where(differ, classes.to_numpy(object)[leader], np.array(None)),
    }
    for title, values in (("prevalence", ranked.present / measured), ("mean", means)):
        columns |= {f"{title}_{name}": values[:, c] for c, name in enumerate(classes)}
    order = np.array(sorted(range(len(fdr)), key=table.features.__getitem__), dtype=int)
    # The statistic still tells apart p-values that are too small to hold.
    order = order[np.lexsort((-ranked.statistic[order], p_values[order]))]
    return pd.DataFrame({title: values[order] for title, values in columns.items()}, copy=False)


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    largest_first = np.argsort(-p_values)
    scaled = p_values[largest_first] * len(p_values) / np.arange(len(p_values), 0, -1)
    fdr = np.empty_like(p_values)
    fdr[largest_first] = np.minimum.accumulate(scaled)
    return fdr


def _strata(table: Table, block: str, classes: np.ndarray) -> np.ndarray:
    strata, _ = pd.factorize(table.column(block), sort=True)
    if (strata < 0).any():
        raise DataError(
            f"--block column {block!r} is empty for {listing(np.array(table.samples)[strata < 0])}."
            " Fill it in, or remove those samples."
        )
    if pd.Series(classes).groupby(strata).nunique().max() < 2:
        raise DataError(
            f"No value of --block column {block!r} has samples of two classes, so nothing can be "
            "compared within it. Choose another column."
        )
    return strata


def _log2_fold_change(means: np.ndarray, ranked: Ranked, case: int | None) -> np.ndarray:
    """Cases over controls, or the highest mean over the lowest where there is no `case`."""
    if (ranked.smallest < 0).any():  # log-scaled or centred values: a ratio means nothing
        return np.full(len(means), np.nan)
    # A zero mean becomes half of the least that a mean could be, so the sign is always right.
    least = np.where(np.isfinite(ranked.smallest), ranked.smallest, 1)
    floor = least / (2 * ranked.measured.sum(axis=1).clip(1))
    logs = np.log2(np.maximum(means, floor[:, None]))
    if case is None:
        return np.fmax.reduce(logs, axis=1) - np.fmin.reduce(logs, axis=1)
    return logs[:, case] - logs[:, 1 - case]
