"""hdselect predict"""

from pathlib import Path
from typing import Any

import click

from hdselect.cli import options as shared
from hdselect.cli.inputs import FILE, table_options, tables_argument
from hdselect.cli.terminal import finish, progress_bars


@click.command()
@click.argument("model", type=FILE)
@tables_argument
@shared.output_option
@table_options
@click.option(
    "--absent",
    type=click.Choice(["zero", "missing"]),
    help="What a model's feature is where the table lacks it.  [default: zero for taxa, "
    "else an error]",
)
@shared.jobs_option
@shared.name_option
@shared.quiet_option
def predict(output: Path, quiet: bool, **options: Any) -> None:
    """Classify new samples, and score them if they have labels.

    MODEL is a model.npz from train or select. Writes predictions.tsv and summary.json.
    """
    from hdselect.runs.predict import run_predict

    finish(run_predict(output=output, progress=progress_bars(quiet), **options), output, quiet)
