"""A view of some samples and features of one matrix, so that no fold copies it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from hdselect.kernel import kernel
from hdselect.parallel import blocks, thread_map

Result = TypeVar("Result")
BLOCK_CELLS = 1 << 19  # 2 MB of float32, which stays in a core's cache


@dataclass(frozen=True)
class Samples:
    """`values[rows][:, columns]`, with each row's class, group and subject as integers from 0.

    The order of `rows` and `columns` is the order in which everything is learnt and ties are
    settled. No split divides a group. Subjects lie within groups, and are often the groups.
    """

    values: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    subjects: np.ndarray
    n_classes: int
    # Shared by all views of these values, for work that folds would otherwise each repeat.
    memo: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, values: np.ndarray, y: np.ndarray | None = None) -> Self:
        """All of `values` in its own order, each sample its own group."""
        rows, columns = np.arange(len(values)), np.arange(values.shape[1])
        y = np.zeros_like(rows) if y is None else y.astype(np.int64)
        return cls(values, rows, columns, y, rows, rows, int(y.max()) + 1)

    @classmethod
    def in_order(
        cls, values: np.ndarray, labels: Any, ids: Any = None, names: Any = None
    ) -> tuple[Self, np.ndarray]:
        """Samples sorted by ID and features by name, where these are given; and the classes."""
        classes, y = np.unique(np.asarray(labels), return_inverse=True)
        whole = cls.of(values, y)
        rows = whole.rows if ids is None else _sorting(ids)
        columns = whole.columns if names is None else _sorting(names)
        return replace(whole, rows=rows, columns=columns, y=whole.y[rows]), classes

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def n_features(self) -> int:
        return len(self.columns)

    @property
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.y, minlength=self.n_classes)

    def take(self, positions: np.ndarray | slice) -> Self:
        """The samples at these positions."""
        return replace(
            self,
            rows=self.rows[positions],
            y=self.y[positions],
            groups=self.groups[positions],
            subjects=self.subjects[positions],
        )

    def keep(self, positions: np.ndarray | slice) -> Self:
        """The features at these positions."""
        return replace(self, columns=self.columns[positions])

    def grouped(self, groups: np.ndarray, subjects: np.ndarray | None = None) -> Self:
        """With these group and subject numbers. A sample numbered -1 stands alone."""
        alone = len(self) + np.arange(len(self))
        subjects = alone if subjects is None else np.where(subjects < 0, alone, subjects)
        return replace(self, groups=np.where(groups < 0, alone, groups), subjects=subjects)

    def by_feature(self) -> np.ndarray:
        """A float32 copy, features x samples."""
        return _copy(self.values.T, self.columns, self.rows)

    def by_sample(self) -> np.ndarray:
        """A float32 copy, samples x features."""
        return _copy(self.values, self.rows, self.columns)

    def map_features(self, work: Callable[[np.ndarray, slice], Result], jobs: int) -> list[Result]:
        """Call `work(features x samples, their positions)` on one small block after another."""
        parts = blocks(self.n_features, BLOCK_CELLS // len(self))
        return thread_map(lambda part: work(self.keep(part).by_feature(), part), parts, jobs)


def _sorting(names: Any) -> np.ndarray:
    names = list(names)
    # Numbers keep their own order, so that a default index leaves the rows as they are.
    keys = names if all(isinstance(name, int) for name in names) else list(map(str, names))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))


def _copy(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    out = np.empty((len(rows), len(columns)), np.float32)
    along = values.strides[1] <= values.strides[0]
    stored = np.ascontiguousarray(values if along else values.T)  # copies only a strided array
    first, second = (rows, columns) if along else (columns, rows)
    _gather(stored, first.astype(np.uint64), second.astype(np.uint64), along, out)
    return out


@kernel
def _gather(
    stored: np.ndarray, rows: np.ndarray, columns: np.ndarray, along: bool, out: np.ndarray
) -> None:
    """Copy `stored[rows][:, columns]` to `out`, or to its transpose."""
    if along:
        for i in range(len(rows)):
            row = stored[rows[i]]
            for j in range(len(columns)):
                out[i, j] = row[columns[j]]
        return
    # Sixteen rows at a time fill one cache line of the transpose.
    for start in range(0, len(rows), 16):
        tile = rows[start : start + 16]
        for j in range(len(columns)):
            line, column = out[j, start : start + 16], columns[j]
            for i in range(len(tile)):
                line[i] = stored[tile[i], column]
