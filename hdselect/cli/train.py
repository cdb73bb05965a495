"""hdselect train"""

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
@shared.run_options
def train(output: Path, quiet: bool, **options: Any) -> None:
    """Cross-validate a classifier, then fit it on all samples.

    Writes model.npz, summary.json, the held-out predictions.tsv and folds.tsv, and a report.
    """
    from hdselect.runs.learn import run_learning

    lines = run_learning("train", output=output, progress=progress_bars(quiet), **options)
    finish(lines, output, quiet)
