"""Pieces that several figures are built from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, MultipleLocator

from hdselect.errors import count
from hdselect.report.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    WIDTH,
    add_axes,
    add_text,
    label,
    paragraph,
)

MARGIN = 0.25  # inches, as are all distances here
ROW = 0.16
MOST_IN_LEGEND = 6


def page(
    headline: str, details: Sequence[str | None], body: float, notes: Sequence[str] = ()
) -> tuple[Figure, float]:
    """A figure with its heading and notes written, and where its `body` inches of plots begin."""
    head = paragraph(headline, 88, 7)
    facts = paragraph(" · ".join(filter(None, details)), 118, 3)
    foot = [line for note in notes for line in paragraph(note, 132, 3)]
    below_head = MARGIN + 0.185 * len(head) + 0.04
    top = below_head + 0.14 * len(facts) + 0.12
    figure = Figure(figsize=(WIDTH, top + body + 0.125 * len(foot) + MARGIN))
    add_text(figure, MARGIN, MARGIN, "\n".join(head), size=10, linespacing=1.3)
    add_text(figure, MARGIN, below_head, "\n".join(facts), size=7.5, color=GREY, linespacing=1.3)
    add_text(figure, MARGIN, top + body, "\n".join(foot), size=6.8, color=GREY, linespacing=1.3)
    return figure, top


def class_sizes(sizes: dict[str, int]) -> str:
    """Such as '193 samples (101 CRC, 92 control)'."""
    parts = ", ".join(f"{size:,} {label(name, 24)}" for name, size in sizes.items())
    inside = parts if len(sizes) <= MOST_IN_LEGEND else f"{len(sizes)} classes"
    return f"{count(sum(sizes.values()), 'sample')} ({inside})"


def row_axes(figure: Figure, left: float, top: float, width: float, rows: int, title: str) -> Axes:
    """One column of a chart with a row per item, the first on top."""
    axes = add_axes(figure, left, top, width, ROW * rows)
    axes.set(ylim=(rows - 0.5, -0.5), yticks=[])
    axes.set_title(title, size=7.5, pad=4)
    axes.spines["left"].set_visible(False)
    axes.barh(
        range(0, rows, 2), 1, 1, transform=axes.get_yaxis_transform(), color="#F4F4F4", zorder=0
    )
    axes.grid(axis="x")
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    return axes


def row_text(
    axes: Axes, offset: float, texts: Sequence[str], colours: Sequence[str] = (), **style: Any
) -> None:
    """Write beside each row, `offset` inches from the left edge. Tick labels are much slower."""
    across = axes.get_position().width * WIDTH
    place = axes.get_yaxis_transform()
    for row, text in enumerate(texts):
        style["color"] = colours[row] if colours else INK
        axes.text(offset / across, row, text, transform=place, va="center", size=7, **style)


def percent_axis(axes: Axes) -> None:
    axes.set_xlim(-0.05, 1.05)
    axes.set_xticks([0, 0.5, 1], ["0", "50", "100%"])


def class_dots(
    figure: Figure, left: float, top: float, width: float, features: pd.DataFrame, colours: dict
) -> Axes:
    """Each feature's prevalence per class, or its mean where features are hardly ever zero."""
    prevalence = features[[f"prevalence_{name}" for name in colours]].to_numpy(float)
    means = features[[f"mean_{name}" for name in colours]].to_numpy(float)
    sparse = (prevalence < 0.9).any(axis=1).mean() >= 0.5 and not (means < 0).any()
    values = prevalence if sparse else means
    axes = row_axes(figure, left, top, width, len(features), "Prevalence" if sparse else "Mean")
    rows = np.arange(len(features))
    axes.hlines(rows, np.fmin.reduce(values, 1), np.fmax.reduce(values, 1), GREY, linewidth=0.7)
    for i, (name, colour) in enumerate(colours.items()):
        marker = MARKERS[i % len(MARKERS)]
        axes.plot(values[:, i], rows, marker, color=colour, label=label(name, 16))
    if sparse:
        percent_axis(axes)
    if len(colours) <= MOST_IN_LEGEND:
        legend_below(axes, len(colours))
    return axes


def legend_below(axes: Axes, columns: int) -> None:
    """A legend under the axes and their tick labels, centred on the page."""
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    place = (0.5, axes.get_position().y0 - 0.2 / figure.get_figheight())
    figure.legend(
        handles=axes.get_legend_handles_labels()[0],
        loc="upper center",
        bbox_to_anchor=place,
        ncols=columns,
        borderaxespad=0,
        columnspacing=1.2,
        handlelength=1.2,
    )


def score_axes(
    figure: Figure, top: float, names: Sequence[str], scores: pd.DataFrame
) -> list[Axes]:
    """Two columns with a row per name: held-out AUC with its interval, and held-out accuracy."""
    rows = np.arange(len(scores))
    auc = row_axes(figure, 2.15, top, 1.55, len(rows), "AUC, 95% interval")
    accuracy = row_axes(figure, 3.95, top, 1.55, len(rows), "Accuracy")
    row_text(auc, -0.08, [label(name, 32) for name in names], ha="right")
    auc.axvline(0.5, color=GREY, linewidth=0.8, linestyle=":")
    auc.hlines(rows, scores["auc_low"], scores["auc_high"], BLUE, linewidth=1)
    auc.plot(scores["held_out_auc"], rows, "o", color=BLUE)
    accuracy.plot(scores["held_out_accuracy"], rows, "o", color=BLUE, label="Held-out")
    baseline = scores["majority_accuracy"]
    accuracy.plot(baseline, rows, "|", color=GREY, markersize=7, label="Majority baseline")
    for axes, lowest in ((auc, ["auc_low", "held_out_auc"]), (accuracy, ["held_out_accuracy"])):
        low = np.nanmin([0.5, *scores[lowest].min(), *(baseline if axes is accuracy else [])])
        axes.set_xlim(low - 0.04, 1.03)
        axes.xaxis.set_major_locator(MultipleLocator(0.1 if low > 0.35 else 0.25))
    return [auc, accuracy]


def cells(values: pd.Series, form: str = "{:,.0f}") -> list[str]:
    """Numbers as text, with a dash for a missing one."""
    return ["\N{EN DASH}" if pd.isna(value) else form.format(value) for value in values]


def text_column(axes: Axes, offset: float, title: str, texts: Sequence[str], **style: Any) -> None:
    """A titled column of text beside the rows of `axes`."""
    row_text(axes, offset, texts, **style)
    place = (offset * 72, 4)
    axes.annotate(
        title, (0, 1), place, "axes fraction", "offset points", size=7.5, ha=style.get("ha", "left")
    )
