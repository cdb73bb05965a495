"""A table on its way from file to `Table`, and the merging of several."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from hdselect import defaults
from hdselect.errors import DataError
from hdselect.tables.layout import too_large
from hdselect.tables.matrix import precision, take


@dataclass
class Sheet:
    """Samples by features, with what the file itself says about both."""

    matrix: np.ndarray
    samples: list[str]
    features: list[str]
    described: dict[str, list[str]] = field(default_factory=dict)  # text for each sample
    class_column: str | None = None  # of `described`
    lineages: dict[str, str] = field(default_factory=dict)
    profiler: bool = False  # a microbiome profiler wrote it, so its samples are whole
    taxonomic: bool = False  # a feature that is not listed was not found
    rank: str | None = None
    rarefied: tuple[int, int] | None = None  # the depth and seed that `prepare` used
    listed: bool = False  # `prepare` kept only a --features list
    named_by_file: bool = False
    files: list[str] = field(default_factory=list)  # where each sample came from
    notes: list[str] = field(default_factory=list)

    def keep_samples(self, mask: np.ndarray) -> None:
        self.matrix = take(self.matrix, mask, np.ones(len(self.features), bool))
        self.samples = list(compress(self.samples, mask))
        self.files = list(compress(self.files, mask))
        self.described = {name: list(compress(v, mask)) for name, v in self.described.items()}

    def keep_features(self, mask: np.ndarray) -> None:
        if not mask.all():
            self.matrix = take(self.matrix, np.ones(len(self.samples), bool), mask)
            self.features = list(compress(self.features, mask))


def refuse_large(samples: int, features: int) -> None:
    if (
        samples > defaults.MAX_SAMPLES
        or features > defaults.MAX_FEATURES
        or samples * features > defaults.MAX_CELLS
    ):
        raise DataError(too_large(f"{samples:,} samples by {features:,} features"))


def merge(sheets: Iterable[Sheet], count: int) -> Sheet:
    """Stack the samples of `count` files, holding one file at a time beside the result."""
    sheets = iter(sheets)
    whole = next(sheets)
    if count == 1:
        return whole
    index = _FeatureIndex(whole.features)
    # For each file: where its numbers start in the buffer, its samples and the width so far.
    parts = [(0, len(whole.samples), len(whole.features))]
    # Sized as if every file were like the first, so that per-sample files never pile up as float64.
    dtype = precision(whole.matrix.size * count)
    buffer = bytearray(np.ascontiguousarray(whole.matrix, dtype).data)
    whole.matrix = np.empty(0)
    gaps = [np.empty(0, np.int32)]  # the features that each file skipped
    for sheet in sheets:
        places = index.add(sheet.features)
        refuse_large(len(whole.samples) + len(sheet.samples), len(index.names))
        rows = np.zeros((len(sheet.samples), len(index.names)), dtype)
        rows[:, places] = sheet.matrix
        unlisted = np.ones(len(index.names), bool)
        unlisted[places] = False
        gaps.append(np.flatnonzero(unlisted).astype(np.int32))
        parts.append((len(buffer) // rows.itemsize, len(rows), len(index.names)))
        buffer += rows.data
        _add_text(whole, sheet)

    height, width = len(whole.samples), len(index.names)
    buffer += bytes(height * width * np.dtype(dtype).itemsize - len(buffer))
    flat = np.frombuffer(buffer, dtype)
    whole.matrix, whole.features = flat.reshape(height, width), index.names
    absent = 0 if whole.taxonomic else np.nan
    # Spread the rows to their full width from the last, so that none is overwritten unread.
    for (start, size, known), gap in zip(parts[::-1], gaps[::-1], strict=True):
        height -= size
        rows = whole.matrix[height : height + size]
        rows[:, :known] = flat[start : start + size * known].reshape(size, known)
        rows[:, known:] = rows[:, gap] = absent
    whole.notes = list(dict.fromkeys(whole.notes))
    whole.notes.append(f"Merged {count:,} files by feature name.")
    if parts[0][2] < width or any(map(len, gaps)):
        state = "zero" if whole.taxonomic else "missing"
        whole.notes.append(f"A feature that a file does not list is {state} in its samples.")
    return whole


class _FeatureIndex:
    """The features of all files so far. A bare taxon is the same as its only lineage."""

    def __init__(self, names: list[str]) -> None:
        self.names = list(names)
        self.places = {name: place for place, name in enumerate(names)}

    def add(self, names: list[str]) -> np.ndarray:
        if names == self.names:
            return np.arange(len(names))
        if new := [name for name in names if name not in self.places]:
            known, given = _unique_ends(self.names), _unique_ends(names)
            for name in new:
                end = _end(name)
                twin = known.get(end) if end in given and end[1:3] == "__" else None
                if twin is not None and end in (name, twin):
                    self.places[name] = self.places[twin]
                    self.names[self.places[twin]] = max(name, twin, key=len)
                else:
                    self.places[name] = len(self.names)
                    self.names.append(name)
        return np.array([self.places[name] for name in names], int)


def _end(name: str) -> str:
    return name.rpartition("|")[2]


def _unique_ends(names: list[str]) -> dict[str, str]:
    ends = list(map(_end, names))
    counts = Counter(ends)
    return {end: name for end, name in zip(ends, names, strict=True) if counts[end] == 1}


def _add_text(whole: Sheet, sheet: Sheet) -> None:
    """Append all but the numbers of `sheet` to `whole`."""
    if sheet.rarefied != whole.rarefied or sheet.rank != whole.rank:
        raise DataError(
            f"{whole.files[0]} and {sheet.files[0]} differ in rank or in read depth. "
            "Merge the profiler's own files, at one rank."
        )
    if whole.class_column is None:
        whole.class_column = sheet.class_column
    elif sheet.class_column is not None:
        sheet.described[whole.class_column] = sheet.described.pop(sheet.class_column)
    for name in {**whole.described, **sheet.described}:
        column = whole.described.setdefault(name, [""] * len(whole.samples))
        column += sheet.described.get(name, [""] * len(sheet.samples))
    whole.samples += sheet.samples
    whole.files += sheet.files
    whole.notes += sheet.notes
    whole.lineages |= sheet.lineages
    whole.profiler &= sheet.profiler
    whole.taxonomic |= sheet.taxonomic
    whole.listed |= sheet.listed
    whole.named_by_file |= sheet.named_by_file
