"""Reading a plain table and its metadata."""

from pathlib import Path
from typing import Any

import pandas as pd

from hdselect.errors import DataError
from hdselect.tables.labels import case_class, categories, find_classes, subject_column
from hdselect.tables.table import Table, metadata_column


def read_table(
    paths: Any,
    *,
    metadata: Any = None,
    label: Any = None,
    classes: Any = None,
    positive: Any = None,
    features: Any = None,
    require_labels: bool = False,
    **options: Any,
) -> Table:
    paths = [paths] if isinstance(paths, str | Path) else paths
    frame = pd.concat(pd.read_csv(path, sep="\t", index_col=0, comment="#") for path in paths)
    if "|" in frame.index[0]:
        frame = frame.rename(index=lambda name: name.rpartition("|")[2]).T
    labels = sheet = None
    if not pd.api.types.is_numeric_dtype(frame.iloc[:, -1]):
        labels = frame.pop(frame.columns[-1])
    if metadata is not None:
        sheet = pd.read_csv(metadata, sep="\t", index_col=0, dtype=str).reindex(frame.index)
    if label is not None:
        labels = metadata_column(sheet, label)
    notes: list[str] = []
    if labels is not None:
        labels = categories(labels).dropna()
        if classes:
            labels = labels[labels.isin(find_classes(classes, labels, "--classes"))]
        frame = frame.loc[labels.index]
        sheet = None if sheet is None else sheet.loc[labels.index]
        positive, notes = case_class(labels, positive)
    elif require_labels:
        raise DataError("The table has no class column. Give --metadata and --label.")
    if features is not None:
        frame = frame[list(pd.read_csv(features, sep="\t")["feature"])]
    return Table(
        frame.to_numpy(float),
        list(frame.index),
        list(frame.columns),
        labels,
        positive,
        sheet,
        subject_column(sheet),
        notes,
    )


def read_for_model(
    paths: Any,
    model_features: list[str],
    profile: dict[str, Any],
    *,
    absent: str | None = None,
    **options: Any,
) -> Table:
    table = read_table(paths, **options)
    table.matrix, table.features = table.values[model_features].to_numpy(), list(model_features)
    return table
