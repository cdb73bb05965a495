"""`prepare`, from files to files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hdselect.output import results_folder
from hdselect.progress import Progress
from hdselect.tables import read_table
from hdselect.tables.filters import Filters
from hdselect.tables.prepare import closing_lines, make_cohort, write_cohort


def run_prepare(
    tables: Sequence[Path],
    output: Path,
    reading: dict[str, Any],
    stratify: Sequence[str],
    presence: bool,
    min_class_size: int,
    seed: int,
    jobs: int | None,
    name: str | None,
    no_report: bool,
    progress: Progress,
    **filters: Any,
) -> list[str]:
    """Write the filtered tables and their account, and return the lines to print."""
    classes, positive = reading.pop("classes"), reading.pop("positive")
    inputs = [*tables, reading["metadata"], reading["features"]]
    with results_folder(output, "prepare", inputs, ["all.abundance.tsv", "samples.tsv"]) as folder:
        table = read_table(tables, **reading, seed=seed, jobs=jobs, progress=progress)
        cohort = make_cohort(table, Filters(**filters), classes, positive, stratify, min_class_size)
        write_cohort(cohort, presence, folder, progress)
        if not no_report:
            from hdselect.report.cohort import draw_cohort

            draw_cohort(cohort, name, folder)
    return closing_lines(cohort, min_class_size)
