"""The feature filters of `prepare`. None looks at the classes, so none leaks into validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hdselect.errors import DataError
from hdselect.tables.labels import categories
from hdselect.tables.matrix import pieces
from hdselect.tables.table import Table

SLACK = 1e-9  # so that rounding does not drop a feature that is exactly at a threshold


@dataclass
class Filters:
    in_every: str | None = None
    min_total: float | None = None
    min_prevalence: float | None = None
    max_missing: float | None = None


def apply_filters(table: Table, filters: Filters) -> tuple[np.ndarray, pd.DataFrame]:
    """Which features pass, and what each step removed."""
    kept = np.ones(len(table.features), bool)
    steps = [("input", "", 0, len(kept))]
    for step, setting, passes in _tests(table, filters):
        removed = int((kept & ~passes).sum())
        kept &= passes
        if not kept.any():
            raise DataError(f"--{step} {setting} removes the last {removed:,} features. Relax it.")
        steps.append((step, setting, removed, int(kept.sum())))
    return kept, pd.DataFrame(steps, columns=["step", "setting", "removed", "features"])


def _tests(table: Table, filters: Filters) -> Iterator[tuple[str, str, np.ndarray]]:
    matrix = table.matrix
    if filters.in_every is not None:
        groups = categories(table.column(filters.in_every))
        if groups.isna().all():
            raise DataError(f"No sample has a value in {filters.in_every!r}, for --in-every.")
        passes = np.ones(matrix.shape[1], bool)
        for members in groups.groupby(groups).indices.values():
            found = np.zeros_like(passes)
            for sample in members:
                found |= matrix[sample] > 0
            passes &= found
        yield "in-every", filters.in_every, passes
    if filters.min_total is not None:
        totals = _feature_sums(matrix, np.nan_to_num)
        yield "min-total", f"{filters.min_total:g}", totals >= filters.min_total - SLACK
    if filters.min_prevalence is not None:
        percent = 100 * _feature_sums(matrix, lambda piece: piece > 0) / len(matrix)
        passes = percent >= filters.min_prevalence - SLACK
        yield "min-prevalence", f"{filters.min_prevalence:g}", passes
    if filters.max_missing is not None:
        percent = 100 * _feature_sums(matrix, np.isnan) / len(matrix)
        yield "max-missing", f"{filters.max_missing:g}", percent <= filters.max_missing + SLACK


def _feature_sums(matrix: np.ndarray, term: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    sums = np.zeros(matrix.shape[1])
    for rows, columns in pieces(matrix):
        sums[columns] += term(matrix[rows, columns]).sum(axis=0, dtype=np.float64)
    return sums
