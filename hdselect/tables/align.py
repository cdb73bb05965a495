"""Finding a model's or a list's features in a table."""

from itertools import chain
from pathlib import Path

import numpy as np

from hdselect.errors import DataError, listing
from hdselect.parallel import blocks
from hdselect.tables import taxa
from hdselect.tables.cells import find_separator, read_head, split_rows
from hdselect.tables.matrix import PIECE_CELLS
from hdselect.tables.sheet import Sheet
from hdselect.tables.source import open_source


def read_feature_list(path: Path, encoding: str | None) -> list[str]:
    """The first column under a header that starts with `feature`, or else a name on each line."""
    with open_source(path, encoding) as source:
        head = read_head(source.lines)
        separator = source.separator or find_separator(head)
        lines = list(chain(head, source.lines))
        names = [row.cells[0] for row in split_rows(lines, separator) if not row.is_comment]
        headings = [name.lower() for name in names]
        if "feature" in headings and separator != " ":
            names = names[headings.index("feature") + 1 :]
        else:  # a space, comma or semicolon is part of a name here
            names = [row.cells[0] for row in split_rows(lines, "\t") if not row.is_comment]
            names = [name for name in names if name.lower() != "feature"]
    return list(dict.fromkeys(filter(None, names)))


def locate(sheet: Sheet, wanted: list[str], lineages: dict[str, str]) -> np.ndarray:
    """The column of each wanted feature, or -1. A taxon matches by lineage or unique last rank."""
    by_name = {name: place for place, name in enumerate(sheet.features)}
    places = np.array([by_name.get(name, -1) for name in wanted], int)
    if sheet.rank is None:
        return places
    by_lineage: dict[tuple[str, ...], int] = {}
    by_end: dict[str, list[int]] = {}
    for place, name in enumerate(sheet.features):
        key = _key(sheet.lineages.get(name, name))
        by_lineage[key] = place
        by_end.setdefault(key[-1], []).append(place)
    keys = [_key(lineages.get(name, name)) for name in wanted]
    for number in np.flatnonzero(places < 0):
        places[number] = by_lineage.get(keys[number], -1)
    taken = set(places.tolist())
    for number in np.flatnonzero(places < 0):
        name, end = wanted[number], keys[number][-1]
        same_end = by_end.get(end, [])
        # A taxon that kept its whole lineage as its name had namesakes, such as "uncultured".
        if taxa.is_blank(end) or lineages.get(name) == name:
            continue
        if len(same_end) == 1 and same_end[0] not in taken:
            places[number] = same_end[0]
            taken.add(same_end[0])
        elif len(same_end) > 1 and len(keys[number]) == 1:
            raise DataError(
                f"{sheet.files[0]}: {name!r} could be any of "
                f"{listing(sheet.features[place] for place in same_end)}. Keep only one of them."
            )
    return places


def _key(lineage: str) -> tuple[str, ...]:
    # Kraken writes spaces where MetaPhlAn writes underscores.
    return tuple(name.replace(" ", "_") for _, name in taxa.ranks_of(lineage))


def narrow(sheet: Sheet, wanted: list[str], places: np.ndarray, absent: float) -> None:
    """Make the sheet's features exactly `wanted`, from the columns that `locate` found."""
    found = places >= 0
    lineages = {
        name: sheet.lineages[sheet.features[place]]
        for name, place in zip(wanted, places.tolist(), strict=True)
        if place >= 0 and sheet.features[place] in sheet.lineages
    }
    if found.all() and 2 * len(wanted) > len(sheet.features):
        # Most of the table is wanted: put each row in order where it lies, and copy nothing.
        if not np.array_equal(places, np.arange(len(places))):
            for rows in blocks(len(sheet.samples), PIECE_CELLS // len(sheet.features)):
                sheet.matrix[rows, : len(places)] = sheet.matrix[rows][:, places]
        sheet.keep_features(np.arange(len(sheet.features)) < len(places))
    else:
        sheet.matrix = sheet.matrix[:, places]
        sheet.matrix[:, ~found] = absent
    sheet.features, sheet.lineages = list(wanted), lineages
