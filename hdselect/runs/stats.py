"""`stats`, from files to files."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from hdselect.analyses.statistics import Cutoffs, feature_statistics
from hdselect.errors import DataError, listing
from hdselect.output import results_folder, write_tsv
from hdselect.parallel import cores
from hdselect.progress import Progress
from hdselect.tables import Table, read_table
from hdselect.tables.align import locate, read_feature_list
from hdselect.tables.sheet import Sheet


def run_stats(
    tables: Sequence[Path],
    reading: dict[str, Any],
    output: Path,
    block: str | None,
    no_tie_correction: bool,
    seed: int,
    jobs: int | None,
    name: str | None,
    no_report: bool,
    progress: Progress,
    **limits: float,
) -> list[str]:
    """Write stats.tsv and its figure, and return the lines to print."""
    jobs, cutoffs = jobs or cores(), Cutoffs(**limits)
    inputs = [*tables, reading["metadata"], reading["features"]]
    with results_folder(output, "stats", inputs, ["stats.tsv"]) as folder:
        whole = {**reading, "features": None}  # the FDR is over all features
        table = read_table(
            tables, **whole, require_labels=True, seed=seed, jobs=jobs, progress=progress
        )
        assert table.labels is not None
        listed = None if reading["features"] is None else _listed(table, reading)
        tested = feature_statistics(table, cutoffs, block, not no_tie_correction, jobs, progress)
        shown = tested if listed is None else tested[tested["feature"].isin(listed)]
        write_tsv(shown, folder / "stats.tsv")
        sizes = table.labels.value_counts().sort_index().to_dict()
        headline = _headline(tested, shown, cutoffs)
        notes = [_method(len(sizes), block, no_tie_correction, len(tested))]
        notes += [*_cautions(table, tested, block), *table.notes]
        if not no_report:
            from hdselect.report.parts import class_sizes
            from hdselect.report.statistics import stats_figure
            from hdselect.report.style import class_colours, save_figure

            colours = class_colours(list(sizes), table.positive)
            details = [name, class_sizes(sizes)]
            figure = stats_figure(tested, shown, colours, headline, details, notes)
            save_figure(figure, folder, "stats")
    return [headline, *notes]


def _listed(table: Table, reading: dict[str, Any]) -> list[str]:
    """The table's own names for the features of the --features file."""
    file = reading["features"]
    wanted = read_feature_list(file, reading["encoding"])
    sheet = Sheet(table.matrix, table.samples, table.features, files=[str(file)])
    sheet.rank, sheet.lineages = table.profile["rank"], table.profile["lineages"]
    places = locate(sheet, wanted, {})
    if absent := list(compress(wanted, places < 0)):
        if len(absent) == len(wanted):
            raise DataError(
                f"The table has none of the features in {file}: {listing(absent)}. "
                "Check the list, and --rank."
            )
        table.notes.append(f"Listed, but not in the table ({len(absent):,}): {listing(absent)}.")
    return [table.features[place] for place in places[places >= 0]]


def _headline(tested: pd.DataFrame, shown: pd.DataFrame, cutoffs: Cutoffs) -> str:
    rules = f"p <= {cutoffs.max_p_value:g} and FDR <= {cutoffs.max_fdr:g}"
    if tested["log2_fold_change"].notna().any():
        rules = f"|log2 fold change| >= {cutoffs.min_log2_fold_change:g}, {rules}"
    which = "features" if len(shown) == len(tested) else "listed features"
    return f"Significant {which}: {shown['significant'].sum():,} of {len(shown):,}, at {rules}."


def _method(classes: int, block: str | None, no_tie_correction: bool, features: int) -> str:
    test = "Wilcoxon rank-sum test" if classes == 2 else "Kruskal-Wallis test"
    within = "" if block is None else f" within each value of {block!r} (van Elteren's weights)"
    ties = "not corrected" if no_tie_correction else "corrected"
    return f"{test}{within}, {ties} for ties; Benjamini-Hochberg FDR over all {features:,} tested."


def _cautions(table: Table, tested: pd.DataFrame, block: str | None) -> list[str]:
    cautions = []
    if table.subject_column not in (None, block):
        cautions.append(
            f"The samples are not independent: {table.subject_column!r} has repeats, so these "
            "p-values may be too small. Keep one sample per subject, or give "
            f"--block {table.subject_column} if subjects have samples of each class."
        )
    if tested["log2_fold_change"].isna().all():
        cautions.append("No fold change is given: it needs measured values, and none below zero.")
    return cautions
