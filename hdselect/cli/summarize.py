"""hdselect summarize"""

from pathlib import Path

import click

from hdselect.cli.options import name_option, output_option, quiet_option, report_option
from hdselect.cli.terminal import finish


@click.command()
@click.argument(
    "summaries",
    metavar="SUMMARY...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
@output_option
@name_option
@report_option
@quiet_option
def summarize(
    summaries: tuple[Path, ...], output: Path, name: str | None, no_report: bool, quiet: bool
) -> None:
    """Put many runs in one table, with held-out scores beside search scores.

    Each SUMMARY is a summary.json from train, select or predict, or the folder that holds it.
    Writes summary.tsv and a figure.
    """
    from hdselect.runs.summarize import run_summarize

    finish(run_summarize(summaries, output, name, no_report), output, quiet)
