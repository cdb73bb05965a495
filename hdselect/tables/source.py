"""Opening a file or a pipe. Its first bytes decide how, never its name.

Workbooks and Parquet files become tab-separated lines, so that one reader knows all layouts.
"""

import bz2
import csv
import gzip
import io
import json
import lzma
import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from hdselect.errors import DataError, OptionError, import_extra
from hdselect.tables.cells import join_cells

UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
HDF5 = b"\x89HDF"
BUFFER = 1 << 18
BLOCK_CHARACTERS = 1_000_000
PARQUET_BATCH_CELLS = 2_000_000


@dataclass
class Source:
    """An open file: its `lines`, or the whole content of a BIOM file."""

    lines: Iterator[str]
    separator: str | None = None  # known, where the lines were made here
    biom: bytes | None = None


def blocks_of(lines: Iterator[str]) -> Iterator[str]:
    """The remaining lines, many at a time."""
    # Once glibc has freed a buffer this large, it reuses smaller ones instead of handing them back
    # to the kernel after every block, which took a third of the time.
    bytes(16 * BLOCK_CHARACTERS)
    if isinstance(lines, io.TextIOWrapper):  # looking for every line's end would double the time
        while block := lines.read(BLOCK_CHARACTERS):
            yield block + lines.readline()
        return
    waiting, size = [], 0
    for line in lines:
        waiting.append(line)
        size += len(line)
        if size > BLOCK_CHARACTERS:
            yield "".join(waiting)
            waiting, size = [], 0
    if waiting:
        yield "".join(waiting)


@contextmanager
def open_source(path: Path, encoding: str | None) -> Iterator[Source]:
    """Open `path`, and put its name in front of any error met while it is read."""
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(open(path, "rb", buffering=BUFFER))
            for magic, unpack in UNPACKERS.items():
                if stream.peek(8).startswith(magic):
                    stream = stack.enter_context(unpack(stream))
            start = stream.peek(8)
            if start.startswith(b"PAR1"):
                on_disk = isinstance(stream, io.BufferedReader) and stream.seekable()
                yield Source(_parquet_lines(path if on_disk else stream.read()), "\t")
            elif start.startswith(WORKBOOKS):
                yield Source(_workbook_lines(stream.read()), "\t")
            elif start.startswith(HDF5) or start.lstrip().startswith(b"{"):
                yield Source(iter(()), biom=stream.read())
            else:
                yield Source(stack.enter_context(_as_text(stream, encoding)))
    except UnicodeError as error:
        raise DataError(
            f"{path}: this is not {encoding or 'UTF-8'} text. Name its encoding with --encoding "
            "(cp1252 or utf-16 for files from Windows), or save it as UTF-8."
        ) from error
    except (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError) as error:
        raise DataError(
            f"{path}: the compressed file is cut short or damaged ({error})."
        ) from error
    except csv.Error as error:
        raise DataError(
            f"{path}: a quotation mark is never closed, or --separator is wrong ({error})."
        ) from error
    except DataError as error:
        raise DataError(f"{path}: {error}") from error


def _as_text(stream: Any, encoding: str | None) -> io.TextIOWrapper:
    try:
        text: Any = io.TextIOWrapper(stream, encoding=encoding or "utf-8")
    except LookupError as error:
        raise OptionError(f"--encoding {encoding!r} is unknown. Try cp1252 or utf-16.") from error
    text._CHUNK_SIZE = BUFFER  # the default takes twice as long on long lines
    return text


def _parquet_lines(content: Path | bytes) -> Iterator[str]:
    import polars as pl

    try:
        frame = pl.scan_parquet(content, glob=False)
        names = frame.collect_schema().names()
        # pandas stores its index, which holds the IDs, after the other columns.
        described = json.loads(pl.read_parquet_metadata(content).get("pandas", "{}"))
        index = [name for name in described.get("index_columns", []) if name in names]
        names = index + [name for name in names if name not in index]
        header = ("" if name.startswith("__index_level_") else name for name in names)
        yield from io.StringIO(join_cells(header) + "\n")
        rows = max(1, PARQUET_BATCH_CELLS // len(names))
        for batch in frame.select(pl.selectors.by_name(names)).collect_batches(chunk_size=rows):
            yield from io.StringIO(batch.write_csv(separator="\t", include_header=False))
    except pl.exceptions.PolarsError as error:
        reason = str(error).partition("\n")[0]
        raise DataError(f"this Parquet file is damaged, or not a flat table ({reason}).") from error


def _workbook_lines(content: bytes) -> Iterator[str]:
    calamine = import_extra("python_calamine", "xlsx", "reading a workbook")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        # New versions ask for a choice about merged cells, which old ones do not offer.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            sheets = map(book.get_sheet_by_name, book.sheet_names)
            sheet = next((sheet for sheet in sheets if min(sheet.height, sheet.width) > 1), None)
    except calamine.CalamineError as error:
        raise DataError(
            f"this is a damaged workbook, or an archive to unpack ({error})."
        ) from error
    for row in sheet.to_python(skip_empty_area=False) if sheet else ():
        yield from io.StringIO(join_cells(map(_cell_text, row)) + "\n")


def _cell_text(cell: object) -> str:
    # A workbook has only floats, so that sample 7 arrives as 7.0.
    text = str(cell)
    if isinstance(cell, float | datetime):
        return text.removesuffix(".0").removesuffix(" 00:00:00")
    return text
