"""The sheet that describes the samples, joined by ID and never by position."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from hdselect.errors import DataError, listing
from hdselect.tables.cells import (
    MISSING,
    column_names,
    find_header,
    find_separator,
    has_id,
    read_head,
    refuse_duplicates,
    split_rows,
)
from hdselect.tables.source import open_source
from hdselect.tables.vocabulary import SAMPLE_ID, sample_name, word


@dataclass
class Metadata:
    """The file's rows, header first. Which way round they lie shows only when they are joined."""

    path: Path
    rows: list[list[str]]
    id_column: str | None
    strip_suffix: str | None

    def candidates(self) -> list[set[str]]:
        """The sets of names that could be the sample IDs."""
        return [set(self._ids(rows, place)) for rows, place in self._choices()]

    def _choices(self) -> list[tuple[list[list[str]], int]]:
        turned = [list(column) for column in zip(*self.rows, strict=True)]
        named = [
            (rows, rows[0].index(self.id_column))
            for rows in (self.rows, turned)
            if self.id_column and self.id_column in rows[0]
        ]
        return named or [*((self.rows, place) for place in range(len(turned))), (turned, 0)]

    def _ids(self, rows: list[list[str]], place: int) -> list[str]:
        return [row[place].removesuffix(self.strip_suffix or "") for row in rows[1:]]

    def join(self, samples: list[str], named_by_file: bool) -> tuple[pd.DataFrame, list[str]]:
        """A row for each sample, empty where the file has none, and notes on the join."""
        wanted = set(samples)

        def ids_of(rows: list[list[str]], place: int) -> list[str]:
            ids = self._ids(rows, place)
            if named_by_file:  # a sample sheet lists the files with their extensions
                return [name if name in wanted else sample_name(name) for name in ids]
            return ids

        def merit(choice: tuple[list[list[str]], int]) -> tuple[bool, int, bool]:
            rows, place = choice
            found = wanted.intersection(ids_of(rows, place))
            named = word(rows[0][place]) in SAMPLE_ID
            # Samples 1, 2, 3 also match a column of ages, which must never win by chance.
            trusted = named or place == 0 or self.id_column or not all(map(str.isdigit, found))
            return bool(found and named), len(found) if trusted else 0, named

        rows, place = best = max(self._choices(), key=merit)
        ids = ids_of(rows, place)
        if not merit(best)[1]:
            raise DataError(f"{self.path}: {_mismatch(samples, ids)}")
        try:
            refuse_duplicates([name for name in ids if name in wanted], "sample IDs")
        except DataError as error:
            raise DataError(f"{self.path}: {error}") from error
        by_id = dict(zip(ids, rows[1:], strict=True))
        empty = [""] * len(rows[0])
        columns = zip(*(by_id.get(sample, empty) for sample in samples), strict=True)
        described = dict(zip(_distinct(rows[0]), map(list, columns), strict=True))
        notes = [
            f"Joined {self.path.name} by {rows[0][place] or 'its first column'}: "
            f"{len(wanted & by_id.keys()):,} of the table's {len(samples):,} samples are in it."
        ]
        if unknown := [sample for sample in samples if sample not in by_id]:
            notes.append(f"Samples not in the metadata ({len(unknown):,}): {listing(unknown)}.")
        described.pop("", None)
        return text_frame(described, samples), notes


def read_metadata(
    path: Path,
    encoding: str | None,
    label: str | None,
    id_column: str | None,
    strip_suffix: str | None,
) -> Metadata:
    with open_source(path, encoding) as source:
        head = read_head(source.lines)
        separator = source.separator or find_separator(head)
        rows = list(split_rows(chain(head, source.lines), separator))
        comment, header = find_header(rows)
        if comment and label not in header.cells and (has_id(comment) or not has_id(header)):
            header = comment
        body = [row for row in rows if row.line > header.line]
        body = [row for row in body if not row.cells[0].startswith("#q2:")]
        names = column_names(header, body)
        for row in body:
            if row.width > max(len(header.cells), len(names)) and not row.is_comment:
                raise DataError(
                    f"line {row.line:,} has {row.width} cells, but the header has {len(names)}. "
                    f"Put a value that holds {separator!r} in quotes."
                )
            if any(cell.count("\n") and cell.count(separator) >= len(names) for cell in row.cells):
                raise DataError(f"a quotation mark on line {row.line:,} is never closed.")
    cells = [(row.cells + [""] * len(names))[: len(names)] for row in body]
    return Metadata(path, [names, *cells], id_column, strip_suffix)


def text_frame(columns: dict[str, list[str]], samples: list[str]) -> pd.DataFrame:
    """Columns of text, with None for every spelling of a missing value."""
    cleaned = {
        name: [None if cell in MISSING else cell for cell in cells]
        for name, cells in columns.items()
    }
    return pd.DataFrame(cleaned, index=pd.Index(samples, dtype=object), dtype=object)


def _distinct(names: list[str]) -> list[str]:
    """Number the columns that share a name, so that an option cannot get the wrong one."""
    counts = Counter(names)
    return [
        f"{name} (column {place})" if name and counts[name] > 1 else name
        for place, name in enumerate(names, 1)
    ]


def _mismatch(samples: list[str], ids: list[str]) -> str:
    advice = "If they differ by an ending, remove it with --strip-suffix; or give --id-column."
    for longer, shorter in ((samples, set(ids)), (ids, set(samples))):
        endings = Counter(
            name[cut:]
            for name in longer
            for cut in range(1, len(name))
            if name[:cut] in shorter and not name[cut].isdigit()
        )
        if endings:
            advice = f"Give --strip-suffix={endings.most_common(1)[0][0]} to match them."
    return (
        f"no sample ID matches. The table has {listing(samples, 3)}, and the metadata has "
        f"{listing(ids, 3)}. {advice}"
    )
