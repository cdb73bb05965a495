"""The result tables of `train`, `select` and `predict`."""

from typing import Any

import numpy as np
import pandas as pd

from hdselect import __version__
from hdselect.analyses.design import Cohort
from hdselect.analyses.overview import SUMMARY_FORMAT
from hdselect.analyses.validation import Fold, by_repeat
from hdselect.learner import Fitted
from hdselect.metrics import softmax


def summary_head(verdict: str, command: str, name: str | None, method: str) -> dict[str, Any]:
    return {
        "verdict": verdict,
        "format": SUMMARY_FORMAT,
        "version": __version__,
        "command": command,
        "name": name,
        "method": method,
    }


def prediction_table(ids: Any, probabilities: np.ndarray, classes: list[str]) -> pd.DataFrame:
    predicted = np.array(classes, object)[probabilities.argmax(axis=1)]
    columns = {f"probability_{name}": probabilities[:, c] for c, name in enumerate(classes)}
    return pd.DataFrame({"sample": ids, "predicted": predicted, **columns})


def held_out_tables(cohort: Cohort, folds: list[Fold]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row per sample, averaged over repeats; and one per held-out prediction."""
    labels = np.array(cohort.classes, object)[cohort.samples.y]

    def rows(held: np.ndarray, probabilities: np.ndarray, **more: Any) -> pd.DataFrame:
        table = prediction_table(cohort.ids[held], probabilities, cohort.classes)
        return table.assign(label=labels[held], **more)

    totals = np.zeros((len(labels), len(cohort.classes)))
    each = [rows(np.arange(0), totals[:0], repeat=0, fold=0)] if not folds else []
    for repeat, (held, scores, fold) in enumerate(by_repeat(folds), 1):
        totals[held] += softmax(scores)
        each.append(rows(held, softmax(scores), repeat=repeat, fold=fold + 1))
    times = totals.sum(axis=1)
    seen = np.flatnonzero(times)
    return rows(seen, totals[seen] / times[seen, None]), pd.concat(each, ignore_index=True)


def feature_table(cohort: Cohort, features: np.ndarray, frequency: np.ndarray) -> pd.DataFrame:
    """Where each of these features is higher, how often it was selected, and how common it is."""
    samples = cohort.samples
    values = pd.DataFrame(samples.keep(features).by_sample(), dtype=float)
    # By rank: one extreme sample should not decide the direction.
    higher = values.rank().groupby(samples.y).mean().fillna(0).to_numpy().argmax(axis=0)
    columns = {
        "feature": cohort.features[features],
        "higher_in": np.array(cohort.classes, object)[higher],
        "selection_frequency": frequency[features],
    }
    for name, table in {"prevalence": (values > 0).where(values.notna()), "mean": values}.items():
        means = table.astype(float).groupby(samples.y).mean().to_numpy()
        columns |= {f"{name}_{c}": row for c, row in zip(cohort.classes, means, strict=True)}
    return pd.DataFrame(columns)


def selected_table(cohort: Cohort, fitted: Fitted, frequency: np.ndarray) -> pd.DataFrame:
    """The panel, by falling share of the separation between the classes."""
    table = feature_table(cohort, fitted.features, frequency)
    adds = fitted.model.contributions(cohort.samples.keep(fitted.features))
    table.insert(1, "contribution", (adds / (np.abs(adds).sum() or 1)).round(6) + 0.0)
    table = table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)
    table.insert(1, "rank", table.index + 1)
    return table


def path_table(cohort: Cohort, fitted: Fitted) -> pd.DataFrame:
    table = pd.DataFrame(fitted.path_rows(cohort.features))
    return table.assign(features=table["features"].map("; ".join))


def tuning_table(fitted: Fitted, folds: list[Fold]) -> pd.DataFrame:
    """Inner-fold scores, and which pair the final fit and the outer folds chose."""
    table = pd.DataFrame(fitted.tuning).rename(
        columns={"accuracy": "inner_accuracy", "auc": "inner_auc"}
    )
    pairs = list(zip(table["dimensionality"], table["levels"], strict=True))
    final = fitted.settings.dimensionality, fitted.settings.levels
    return table.assign(
        chosen=[pair == final for pair in pairs],
        outer_folds_choosing=[sum(fold.tuned == pair for fold in folds) for pair in pairs],
    )
