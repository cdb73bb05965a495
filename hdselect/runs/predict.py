"""`predict`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdselect.analyses.scoring import score_folds
from hdselect.analyses.validation import Fold
from hdselect.errors import DataError, OptionError, count, listing
from hdselect.fingerprints import fingerprints, recognise
from hdselect.metrics import softmax
from hdselect.model_file import StoredModel
from hdselect.output import results_folder, write_json, write_tsv
from hdselect.progress import Progress
from hdselect.runs import results, wording
from hdselect.samples import Samples
from hdselect.tables import Table, read_for_model
from hdselect.tables.labels import CASE_NOTE, case_class, spelling


def run_predict(
    model: Path,
    tables: Sequence[Path],
    output: Path,
    reading: dict[str, Any],
    absent: str | None,
    jobs: int | None,
    name: str | None,
    progress: Progress,
) -> list[str]:
    """Classify samples, score those that the model has not seen, and return the lines to print."""
    stored = StoredModel.load(model, jobs)
    if stored.names is None:
        raise DataError(f"{model} has no feature names to match. Fit it on a DataFrame.")
    features = [stored.names[position] for position in stored.fitted.features]
    witnesses = [stored.names[position] for position in stored.witnesses]
    classes = [str(known) for known in stored.classes]
    positive = _positive(reading.pop("positive") or stored.positive, classes)
    inputs, writes = [model, *tables, reading["metadata"]], ["summary.json", "predictions.tsv"]
    with results_folder(output, "predict", inputs, writes) as folder:
        table = read_for_model(
            tables,
            features,
            stored.profile,
            **reading,
            spare=witnesses,
            absent=absent,
            jobs=jobs,
            progress=progress,
        )
        # The model settles which class is the case.
        table.notes = [note for note in table.notes if not note.startswith(CASE_NOTE)]
        samples = Samples.of(table.matrix).keep(slice(len(features)))
        scores = stored.fitted.panel_scores(samples)
        predictions = results.prediction_table(table.samples, softmax(scores), classes)
        labels = None if table.labels is None else _spelled_as(table.labels, classes)
        if labels is not None:
            predictions["label"] = labels.to_numpy()
        beside = table.values.iloc[:, len(features) :]
        prints = fingerprints(table.samples, samples, beside.reindex(columns=witnesses).to_numpy())
        seen = recognise(prints, stored.fingerprints, np.isin(witnesses, beside.columns))
        predictions["in_training"] = seen
        if seen.any():
            table.notes.append(
                f"Samples that the model was trained on, and that no score counts: {seen.sum():,}."
            )

        validation, unscored = _score(table, labels, scores, ~seen, classes, positive)
        subject = count(validation["samples"] if validation else len(samples), "sample")
        verdict = wording.verdict(validation, subject, unscored)
        called = {c: int((predictions["predicted"] == c).sum()) for c in classes}
        summary = results.summary_head(verdict, "predict", name, stored.learner.method) | {
            "parameters": {"absent": absent},
            "samples": len(samples),
            "features": len(features),
            "missing_values": table.missing,
            "classes": {} if labels is None else labels.value_counts().sort_index().to_dict(),
            "positive": positive,
            "predicted": called,
            "training_samples": int(seen.sum()),
            "validation": validation,
            "selection": None,
            "notes": table.notes,
        }
        write_json(summary, folder / "summary.json")
        write_tsv(predictions.sort_values("sample"), folder / "predictions.tsv")
    counts = ", ".join(f"{number:,} {c}" for c, number in called.items())
    return [verdict, f"Predicted: {counts}.", *table.notes]


def _positive(given: str | None, classes: list[str]) -> str | None:
    if given is not None and (given not in classes or len(classes) != 2):
        raise OptionError(f"--positive is one of a model's two classes; it has {listing(classes)}.")
    return given or case_class(pd.Series(classes), None)[0]


def _spelled_as(labels: pd.Series, classes: list[str]) -> pd.Series:
    """Another cohort's `crc` is the model's `CRC`."""
    known = {spelling(name): name for name in classes} | {name: name for name in classes}
    return labels.map(lambda text: known.get(text, known.get(spelling(text), text)), "ignore")


def _score(
    table: Table,
    labels: pd.Series | None,
    scores: np.ndarray,
    new: np.ndarray,
    classes: list[str],
    positive: str | None,
) -> tuple[dict[str, Any] | None, str | None]:
    """The scores of the new samples of the model's classes, or why there are none."""
    if labels is None:
        return None, "they have no labels."
    y = pd.Index(classes).get_indexer(labels)
    if len(foreign := labels[y < 0].dropna()):
        table.notes.append(
            f"Samples left out of the score, as the model knows only {listing(classes)}: "
            f"{len(foreign):,} of {listing(sorted(set(foreign)))}."
        )
    rows = np.flatnonzero(new & (y >= 0))
    if not len(rows):
        return None, "none is both new to the model and of a class that it knows."
    samples = replace(Samples.of(scores[rows], y[rows]), n_classes=len(classes))
    if table.subject_column is not None:
        subjects = pd.factorize(table.column(table.subject_column).iloc[rows])[0]
        samples = samples.grouped(subjects, subjects)
    fold = Fold(0, samples.rows, scores[rows], None)
    case = None if positive is None else classes.index(positive)
    return score_folds(samples, [fold], case, overlap=1) | {"samples": len(rows)}, None
