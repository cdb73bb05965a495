"""Lines into cells: the separator, the header, and what counts as a number or as missing."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from statistics import median_high
from typing import NamedTuple

from hdselect.errors import DataError, OptionError, listing
from hdselect.tables.vocabulary import ANY_ID, HEADINGS, word

MISSING = {"", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL"}
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
QUOTED = re.compile(r'"[^"]*"')
COMMENT = ("#", "!")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}

# The layout is judged from this many lines, or fewer where they are very long.
HEAD_LINES, FEWEST_HEAD_LINES, HEAD_CHARACTERS = 200, 4, 1_000_000


class Row(NamedTuple):
    line: int  # counted from 1
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith(COMMENT)

    @property
    def width(self) -> int:
        """The number of cells, up to the last that holds something."""
        width = len(self.cells)
        while not self.cells[width - 1]:
            width -= 1
        return width


def read_head(lines: Iterator[str]) -> list[str]:
    """Take any preamble and the first lines after it."""
    head: list[str] = []
    count = size = 0
    for line in lines:
        head.append(line if head else line.removeprefix("\ufeff"))
        if _is_content(line):
            count, size = count + 1, size + len(line)
            if count >= HEAD_LINES or (count >= FEWEST_HEAD_LINES and size > HEAD_CHARACTERS):
                break
    if any("\0" in line for line in head):
        raise UnicodeError("NUL characters, as in UTF-16")
    return head


def _is_content(line: str) -> bool:
    return line.lstrip('\ufeff\t\n ,;"')[:1] not in ("", *COMMENT)


def named_separator(text: str | None) -> str | None:
    separator = SEPARATOR_NAMES.get(text or "", text)
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\n\r'):
        raise OptionError(f"--separator takes one character, 'tab' or 'space', not {text!r}.")
    return separator


def find_separator(head: list[str]) -> str:
    """The separator that gives the most even rows; then a tab, then the one giving numbers."""
    lines = [line for line in head if _is_content(line)] or head
    bare = [QUOTED.sub("", line) for line in lines]
    tabbed = list(dropwhile(lambda line: "\t" not in line, bare))

    def common(separator: str) -> bool:
        return 2 * sum(separator in line for line in bare) >= len(bare)

    def fit(separator: str) -> tuple[int, bool, int]:
        try:
            rows = [row.cells for row in split_rows(lines, separator)]
        except csv.Error:  # a long line came out as one cell
            rows = []
        even = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        return even, separator == "\t", sum(has_numbers(row[1:]) for row in rows)

    if common("\t") and all("\t" in line for line in tabbed):
        return "\t"  # however uneven: a tab on every line is no accident
    found = list(filter(common, "\t;,")) or list(filter(common, " |")) or ["\t"]
    return found[0] if len(found) == 1 else max(found, key=fit)


def split_rows(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[Row]:
    """The rows that hold anything, with their cells unquoted and trimmed."""
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    for cells in reader:
        cells = list(map(str.strip, cells))
        if any(cells):
            yield Row(first_line + done, cells)
        done = reader.line_num


def join_cells(cells: Iterable[str]) -> str:
    """Cells as one tab-separated line, quoted where they need it."""
    line = io.StringIO()
    csv.writer(line, delimiter="\t").writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def has_numbers(cells: Iterable[str]) -> bool:
    return any(map(NUMBER.fullmatch, cells))


def has_id(row: Row) -> bool:
    return any(word(cell) in HEADINGS for cell in row.cells[:100] if cell)


def find_header(rows: list[Row]) -> tuple[Row | None, Row]:
    """The first row that is neither title nor comment, and a `#` line that could head it."""
    body = [row for row in rows if not row.is_comment] or rows
    widths = [row.width for row in body if row.width > 1]
    if not widths:
        raise DataError(
            "no table was found: no line has two cells. If there is one, name its --separator."
        )
    width = median_high(widths)

    def spans(row: Row, least: int) -> bool:
        return row.width >= max(2, least) and 2 * sum(map(bool, row.cells)) >= row.width

    # R leaves the first name out of its header.
    first = next((row for row in body if spans(row, width - 1)), body[0])
    second = next((row for row in body if row.line > first.line), None)
    if second and word(second.cells[0]) in HEADINGS - {""} and not has_numbers(second.cells):
        # A title with a comma in it can be as wide as a narrow table.
        is_title = first.width < second.width or (first.width < 4 and not has_id(first))
        first = second if is_title else first
    above = [
        row
        for row in rows
        if row.line < first.line and row.cells[0].startswith("#") and spans(row, width)
        if not row.cells[0].startswith("#q2:")
    ]
    named = [row for row in above if word(row.cells[0]) in ANY_ID - {""}]
    return next(reversed(named or above), None), first


def column_names(header: Row, body: list[Row]) -> list[str]:
    """One name for each cell of a data row."""
    names = header.cells[: header.width]
    names[0] = names[0].lstrip("# ")
    widths = [row.width for row in body if not row.is_comment]
    lengths = {len(row.cells) for row in body if not row.is_comment}
    if lengths == {len(header.cells) + 1} and max(widths) > len(names):
        return ["", *names]  # as R writes it
    return names


def refuse_duplicates(names: list[str], what: str) -> None:
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise DataError(f"duplicate {what}: {listing(repeated, 10)}. Make them unique.")
