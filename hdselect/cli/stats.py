"""hdselect stats"""

from pathlib import Path
from typing import Any

import click

from hdselect import defaults
from hdselect.cli.inputs import table_options, tables_argument
from hdselect.cli.options import output_option, run_options
from hdselect.cli.terminal import finish, progress_bars

PROBABILITY = click.FloatRange(0, 1)


@click.command()
@tables_argument
@output_option
@table_options
@click.option(
    "--block",
    metavar="COLUMN",
    help="Rank samples only within each value of this metadata column, such as the study.",
)
@click.option(
    "--no-tie-correction",
    is_flag=True,
    help="Leave the variance of the ranks uncorrected, as the 2024 paper does.",
)
@click.option(
    "--min-log2-fold-change",
    type=click.FloatRange(min=0),
    default=defaults.MIN_LOG2_FOLD_CHANGE,
    show_default=True,
    help="A significant feature changes at least this much, up or down.",
)
@click.option(
    "--max-p-value",
    type=PROBABILITY,
    default=defaults.MAX_P_VALUE,
    show_default=True,
    help="A significant feature has at most this p-value.",
)
@click.option(
    "--max-fdr",
    type=PROBABILITY,
    default=defaults.MAX_FDR,
    show_default=True,
    help="A significant feature has at most this false discovery rate.",
)
@run_options
def stats(output: Path, quiet: bool, **options: Any) -> None:
    """Test each feature for a difference between the classes.

    Writes stats.tsv (prevalence, means, log2 fold change, rank test, FDR) and a figure.
    With --features, only those rows are shown, and the FDR is still over all features.
    """
    from hdselect.runs.stats import run_stats

    finish(run_stats(output=output, progress=progress_bars(quiet), **options), output, quiet)
