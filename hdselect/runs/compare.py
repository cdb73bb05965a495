"""`compare`, from files to files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from hdselect.analyses.comparison import comparison_table, evaluate, overlap_table
from hdselect.analyses.learners import LEARNERS
from hdselect.analyses.peers import MOST_FEATURES, PEERS, PeerLearner
from hdselect.errors import DataError, OptionError
from hdselect.learner import Learner
from hdselect.output import results_folder, write_tsv
from hdselect.parallel import cores
from hdselect.progress import Progress
from hdselect.runs.cohort import cohort_of, honest_scheme, take_scheme
from hdselect.samples import Samples
from hdselect.tables import read_table


def run_compare(
    tables: Sequence[Path],
    reading: dict[str, Any],
    output: Path,
    learners: list[str],
    groups: str | None,
    independent_panel: bool,
    jobs: int | None,
    name: str | None,
    no_report: bool,
    progress: Progress,
    **options: Any,
) -> list[str]:
    """Write comparison.tsv, overlap.tsv and their figure, and return the lines to print."""
    scheme = take_scheme(options)
    jobs = jobs or cores()
    inputs = [*tables, reading["metadata"], reading["features"]]
    with results_folder(output, "compare", inputs, ["comparison.tsv", "overlap.tsv"]) as folder:
        table = read_table(
            tables, **reading, require_labels=True, seed=scheme.seed, jobs=jobs, progress=progress
        )
        scheme, unscored = honest_scheme(scheme, table, independent_panel)
        cohort = cohort_of(table, groups)
        samples, splits = cohort.samples, scheme.checked_splits(cohort)
        able, notes = _able(learners, samples, jobs, options)
        outcomes = {key: evaluate(able[key], samples, scheme, jobs, progress) for key in able}
        comparison, overlap = comparison_table(samples, outcomes), overlap_table(cohort, outcomes)
        write_tsv(comparison, folder / "comparison.tsv")
        write_tsv(overlap, folder / "overlap.tsv")
        headline = f"No accuracy is claimed: {unscored}" if unscored else _headline(comparison)
        if splits:
            notes.append(
                f"Validation: {scheme.describe(splits, cohort.group_column)}, the same for every "
                "learner. Each chose its panel within the training folds."
            )
        notes += table.notes
        if not no_report:
            from hdselect.report.comparison import comparison_figure
            from hdselect.report.parts import class_sizes
            from hdselect.report.style import save_figure

            sizes = dict(zip(cohort.classes, samples.class_sizes.tolist(), strict=True))
            details = [name, class_sizes(sizes)]
            figure = comparison_figure(comparison, overlap, headline, details, notes)
            save_figure(figure, folder, "comparison")
    return [headline, *map(_line, comparison.to_dict("records")), *notes]


def _able(
    names: list[str], samples: Samples, jobs: int, options: dict[str, Any]
) -> tuple[dict[str, Learner | PeerLearner], list[str]]:
    """The learners that can run here, and a sentence on each that cannot."""
    if (options["size"] or 0) > samples.n_features:
        raise OptionError(
            f"--size {options['size']} is more than the {samples.n_features} feature(s) there are."
        )
    able: dict[str, Learner | PeerLearner] = {}
    notes = []
    for name in names:
        try:
            if name in PEERS:
                PEERS[name].build(PEERS[name].settings[0], 0)  # fails if its package is absent
                able[name] = PeerLearner(name, **options)
            else:
                able[name] = learner = Learner(name, select=True, jobs=jobs, **options)
                learner.candidates(samples)
        except DataError as refusal:
            able.pop(name, None)
            advice = "" if name in PEERS else " (These are options of hdselect select.)"
            notes.append(f"Left out: {LEARNERS[name]}. {refusal}{advice}")
    if not able:
        raise DataError("\n".join(notes))
    if samples.n_features > MOST_FEATURES and able.keys() & PEERS:
        notes.append(
            f"The classical learners start from the {MOST_FEATURES:,} features that best separate "
            "the classes on their own, found anew in each training set."
        )
    return able, notes


def _headline(comparison: pd.DataFrame) -> str:
    scored = comparison.dropna(subset="held_out_auc")
    if scored.empty:
        return "With one class held out, there is no AUC."
    best = scored.loc[scored["held_out_auc"].idxmax()]
    rivals = scored.drop(best.name)
    close = (rivals["held_out_auc"] >= best["auc_low"]).sum()
    return (
        ("" if (scored["auc_low"] > 0.5).any() else "No learner is better than chance. ")
        + f"Highest held-out AUC: {best['title']}, with {best['held_out_auc']:.2f} (95% interval "
        f"{best['auc_low']:.2f} to {best['auc_high']:.2f})."
        + (
            f" Other learners within that interval: {close} of {len(rivals)}."
            if len(rivals)
            else ""
        )
    )


def _line(row: dict[str, Any]) -> str:
    scores = f"AUC {row['held_out_auc']:.3f}  accuracy {row['held_out_accuracy']:.1%}  "
    shown = "" if pd.isna(row["held_out_accuracy"]) else scores
    return f"  {row['title']:<21}{shown}panel of {row['panel_size']:,}"
