"""Filtering and stratifying a table, and the files that describe the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hdselect.errors import DataError
from hdselect.output import write_tsv
from hdselect.progress import Progress
from hdselect.tables.filters import Filters, apply_filters
from hdselect.tables.labels import CASE_NOTE, case_class, in_classes
from hdselect.tables.matrix import take
from hdselect.tables.strata import Stratum, find_strata
from hdselect.tables.table import Table
from hdselect.tables.write import write_table

STRATA_COLUMNS = ["stratum", "column", "value", "status", "samples"]


@dataclass
class Cohort:
    """The samples that stay, with all their features, and which of those passed the filters."""

    table: Table
    passed: np.ndarray
    steps: pd.DataFrame
    strata: list[Stratum]  # skipped ones too
    sizes: pd.DataFrame  # strata by classes
    skipped: list[str]

    @property
    def written(self) -> list[Stratum]:
        return [stratum for stratum in self.strata if stratum.name not in self.skipped]


def make_cohort(
    table: Table,
    filters: Filters,
    classes: Sequence[str] | None,
    positive: str | None,
    stratify: Sequence[str],
    min_class_size: int,
) -> Cohort:
    """Filter on every sample, then keep `classes`, as in the 2024 paper. `table` is narrowed."""
    if not table.features:
        raise DataError("No feature is left to write. Check --features.")
    passed, steps = apply_filters(table, filters)
    if classes is not None:
        kept, notes = in_classes(table.labels, classes)
        table.notes += notes
        table.matrix = take(table.matrix, kept, np.ones(len(passed), bool))
        table.samples = np.array(table.samples, object)[kept].tolist()
        table.labels = None if table.labels is None else table.labels[kept]
        table.metadata = None if table.metadata is None else table.metadata[kept]
    strata = find_strata(table.metadata, len(table.samples), stratify)
    labels = table.labels
    if labels is None:
        labels = pd.Series("samples", table.samples)
    else:
        # Here the case class only picks a colour, so the reader's note on it would mislead.
        table.positive = case_class(labels, positive)[0]
        table.notes = [note for note in table.notes if not note.startswith(CASE_NOTE)]
    sizes = pd.DataFrame({s.name: labels[s.members].value_counts() for s in strata})
    sizes = sizes.fillna(0).astype(int).sort_index().T
    least = 1 if table.labels is None else min_class_size
    skipped = [name for name in sizes.index[1:] if sizes.loc[name].min() < least]
    for column in dict.fromkeys(stratum.column for stratum in strata[1:]):
        if unknown := table.column(column).isna().sum():
            table.notes.append(f"Samples with no {column!r}, in none of its strata: {unknown:,}.")
    return Cohort(table, passed, steps, strata, sizes, skipped)


def write_cohort(cohort: Cohort, presence: bool, folder: Path, progress: Progress) -> None:
    table = cohort.table
    if presence and table.profile["scale"] == "signed":
        raise DataError("--presence needs abundances, but the table holds negative values.")
    columns = np.array(
        sorted(np.flatnonzero(cohort.passed).tolist(), key=table.features.__getitem__)
    )
    for stratum in cohort.written:
        for form in ["abundance", "presence"] if presence else ["abundance"]:
            path = folder / f"{stratum.name}.{form}.tsv"
            rows = np.flatnonzero(stratum.members)
            write_table(table, rows, columns, form == "presence", path, progress)
    write_tsv(cohort.steps, folder / "filters.tsv")
    write_tsv(strata_table(cohort), folder / "strata.tsv")
    write_tsv(samples_table(cohort), folder / "samples.tsv")


def strata_table(cohort: Cohort) -> pd.DataFrame:
    """Samples by stratum and class."""
    rows = [
        (
            s.name,
            s.column,
            s.value,
            "skipped" if s.name in cohort.skipped else "written",
            s.members.sum(),
        )
        for s in cohort.strata
    ]
    frame = pd.DataFrame(rows, columns=STRATA_COLUMNS)
    if cohort.table.labels is None:
        return frame
    return pd.concat([frame, cohort.sizes.reset_index(drop=True)], axis=1)


def samples_table(cohort: Cohort) -> pd.DataFrame:
    """A row for each sample, which serves as --metadata for any of the tables."""
    table = cohort.table
    labels = ["samples"] * len(table.samples) if table.labels is None else table.labels.tolist()
    sizes, written = cohort.sizes.to_dict("index"), cohort.written
    names = [[s.name for s in written if s.members[row]] for row in range(len(labels))]
    columns: dict[str, list[str]] = {"sample_id": table.samples}
    if table.labels is not None:
        columns["label"] = labels
    columns["strata"] = [";".join(own) for own in names]
    columns["class_size_by_stratum"] = [
        ";".join(f"{name}={sizes[name][label]}" for name in own)
        for own, label in zip(names, labels, strict=True)
    ]
    given = {} if table.labels is None else {str(table.labels.name): labels}
    if table.metadata is not None:
        given = table.metadata.to_dict("list") | given
    for name, values in given.items():
        while name in columns and columns[name] != values:
            name += "_given"
        columns[name] = values
    return pd.DataFrame(columns)


def closing_lines(cohort: Cohort, min_class_size: int) -> list[str]:
    lines = list(cohort.table.notes)
    for step, setting, removed, left in cohort.steps.iloc[1:].itertuples(index=False):
        lines.append(f"--{step} {setting} removed {removed:,} features, leaving {left:,}.")
    lines.append(f"{len(cohort.table.samples):,} samples by {cohort.passed.sum():,} features:")
    width = max(map(len, cohort.sizes.index))
    for name, sizes in cohort.sizes.iterrows():
        counts = ", ".join(f"{size:,} {label}" for label, size in sizes.items())
        reason = f"  (skipped: a class has fewer than {min_class_size}; see --min-class-size)"
        lines.append(f"  {name:<{width}}  {counts}{reason if name in cohort.skipped else ''}")
    return lines
