"""One file into a `Sheet`: which way round it lies, and which of its text is the class."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from hdselect.errors import DataError, listing
from hdselect.progress import Progress, silent
from hdselect.tables import taxa, vocabulary
from hdselect.tables.biom import read_biom
from hdselect.tables.cells import MISSING, find_separator, read_head, refuse_duplicates, split_rows
from hdselect.tables.layout import EDGE, Layout, recognise
from hdselect.tables.matrix import whole_numbers
from hdselect.tables.numbers import TEXT_ROWS, Body, read_body, refuse_row
from hdselect.tables.sheet import Sheet, refuse_large
from hdselect.tables.source import Source, blocks_of, open_source
from hdselect.tables.vocabulary import word

PREPARED = re.compile(r"sample_id(?=_)(_microbiome)?(?:_depth_(\d+)_seed_(\d+))?(_listed)?")


def id_heading(profile: dict[str, Any], features: list[str]) -> str:
    """The first cell of a prepared table. It says what names and values no longer show."""
    heading = "sample_id"
    if profile["depth"]:
        heading += f"_microbiome_depth_{profile['depth']}_seed_{profile['seed']}"
    elif profile["taxonomic"] and not taxa.are_taxa(features):
        heading += "_microbiome"
    return heading + "_listed" * profile["listed"]


@dataclass
class Reading:
    """The options for one file, and the names known from elsewhere that help to orient it."""

    label: str | None = None
    samples_in: str | None = None
    id_column: str | None = None
    separator: str | None = None
    encoding: str | None = None
    strip_suffix: str | None = None
    known_features: set[str] = field(default_factory=set)
    known_samples: list[set[str]] = field(default_factory=list)  # the metadata's candidates
    narrow: bool = False  # whether features beyond the known ones may be dropped at once
    jobs: int = 1
    progress: Progress = silent


def read_sheet(path: Path, reading: Reading) -> Sheet:
    with open_source(path, reading.encoding) as source:
        sheet = read_biom(source.biom) if source.biom else _read_lines(source, path, reading)
        if reading.strip_suffix:
            sheet.samples = [name.removesuffix(reading.strip_suffix) for name in sheet.samples]
        refuse_large(len(sheet.samples), len(sheet.features))
        refuse_duplicates(sheet.samples, "sample IDs")
        refuse_duplicates(sheet.features, "feature names")
        if not sheet.features:
            raise DataError("there are classes, but no features. Is this the --metadata?")
        if "" in sheet.samples or "" in sheet.features:
            raise DataError("a column of numbers has no name in the header.")
    sheet.profiler = sheet.profiler or taxa.are_functions(sheet.features)
    sheet.taxonomic = sheet.taxonomic or sheet.profiler or taxa.are_taxa(sheet.features)
    sheet.files = [str(path)] * len(sheet.samples)
    return sheet


def _read_lines(source: Source, path: Path, reading: Reading) -> Sheet:
    head = read_head(source.lines)
    separator = source.separator or reading.separator or find_separator(head)
    layout = recognise(
        list(split_rows(head, separator)),
        separator,
        reading.id_column,
        reading.label,
        reading.samples_in,
    )
    if layout.per_sample:
        layout.names[layout.number_columns[0]] = vocabulary.sample_name(path)
    first = iter(head[layout.first_line - 1 :])
    if layout.only_prefix:
        blocks = blocks_of(_first_label(chain(first, source.lines), layout))
    else:
        blocks = chain(blocks_of(first), blocks_of(source.lines))

    def wanted(names: list[str]) -> np.ndarray:
        mask = np.array([name in reading.known_features or name == reading.label for name in names])
        mask[:TEXT_ROWS] = mask[-1] = True  # they may turn out to be classes or subjects
        return mask

    places, keep, columns = np.array(layout.number_columns), None, None
    if reading.narrow and not reading.known_features.isdisjoint(layout.names):
        columns = wanted([layout.names[place] for place in places])
        places = places[columns]
    elif reading.narrow:
        keep = wanted
    body = read_body(blocks, layout, keep, columns, reading.jobs, reading.progress)
    names = [layout.names[place] for place in places.tolist()]
    if (reading.samples_in or _find_samples(layout, body, names, reading)) == "rows":
        if keep:  # the rows that were dropped were samples
            raise DataError("the table has none of the model's features.")
        sheet = _samples_in_rows(layout, body, names)
    else:
        sheet = _samples_in_columns(layout, body, names, places.tolist())
    sheet.profiler, sheet.notes, sheet.named_by_file = (
        layout.profiler,
        layout.notes,
        layout.per_sample,
    )
    _move_codes(sheet, reading)
    used = {*layout.preamble, reading.label or sheet.class_column}
    if others := [name for name in sheet.described if name not in used]:
        sheet.notes.append(f"Read as metadata, not as features: {listing(others, 10)}.")
    if reading.id_column == layout.names[layout.id_column]:
        sheet.described[layout.names[layout.id_column]] = list(sheet.samples)
    return sheet


def _first_label(lines: Iterator[str], layout: Layout) -> Iterator[str]:
    """mothur repeats its samples for each distance label. Like mothur, use the first."""
    for line in lines:
        label = line.partition(layout.separator)[0].strip('" \n')
        if label and label != layout.only_prefix and not label.startswith("#"):
            layout.notes.append(f"Of mothur's labels, only {layout.only_prefix!r} was read.")
            return
        yield line


def _find_samples(layout: Layout, body: Body, names: list[str], reading: Reading) -> str:
    """Whether samples are in "rows" or "columns", from the first clue that tells them apart."""
    if layout.samples_in:
        return layout.samples_in
    ids, corner = body.ids, word(layout.names[layout.id_column])
    texts = {word(layout.names[p]): v for p, v in zip(layout.text_columns, body.texts, strict=True)}

    def listed(names: list[str]) -> float:
        stripped = {name.removesuffix(reading.strip_suffix or "") for name in names}
        return max((len(known & stripped) for known in reading.known_samples), default=0)

    def clues() -> Iterator[tuple[float, float]]:
        """Pairs: the evidence for samples in rows, and for samples in columns."""
        yield bool(PREPARED.fullmatch(layout.names[0])), False
        yield taxa.are_taxa(names), taxa.are_taxa(ids)
        yield taxa.are_functions(names), taxa.are_functions(ids)
        yield listed(ids), listed(names)
        yield len(reading.known_features & {*names}), len(reading.known_features & {*ids})
        yield reading.label in layout.names, reading.label in ids
        yield False, len(texts.keys() & set(taxa.RANKS)) > 2
        yield bool(texts.keys() & vocabulary.CLASS), bool(texts.keys() & vocabulary.ANNOTATION)
        yield _like_features(names[:EDGE]), _like_features(ids[:EDGE])
        yield False, corner in vocabulary.FEATURE_ID
        yield any(len(set(column)) <= len(column) / 2 for column in texts.values()), False
        yield word(names[-1]) in vocabulary.CLASS, word(ids[-1]) in vocabulary.CLASS
        yield corner in vocabulary.SAMPLE_ID, any(_is_class(r.cells[0]) for _, r in body.text_rows)
        yield len(layout.names) - 1 in layout.text_columns, bool(body.text_rows)
        yield _ends_in_codes(body.numbers), False

    for rows, columns in clues():
        if rows > 2 * columns or columns > 2 * rows:
            return "rows" if rows > columns else "columns"
    unmatched = " Neither matches the metadata's IDs (see --strip-suffix)."
    raise DataError(
        f"the samples could be the rows ({listing(ids, 2)}) or the columns ({listing(names, 2)})."
        f"{unmatched if reading.known_samples else ''} Say which with --samples-in rows|columns."
    )


def _like_features(names: list[str]) -> bool:
    matches = (taxa.is_taxon(name) or vocabulary.FEATURE_NAME.match(name) for name in names)
    return 2 * sum(map(bool, matches)) > len(names)


def _is_class(name: str) -> bool:
    return word(name) in vocabulary.CLASS


def _samples_in_rows(layout: Layout, body: Body, names: list[str]) -> Sheet:
    for _, row in body.text_rows:
        refuse_row(row, layout)
    headings = [layout.names[place] for place in layout.text_columns]
    refuse_duplicates(headings, "column names")
    described = {name: texts for name, texts in zip(headings, body.texts, strict=True) if name}
    sheet = Sheet(body.numbers, body.ids, names, described, _class_among(list(described)[::-1]))
    if match := PREPARED.fullmatch(layout.names[layout.id_column]):
        sheet.taxonomic, sheet.listed = bool(match[1]), bool(match[4])
        sheet.rarefied = (int(match[2]), int(match[3])) if match[2] else None
    return sheet


def _samples_in_columns(layout: Layout, body: Body, names: list[str], places: list[int]) -> Sheet:
    for _, row in body.text_rows:
        if layout.per_sample or _like_features([row.cells[layout.id_column]]):
            refuse_row(row, layout)
    rows = layout.preamble | {row.cells[layout.id_column]: row.cells for _, row in body.text_rows}
    described = {
        name: [cells[place] if place < len(cells) else "" for place in places]
        for name, cells in rows.items()
    }
    sheet = Sheet(body.numbers.T, names, body.ids, described)
    if word(layout.names[0]) != "idref":  # GEO describes many things, and none is the class
        sheet.class_column = _class_among(list(described))
    texts = {word(layout.names[p]): v for p, v in zip(layout.text_columns, body.texts, strict=True)}
    if lineages := taxa.lineage_column(texts):
        sheet.lineages = dict(zip(body.ids, lineages, strict=True))
        layout.profiler |= taxa.are_taxa(lineages)
    if levels := set(texts.get("taxonomylvl", ())):
        sheet.rank = taxa.RANK_OF_LETTER.get(min(levels).lower())
    return sheet


def _class_among(names: list[str]) -> str | None:
    """The name that says it is the class, or else the first that can be."""
    never = vocabulary.SUBJECT | vocabulary.ANNOTATION | vocabulary.ANY_ID
    names = [name for name in names if word(name) not in never]
    called_so = [name for name in names if word(name) in vocabulary.SURELY_CLASS]
    return next(iter(called_so or names), None)


def _ends_in_codes(matrix: np.ndarray) -> bool:
    """Whether the last column is 0s and 1s, and unlike those before it."""
    last = matrix[:, -1]
    return (
        set(last[~np.isnan(last)].tolist()) == {0, 1}
        and not whole_numbers(matrix[:, :-1])
        and not any(np.isin(column, (0, 1)).all() for column in matrix[:, -4:-1].T)
    )


def _move_codes(sheet: Sheet, reading: Reading) -> None:
    """Take classes and subjects that are written as numbers out of the matrix."""
    features, last = sheet.features, len(sheet.features) - 1
    ends = sorted({*range(min(TEXT_ROWS, last)), last})
    places = [p for p in ends if word(features[p]) in vocabulary.SUBJECT]
    classes = [
        p for p in (0, last) if _is_class(features[p]) and whole_numbers(sheet.matrix[:, [p]])
    ]
    if reading.label in features:
        places.append(features.index(reading.label))
    if not (classes or sheet.class_column or sheet.profiler or sheet.taxonomic):
        classes = (
            [last] if not _like_features(features[-1:]) and _ends_in_codes(sheet.matrix) else []
        )
    places = [p for p in places + classes[-1:] if features[p] not in reading.known_features]
    for place in places:
        column = sheet.matrix[:, place].tolist()
        codes = ["" if str(value) in MISSING else f"{value:.15g}" for value in column]
        sheet.described[features[place]] = codes
        if place in classes and (place == last or sheet.class_column is None):
            sheet.class_column = features[place]
    if places:
        sheet.keep_features(~np.isin(np.arange(len(features)), places))
