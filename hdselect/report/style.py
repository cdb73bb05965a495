"""The look that all figures share, and how they are saved.

Decorate a function that draws with `@styled()`, and pass users' text through `label`.
"""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
PALETTE = [BLUE, VERMILION, GREEN, PURPLE, "#E69F00", "#56B4E9", "#000000", "#F0E442"]
INK, GREY, FAINT = "#222222", "#707070", "#DDDDDD"
MARKERS = "osD^vP*X<>h"
WIDTH = 7.2  # inches: the text width of a journal page

# Any: Matplotlib types the keys as literals in some versions only.
STYLE: Any = {
    "font.size": 8,
    "text.color": INK,
    "text.parse_math": False,  # a name with two dollar signs is not a formula
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # a fixed place spares measuring every tick label
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.edgecolor": FAINT,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # TrueType, which journals ask for and editors can change
}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the shared style, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(STYLE, after_reset=True), warnings.catch_warnings():
        # A character that the font lacks is drawn as a box, which says enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


@styled()
def save_figure(figure: Figure, folder: Path, stem: str) -> None:
    """Write stem.png and stem.pdf. The same figure gives the same bytes."""
    figure.savefig(folder / f"{stem}.png", pil_kwargs={"compress_level": 3})
    figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Place axes in inches from the top left. A layout engine would double the drawing time."""
    across, down = figure.get_size_inches()
    return figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )


def add_text(figure: Figure, left: float, top: float, text: str, **style: Any) -> None:
    """Place text in inches from the top left."""
    across, down = figure.get_size_inches()
    figure.text(left / across, 1 - top / down, text, va="top", **style)


def label(text: object, most: int = 40) -> str:
    """A user's text on one line, cut in the middle: names often differ only at their ends."""
    line = "".join(c if c.isprintable() else " " for c in str(text))
    if line.startswith("_"):  # legends leave such labels out
        line = "\N{ZERO WIDTH SPACE}" + line
    tail = most // 3
    return line if len(line) <= most else f"{line[: most - tail - 1]}…{line[-tail:]}"


def paragraph(text: str, width: int, most_lines: int) -> list[str]:
    """Text broken into lines of at most `width` characters."""
    return textwrap.wrap(label(text, len(text)), width, max_lines=most_lines, placeholder=" …")


def feature_label(name: str, most: int = 40) -> str:
    """A feature's name, with a taxonomic lineage cut to its last named rank."""
    ranks = [rank.strip() for rank in name.replace(";", "|").split("|")]
    if all(rank[1:3] == "__" for rank in ranks):
        named = [rank[3:] for rank in ranks if rank[3:]]
        name = named[-1] if named else name
    return label(name, most)


def class_colours(classes: Sequence[str], positive: str | None = None) -> dict[str, str]:
    """A colour per class, the same in every figure: cases vermilion and controls blue."""
    ordered = sorted(classes, key=lambda name: (name == positive, name))
    return {name: PALETTE[i % len(PALETTE)] for i, name in enumerate(ordered)}
