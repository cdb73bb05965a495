"""Building, narrowing and walking a matrix that may be too large to copy."""

from collections.abc import Iterator

import numpy as np

from hdselect.errors import DataError
from hdselect.parallel import blocks

FLOAT64_CELLS = 20_000_000  # a larger matrix is held as float32
PIECE_CELLS = 1_000_000


def precision(cells: int) -> type[np.floating]:
    return np.float64 if cells <= FLOAT64_CELLS else np.float32


class GrowingMatrix:
    """Rows appended to one buffer, which the allocator extends in place."""

    def __init__(self, width: int) -> None:
        self.width, self.rows = width, 0
        self.dtype = precision(0)
        self.buffer = bytearray()

    def append(self, rows: np.ndarray) -> None:
        self.rows += len(rows)
        dtype = precision(self.rows * self.width)
        try:
            with np.errstate(over="raise"):
                if dtype is not self.dtype:
                    stored = np.frombuffer(self.buffer, self.dtype).astype(dtype)
                    self.buffer, self.dtype = bytearray(stored.data), dtype
                self.buffer += np.ascontiguousarray(rows, dtype).data
        except FloatingPointError as error:
            raise DataError("a table this large cannot hold values past 3e38.") from error

    def finish(self) -> np.ndarray:
        return np.frombuffer(self.buffer, self.dtype).reshape(self.rows, self.width)


def take(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The part under two masks. It is moved to the front of the memory, which spoils `matrix`."""
    if rows.all() and columns.all():
        return matrix
    if not matrix.flags.c_contiguous:
        return take(np.asfortranarray(matrix).T, columns, rows).T
    places, width = np.flatnonzero(rows), int(columns.sum())
    flat = matrix.reshape(-1)
    for piece in blocks(len(places), PIECE_CELLS // matrix.shape[1]):
        flat[piece.start * width : piece.stop * width] = matrix[places[piece]][:, columns].ravel()
    part = flat[: len(places) * width].reshape(len(places), width)
    return part.copy() if 10 * part.size < matrix.size else part  # a copy frees the rest


def pieces(matrix: np.ndarray) -> Iterator[tuple[slice, slice]]:
    """Row and column slices that cover the matrix in the order of its memory."""
    height, width = matrix.shape
    if matrix.flags.c_contiguous:
        return ((rows, slice(None)) for rows in blocks(height, PIECE_CELLS // max(1, width)))
    return ((slice(None), columns) for columns in blocks(width, PIECE_CELLS // max(1, height)))


def sample_totals(matrix: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(matrix))
    for rows, columns in pieces(matrix):
        totals[rows] += np.nansum(matrix[rows, columns], axis=1, dtype=np.float64)
    return totals


def count_missing(matrix: np.ndarray) -> int:
    return sum(int(np.count_nonzero(np.isnan(matrix[piece]))) for piece in pieces(matrix))


def whole_numbers(matrix: np.ndarray) -> bool:
    return not any((matrix[piece] % 1 > 0).any() for piece in pieces(matrix))


def extremes(matrix: np.ndarray) -> tuple[float, float]:
    """The lowest and highest value, with zero counted in."""
    low, high = (end.reduce(matrix, axis=None, initial=0) for end in (np.fmin, np.fmax))
    return float(low), float(high)
