"""The figure of `stats`: a volcano plot, the p-values, and the leading features."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hdselect.report import parts
from hdselect.report.style import (
    GREY,
    INK,
    MARKERS,
    add_axes,
    add_text,
    feature_label,
    label,
    styled,
)

MOST_FEATURES = 20
MOST_POINTS = 3_000  # beyond this, points are thinned and drawn as pixels
PLOTS_HEIGHT = 2.95


@styled()
def stats_figure(
    tested: pd.DataFrame,
    shown: pd.DataFrame,
    colours: dict[str, str],
    headline: str,
    details: Sequence[str | None],
    notes: Sequence[str],
) -> Figure:
    """Plot all `tested` features, and list the first of those `shown`. Cases are the last class."""
    listed = shown.head(MOST_FEATURES)
    body = PLOTS_HEIGHT + (0.95 + parts.ROW * len(listed) if len(listed) else 0)
    headline = headline.replace(">=", "≥").replace("<=", "≤")
    figure, top = parts.page(headline, details, body, notes)
    add_text(figure, parts.MARGIN, top + 0.05, "A  Effect and evidence", size=8.5)
    _volcano(add_axes(figure, 0.75, top + 0.5, 3.7, 1.85), tested, shown, colours)
    add_text(figure, 4.75, top + 0.05, "B  All p-values", size=8.5)
    _histogram(add_axes(figure, 5.35, top + 0.5, 1.6, 1.85), tested["p_value"])
    if len(listed):
        among = " of those listed" if len(shown) < len(tested) else ""
        title = f"C  The smallest p-values{among} (* significant)"
        add_text(figure, parts.MARGIN, top + PLOTS_HEIGHT, title, size=8.5)
        dots = parts.class_dots(figure, 2.85, top + PLOTS_HEIGHT + 0.38, 1.9, listed, colours)
        parts.row_text(dots, -0.1, [feature_label(name) for name in listed["feature"]], ha="right")
        for offset, title, column, form in (
            (2.5, "log2 FC", "log2_fold_change", "{:.2f}"),
            (3.2, "p", "p_value", "{:.2g}"),
            (3.9, "FDR", "fdr", "{:.2g}"),
        ):
            parts.text_column(dots, offset, title, parts.cells(listed[column], form), ha="right")
        parts.row_text(dots, 3.97, ["*" * flag for flag in listed["significant"]])
    return figure


def _volcano(
    axes: Axes, tested: pd.DataFrame, shown: pd.DataFrame, colours: dict[str, str]
) -> None:
    names = [label(name, 18) for name in colours]
    high, low = names[::-1] if len(names) == 2 else ("highest mean", "lowest mean")
    effect, title = tested["log2_fold_change"], f"log2 fold change ({high} / {low})"
    if effect.isna().all():
        means = tested[[f"mean_{name}" for name in colours]]
        effect = means.max(axis=1) - means.min(axis=1)
        if len(names) == 2:
            effect = means.iloc[:, 1] - means.iloc[:, 0]
        title = f"Difference ({high} \N{MINUS SIGN} {low})"
    points = pd.DataFrame({"x": effect, "y": -np.log10(tested["p_value"].clip(lower=1e-300))})
    significant = tested["significant"]
    _scatter(axes, points[~significant], color="#B5B5B5", markersize=3, label="Not significant")
    for (name, colour), marker in zip(colours.items(), cycle(MARKERS)):
        higher = points[significant & (tested["higher_in"] == name)]
        _scatter(axes, higher, color=colour, marker=marker, label=f"Higher in {label(name, 12)}")
    if 0 < len(shown) < len(tested):
        ring = {"fillstyle": "none", "markeredgewidth": 0.6, "markersize": 6}
        _scatter(axes, points.loc[shown.index], color=INK, label="Listed", **ring)
    axes.axvline(0, color=GREY, linewidth=0.5, zorder=0)
    axes.set(xlabel=title, ylabel="\N{MINUS SIGN}log10 p")
    if len(colours) <= parts.MOST_IN_LEGEND:
        axes.legend(
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=3 if len(colours) < 5 else 4,
            borderaxespad=0,
            borderpad=0.1,
            handlelength=1,
            labelspacing=0.1,
            columnspacing=1,
        )


def _scatter(axes: Axes, points: pd.DataFrame, **style: object) -> None:
    points = points.dropna()
    crowded = len(points) > MOST_POINTS
    if crowded:
        # One point per cell of a grid finer than the marker looks the same, and draws at once.
        cells = (300 * (points - points.min()) / (points.max() - points.min())).round()
        points = points[~cells.duplicated()]
    (line,) = axes.plot(points["x"], points["y"], "o", markeredgewidth=0, rasterized=crowded)
    line.set(**style)


def _histogram(axes: Axes, p_values: pd.Series) -> None:
    counts, edges = np.histogram(p_values, 20, (0, 1))
    axes.stairs(counts, edges, fill=True, color="#B5B5B5")
    axes.axhline(counts.mean(), color=INK, linestyle="--", linewidth=0.8, label="If none differed")
    axes.set(xlabel="p", ylabel="Features", xticks=[0, 0.5, 1], xlim=(0, 1))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, borderpad=0.1)
