"""The body of a delimited table, read in bounded blocks straight into one matrix."""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import NoReturn

import numpy as np

from hdselect import defaults
from hdselect.errors import DataError
from hdselect.progress import Progress
from hdselect.tables.cells import COMMENT, MISSING, NUMBER, Row, has_numbers, split_rows
from hdselect.tables.layout import MEANT_AS_NUMBER, Layout, too_large
from hdselect.tables.matrix import GrowingMatrix
from hdselect.tables.plain import parse_lines

MOST_THREADS = 8  # one thread cuts the blocks, and cannot feed more
# Classes and subjects may fill this many rows at the top of a table with samples in columns.
TEXT_ROWS = 3


@dataclass
class Body:
    """Rows of numbers, each with its ID and its text cells, and the rows that were all text."""

    numbers: np.ndarray
    ids: list[str]
    texts: list[list[str]]  # one list for each text column
    text_rows: list[tuple[int, Row]] = field(default_factory=list)  # after how many of `ids`


def read_body(
    blocks: Iterable[str],
    layout: Layout,
    keep: Callable[[list[str]], np.ndarray] | None,
    columns: np.ndarray | None,
    jobs: int,
    progress: Progress,
) -> Body:
    """Read every row. Only the rows whose IDs pass `keep`, and only `columns`, are stored."""
    width = len(layout.number_columns)
    matrix = GrowingMatrix(width if columns is None else int(columns.sum()))
    whole = Body(np.empty(0), [], [[] for _ in layout.text_columns])
    count = 0
    for body in progress(_parsed(blocks, layout, jobs), None, "Reading blocks"):
        whole.text_rows += [(count + place, row) for place, row in body.text_rows]
        count += len(body.ids)
        short, long = sorted((count, width))
        if (
            short > defaults.MAX_SAMPLES
            or long > defaults.MAX_FEATURES
            or short * long > defaults.MAX_CELLS
        ):
            raise DataError(too_large(f"{count:,} rows or more by {width:,} columns"))
        numbers = body.numbers if columns is None else body.numbers[:, columns]
        kept = keep(body.ids) if keep and body.ids else None
        matrix.append(numbers if kept is None else numbers[kept])
        for stored, new in zip([whole.ids, *whole.texts], [body.ids, *body.texts], strict=True):
            stored.extend(new if kept is None else compress(new, kept))
    for place, row in whole.text_rows:
        if TEXT_ROWS < place < count or not count:
            refuse_row(row, layout)
    if not count:
        raise DataError("there is a header, but no row below it.")
    whole.numbers = matrix.finish()
    return whole


def _parsed(blocks: Iterable[str], layout: Layout, jobs: int) -> Iterator[Body]:
    """Parse a few blocks at a time, and yield them in order."""
    jobs, line = min(jobs, MOST_THREADS), layout.first_line
    with ThreadPoolExecutor(jobs) as pool:
        started = ((block, pool.submit(_parse_plain, block, layout)) for block in blocks)
        pending = deque(islice(started, jobs))
        while pending:
            pending.extend(islice(started, 1))
            block, parsing = pending.popleft()
            body = parsing.result()
            yield body or _parse_any(line, io.StringIO(block), layout)
            line += len(body.ids) if body else block.count("\n")


def _parse_plain(block: str, layout: Layout) -> Body | None:
    """The quick way. None if a line is unusual."""
    separator, places = layout.separator, layout.number_columns
    before, width = places[0], len(places)
    if places[-1] - before + 1 != width or not before:
        return None
    block = block if block.endswith("\n") else block + "\n"
    # Some programs end every line with a separator.
    spare = int(block.endswith(separator + "\n"))
    if spare:
        spare = max(0, block.count(separator, 0, block.index("\n")) + 1 - len(layout.names))
    after = len(layout.names) - 1 - places[-1] + spare
    mark = "," if layout.decimal_comma else "."
    if not (parsed := parse_lines(block, separator, mark, before, width, after)):
        return None
    numbers, columns = parsed
    texts = [
        list(map(_unquoted if '"' in "".join(cells) else str.strip, cells)) for cells in columns
    ]
    if any('"' in "".join(cells) for cells in texts) or any(map(any, texts[len(texts) - spare :])):
        return None
    ids, *texts = (
        texts[place if place < before else place - width]
        for place in [layout.id_column, *layout.text_columns]
    )
    if not all(ids) or any(name.startswith(COMMENT) for name in ids):
        return None
    return Body(numbers, ids, texts)


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _parse_any(first_line: int, lines: Iterable[str], layout: Layout) -> Body:
    """The slow way: quotes, comments, blank lines, rows of text, and saying where a fault is."""
    places, width = layout.number_columns, len(layout.names)
    rows: list[Row] = []
    texts, text_rows = [], []
    for row in split_rows(lines, layout.separator, first_line):
        cells = row.cells
        if row.is_comment and (len(cells) < width or not has_numbers(cells[1:])):
            continue
        if row.width > width or len(cells) <= places[-1]:
            raise DataError(
                f"line {row.line:,} has {row.width:,} cells, but the header has {width:,}. "
                f"Mend the line, or name the right --separator (read with {layout.separator!r})."
            )
        cells += [""] * (width - len(cells))
        if not cells[layout.id_column]:
            raise DataError(f"line {row.line:,} has no name in column {layout.id_column + 1}.")
        values = [cells[place] for place in places]
        if not any(map(MEANT_AS_NUMBER.fullmatch, values)) and not MISSING.issuperset(values):
            text_rows.append((len(rows), row))
        else:
            rows.append(row)
            texts.append("\t".join(values) + "\t")
    numbers = _finite("".join(texts), len(rows) * len(places), layout) if rows else np.empty(0)
    if numbers is None:
        pairs = zip(rows, texts, strict=True)
        refuse_row(
            next(r for r, text in pairs if _finite(text, len(places), layout) is None), layout
        )
    ids, *columns = (
        [row.cells[place] for row in rows] for place in [layout.id_column, *layout.text_columns]
    )
    return Body(numbers.reshape(len(rows), len(places)), ids, columns, text_rows)


def _finite(text: str, count: int, layout: Layout) -> np.ndarray | None:
    """The `count` cells of `text`, each ended by a tab, or None if one is not a finite number."""
    import polars as pl

    if layout.decimal_comma:
        if "." in text:
            return None
        text = text.replace(",", ".")
    try:
        # As one long column, so that the time does not depend on the shape of the table.
        column = pl.read_csv(
            text.encode(),
            separator="\x01",
            eol_char="\t",
            has_header=False,
            schema={"number": pl.Float64},
            quote_char=None,
            null_values=sorted(MISSING),
        )
    except pl.exceptions.PolarsError:
        return None
    numbers = column.to_series().to_numpy()
    return None if len(numbers) != count or np.isinf(numbers).any() else numbers


def refuse_row(row: Row, layout: Layout) -> NoReturn:
    """Say which cell of the row is not a number."""
    places = layout.number_columns
    while len(places) > 1:
        half = places[: len(places) // 2]
        text = "".join(row.cells[place] + "\t" for place in half)
        places = half if _finite(text, len(half), layout) is None else places[len(half) :]
    cell = row.cells[places[0]]
    advice = "Write a missing value as NA, and move columns of text to --metadata."
    if NUMBER.fullmatch(cell.replace(",", "")) and ("," in cell or layout.decimal_comma):
        advice = "Use one decimal mark throughout, and no thousands separator."
    raise DataError(
        f"line {row.line:,}, column {places[0] + 1:,} ({layout.names[places[0]]!r}): "
        f"{cell[:60]!r} is not a finite number. {advice}"
    )
