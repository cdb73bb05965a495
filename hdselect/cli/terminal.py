"""What the terminal shows: progress bars on standard error, closing lines on standard output."""

from collections.abc import Iterable
from pathlib import Path

import click

from hdselect.progress import Progress, silent


def progress_bars(quiet: bool) -> Progress:
    """Bars that appear only on a terminal, and only once work has taken a second."""
    if quiet:
        return silent
    from tqdm import tqdm

    return lambda items, total, label: tqdm(
        items, total=total, desc=label, delay=1, leave=False, disable=None
    )


def finish(lines: Iterable[str], output: Path, quiet: bool) -> None:
    """Print a command's closing lines, then where its files are."""
    if not quiet:
        for line in [*lines, f"Results are in {output}"]:
            click.echo(line)
