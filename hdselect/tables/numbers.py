"""The body of a delimited table, read in bounded blocks straight into one matrix."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import compress
from typing import NoReturn

import numpy as np
import polars as pl

from hdselect import defaults
from hdselect.errors import DataError
from hdselect.progress import Progress
from hdselect.tables.cells import COMMENT, MISSING, NUMBER, Row, has_numbers, split_rows
from hdselect.tables.layout import MEANT_AS_NUMBER, Layout, too_large
from hdselect.tables.matrix import GrowingMatrix

BLOCK_CHARACTERS = 1_000_000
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


def parse_numbers(
    text: str, separator: str, decimal_comma: bool, missing: set[str]
) -> np.ndarray | None:
    """The cells of `text`, each ended by `separator`, or None if one is not a number.

    Parsed as one long column, so that the time does not depend on the shape of the table.
    """
    if decimal_comma:
        if "." in text:
            return None
        text = text.replace(",", ".")
    try:
        column = pl.read_csv(
            text.encode(),
            separator="\x01",
            eol_char=separator,
            has_header=False,
            schema={"number": pl.Float64},
            quote_char=None,
            null_values=sorted(missing),
        )
    except pl.exceptions.PolarsError:
        return None
    return column.to_series().to_numpy()


def read_body(
    lines: Iterable[str],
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
    for body in progress(_parsed(lines, layout, jobs), None, "Reading blocks"):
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


def _parsed(lines: Iterable[str], layout: Layout, jobs: int) -> Iterator[Body]:
    """Parse a few blocks at a time, and yield them in order."""
    jobs = min(jobs, MOST_THREADS)
    places = layout.number_columns
    side_by_side = places[-1] - places[0] + 1 == len(places)

    def parse(first_line: int, block: list[str]) -> Body:
        body = _parse_plain(block, layout) if side_by_side else None
        return body or _parse_any(first_line, block, layout)

    # Once glibc has freed a buffer this large, it reuses smaller ones instead of handing them back
    # to the kernel after every block, which took a third of the time.
    bytes(8 * BLOCK_CHARACTERS)
    pending: deque[Future[Body]] = deque()
    with ThreadPoolExecutor(jobs) as pool:
        for first_line, block in _blocks(lines, layout.first_line):
            pending.append(pool.submit(parse, first_line, block))
            if len(pending) > jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _blocks(lines: Iterable[str], first_line: int) -> Iterator[tuple[int, list[str]]]:
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size > BLOCK_CHARACTERS:
            yield first_line, block
            first_line, block, size = first_line + len(block), [], 0
    if block:
        yield first_line, block


def _parse_plain(lines: list[str], layout: Layout) -> Body | None:
    """The quick way, for even rows with text only at their ends. None if a line is unusual."""
    separator, places = layout.separator, layout.number_columns
    before, width = places[0], len(places)
    # Some programs end every line with a separator.
    spare = max(0, lines[0].count(separator) + 1 - len(layout.names))
    after = len(layout.names) - 1 - places[-1] + spare
    middles, ends = [], []
    for line in lines:
        *left, middle = line.split(separator, before)
        middle, *right = middle.rsplit(separator, after) if after else [middle.rstrip("\n")]
        middles.append(middle)
        ends.append(left + right)
    if any(len(cells) != before + after for cells in ends):
        return None
    # An infinity after each row shows where it ended, which is cheaper than counting its cells.
    text = f"{separator}inf{separator}".join([*middles, ""])
    numbers = parse_numbers(text, separator, layout.decimal_comma, layout.missing)
    if numbers is None or len(numbers) != len(lines) * (width + 1):
        return None
    numbers = numbers.reshape(len(lines), width + 1)
    if np.isinf(numbers).sum() != len(lines) or not np.isinf(numbers[:, -1]).all():
        return None
    texts = [list(map(_unquoted, cells)) for cells in zip(*ends, strict=True)]
    if any('"' in "".join(cells) for cells in texts) or any(map(any, texts[len(texts) - spare :])):
        return None
    ids, *texts = (
        texts[place if place < before else place - width]
        for place in [layout.id_column, *layout.text_columns]
    )
    if not all(ids) or any(name.startswith(COMMENT) for name in ids):
        return None
    return Body(numbers[:, :-1], ids, texts)


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _parse_any(first_line: int, lines: list[str], layout: Layout) -> Body:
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
    numbers = parse_numbers(text, "\t", layout.decimal_comma, MISSING)
    return None if numbers is None or len(numbers) != count or np.isinf(numbers).any() else numbers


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
