"""Recognising a delimited table from its first lines: which cells are names, text and numbers.

The field's formats differ only in their preamble and in their columns of text:

MetaPhlAn   `#` lines, `clade_name`, perhaps `NCBI_tax_id`; one sample has `relative_abundance`
Bracken     `name`, `taxonomy_id`, `taxonomy_lvl`, then `X_num` and `X_frac` for each sample
HUMAnN      `# Pathway` or `# Gene Family`
BIOM text   `#OTU ID`, perhaps `taxonomy` last
mothur      `label`, `Group`, `numOtus`, with a sample in each row
GEO         `!` lines that describe the samples, then `ID_REF`
LEfSe       a row of classes where the header would be
GDC         no header: a site and its beta value on each line
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from hdselect import defaults
from hdselect.errors import DataError
from hdselect.tables import vocabulary
from hdselect.tables.cells import MISSING, NUMBER, Row, column_names, find_header, has_numbers
from hdselect.tables.vocabulary import HEADINGS, word

# 12, but also 1,234.5, <0.1, 5%, inf and #DIV/0!: a fault among numbers, never a class.
MEANT_AS_NUMBER = re.compile(
    rf"{NUMBER.pattern}|\W{{0,2}}[\d.,' \xa0\u202f]*\d\s?[%)]?|[-+]?inf(inity)?|#.*[!?]", re.I
)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# Text is looked for in this many columns at each end. Further in, it is a fault.
EDGE = 200
ID_ANYWHERE = vocabulary.SAMPLE_ID | vocabulary.PROFILER - {"classification"}


@dataclass
class Layout:
    separator: str
    names: list[str]
    first_line: int  # of the data
    id_column: int = 0
    text_columns: list[int] = field(default_factory=list)
    number_columns: list[int] = field(default_factory=list)
    decimal_comma: bool = False
    samples_in: str | None = None  # where the format settles it
    profiler: bool = False  # whether a microbiome profiler wrote it
    per_sample: bool = False  # one sample, known only by the name of its file
    only_prefix: str | None = None  # the table ends at the first line that starts otherwise
    preamble: dict[str, list[str]] = field(default_factory=dict)  # text about each column
    notes: list[str] = field(default_factory=list)


def recognise(
    rows: list[Row],
    separator: str,
    id_column: str | None,
    label: str | None,
    samples_in: str | None,
) -> Layout:
    comment, header = find_header(rows)
    below = [row for row in rows if row.line >= header.line]
    first_is_data = has_numbers(header.cells[1:]) or set(header.cells[1:]) <= MISSING
    if comment and first_is_data:
        layout = Layout(separator, column_names(comment, below), header.line)
    elif first_is_data and header.width == 2 and word(header.cells[0]) not in HEADINGS:
        layout = Layout(separator, ["", "value"], header.line)
    elif len(below) > 1:
        layout = Layout(separator, column_names(header, below[1:]), below[1].line)
    else:
        raise DataError("there is a header, but no row below it.")
    if len(layout.names) > defaults.MAX_FEATURES + 2 * EDGE:
        raise DataError(too_large(f"{len(layout.names):,} columns"))
    body = [row for row in below if row.line >= layout.first_line and not row.is_comment]
    _name_columns(layout, body, id_column, label)
    _apply_format(layout, rows, body, samples_in)
    if not layout.number_columns:
        raise DataError(
            "no column holds numbers. A sheet that describes the samples goes to --metadata."
        )
    _require_names(layout, body, id_column)
    cells = [cell for place in layout.number_columns[: 10 * EDGE] for cell in _column(body, place)]
    layout.decimal_comma = _has_decimal_commas(cells, separator)
    return layout


def too_large(found: str) -> str:
    return (
        f"{found} is past the limits of {defaults.MAX_SAMPLES:,} samples, "
        f"{defaults.MAX_FEATURES:,} features and {defaults.MAX_CELLS:,} values. "
        "Split or filter the table first."
    )


def is_text(cells: Iterable[str]) -> bool:
    """Whether most of the cells that hold something are words."""
    numeric = [bool(MEANT_AS_NUMBER.fullmatch(cell)) for cell in cells if cell not in MISSING]
    return 2 * sum(numeric) < len(numeric)


def _edge_words(names: list[str]) -> dict[int, str]:
    places = range(len(names))
    return {place: word(names[place]) for place in sorted({*places[:EDGE], *places[-EDGE:]})}


def _column(body: list[Row], place: int) -> list[str]:
    return [row.cells[place] for row in body if place < len(row.cells)]


def _name_columns(
    layout: Layout, body: list[Row], id_column: str | None, label: str | None
) -> None:
    """Find the IDs, the text at either end, and the columns that are text by their name."""
    names, words = layout.names, _edge_words(layout.names)
    # A sheet may begin with empty columns, and the IDs may follow a column of row numbers.
    layout.id_column = first = next((p for p in words if names[p] or any(_column(body, p))), 0)
    if id_column in names:
        layout.id_column = names.index(id_column)
    elif words[first] not in vocabulary.SAMPLE_ID | vocabulary.FEATURE_ID:
        named = (place for place in words if words[place] in ID_ANYWHERE)
        layout.id_column = next(named, first)
    last = len(names) - 1
    details = vocabulary.FEATURE_DETAIL if words[first] in vocabulary.FEATURE_ID else set()
    never_numbers = vocabulary.SUBJECT | vocabulary.ANNOTATION | details
    text = {place for place in words if words[place] in never_numbers}
    text |= {layout.id_column, *range(first + (words[first] in vocabulary.ANY_ID))}
    if label in names:
        text.add(names.index(label))
    if words[last] in vocabulary.SURELY_CLASS or (
        words[last] in vocabulary.CLASS and not has_numbers(_column(body, last))
    ):
        text.add(last)
    # Rows of text, such as LEfSe's classes, say nothing about the columns.
    numeric = [row for row in body if has_numbers(row.cells[1:])] or body
    for places in (range(len(names)), range(last, -1, -1)):
        for place in places[:EDGE]:
            if place not in text and not is_text(_column(numeric, place)):
                break
            text.add(place)
    layout.text_columns = sorted(text - {layout.id_column})
    layout.number_columns = [place for place in range(len(names)) if place not in text]


def _apply_format(layout: Layout, rows: list[Row], body: list[Row], samples_in: str | None) -> None:
    names, words = layout.names, _edge_words(layout.names)
    corner = word(names[layout.id_column])
    values = [place for place in words if words[place] in vocabulary.PROFILER_VALUE]
    if [words.get(place) for place in range(3)] == ["label", "group", "numotus"] and body:
        layout.id_column, layout.text_columns = 1, []
        layout.number_columns = list(range(3, len(names)))
        layout.samples_in, layout.profiler = "rows", True
        layout.only_prefix = body[0].cells[0]
    elif len(values) == 1 and samples_in != "rows":
        layout.number_columns = values
        layout.samples_in, layout.profiler, layout.per_sample = "columns", True, True
    elif "taxonomylvl" in words.values():
        counts = [place for place in layout.number_columns if names[place].endswith("_num")]
        if not counts or corner != "name":
            raise DataError("Bracken's table should start with `name`, and have `_num` columns.")
        layout.number_columns = counts
        layout.names = [name.removesuffix("_num") for name in names]
        layout.samples_in, layout.profiler = "columns", True
    elif samples_in != "rows" and (
        words.get(1) == "betavalue" or (len(names) == 2 and words[1] in vocabulary.SAMPLE_VALUE)
    ):
        layout.number_columns, layout.text_columns = [1], []
        layout.samples_in, layout.per_sample = "columns", True
    elif corner in vocabulary.PROFILER or _headed(rows, "#pathway"):
        layout.samples_in, layout.profiler = "columns", True
    elif corner in ("idref", "compositeelementref"):
        layout.samples_in, layout.preamble = "columns", _geo_samples(rows)
    elif _is_class_row(layout):
        layout.preamble = {names[0]: names}
        layout.names = ["", *map(str, range(1, len(names)))]
        layout.samples_in, layout.profiler = "columns", True
        layout.notes.append("This is LEfSe's layout, so the samples are numbered from 1.")


def _headed(rows: list[Row], start: str) -> bool:
    return any(row.cells[0].replace(" ", "").lower() == start for row in rows)


def _is_class_row(layout: Layout) -> bool:
    corner, *cells = layout.names
    return (
        not layout.text_columns
        and word(corner) not in HEADINGS
        and 2 <= len(set(cells)) <= len(cells) / 2
        and (is_text(cells) or word(corner) in vocabulary.CLASS)
    )


def _geo_samples(rows: list[Row]) -> dict[str, list[str]]:
    """Titles, sources and the `key: value` characteristics, whose keys may differ along a line."""
    found: dict[str, list[str]] = {}
    for _, cells in rows:
        field_name = cells[0].removeprefix("!Sample_")
        if field_name in ("title", "source_name_ch1"):
            found[field_name] = cells
        elif field_name.startswith("characteristics"):
            for place, cell in enumerate(cells[1:], 1):
                key, colon, value = cell.partition(":")
                key, value = (key.strip(), value.strip()) if colon else (field_name, cell)
                if value:
                    found.setdefault(key, [""] * len(cells))[place] = value
    return found


def _require_names(layout: Layout, body: list[Row], id_column: str | None) -> None:
    """Refuse to take a row or a column of measurements for names."""
    names = layout.names
    corner = word(names[layout.id_column])
    if layout.samples_in or id_column in names or corner in HEADINGS or "sampleid" in corner:
        return
    if any(map(_is_decimal, names[1:EDGE])) or any(
        names[place] in _column(body, place) for place in layout.text_columns
    ):
        raise DataError("the first row holds values, not names. Add a header above it.")
    ids = _column(body, layout.id_column)
    if any(map(_is_decimal, ids)) and not is_text(ids):
        raise DataError(
            f"the first column, {names[0]!r}, holds measurements, not IDs. "
            "Add a column of IDs, or name it with --id-column."
        )


def _is_decimal(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) and ("." in cell or "," in cell)


def _has_decimal_commas(cells: list[str], separator: str) -> bool:
    """Outside semicolon files, 1,234 may be a thousand: another number must prove the comma."""
    cells = list(filter(_is_decimal, cells))
    commas = [cell for cell in cells if "," in cell]
    if 2 * len(commas) < len(cells):
        return False
    return separator == ";" or not all(map(THOUSANDS.fullmatch, commas))
