"""hdselect compare"""

from pathlib import Path
from typing import Any

import click

from hdselect.analyses.learners import LEARNERS
from hdselect.cli.inputs import table_options, tables_argument
from hdselect.cli.options import COUNT, comma_list, output_option, run_options, split_options
from hdselect.cli.terminal import finish, progress_bars


def _learners(ctx: click.Context, option: click.Parameter, text: str) -> list[str]:
    known = click.Choice(list(LEARNERS))
    return list(dict.fromkeys(known(name, option, ctx) for name in comma_list(text) or [text]))


@click.command()
@tables_argument
@output_option
@table_options
@click.option(
    "--learners",
    metavar="A,B",
    default=",".join(LEARNERS),
    callback=_learners,
    help=f"Any of {', '.join(LEARNERS)}. The others are set against the first.  [default: all]",
)
@click.option("--size", type=COUNT, help="Exact panel size.  [default: each learner chooses]")
@split_options
@run_options
def compare(output: Path, quiet: bool, **options: Any) -> None:
    """Compare hdselect with five classical learners on the same folds.

    Writes comparison.tsv (held-out scores, panel sizes, times), overlap.tsv (who chose which
    feature) and a figure.
    """
    from hdselect.runs.compare import run_compare

    finish(run_compare(output=output, progress=progress_bars(quiet), **options), output, quiet)
