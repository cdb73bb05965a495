"""The one-page report of `train` and `select`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from hdselect.errors import count
from hdselect.metrics import comparable_parts
from hdselect.report import parts
from hdselect.report.style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    VERMILION,
    add_axes,
    add_text,
    class_colours,
    feature_label,
    label,
    styled,
)

MOST_FEATURES = 25
MOST_NOTES = 6
SIDE = 1.6  # inches, of the square plots
SCORES_HEIGHT = SIDE + 0.95
FALSE_POSITIVE_RATES = np.linspace(0, 1, 501)


@styled()
def run_figure(
    summary: dict[str, Any],
    folds: pd.DataFrame | None,
    path: pd.DataFrame | None,
    selected: pd.DataFrame | None,
) -> Figure:
    """Draw the verdict, the search, the held-out predictions and the panel, where they exist."""
    colours = class_colours(list(summary["classes"]), summary["positive"])
    scores = SCORES_HEIGHT if folds is not None or path is not None else 0
    panel = 0 if selected is None else 0.95 + parts.ROW * min(len(selected), MOST_FEATURES)
    details = [
        summary["name"],
        f"hdselect {summary['version']} {summary['command']}, {summary['method']} method",
        parts.class_sizes(summary["classes"]),
        count(summary["features"], "feature"),
    ]
    figure, top = parts.page(summary["verdict"], details, scores + panel, _notes(summary))
    letters = iter("ABCD")

    def square(left: float, title: str, width: float = SIDE) -> Axes:
        axes = add_axes(figure, left, top + 0.3, width, SIDE)
        add_text(figure, left - 0.45, top + 0.05, f"{next(letters)}  {title}", size=8.5)
        return axes

    if path is not None:
        _search(square(0.7, "Search (optimistic)", 6.2 if folds is None else 1.7), path, summary)
    if folds is not None:
        _roc(square(1.3 if path is None else 3.0, "Held-out ROC"), folds, summary, colours)
        _confusion(square(4.4 if path is None else 5.4, "Held-out predictions"), folds, summary)
    if selected is not None:
        _panel(figure, top + scores, next(letters), selected, colours)
    return figure


def _notes(summary: dict[str, Any]) -> list[str]:
    notes = []
    band = "" if summary["positive"] is None else ", and its band holds the middle half of them"
    if summary["validation"]:
        notes.append(
            f"Held-out scores ({summary['validation']['scheme']}) come from samples that nothing "
            "was fitted or chosen on. The ROC curve is the mean over folds"
            f"{band}. Predictions are shares of each true class."
        )
    if summary["selection"]:
        notes.append("Search scores come from the samples that chose the panel: do not quote them.")
    notes += summary["notes"][:MOST_NOTES]
    if len(summary["notes"]) > MOST_NOTES:
        notes.append("Further notes are in summary.json.")
    return notes


def _search(axes: Axes, path: pd.DataFrame, summary: dict[str, Any]) -> None:
    metric = summary["selection"]["search_metric"]
    path = path.dropna(subset="score").sort_values("size")
    chosen = path[path["chosen"]]
    # Plain axes over log2(size): a log scale brings minor ticks and mathtext, and both are slow.
    axes.plot(np.log2(path["size"]), path["score"], ".-", color=GREY, markersize=2.5, linewidth=0.7)
    size = summary["selection"]["size"]
    axes.plot(
        np.log2(chosen["size"]),
        chosen["score"],
        "o",
        color=VERMILION,
        markersize=6,
        label=f"Chosen: {count(size, 'feature')}",
    )
    if summary["validation"]:
        held_out = summary["validation"][metric]
        axes.axhline(held_out, color=BLUE, linestyle="--", linewidth=1, label="Held-out score")
    low, high = axes.get_ylim()
    span = max(high - low, 0.1)
    axes.set_ylim(high - 1.35 * span, high)  # room for the legend
    levels = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*axes.get_ylim())
    axes.set_yticks([y for y in levels if max(0, high - 1.35 * span) <= y <= min(high, 1) + 1e-9])
    octaves = int(np.log2(max([size, *path["size"]])))
    ticks = range(0, octaves + 1, octaves // 5 + 1)
    axes.set_xticks(ticks, [f"{2**tick:,}" for tick in ticks])
    axes.set(xlabel="Features in the panel", ylabel="AUC" if metric == "auc" else "Accuracy")
    if metric == "accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="lower right", borderaxespad=0.3, handlelength=1.6, frameon=True)


def roc_curves(folds: pd.DataFrame, name: str) -> np.ndarray:
    """Sensitivity for one class at FALSE_POSITIVE_RATES, a row per set that the AUC is taken in.

    The area under the mean of the rows is the mean AUC.
    """
    is_case = (folds["label"] == name).to_numpy()
    scores = folds[f"probability_{name}"].to_numpy(float)
    numbers, curves = folds["fold"].to_numpy(), []
    for rows in (
        repeat[part]
        for repeat in folds.groupby("repeat").indices.values()
        for part in comparable_parts(is_case[repeat], numbers[repeat])
    ):
        thresholds, rank = np.unique(-scores[rows], return_inverse=True)
        false, true = (
            np.cumsum(np.bincount(rank[side] + 1, minlength=len(thresholds) + 1)) / side.sum()
            for side in (~is_case[rows], is_case[rows])
        )
        curves.append(np.interp(FALSE_POSITIVE_RATES, false, true))
    return np.reshape(curves, (-1, len(FALSE_POSITIVE_RATES)))


def _roc(axes: Axes, folds: pd.DataFrame, summary: dict[str, Any], colours: dict[str, str]) -> None:
    positive, validation = summary["positive"], summary["validation"]
    axes.plot([0, 1], [0, 1], color=FAINT, linewidth=1)
    for name in colours if positive is None else [positive]:
        curves = roc_curves(folds, name)
        if not len(curves):
            continue
        colour = colours[name] if positive is None else BLUE
        rates, mean = np.r_[0, FALSE_POSITIVE_RATES], np.r_[0, curves.mean(axis=0)]
        axes.plot(rates, mean, color=colour, label=label(name, 14))
        if positive is not None and len(curves) > 1:
            low, high = np.percentile(curves, [25, 75], axis=0)
            axes.fill_between(FALSE_POSITIVE_RATES, low, high, color=colour, alpha=0.15, lw=0)
    low, high = validation["auc_interval"] or (None, None)
    interval = "" if pd.isna(low) else f" ({low:.2f} to {high:.2f})"
    named = positive is None and len(colours) <= parts.MOST_IN_LEGEND
    axes.legend(
        handles=axes.get_lines()[1:] if named else [],
        title=f"AUC {validation['auc']:.2f}{interval}",
        title_fontsize=7,
        loc="lower right",
        alignment="right",
        borderaxespad=0,
        labelspacing=0.25,
        handlelength=1.2,
    )
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes.set_xlabel("1 \N{MINUS SIGN} specificity")
    axes.set_ylabel("Sensitivity" if positive is None else f"Sensitivity for {label(positive, 14)}")


def _confusion(axes: Axes, folds: pd.DataFrame, summary: dict[str, Any]) -> None:
    classes = pd.Index(sorted(summary["classes"], key=lambda c: (c != summary["positive"], c)))
    size = len(classes)
    cells = size * classes.get_indexer(folds["label"]) + classes.get_indexer(folds["predicted"])
    counts = np.bincount(cells, minlength=size * size).reshape(size, size)
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    edges = np.arange(size + 1) - 0.5
    axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1)
    if size <= parts.MOST_IN_LEGEND:
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if share > 0.55 else INK
            points = 9 if size < 4 else 6.5
            axes.text(column, row, f"{share:.0%}", ha="center", va="center", c=colour, size=points)
    names = [label(name, 14 if size == 2 else 8) for name in classes[: 12 if size <= 12 else 0]]
    axes.set_xticks(range(len(names)), names)
    if size * max(map(len, names), default=0) > 28:
        axes.set_xticklabels(names, rotation=25, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names, rotation=90 * (size == 2), va="center")
    axes.set(xlabel="Predicted", ylabel="True class", ylim=(size - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _panel(
    figure: Figure, top: float, letter: str, selected: pd.DataFrame, colours: dict[str, str]
) -> None:
    shown = selected.head(MOST_FEATURES)
    title = f"{letter}  The panel: {count(len(selected), 'feature')}"
    if len(shown) < len(selected):
        title += f", the first {len(shown)} shown (all are in selected.tsv)"
    add_text(figure, parts.MARGIN, top, title, size=8.5)
    top += 0.38
    frequency = shown["selection_frequency"]
    width = 1.9 if frequency.notna().any() else 3.1
    dots = parts.class_dots(figure, 3.8, top, width, shown, colours)
    parts.row_text(dots, -0.95, [feature_label(name) for name in shown["feature"]], ha="right")
    higher = list(shown["higher_in"])
    tints = [colours.get(name, GREY) for name in higher]
    names = [label(name, 12) if name in colours else "" for name in higher]
    parts.text_column(dots, -0.82, "Higher in", names, colours=tints)
    if frequency.notna().any():
        bars = parts.row_axes(figure, 5.95, top, 0.95, len(shown), "Chosen in folds")
        bars.barh(range(len(shown)), frequency, 0.6, color=GREY)
        parts.percent_axis(bars)
