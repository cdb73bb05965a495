"""hdselect select"""

from pathlib import Path
from typing import Any

import click

from hdselect.cli import options as shared
from hdselect.cli.inputs import table_options, tables_argument
from hdselect.cli.terminal import finish, progress_bars


@click.command()
@tables_argument
@shared.output_option
@table_options
@shared.learning_options
@shared.search_options
@shared.run_options
def select(output: Path, quiet: bool, **options: Any) -> None:
    """Find a panel of features, and how well that holds on held-out samples.

    The whole search is repeated inside each validation fold, then run on all samples. Writes
    selected.tsv, compact.tsv and path.tsv, beside all that train writes.
    """
    from hdselect.runs.learn import run_learning

    lines = run_learning("select", output=output, progress=progress_bars(quiet), **options)
    finish(lines, output, quiet)
