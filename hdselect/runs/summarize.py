"""`summarize`, from files to files."""

from collections.abc import Sequence
from pathlib import Path

from hdselect.analyses.overview import overview
from hdselect.output import results_folder, write_tsv


def run_summarize(
    summaries: Sequence[Path], output: Path, name: str | None, no_report: bool
) -> list[str]:
    """Write summary.tsv and its figure, and return the lines to print."""
    files = [path / "summary.json" if path.is_dir() else path for path in summaries]
    runs = overview(files)
    scored = runs["held_out_accuracy"].notna().sum()
    headline = (
        f"Runs with a held-out score: {scored} of {len(runs)}. "
        f"Better than chance: {runs['better_than_chance'].sum()}."
    )
    with results_folder(output, "summarize", files) as folder:
        write_tsv(runs, folder / "summary.tsv")
        if not no_report:
            from hdselect.report.overview import overview_figure
            from hdselect.report.style import save_figure

            save_figure(overview_figure(runs, headline, name), folder, "summary")
    return [headline]
