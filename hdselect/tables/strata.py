"""Subsets of the samples by a metadata column, with names that are safe for files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hdselect.errors import DataError, listing
from hdselect.tables.cells import NUMBER
from hdselect.tables.labels import categories, spelling
from hdselect.tables.table import metadata_column

MOST_STRATA = 50  # from one column
NAME_LENGTH = 50  # characters, which at four bytes each still fit a file name


@dataclass
class Stratum:
    name: str
    members: np.ndarray  # a mask over the samples
    column: str = ""
    value: str = ""


def find_strata(metadata: pd.DataFrame | None, count: int, by: Sequence[str]) -> list[Stratum]:
    """`all`, then the strata of each `COLUMN` or `COLUMN:VALUE`."""
    strata = [Stratum("all", np.ones(count, bool))]
    for request in dict.fromkeys(by):
        column, _, cut = request.rpartition(":")
        if not column or (metadata is not None and request in metadata):
            strata += _by_category(metadata_column(metadata, request))
        elif NUMBER.fullmatch(cut):
            strata += _by_cut(metadata_column(metadata, column), cut)
        else:
            strata.append(_one_category(metadata_column(metadata, column), cut))
    # Compared without case, as the file systems of Windows and macOS do.
    counts = Counter(stratum.name.casefold() for stratum in strata)
    taken = {"all"}
    for stratum in strata[1:]:
        if counts[stratum.name.casefold()] > 1:
            stratum.name = _safe(f"{stratum.column}_{stratum.value}")
        stem, number = stratum.name, 1
        while stratum.name.casefold() in taken:
            number += 1
            stratum.name = f"{stem}_{number}"
        taken.add(stratum.name.casefold())
    return strata


def as_numbers(column: pd.Series) -> pd.Series:
    """NaN for whatever is not a number."""
    numbers = column.map(lambda text: text.replace(",", "."), na_action="ignore")
    return pd.to_numeric(numbers, errors="coerce").astype(float)


def _by_category(column: pd.Series) -> Iterator[Stratum]:
    values = categories(column)
    if not 0 < values.nunique() <= MOST_STRATA:
        raise DataError(
            f"--stratify needs 1 to {MOST_STRATA} different values, and {column.name!r} has "
            f"{values.nunique():,}. Cut a column of numbers at a value, as in age:65."
        )
    for value in sorted(values.dropna().unique()):
        yield Stratum(_safe(value), (values == value).to_numpy(), str(column.name), value)


def _one_category(column: pd.Series, value: str) -> Stratum:
    strata = {spelling(stratum.value): stratum for stratum in _by_category(column)}
    if spelling(value) not in strata:
        values = listing((stratum.value for stratum in strata.values()), 20)
        raise DataError(f"{column.name!r} has no value {value!r} to --stratify by, only {values}.")
    return strata[spelling(value)]


def _by_cut(column: pd.Series, cut: str) -> Iterator[Stratum]:
    name = str(column.name)
    numbers, limit = as_numbers(column), float(cut.replace(",", "."))
    if words := list(column[column.notna() & numbers.isna()].unique()):
        raise DataError(f"{name!r} cannot be cut at {cut}: it holds {listing(words)}.")
    yield Stratum(_safe(f"{name}_up_to_{cut}"), (numbers <= limit).to_numpy(), name, f"<={cut}")
    yield Stratum(_safe(f"{name}_over_{cut}"), (numbers > limit).to_numpy(), name, f">{cut}")


def _safe(text: str) -> str:
    for sign, spoken in (("<=", "up_to_"), (">=", "from_"), ("<", "under_"), (">", "over_")):
        text = re.sub(sign + r"\s*(?=\d)", spoken, text)
    return re.sub(r"(?:[^\w+-]|_)+", "_", text).strip("_-")[:NAME_LENGTH] or "stratum"
