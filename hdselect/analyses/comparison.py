"""Our two methods and the classical learners, each selecting within the same outer folds."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from hdselect.analyses.design import Cohort, Scheme
from hdselect.analyses.learners import LEARNERS
from hdselect.analyses.peers import PeerLearner
from hdselect.analyses.scoring import score_folds, selection_frequency
from hdselect.analyses.validation import ONE_FOLD_AT_A_TIME, Fold, fit_and_validate, fold_tasks
from hdselect.learner import Learner
from hdselect.progress import Progress, silent
from hdselect.samples import Samples

STABLE = 4 / 5  # the 2024 paper's rule: chosen in at least 4 of 5 folds


class Outcome(NamedTuple):
    panel: np.ndarray  # feature positions, chosen on all samples
    folds: list[Fold]
    cpu_seconds: float  # not wall time, which would depend on how each learner uses cores


def evaluate(
    learner: Learner | PeerLearner,
    samples: Samples,
    scheme: Scheme,
    jobs: int,
    progress: Progress = silent,
) -> Outcome:
    """Select on all samples, and again within each outer fold of `scheme`."""
    if isinstance(learner, Learner):
        started = time.process_time()
        fitted, folds, _ = fit_and_validate(learner, samples, scheme, progress=progress)
        return Outcome(fitted.features, folds, time.process_time() - started)
    tasks = [lambda view: learner.fit(view).features, *fold_tasks(learner, scheme.splits(samples))]
    together = 1 if samples.values.size > ONE_FOLD_AT_A_TIME else min(jobs, len(tasks))
    # Processes: small scikit-learn fits spend their time in Python, which threads cannot share.
    pool = Parallel(together, batch_size=1, max_nbytes=None, return_as="generator")
    running = pool(delayed(_timed)(task, samples) for task in tasks)
    (panel, *folds), seconds = zip(*progress(running, len(tasks), learner.name), strict=True)
    return Outcome(panel, folds, sum(seconds))


def _timed(task: Callable[[Samples], Any], samples: Samples) -> tuple[Any, float]:
    started = time.process_time()
    return task(samples), time.process_time() - started


def comparison_table(samples: Samples, outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """A row per learner. Without folds, only the panel is described."""
    first, rows = next(iter(outcomes.values())).panel, []
    for name, (panel, folds, seconds) in outcomes.items():
        scores = score_folds(samples, folds) if folds else {}
        low, high = scores.get("auc_interval") or (np.nan, np.nan)
        frequency = selection_frequency(folds, samples.n_features)
        rows.append(
            {
                "learner": name,
                "title": LEARNERS[name],
                "held_out_accuracy": scores.get("accuracy", np.nan),
                "held_out_balanced_accuracy": scores.get("balanced_accuracy", np.nan),
                "majority_accuracy": scores.get("majority_accuracy", np.nan),
                "held_out_auc": scores.get("auc", np.nan),
                "auc_low": low,
                "auc_high": high,
                "panel_size": len(panel),
                "mean_fold_panel_size": frequency.sum(),
                "stable_features": np.sum(frequency >= STABLE) if folds else np.nan,
                "shared_with_first": len(np.intersect1d(panel, first)),
                "cpu_seconds": round(seconds, 2),
            }
        )
    return pd.DataFrame(rows)


def overlap_table(cohort: Cohort, outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """The features that are in some learner's panel or stable for one, most often chosen first."""
    width = cohort.samples.n_features
    chosen = np.array([np.isin(np.arange(width), each.panel) for each in outcomes.values()])
    frequency = np.array([selection_frequency(each.folds, width) for each in outcomes.values()])
    columns = {"feature": cohort.features, "panels": chosen.sum(axis=0)}
    for i, name in enumerate(outcomes):
        columns |= {f"in_panel_{name}": chosen[i], f"frequency_{name}": frequency[i]}
    rows = np.flatnonzero((chosen | (frequency >= STABLE)).any(axis=0))
    rows = rows[np.lexsort((-frequency.sum(axis=0)[rows].round(9), -columns["panels"][rows]))]
    return pd.DataFrame({title: values[rows] for title, values in columns.items()})
