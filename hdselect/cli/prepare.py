from pathlib import Path
from typing import Any

import click

from hdselect import defaults
from hdselect.cli.inputs import table_options, tables_argument
from hdselect.cli.options import COUNT, PERCENT, output_option, run_options
from hdselect.cli.terminal import finish, progress_bars


@click.command()
@tables_argument
@output_option
@table_options
@click.option(
    "--in-every", metavar="COLUMN", help="Keep features detected in every group, such as a study."
)
@click.option(
    "--min-total",
    metavar="X",
    type=click.FloatRange(min=0),
    help="Keep features whose sum over all samples is at least this.",
)
@click.option(
    "--min-prevalence",
    metavar="PERCENT",
    type=PERCENT,
    help="Keep features above zero in at least this share of the samples.",
)
@click.option(
    "--max-missing",
    metavar="PERCENT",
    type=PERCENT,
    help="Keep features missing in at most this share of the samples.",
)
@click.option(
    "--stratify",
    metavar="COLUMN[:VALUE]",
    multiple=True,
    help="Add a table for each value of a column. age:65 cuts into <=65 and >65, and sex:female "
    "takes one value. Repeatable.",
)
@click.option("--presence", is_flag=True, help="Add tables of presence (1) and absence (0).")
@click.option(
    "--min-class-size",
    metavar="N",
    type=COUNT,
    default=defaults.MIN_CLASS_SIZE,
    show_default=True,
    help="Skip a stratum in which a class has fewer samples.",
)
@run_options
def prepare(
    tables: tuple[Path, ...],
    output: Path,
    reading: dict[str, Any],
    stratify: tuple[str, ...],
    presence: bool,
    min_class_size: int,
    seed: int,
    jobs: int | None,
    name: str | None,
    no_report: bool,
    quiet: bool,
    **filters: Any,
) -> None:
    """Merge, filter and stratify profiles into plain tables.

    The filters see every labelled sample; --classes is applied after them.
    """
    from hdselect.output import results_folder
    from hdselect.tables import read_table
    from hdselect.tables.filters import Filters
    from hdselect.tables.prepare import closing_lines, make_cohort, write_cohort

    progress = progress_bars(quiet)
    classes, positive = reading.pop("classes"), reading.pop("positive")
    inputs = [*tables, reading["metadata"], reading["features"]]
    with results_folder(output, "prepare", inputs, ["all.abundance.tsv", "samples.tsv"]) as folder:
        table = read_table(tables, **reading, seed=seed, jobs=jobs, progress=progress)
        cohort = make_cohort(table, Filters(**filters), classes, positive, stratify, min_class_size)
        write_cohort(cohort, presence, folder, progress)
        if not no_report:
            from hdselect.report.cohort import draw_cohort

            draw_cohort(cohort, name, folder)
    finish(closing_lines(cohort, min_class_size), output, quiet)
