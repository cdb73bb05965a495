"""`train` and `select`."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdselect.analyses import scoring
from hdselect.analyses.cluster import check_cluster
from hdselect.analyses.design import Cohort, Scheme
from hdselect.analyses.validation import Fold, fit_and_validate
from hdselect.errors import OptionError, count
from hdselect.learner import Fitted, Learner, one_blas_thread
from hdselect.methods import METHODS
from hdselect.model_file import StoredModel
from hdselect.output import results_folder, write_json, write_tsv
from hdselect.progress import Progress
from hdselect.runs import results, wording
from hdselect.runs.cohort import cohort_of, honest_scheme, take_scheme
from hdselect.tables import Table, read_table


def run_learning(
    command: str,
    tables: Sequence[Path],
    output: Path,
    reading: dict[str, Any],
    groups: str | None,
    independent_panel: bool,
    covariates: list[str] | None,
    permutations: int,
    cluster: str | None,
    name: str | None,
    no_report: bool,
    progress: Progress,
    **options: Any,
) -> list[str]:
    """Validate, fit on all samples, write the results, and return the lines to print."""
    started = time.perf_counter()
    scheme = take_scheme(options)
    learner = Learner(select=command == "select", **options)
    if cluster:
        check_cluster(cluster)
    inputs = [*tables, reading["metadata"], reading["features"]]
    writes = ["summary.json", "predictions.tsv"]
    with results_folder(output, "train or select", inputs, writes) as folder, one_blas_thread():
        table = read_table(
            tables,
            **reading,
            seed=learner.seed,
            require_labels=True,
            jobs=learner.threads,
            progress=progress,
        )
        scheme, unscored = honest_scheme(scheme, table, independent_panel)
        if unscored and (permutations or covariates):
            raise OptionError(f"--permutations and --covariates need validation, and {unscored}")
        cohort = cohort_of(table, groups)
        samples, splits = cohort.samples, scheme.checked_splits(cohort)
        learner.candidates(samples)  # refuses before any work
        beside = pd.DataFrame({column: table.column(column) for column in covariates or []})
        fitted, folds, shuffled = fit_and_validate(
            learner, samples, scheme, permutations, cluster, progress
        )

        files = dict(
            zip(["predictions", "folds"], results.held_out_tables(cohort, folds), strict=True)
        )
        validation = selection = None
        subject = f"a model of {count(samples.n_features, 'feature')}"
        if folds:
            positive = None if table.positive is None else cohort.classes.index(table.positive)
            validation = scoring.score_folds(samples, folds, positive, shuffled)
            validation["scheme"] = scheme.describe(splits, cohort.group_column)
            if scheme.leave_one_group_out and cohort.group_names is not None:
                validation["groups"] = scoring.score_groups(samples.y, folds, cohort.group_names)
                files["groups"] = pd.DataFrame(validation["groups"])
            if covariates:
                from hdselect.analyses.covariates import covariate_auc

                area = covariate_auc(beside.iloc[samples.rows], samples.y, splits)
                validation["covariates"] = {"columns": covariates, "auc": area}
        if fitted.tuning:
            files["tuning"] = results.tuning_table(fitted, folds)
        if fitted.search:
            selection = _add_selection(files, learner, fitted, cohort, folds)
            subject = f"a panel of {len(fitted.features):,} of {samples.n_features:,} features"

        warning = fitted.search.warning if fitted.search else None
        verdict = wording.verdict(validation, subject, unscored, warning)
        summary = results.summary_head(verdict, command, name, learner.method) | {
            "parameters": _parameters(learner, fitted, scheme, len(splits))
            | {"groups": cohort.group_column, "permutations": permutations},
            "samples": len(samples),
            "features": samples.n_features,
            "missing_values": table.missing,
            "classes": dict(zip(cohort.classes, samples.class_sizes.tolist(), strict=True)),
            "positive": table.positive,
            "validation": validation,
            "selection": selection,
            "notes": table.notes,
            "seconds": time.perf_counter() - started,
        }
        _stored(learner, fitted, cohort, table).save(folder / "model.npz")
        write_json(summary, folder / "summary.json")
        for stem, frame in files.items():
            write_tsv(frame, folder / f"{stem}.tsv")
        if not no_report:
            from hdselect.report.run import run_figure
            from hdselect.report.style import save_figure

            held_out = files["folds"] if folds else None
            figure = run_figure(summary, held_out, files.get("path"), files.get("selected"))
            save_figure(figure, folder, "report")
    return [verdict, *wording.details(summary), *table.notes]


def _add_selection(
    files: dict[str, pd.DataFrame],
    learner: Learner,
    fitted: Fitted,
    cohort: Cohort,
    folds: list[Fold],
) -> dict[str, Any]:
    """Add a search's tables to `files`, and return its part of the summary."""
    assert fitted.search is not None
    compact, width = learner.compact(fitted.search), cohort.samples.n_features
    frequency = scoring.selection_frequency(folds, width)
    files["selected"] = results.selected_table(cohort, fitted, frequency)
    few = compact.features if compact else np.arange(0)
    files["compact"] = results.feature_table(cohort, few, frequency)
    files["path"] = results.path_table(cohort, fitted)
    return {
        "size": len(fitted.features),
        "search_metric": METHODS[learner.method].METRIC,
        "search_score": fitted.search.best_score,
        "models_evaluated": fitted.search.models_evaluated,
        "compact_size": compact and len(compact.features),
        "compact_score": compact and compact.accuracy,
        "stability": scoring.stability(folds, width),
    }


def _parameters(learner: Learner, fitted: Fitted, scheme: Scheme, repeats: int) -> dict[str, Any]:
    """The values that the results depend on, defaults filled in."""
    unused = {"method", "select", "jobs"}
    for name, method in METHODS.items():
        unused.update(method.OWN_OPTIONS if name != learner.method else ())
    if not learner.select:
        unused.update(Learner.SEARCH_OPTIONS)
    values = asdict(learner) | asdict(fitted.settings) | asdict(scheme) | {"repeats": repeats}
    return {name: value for name, value in values.items() if name not in unused}


def _stored(learner: Learner, fitted: Fitted, cohort: Cohort, table: Table) -> StoredModel:
    known = cohort.samples, cohort.ids, cohort.classes, table.features
    profile = table.profile_for(cohort.features[fitted.features])
    return replace(
        StoredModel.of(learner, fitted, *known), positive=table.positive, profile=profile
    )
