"""One rank test for every design, and the class summaries that sorted values give for free.

A value scores its midrank over (n + 1) within its stratum, centred. The statistic is the quadratic
form of the classes' score sums in their covariance under permutation. With one stratum that is
Kruskal and Wallis's H, and for two classes the square of Wilcoxon's z. With several strata it is
van Elteren's test, extended to any number of classes.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hdselect.kernel import kernel, step
from hdselect.parallel import blocks, thread_map
from hdselect.progress import Progress, silent
from hdselect.samples import BLOCK_CELLS

FEWEST_IN_BLOCK = 64  # narrower blocks waste most of each cache line that they read
BLOCKS_PER_BATCH = 32  # per thread, between reports of progress


class Ranked(NamedTuple):
    """A row per feature. Missing values count nowhere."""

    measured: np.ndarray  # samples, per class
    present: np.ndarray  # samples above zero, per class
    total: np.ndarray  # sum of values, per class
    smallest: np.ndarray  # smallest value other than zero; inf if there is none
    statistic: np.ndarray  # chi-squared
    freedom: np.ndarray  # its degrees of freedom; 0 where nothing can be tested


def rank_test(
    matrix: np.ndarray,
    classes: np.ndarray,
    strata: np.ndarray,
    correct_ties: bool = True,
    jobs: int = 1,
    progress: Progress = silent,
) -> Ranked:
    """Test each column of `matrix`. `classes` and `strata` number its rows from 0."""
    samples, features = matrix.shape
    class_count = classes.max() + 1
    # A cell is one class in one stratum. In this order, each cell and each stratum is a slice.
    cells = strata * class_count + classes
    order = np.argsort(cells)
    edges = np.searchsorted(cells[order], np.arange((strata.max() + 1) * class_count + 1))
    measured, present, total = np.zeros((3, features, class_count))
    statistic, freedom = np.zeros((2, features))
    ranked = Ranked(measured, present, total, np.full(features, np.inf), statistic, freedom)

    def test(block: slice) -> None:
        # In the table's own precision: rounding to float32 would invent ties.
        by_cell = np.ascontiguousarray(matrix[:, block][order].T)
        by_stratum = by_cell.copy()
        # Two plain sorts are several times faster than one argsort.
        for values, cuts in ((by_cell, edges), (by_stratum, edges[::class_count])):
            for start, stop in pairwise(cuts):
                if stop - start > 1:
                    values[:, start:stop].sort()
        _test_block(by_cell, by_stratum, edges, correct_ties, *(part[block] for part in ranked))

    pieces = list(blocks(features, max(FEWEST_IN_BLOCK, BLOCK_CELLS // samples)))
    batches = [pieces[batch] for batch in blocks(len(pieces), BLOCKS_PER_BATCH * jobs)]
    for batch in progress(batches, len(batches), "Testing"):
        thread_map(test, batch, jobs)
    return ranked


@kernel
def _test_block(
    by_cell: np.ndarray,
    by_stratum: np.ndarray,
    edges: np.ndarray,
    correct_ties: bool,
    measured: np.ndarray,
    present: np.ndarray,
    total: np.ndarray,
    smallest: np.ndarray,
    statistic: np.ndarray,
    freedom: np.ndarray,
) -> None:
    classes = measured.shape[1]
    sums, sizes, covariance = np.empty(classes), np.empty(classes), np.empty((classes, classes))
    for f in range(len(by_cell)):
        sums.fill(0.0)
        covariance.fill(0.0)
        for first in range(0, len(edges) - 1, classes):
            pooled = by_stratum[f, edges[first] : edges[first + classes]]
            n = _measured(pooled)
            pooled = pooled[:n]
            for c in range(classes):
                values = by_cell[f, edges[first + c] : edges[first + c + 1]]
                values = values[: _measured(values)]
                rank_sum, value_sum, above_zero, least = _walk(values, pooled)
                sizes[c] = len(values)
                sums[c] += rank_sum / (n + 1) - sizes[c] / 2
                measured[f, c] += sizes[c]
                present[f, c] += above_zero
                total[f, c] += value_sum
                smallest[f] = min(smallest[f], least)
            if n > 1:
                spread = float(n) ** 3 - n - (_ties(pooled) if correct_ties else 0.0)
                variance = spread / (12.0 * (n - 1) * (n + 1) * (n + 1))
                for c in range(classes):
                    for other in range(c + 1):
                        same = 1.0 if other == c else 0.0
                        covariance[c, other] += variance * sizes[c] * (same - sizes[other] / n)
        statistic[f], freedom[f] = _quadratic_form(sums, covariance)


@step
def _measured(ordered: np.ndarray) -> int:
    """How many values are not missing. Sorting puts those that are last."""
    stop = len(ordered)
    while stop > 0 and np.isnan(ordered[stop - 1]):
        stop -= 1
    return stop


@step
def _walk(values: np.ndarray, pooled: np.ndarray) -> tuple[float, float, int, float]:
    """Midrank sum within `pooled`, sum, count above zero and least non-zero of sorted `values`.

    Adding in sorted order makes the sum the same for any order of the samples.
    """
    doubled_ranks, total, above_zero, least = 0, 0.0, 0, np.inf
    below = through = 0
    for value in values:
        if through == 0 or pooled[through - 1] != value:
            below = through
            while pooled[below] < value:
                below += 1
            through = below + 1
            while through < len(pooled) and pooled[through] == value:
                through += 1
        doubled_ranks += below + through + 1
        total += value
        above_zero += value > 0
        if least == np.inf and value != 0:
            least = value
    return doubled_ranks / 2, total, above_zero, least


@step
def _ties(ordered: np.ndarray) -> float:
    """The sum of t^3 - t over runs of t equal values."""
    total = run = 0
    for i in range(1, len(ordered)):
        run = run + 1 if ordered[i] == ordered[i - 1] else 0
        total += 3 * run * (run + 1)
    return float(total)


@step
def _quadratic_form(sums: np.ndarray, covariance: np.ndarray) -> tuple[float, int]:
    """sums' covariance^- sums and the rank, by elimination in place on the lower triangle.

    The sums add to zero, so the last class says nothing new. Nor does one that is never measured
    beside another: its pivot vanishes.
    """
    tolerance = 1e-10 * np.trace(covariance)
    value, rank = 0.0, 0
    for c in range(len(sums) - 1):
        pivot = covariance[c, c]
        if pivot > tolerance:
            value += sums[c] ** 2 / pivot
            rank += 1
            for row in range(c + 1, len(sums)):
                factor = covariance[row, c] / pivot
                sums[row] -= factor * sums[c]
                for column in range(c + 1, row + 1):
                    covariance[row, column] -= factor * covariance[column, c]
    return value, rank
