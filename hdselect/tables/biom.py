"""BIOM tables, as JSON (version 1) or HDF5 (version 2)."""

import io
import json
from typing import Any

import numpy as np

from hdselect.errors import DataError, import_extra
from hdselect.tables.matrix import precision
from hdselect.tables.sheet import Sheet, refuse_large
from hdselect.tables.source import HDF5
from hdselect.tables.vocabulary import LINEAGE, word

AXES = ("sample", "observation")


def read_biom(content: bytes) -> Sheet:
    biom = import_extra("biom", "biom", "reading BIOM")
    try:
        if content.startswith(HDF5):
            with import_extra("h5py", "biom", "reading BIOM").File(io.BytesIO(content)) as file:
                table = biom.Table.from_hdf5(file)
        else:
            table = biom.Table.from_json(json.loads(content))
    except (
        *(OSError, ValueError, LookupError, TypeError, RuntimeError, OverflowError),
        biom.exception.BiomException,
    ) as error:
        raise DataError(f"this is a damaged BIOM table, or not one at all ({error}).") from error
    samples, features = ([str(name) for name in table.ids(axis)] for axis in AXES)
    refuse_large(len(samples), len(features))
    if not samples or not features:
        raise DataError("this BIOM table is empty.")
    if np.isinf(table.matrix_data.data).any():
        raise DataError("this BIOM table holds an infinite value.")
    matrix = table.matrix_data.astype(precision(len(samples) * len(features))).toarray().T
    described, annotations = (_fields(table.metadata(axis=axis) or ()) for axis in AXES)
    sheet = Sheet(matrix, samples, features, described, profiler=True)
    for name, lineages in annotations.items():
        if word(name) in LINEAGE:
            sheet.lineages = dict(zip(features, lineages, strict=True))
    return sheet


def _fields(entries: Any) -> dict[str, list[str]]:
    names = dict.fromkeys(name for entry in entries for name in entry or ())
    return {name: [_text((entry or {}).get(name)) for entry in entries] for name in names}


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ";".join(map(_text, value))
    return "" if value is None else str(value).strip(' "')
