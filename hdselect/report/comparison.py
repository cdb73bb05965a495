"""The figure of `compare`: each learner's held-out scores, and who chose which feature."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hdselect.report import parts
from hdselect.report.style import BLUE, add_text, feature_label, styled

MOST_FEATURES = 20
COLUMNS = (
    "Panel: features chosen from all samples. Stable: chosen in at least 4 of 5 folds. "
    "Shared: also in the first panel ({first})."
)


@styled()
def comparison_figure(
    comparison: pd.DataFrame,
    overlap: pd.DataFrame,
    headline: str,
    details: Sequence[str | None],
    notes: Sequence[str],
) -> Figure:
    validated = bool(comparison["held_out_accuracy"].notna().any())
    shown = overlap.head(MOST_FEATURES)
    scores = 1.2 + parts.ROW * len(comparison) if validated else 0
    if validated:
        notes = [COLUMNS.format(first=comparison["title"][0]), *notes]
    figure, top = parts.page(headline, details, scores + 1.1 + parts.ROW * len(shown), notes)
    names = list(comparison["title"])
    if validated:
        add_text(figure, parts.MARGIN, top + 0.05, "A  Held-out scores, and panels", size=8.5)
        _, accuracy = parts.score_axes(figure, top + 0.45, names, comparison)
        for offset, title, column in (
            (2.0, "Panel", "panel_size"),
            (2.48, "Stable", "stable_features"),
            (3.0, "Shared", "shared_with_first"),
        ):
            parts.text_column(accuracy, offset, title, parts.cells(comparison[column]), ha="right")
        parts.legend_below(accuracy, 2)
    title = "The features in most panels"
    if len(shown) < len(overlap):
        title += f": {len(shown)} of the {len(overlap):,} in overlap.tsv"
    add_text(figure, parts.MARGIN, top + scores, "B  " * validated + title, size=8.5)
    axes = parts.row_axes(figure, 2.6, top + scores + 0.55, 0.62 * len(names), len(shown), "")
    parts.row_text(axes, -0.08, [feature_label(name) for name in shown["feature"]], ha="right")
    for place, learner in enumerate(comparison["learner"]):
        area = 6 + 64 * shown[f"frequency_{learner}"].fillna(0.5)
        chosen = shown[f"in_panel_{learner}"]
        seen = chosen | (shown[f"frequency_{learner}"] > 0)
        fill = np.where(chosen[seen], BLUE, "white")
        rows = np.flatnonzero(seen)
        axes.scatter([place] * len(rows), rows, area[seen], fill, edgecolors=BLUE, linewidths=0.7)
    axes.set_xticks(range(len(names)), [name.replace(" ", "\n") for name in names])
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    axes.plot([], [], "o", color=BLUE, markersize=6, label="In the panel from all samples")
    if validated:
        axes.plot([], [], "o", color=BLUE, markersize=6, fillstyle="none", label="In folds only")
        axes.plot([], [], " ", label="Size: share of folds that chose it")
    parts.legend_below(axes, 3)
    return figure
