"""The figure of `summarize`: held-out scores beside search scores, a row per run."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hdselect.report import parts
from hdselect.report.style import VERMILION, styled

MOST_RUNS = 50


@styled()
def overview_figure(runs: pd.DataFrame, headline: str, name: str | None) -> Figure:
    shown = runs.head(MOST_RUNS)
    notes = [
        "Held-out scores come from samples that nothing was fitted or chosen on. A search score "
        "comes from the samples that chose the panel, and stands under the measure that the search "
        "used. Compact is the smallest set on the search path above the accuracy asked for."
    ]
    if len(shown) < len(runs):
        notes.append(f"The first {len(shown)} runs are shown. All are in summary.tsv.")
    figure, top = parts.page(headline, [name], 0.8 + parts.ROW * len(shown), notes)
    auc, accuracy = parts.score_axes(figure, top + 0.2, list(shown["run"]), shown)
    for axes, metric in ((auc, "auc"), (accuracy, "accuracy")):
        scores = shown["search_score_optimistic"].where(shown["search_metric"] == metric)
        axes.plot(
            scores,
            np.arange(len(shown)),
            "D",
            color=VERMILION,
            fillstyle="none",
            label="Search score (optimistic)",
        )
        axes.set_xlim(left=np.fmin(axes.get_xlim()[0], scores.min() - 0.04))
    parts.text_column(accuracy, 2.15, "Panel", parts.cells(shown["panel_size"]), ha="right")
    parts.text_column(accuracy, 2.9, "Compact", parts.cells(shown["compact_size"]), ha="right")
    parts.legend_below(accuracy, 3)
    return figure
