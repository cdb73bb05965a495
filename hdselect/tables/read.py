"""The steps from files to a `Table`, for training and for prediction."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdselect import defaults
from hdselect.errors import DataError, OptionError, listing
from hdselect.parallel import cores
from hdselect.progress import Progress, silent
from hdselect.tables import align, scale, taxa
from hdselect.tables.cells import named_separator
from hdselect.tables.delimited import Reading, read_sheet
from hdselect.tables.labels import case_class, categories, in_classes, subject_column
from hdselect.tables.matrix import count_missing
from hdselect.tables.metadata import read_metadata, text_frame
from hdselect.tables.sheet import Sheet, merge
from hdselect.tables.table import Table, metadata_column

File = str | os.PathLike[str]
ABSENT = {"zero": 0.0, "missing": np.nan}


def read_table(
    paths: File | Iterable[File],
    *,
    metadata: File | None = None,
    label: str | None = None,
    classes: Sequence[str] | None = None,
    positive: str | None = None,
    samples_in: str | None = None,
    rank: str | None = None,
    features: File | Sequence[str] | None = None,
    id_column: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    strip_suffix: str | None = None,
    seed: int = defaults.SEED,
    require_labels: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Table:
    """Read one table, or merge several, and join their metadata by sample ID.

    The keywords are the command line's input options. `features` is a file or a list of names.
    Where there are labels, samples without one are left out. The result's `values` is a
    DataFrame of samples by features, and its `notes` say what was done.
    """
    if isinstance(features, str | os.PathLike):
        features = align.read_feature_list(Path(features), encoding)
    wanted = list(features or ())
    reading = Reading(label, samples_in, id_column, separator, encoding, strip_suffix, {*wanted})
    sheet, about = _load(paths, metadata, reading, jobs, progress)
    taxa.choose_rank(sheet, rank, wanted)
    labels = _labels(sheet, about, label)
    if require_labels:
        _require_classes(sheet, about, labels)
    if labels is not None:
        if labels.isna().all():
            raise DataError(f"{sheet.files[0]}: no sample has a value in {labels.name!r}.")
        if unlabelled := list(labels.index[labels.isna()]):
            sheet.notes.append(
                f"Samples left out for having no label ({len(unlabelled):,}): "
                f"{listing(unlabelled)}."
            )
        sheet.keep_samples(labels.notna().to_numpy())
    _keep_classes(sheet, labels, classes)
    profile = scale.standardise(sheet, seed) | {
        "taxonomic": sheet.taxonomic,
        "listed": sheet.listed or features is not None,
        "rank": sheet.rank,
        "width": len(sheet.features),
        "precision": sheet.matrix.dtype.name,
    }
    if features is not None:
        align.narrow(sheet, wanted, _locate(sheet, wanted, {}, None, "the --features list"), 0)
    return _finish(sheet, about, labels, positive, profile | {"lineages": sheet.lineages})


def read_for_model(
    paths: File | Iterable[File],
    model_features: list[str],
    profile: dict[str, Any],
    *,
    spare: Sequence[str] = (),
    absent: str | None = None,
    metadata: File | None = None,
    classes: Sequence[str] | None = None,
    positive: str | None = None,
    rank: str | None = None,
    features: File | None = None,
    seed: int = defaults.SEED,
    require_labels: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Table:
    """Read new samples as the model's own were read: its features, in its order, on its scale.

    `profile` comes from `Table.profile_for`, and its seed is the one that counts. If it is empty,
    features are matched by name and nothing is converted. Unlabelled samples stay. Those of the
    `spare` features that the table has come after the model's.
    """
    if features is not None:
        raise OptionError("--features does not apply here: the model names its own features.")
    if absent not in (None, *ABSENT):
        raise OptionError(f"--absent is 'zero' or 'missing', not {absent!r}.")
    wanted = list(model_features)
    # A number could name a sample as well as a feature, and a taxon has other spellings.
    by_name_alone = not any(name.isdigit() or taxa.is_taxon(name) for name in wanted)
    narrow = by_name_alone and profile.get("scale") in ("unit", "signed", "other")
    narrow = narrow and not profile["taxonomic"] and rank is None
    reading = Reading(**options, known_features={*wanted, *spare}, narrow=narrow)
    sheet, about = _load(paths, metadata, reading, jobs, progress)
    if rank is None and (sheet.lineages or sheet.rank or taxa.are_taxa(sheet.features)):
        rank = profile.get("rank")
    taxa.choose_rank(sheet, rank, wanted)
    labels = _labels(sheet, about, reading.label)
    if require_labels:
        _require_classes(sheet, about, labels)
    if labels is not None and labels.isna().all():
        labels = None
    _keep_classes(sheet, labels, classes)
    lineages = profile.get("lineages", {})
    # Before the scale is judged: a table of other features should be refused as that.
    places = _locate(sheet, wanted, lineages, absent, "the model")
    if profile:
        scale.convert(sheet, profile)
    else:
        sheet.notes.append("The model does not say what scale it expects, so none was checked.")
    beside = pd.Index(sheet.features if spare else []).get_indexer(spare)
    names = [*wanted, *compress(spare, beside >= 0)]
    align.narrow(sheet, names, np.append(places, beside[beside >= 0]), ABSENT[absent or "zero"])
    if profile.get("precision") == "float32":
        sheet.matrix = sheet.matrix.astype(np.float32, copy=False)
    return _finish(sheet, about, labels, positive, profile, len(wanted))


def _load(
    paths: File | Iterable[File],
    metadata: File | None,
    reading: Reading,
    jobs: int | None,
    progress: Progress,
) -> tuple[Sheet, pd.DataFrame]:
    """The merged files, and all the text about their samples."""
    files = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not files:
        raise OptionError("Give at least one table.")
    if reading.samples_in not in (None, "rows", "columns"):
        raise OptionError(f"--samples-in is 'rows' or 'columns', not {reading.samples_in!r}.")
    reading = replace(reading, separator=named_separator(reading.separator), jobs=jobs or cores())
    sample_sheet = None
    if metadata is not None:
        sample_sheet = read_metadata(
            Path(metadata), reading.encoding, reading.label, reading.id_column, reading.strip_suffix
        )
        reading.known_samples = sample_sheet.candidates()
    if len(files) == 1:
        reading.progress, progress = progress, silent
    queue = progress(files, len(files), "Reading files")
    sheet = merge((read_sheet(path, reading) for path in queue), len(files))
    _refuse_repeats(sheet)
    about = text_frame(sheet.described, sheet.samples)
    if sample_sheet is not None:
        joined, notes = sample_sheet.join(sheet.samples, sheet.named_by_file)
        sheet.notes += notes
        # Where both have a column the metadata's wins, unless it is the class that will be used.
        own = [sheet.class_column] if sheet.class_column and reading.label is None else []
        joined = joined.drop(columns=own, errors="ignore")
        about = joined.join(about[[name for name in about if name not in joined]])
    if reading.id_column is not None and reading.id_column not in about:
        raise DataError(f"Neither table nor metadata has the --id-column {reading.id_column!r}.")
    return sheet, about


def _refuse_repeats(sheet: Sheet) -> None:
    repeated = pd.Index(sheet.samples).duplicated(keep=False)
    if repeated.any():
        names, files = (dict.fromkeys(np.array(v)[repeated]) for v in (sheet.samples, sheet.files))
        raise DataError(
            f"Duplicate sample IDs in {listing(files)}: {listing(names, 10)}. Make them unique; "
            "a file of one sample gives it its name."
        )


def _labels(sheet: Sheet, about: pd.DataFrame, label: str | None) -> pd.Series | None:
    if label is None and sheet.class_column is None:
        return None
    if label is None:
        label = str(sheet.class_column)
        sheet.notes.append(f"The class is the table's own {label!r} (see --label).")
    elif about.columns.empty:
        raise DataError(f"{sheet.files[0]} has no column {label!r}. Give --metadata that has it.")
    return categories(metadata_column(about, label))


def _require_classes(sheet: Sheet, about: pd.DataFrame, labels: pd.Series | None) -> None:
    if labels is None:
        choice = f" Columns to choose from: {listing(about, 60)}." if len(about.columns) else ""
        raise DataError(
            f"{sheet.files[0]} has no class column: {sheet.features[-1]!r}, the last, is a feature."
            f" Name the class with --label, in the table or in --metadata.{choice}"
        )
    if labels.nunique() > defaults.MAX_CLASSES:
        raise DataError(
            f"{labels.name!r} has {labels.nunique():,} different values, and the limit is "
            f"{defaults.MAX_CLASSES} classes. Name a column of categories with --label."
        )


def _keep_classes(sheet: Sheet, labels: pd.Series | None, classes: Sequence[str] | None) -> None:
    if classes is None:
        return
    labels = None if labels is None else labels.loc[sheet.samples]
    kept, notes = in_classes(labels, classes)
    sheet.notes += notes
    sheet.keep_samples(kept)


def _locate(
    sheet: Sheet, wanted: list[str], lineages: dict[str, str], absent: str | None, owner: str
) -> np.ndarray:
    """Find the features of `owner`, and refuse where too much would have to be made up."""
    places = align.locate(sheet, wanted, lineages)
    lacking = [wanted[number] for number in np.flatnonzero(places < 0)]
    if not lacking:
        return places
    found = f"{len(lacking):,} of the {len(wanted):,} features of {owner}"
    advice = "Check the table and its --rank"
    if owner == "the model":
        advice += ", or say what they are with --absent zero|missing"
    if absent is None and (not sheet.taxonomic or 2 * len(lacking) > len(wanted)):
        raise DataError(f"{sheet.files[0]} lacks {found}: {listing(lacking)}. {advice}.")
    sheet.notes.append(
        f"Absent, and taken as {absent or 'zero'}: {found} ({listing(lacking, 20)})."
    )
    return places


def _finish(
    sheet: Sheet,
    about: pd.DataFrame,
    labels: pd.Series | None,
    positive: str | None,
    profile: dict[str, Any],
    counted: int | None = None,
) -> Table:
    table = Table(sheet.matrix, sheet.samples, sheet.features, notes=sheet.notes, profile=profile)
    table.missing = missing = count_missing(sheet.matrix[:, :counted])
    if missing:
        table.notes.append(
            f"Missing values: {missing:,} of {sheet.matrix.size:,}. They add nothing to a sample."
        )
    if list(about) not in ([], [sheet.class_column]):
        table.metadata = about.loc[sheet.samples]
        table.subject_column = subject_column(table.metadata)
    if labels is not None:
        table.labels = labels.loc[sheet.samples]
        table.positive, notes = case_class(table.labels, positive)
        table.notes += notes
    elif positive is not None:
        raise OptionError("--positive needs classes. Give --label.")
    return table
