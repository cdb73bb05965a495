"""Writing a plain table, at full precision and in bounded pieces."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from hdselect.parallel import blocks
from hdselect.progress import Progress
from hdselect.tables.cells import join_cells
from hdselect.tables.delimited import id_heading
from hdselect.tables.matrix import PIECE_CELLS
from hdselect.tables.scale import to_presence
from hdselect.tables.table import Table

# Rows are gathered at least this many at a time, which is what a cache line of a column holds.
FEWEST_ROWS = 16


def write_table(
    table: Table,
    rows: np.ndarray,
    columns: np.ndarray,
    presence: bool,
    path: Path,
    progress: Progress,
) -> None:
    """Write the samples at `rows` and the features at `columns`: ID first, class last."""
    features = [table.features[place] for place in columns.tolist()]
    texts = {}
    if table.subject_column is not None:  # without it, a later split would divide subjects
        texts[table.subject_column] = table.column(table.subject_column).fillna("").tolist()
    if table.labels is not None:
        texts["label"] = table.labels.tolist()
    header = [id_heading(table.profile, features), *features, *texts]
    lines = _number_lines(table.matrix, rows, columns, presence)
    with open(path, "wb") as file:
        file.write(join_cells(header).encode() + b"\n")
        for row, numbers in progress(zip(rows, lines, strict=True), len(rows), path.name):
            end = "".join(f"\t{join_cells([column[row]])}" for column in texts.values()) + "\n"
            file.writelines(
                [join_cells([table.samples[row]]).encode(), b"\t", numbers, end.encode()]
            )


def _number_lines(
    matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, presence: bool
) -> Iterator[bytes]:
    size = max(1, PIECE_CELLS // len(columns))
    for gathered in blocks(len(rows), max(FEWEST_ROWS, size)):
        if matrix.flags.c_contiguous:
            block = matrix[np.ix_(rows[gathered], columns)]
        else:
            block = matrix.T[np.ix_(columns, rows[gathered])].T
        for piece in blocks(len(block), size):
            # Formatted as one long column, with an infinity to show where each row ends.
            marked = np.full((piece.stop - piece.start, len(columns) + 1), np.inf, matrix.dtype)
            marked[:, :-1] = to_presence(block[piece]) if presence else block[piece]
            text = io.BytesIO()
            pl.Series(marked.ravel(), nan_to_null=True).to_frame().write_csv(
                text, include_header=False, line_terminator="\t", null_value="NA"
            )
            yield from text.getvalue().replace(b".0\t", b"\t").split(b"\tinf\t")[:-1]
