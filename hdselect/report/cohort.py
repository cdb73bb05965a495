"""The cohort that `prepare` wrote: its strata, filters, ages and taxa.

After Figure 1 of Cumbo et al. 2024. A panel is left out where the data has nothing for it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hdselect.report import style
from hdselect.tables import taxa
from hdselect.tables.labels import categories
from hdselect.tables.prepare import Cohort
from hdselect.tables.strata import as_numbers
from hdselect.tables.vocabulary import word

Panel = Callable[[Axes], str]  # draws, and returns its title
MOST_BARS, MOST_COLOURS = 12, len(style.PALETTE)
SEX_COLOURS = [style.PALETTE[4], style.INK, style.PALETTE[5]]  # apart in lightness too
AGE_STEP = 5
ROW_HEIGHT, TOP = 2.45, 0.55  # inches


@style.styled()
def draw_cohort(cohort: Cohort, name: str | None, folder: Path) -> None:
    """Write cohort.png and cohort.pdf."""
    colours = style.class_colours(list(cohort.sizes.columns), cohort.table.positive)
    rows: list[tuple[float, list[Panel]]] = [
        (1.15, [partial(_strata, cohort, colours), partial(_filters, cohort)]),
        (0.5, list(_age_panels(cohort, colours))),
        (1.15, list(_taxa_panels(cohort))),
    ]
    rows = [(margin, panels) for margin, panels in rows if panels]
    figure = Figure(figsize=(style.WIDTH, TOP + ROW_HEIGHT * len(rows)))
    size = f"{len(cohort.table.samples):,} samples, {cohort.passed.sum():,} features"
    title = f"{style.label(name, 60)}: {size}" if name else size
    style.add_text(figure, 0.1, 0.1, title, size=11, weight="bold")
    letters = iter(ascii_uppercase)
    for number, (margin, panels) in enumerate(rows):
        room = style.WIDTH / len(panels)
        for place, panel in enumerate(panels):
            top = TOP + 0.15 + number * ROW_HEIGHT
            axes = style.add_axes(figure, place * room + margin, top, room - margin - 0.15, 1.75)
            axes.set_title(f"{next(letters)}  {panel(axes)}")
    style.save_figure(figure, folder, "cohort")


def _strata(cohort: Cohort, colours: dict[str, str], axes: Axes) -> str:
    sizes = cohort.sizes.iloc[:MOST_BARS]
    starts = np.zeros(len(sizes))
    for name, counts in sizes.items():
        bars = axes.barh(
            range(len(sizes)), counts, left=starts, color=colours[name], label=style.label(name, 16)
        )
        starts += counts.to_numpy()
        wide = [f"{count:,}" if count > sizes.iloc[0].sum() / 12 else "" for count in counts]
        axes.bar_label(bars, wide, label_type="center", color="white", size=7)
    names = [
        style.label(name, 11) + " (skipped)" if name in cohort.skipped else style.label(name, 18)
        for name in sizes.index
    ]
    _name_bars(axes, names, "Samples")
    if cohort.table.labels is not None and len(colours) <= MOST_COLOURS:
        axes.legend(loc="lower right")
    more = f" (first {MOST_BARS})" if len(cohort.sizes) > MOST_BARS else ""
    return f"Samples by stratum{more}"


def _filters(cohort: Cohort, axes: Axes) -> str:
    _counts(
        axes, dict(zip(cohort.steps["step"], cohort.steps["features"], strict=True)), "Features"
    )
    return "Features left after each filter"


def _counts(axes: Axes, counts: Mapping[str, int], unit: str) -> None:
    bars = axes.barh(range(len(counts)), list(counts.values()), color=style.GREY)
    axes.bar_label(bars, [f"{count:,}" for count in counts.values()], padding=2, size=7)
    axes.margins(x=0.2)
    _name_bars(axes, [style.label(name, 18) for name in counts], unit)


def _name_bars(axes: Axes, names: list[str], unit: str) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(max(len(names), 4) - 0.4, -0.6)
    axes.set_xlabel(unit)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))


def _named(metadata: pd.DataFrame | None, *words: str) -> pd.Series | None:
    columns = () if metadata is None else metadata.items()
    return next((column for name, column in columns if word(name) in words), None)


def _age_panels(cohort: Cohort, colours: dict[str, str]) -> Iterator[Panel]:
    table = cohort.table
    column = _named(table.metadata, "age", "ageyears", "hostage")
    if column is None or not (ages := as_numbers(column)).between(0, 120).any():
        return
    ages = ages.where(ages.between(0, 120))  # anything else is a code, or not in years
    labels = pd.Series("samples", table.samples) if table.labels is None else table.labels
    if len(colours) > MOST_COLOURS:
        return
    histogram = partial(_ages, ages, _age_cuts(cohort, ages))
    yield partial(histogram, labels, colours, "All samples")
    sexes = _named(table.metadata, "sex", "gender", "hostsex")
    if sexes is None or len(colours) != 2 or not 0 < (sexes := categories(sexes)).nunique() <= 3:
        return
    shades = dict(zip(sorted(sexes.dropna().unique()), SEX_COLOURS, strict=False))
    for name in colours:
        yield partial(histogram, sexes.where(labels == name), shades, style.label(name, 24))


def _age_cuts(cohort: Cohort, ages: pd.Series) -> list[float]:
    """Where one stratum ends and the next of the same column begins."""
    return [
        ages[young.members].max()
        for young in cohort.strata[1:]
        for old in cohort.strata[1:]
        if young.column == old.column and ages[young.members].max() < ages[old.members].min()
    ]


def _ages(
    ages: pd.Series,
    cuts: list[float],
    groups: pd.Series,
    colours: dict[str, str],
    title: str,
    axes: Axes,
) -> str:
    # Steps include their upper end, so that 65 falls on the same side as in `age:65`.
    steps = np.maximum(1, np.ceil(ages / AGE_STEP))
    ends = np.arange(steps.min(), steps.max() + 1)
    width = 0.85 * AGE_STEP / len(colours)
    for place, (name, colour) in enumerate(colours.items()):
        counts = steps[groups == name].value_counts().reindex(ends, fill_value=0)
        left = AGE_STEP * (ends - 0.925) + place * width
        axes.bar(left, counts, width, align="edge", color=colour, label=style.label(name, 16))
    for cut in set(cuts):
        axes.axvline(cut, color=style.INK, linestyle="--", linewidth=0.8)
    axes.set(xlabel="Age (years)", ylabel="Samples")
    axes.margins(y=0.1)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    if len(colours) > 1:
        axes.legend(loc="upper left", handlelength=1)
    return title


def _taxa_panels(cohort: Cohort) -> Iterator[Panel]:
    known = cohort.table.profile["lineages"]
    names = (cohort.table.features[place] for place in np.flatnonzero(cohort.passed) if known)
    lineages = [taxa.ranks_of(known[name]) for name in names if name in known]
    named = [part for lineage in lineages for part in lineage if not taxa.is_blank(part[1])]
    phylum = taxa.RANKS.index("phylum")
    levels = Counter(level for level, _ in set(named) if level >= phylum)
    phyla = Counter(taxa.PREFIX.sub("", name) for level, name in sorted(named) if level == phylum)
    if not phyla:
        return

    def ranks(axes: Axes) -> str:
        _counts(axes, {taxa.rank_name(level): levels[level] for level in sorted(levels)}, "Taxa")
        return "Taxa at each rank, after the filters"

    def largest(axes: Axes) -> str:
        _counts(axes, dict(phyla.most_common(MOST_BARS)), "Features")
        return "Features by phylum" + (f" (top {MOST_BARS})" if len(phyla) > MOST_BARS else "")

    yield from (ranks, largest)
