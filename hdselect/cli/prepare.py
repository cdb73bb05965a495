"""hdselect prepare"""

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
def prepare(output: Path, quiet: bool, **options: Any) -> None:
    """Merge, filter and stratify profiles into plain tables.

    The filters see every labelled sample; --classes is applied after them.
    """
    from hdselect.runs.prepare import run_prepare

    finish(run_prepare(output=output, progress=progress_bars(quiet), **options), output, quiet)
