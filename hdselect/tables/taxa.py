"""Lineages: choosing one rank, so that no read counts twice, and naming its taxa."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain, compress

import numpy as np

from hdselect.errors import DataError, OptionError, listing
from hdselect.tables.cells import MISSING
from hdselect.tables.sheet import Sheet
from hdselect.tables.vocabulary import LINEAGE

# A rank's place here is its level, which for a lineage without prefixes is its depth.
RANKS = ["domain", "kingdom", "phylum", "class", "order", "family", "genus", "species", "strain"]
LETTERS = "dkpcofgst"
RANK_OF_LETTER = dict(zip(LETTERS, RANKS, strict=True))
SPECIES = RANKS.index("species")

PREFIX = re.compile(r"(?:([dkpcofgst])|sk|D_(\d+))__")
ROOTED = re.compile(r"(bacteria|archaea|eukaryota|viruses|fungi|root)(\(\d+\))?\s*[|;]", re.I)
BETWEEN_RANKS = re.compile(r"\s*[|;]\s*|\.(?=[kpcofgst]__)")  # R turns | into a dot
PER_SPECIES = re.compile(r"\|(g__[^|]*|unclassified)$")  # HUMAnN's share of one taxon
NOT_FEATURES = re.compile(
    r"(UNMAPPED|UNINTEGRATED|UNGROUPED|READS_UNMAPPED|UNKNOWN|UNCLASSIFIED|unclassified|[Tt]otal|TOTAL)(\||:|$)"
)


def is_taxon(name: str) -> bool:
    return bool(PREFIX.match(name) or ROOTED.match(name))


def are_taxa(names: list[str]) -> bool:
    likely = [name for name in names if "__" in name or "|" in name or ";" in name]
    return 2 * sum(map(is_taxon, likely)) > len(names)


def are_functions(names: list[str]) -> bool:
    """Whether these are HUMAnN's rows, whatever has become of its header."""
    split = (name for name in names if "|" in name and not is_taxon(name))
    return "UNINTEGRATED" in names or any(".s__" in name for name in split)


def ranks_of(lineage: str) -> list[tuple[int, str]]:
    """The level and name of each part of a lineage."""
    parts: list[tuple[int, str]] = []
    for name in BETWEEN_RANKS.split(lineage.strip('"|; ')):
        level = parts[-1][0] + 1 if parts else 1
        if match := PREFIX.match(name):
            level = LETTERS.index(match[1]) if match[1] else int(match[2] or -1) + 1
        parts.append((level, name))
    return parts


def last_rank(lineage: str) -> str:
    return ranks_of(lineage)[-1][1]


def is_blank(name: str) -> bool:
    return not PREFIX.sub("", name).strip("_ ")


def lineage_column(texts: dict[str, list[str]]) -> list[str]:
    """Each feature's lineage, from one column of lineages or from a column for each rank."""
    for name, column in texts.items():
        if name in LINEAGE:
            return column
    columns = [
        ["" if name in MISSING else f"{letter}__{PREFIX.sub('', name)}" for name in texts[rank]]
        for letter, rank in RANK_OF_LETTER.items()
        if rank in texts
    ]
    if len(columns) < 3:  # metabolites have a class and a family too
        return []
    return ["|".join(filter(None, names)) for names in zip(*columns, strict=True)]


def rank_level(rank: str | int) -> int:
    text = str(rank).lower()
    text = RANK_OF_LETTER.get(text.removesuffix("__"), text)
    if text not in RANKS and not text.isdecimal():
        raise OptionError(
            f"--rank {rank!r} is unknown. Give a depth, or one of {', '.join(RANKS)}."
        )
    return int(text) if text.isdecimal() else RANKS.index(text)


def rank_name(level: int) -> str:
    return RANKS[level] if level < len(RANKS) else str(level)


def choose_rank(sheet: Sheet, rank: str | None, wanted: Collection[str] = ()) -> None:
    """Keep one rank: `rank`, else that of most `wanted` names, else species or the deepest."""
    level = None if rank is None else rank_level(rank)
    if sheet.taxonomic:
        _drop_non_features(sheet)
    names = sheet.features
    if not sheet.taxonomic or not _named_by_lineage(names):
        if level is None and sheet.lineages and wanted and set(names).isdisjoint(wanted):
            level = _level_of_most(wanted, [ranks_of(text) for text in sheet.lineages.values()])
        if level is not None and sheet.lineages:
            _sum_to(sheet, level, [ranks_of(sheet.lineages.get(name, "")) for name in names])
            _name_by_last_rank(sheet, level)
        elif level is not None and sheet.rank != rank_name(level):
            held = f"holds only the {sheet.rank} rank" if sheet.rank else "has no lineages"
            raise DataError(f"{sheet.files[0]}: the table {held}, so it has no --rank {rank}.")
        return

    lineages = list(map(ranks_of, names))
    prefixed = any(PREFIX.match(name) for name in names)
    # Among prefixed taxa, a name such as "age" has no rank and stays.
    ranked = np.array([not prefixed or is_taxon(name) for name in names])
    levels = np.array([lineage[-1][0] for lineage in lineages])
    present = sorted(set(levels[ranked].tolist()))
    if level is None:
        level = _level_of_most(wanted, lineages)
    if level is None:
        level = SPECIES if prefixed and SPECIES in present else present[-1]
    if level in present:
        sheet.keep_features(~ranked | (levels == level))
        if len(present) > 1:
            sheet.notes.append(
                f"Of {len(present)} ranks, {rank_name(level) if prefixed else f'depth {level}'} "
                f"was kept: {len(sheet.features):,} of {len(names):,} features (see --rank)."
            )
    elif any(at == level for lineage in lineages for at, _ in lineage):
        finer = ranked & (levels == min(at for at in present if at > level))
        sheet.keep_features(finer)
        _sum_to(sheet, level, [lineages[place] for place in np.flatnonzero(finer)])
    else:
        raise DataError(
            f"{sheet.files[0]}: there is no {rank_name(level)} rank in the table, only "
            f"{listing(map(rank_name, present), 9)} (see --rank)."
        )
    _name_by_last_rank(sheet, level)


def _named_by_lineage(names: list[str]) -> bool:
    if are_taxa(names):
        return True
    known = set(names)  # LEfSe takes any hierarchy, and lists the parents too
    return 2 * sum(name.rpartition("|")[0] in known for name in names) > len(names)


def _drop_non_features(sheet: Sheet) -> None:
    names = sheet.features
    known = set(names)
    rest = np.array([bool(NOT_FEATURES.match(name)) for name in names])
    totals = [name if is_taxon(name) else PER_SPECIES.sub("", name) for name in names]
    shares = np.array([t != name and "|" not in t for name, t in zip(names, totals, strict=True)])
    # A table of shares alone counts nothing twice.
    shares &= not known.isdisjoint(compress(totals, shares))
    if shares.any():
        sheet.notes.append(f"Kept the community totals, without {shares.sum():,} rows per species.")
    if (rest & ~shares).any():
        left_out = listing(names[place] for place in np.flatnonzero(rest & ~shares))
        sheet.notes.append(f"Not features, and so left out: {left_out}.")
    if (rest | shares).all():
        raise DataError(f"{sheet.files[0]}: nothing in the table was classified.")
    sheet.keep_features(~(rest | shares))


def _level_of_most(wanted: Collection[str], lineages: list[list[tuple[int, str]]]) -> int | None:
    ends = set(map(last_rank, wanted))
    votes = Counter(level for level, name in set(chain(*lineages)) if name in ends)
    return max(votes, key=lambda level: (votes[level], level), default=None)


def _sum_to(sheet: Sheet, level: int, lineages: list[list[tuple[int, str]]]) -> None:
    """Add up the features that share their lineage down to `level`."""
    groups: dict[str, list[int]] = {}
    for place, lineage in enumerate(lineages):
        parts = [(at, name) for at, name in lineage if at <= level and not is_blank(name)]
        names = [name for _, name in parts] or ["Unassigned"]
        if not parts or parts[-1][0] < level:
            names.append(f"{LETTERS[level : level + 1]}__")
        groups.setdefault("|".join(names), []).append(place)
    if all(is_blank(last_rank(name)) for name in groups):
        raise DataError(f"{sheet.files[0]}: no lineage reaches --rank {rank_name(level)}.")
    sums = np.empty((len(groups), len(sheet.samples)), sheet.matrix.dtype).T
    for column, places in enumerate(groups.values()):
        # Added in the order of their names, so that the order of the file changes no digit.
        sums[:, column] = sum(
            sheet.matrix[:, p] for p in sorted(places, key=sheet.features.__getitem__)
        )
    sheet.notes.append(
        f"Summed {len(lineages):,} features into {len(groups):,} taxa of rank {rank_name(level)}."
    )
    sheet.matrix, sheet.features = sums, list(groups)


def _name_by_last_rank(sheet: Sheet, level: int) -> None:
    full = sheet.features
    ends = [last_rank(name) for name in full]
    counts = Counter(ends)
    sheet.features = [
        end if counts[end] == 1 and not is_blank(end) else name
        for name, end in zip(full, ends, strict=True)
    ]
    sheet.lineages = {
        short: name
        for short, name, end in zip(sheet.features, full, ends, strict=True)
        if name != end
    }
    sheet.rank = rank_name(level)
