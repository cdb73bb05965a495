"""Many runs' summaries as one table."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from hdselect.errors import DataError

SUMMARY_FORMAT = 1
TEXT, WHOLE, NUMBER, FLAG = (str,), (int,), (int, float), (bool,)
# Column -> its place in summary.json, and the types that may stand there.
COLUMNS: dict[str, tuple[tuple[str | int, ...], tuple[type, ...]]] = {
    "run": (("name",), TEXT),
    "command": (("command",), TEXT),
    "method": (("method",), TEXT),
    "samples": (("samples",), WHOLE),
    "classes": (("classes",), (dict,)),
    "features": (("features",), WHOLE),
    "panel_size": (("selection", "size"), WHOLE),
    "search_metric": (("selection", "search_metric"), TEXT),
    "search_score_optimistic": (("selection", "search_score"), NUMBER),
    "held_out_accuracy": (("validation", "accuracy"), NUMBER),
    "held_out_balanced_accuracy": (("validation", "balanced_accuracy"), NUMBER),
    "majority_accuracy": (("validation", "majority_accuracy"), NUMBER),
    "held_out_auc": (("validation", "auc"), NUMBER),
    "auc_low": (("validation", "auc_interval", 0), NUMBER),
    "auc_high": (("validation", "auc_interval", 1), NUMBER),
    "better_than_chance": (("validation", "better_than_chance"), FLAG),
    "p_value": (("validation", "p_value"), NUMBER),
    "compact_size": (("selection", "compact_size"), WHOLE),
    "compact_score_optimistic": (("selection", "compact_score"), NUMBER),
    "stability": (("selection", "stability"), NUMBER),
    "models_evaluated": (("selection", "models_evaluated"), WHOLE),
    "seconds": (("seconds",), NUMBER),
}
DTYPES: dict[tuple[type, ...], str] = {WHOLE: "Int64", NUMBER: "float64", FLAG: "boolean"}


def overview(files: Sequence[Path]) -> pd.DataFrame:
    """A row per summary, in the order given. An unnamed run takes its folder's or file's name."""
    rows = [_row(file) for file in files]
    dtypes = {column: DTYPES.get(types, object) for column, (_, types) in COLUMNS.items()}
    return pd.DataFrame(rows).astype(dtypes)


def _row(file: Path) -> dict[str, Any]:
    advice = "Give the summary.json that train, select or predict wrote."
    try:
        summary = json.loads(file.read_bytes())
    except FileNotFoundError as error:
        raise DataError(f"{file.parent} holds no summary.json. {advice}") from error
    except (ValueError, RecursionError) as error:
        raise DataError(f"{file} is not whole JSON. {advice}") from error
    if not isinstance(summary, dict) or not {"format", "method", "samples"} <= set(summary):
        raise DataError(f"{file} is not an hdselect summary. {advice}")
    if summary["format"] != SUMMARY_FORMAT:
        raise DataError(
            f"{file} has format {summary['format']!r}, and this version reads format "
            f"{SUMMARY_FORMAT}. Upgrade hdselect."
        )
    row = {}
    for column, (place, types) in COLUMNS.items():
        try:
            row[column] = _look_up(summary, place, types)
        except (TypeError, LookupError) as error:
            where = ".".join(map(str, place))
            raise DataError(f"{file} has an unusable value at {where}. {advice}") from error
    fallback = file.resolve().parent.name if file.name == "summary.json" else file.stem
    sizes = "; ".join(f"{name}: {size}" for name, size in (row["classes"] or {}).items())
    return {**row, "run": row["run"] or fallback, "classes": sizes or None}


def _look_up(value: Any, place: Sequence[str | int], types: tuple[type, ...]) -> Any:
    for key in place:
        value = value.get(key) if isinstance(value, dict) else value[key]
        if value is None:
            return None
    if type(value) not in types:
        raise TypeError(value)
    return value
