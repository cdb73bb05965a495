"""What the values are (percent, counts, presence...), and bringing them to a model's scale.

A scale is judged from the whole table: after filtering, one sample may sum to anything.
"""

import hashlib
from typing import Any

import numpy as np

from hdselect.errors import DataError, listing
from hdselect.tables.matrix import extremes, pieces, sample_totals, whole_numbers
from hdselect.tables.sheet import Sheet

SHARES = {"percent": 100.0, "fraction": 1.0}
ROUNDING = 1.05  # rounded shares may sum to this much more than their whole
AMOUNTS = ("counts", "rates")  # rates, such as RPK, grow with depth but are not whole reads
WORDS = {
    "percent": "percentages",
    "fraction": "fractions",
    "presence": "presence (0 or 1)",
    "counts": "counts",
    "rates": "abundances that sum to more than 100",
    "unit": "values between 0 and 1",
    "signed": "negative values",
    "other": "values on another scale",
}


def judge(matrix: np.ndarray, taxonomic: bool) -> str:
    low, high = extremes(matrix)
    if low < 0:
        return "signed"
    whole = whole_numbers(matrix)
    if whole and high <= 1:
        return "presence"
    if taxonomic or np.nansum(matrix[:1]) <= 100 * ROUNDING:
        totals = sample_totals(matrix)
        for scale in ("fraction", "percent"):
            share = totals / SHARES[scale]
            # Without taxa to say so, only sums that keep reaching the whole are shares.
            full = abs(share.max() - 1) < 0.01 and np.quantile(share, 0.75) > 0.9
            if share.max() <= ROUNDING and (taxonomic or full):
                return "unit" if scale == "percent" and not taxonomic and high <= 1 else scale
    if taxonomic:
        return "counts" if whole else "rates"
    return "unit" if high <= 1 else "other"


def scale_of(sheet: Sheet, taxonomic: bool) -> str:
    """The sheet's scale. Files of taxa that were merged must agree on it."""
    if sheet.taxonomic and len(set(sheet.files)) > 1:
        files, starts = np.unique(sheet.files, return_index=True)
        order = np.argsort(starts)
        found: dict[str, str] = {}
        for file, part in zip(files[order], np.split(sheet.matrix, starts[order][1:]), strict=True):
            # One shallow or poorly classified sample can look like any scale.
            total = np.nansum(part)
            if len(part) > 1 or abs(total - 1) < 0.01 or total > 95:
                found.setdefault(judge(part, True), file)
        if len(found) > 1:
            held = "; ".join(f"{file} holds {WORDS[scale]}" for scale, file in found.items())
            raise DataError(f"The files are on different scales: {held}. Convert them to one.")
    return judge(sheet.matrix, taxonomic)


def standardise(sheet: Sheet, seed: int) -> dict[str, Any]:
    """Turn a microbiome's counts into percent, and return what a model must remember of it."""
    scale = scale_of(sheet, sheet.taxonomic)
    depth, seed = sheet.rarefied or (None, seed)
    if scale == "counts":
        depth = common_depth(sample_totals(sheet.matrix))
        rarefy(sheet, depth, seed)
    elif scale == "rates" and not (sheet.profiler or sheet.lineages):
        scale = "other"  # someone has worked on this table: it may hold logarithms
    elif scale == "other" and whole_numbers(sheet.matrix):
        sheet.notes.append(
            "The values are whole numbers, used as they are. If they are read counts, "
            "depth can act as a marker: normalise them first."
        )
    if scale in AMOUNTS:
        to_percent(sheet)
        scale = "percent"
    return {"scale": scale, "depth": depth, "seed": seed}


def common_depth(totals: np.ndarray) -> int:
    """The smallest depth, apart from the few samples that would waste the others' reads."""
    floor = max(np.quantile(totals, 0.05, method="higher") / 2, np.median(totals) / 100, 1)
    return int(totals[totals >= floor].min())


def rarefy(sheet: Sheet, depth: int, seed: int) -> None:
    """Draw `depth` reads from each sample. A draw depends on the seed and that sample alone."""
    names = [sheet.lineages.get(name, name) if sheet.rank else name for name in sheet.features]
    order = np.array(sorted(range(len(names)), key=names.__getitem__))
    shallow = []
    for sample, row in zip(sheet.samples, sheet.matrix, strict=True):
        places = order[row[order] > 0]
        counts = row[places].astype(np.int64)
        if counts.sum() < depth:
            shallow.append(sample)
            continue
        key = int.from_bytes(hashlib.sha256(sample.encode()).digest()[:16])
        rng = np.random.default_rng([seed, key])
        if counts.sum() < 10**9:  # NumPy's limit for drawing without replacement
            row[places] = rng.multivariate_hypergeometric(counts, depth)
        else:
            row[places] = rng.multinomial(depth, counts / counts.sum())
    sheet.notes.append(
        f"Counts were rarefied to {depth:,} reads a sample (seed {seed}), "
        "so that depth cannot act as a marker."
    )
    if shallow:
        sheet.notes.append(
            f"Samples below that depth ({len(shallow):,}), which keep their reads and will show "
            f"fewer taxa: {listing(shallow, 10)}."
        )


def to_percent(sheet: Sheet) -> None:
    totals = sample_totals(sheet.matrix)[:, None]
    totals[totals == 0] = 1
    for rows, columns in pieces(sheet.matrix):
        sheet.matrix[rows, columns] = 100 * sheet.matrix[rows, columns] / totals[rows]
    sheet.notes.append("Values were scaled to percent of each sample's sum.")


def to_presence(matrix: np.ndarray) -> np.ndarray:
    """1 above zero and 0 at it. A missing value stays missing."""
    return np.sign(matrix) + 0.0


def depends_on_whole(profile: dict[str, Any]) -> bool:
    """Whether new samples can be put on the model's scale only with all their features."""
    return bool(profile.get("taxonomic")) or profile.get("scale") in SHARES


def convert(sheet: Sheet, profile: dict[str, Any]) -> None:
    """Bring new samples to the model's scale, or refuse where that would be a guess."""
    target, depth = profile["scale"], profile["depth"]
    low, high = extremes(sheet.matrix)
    if low == high == 0 or (target in ("other", "signed") and not profile["taxonomic"]):
        return
    found = scale_of(sheet, depends_on_whole(profile) or sheet.taxonomic)
    # With a small part of the features, a sample's sum says little about its scale.
    partial = not sheet.profiler and 2 * len(sheet.features) < profile["width"]

    def refuse(held: str = WORDS[found]) -> DataError:
        return DataError(
            f"{sheet.files[0]}: the model was trained on {WORDS[target]}, but this table holds "
            f"{held}. Give whole profiles, on the scale of the training table."
        )

    if target == "unit":
        if low < -1 or high > 2:
            raise refuse(f"values from {low:g} to {high:g}")
    elif target in ("other", "signed"):
        # Logarithms may sum to less than 100 too, but not to 100 exactly.
        shares = found in SHARES and (target == "signed" or judge(sheet.matrix, False) in SHARES)
        if found in ("presence", "counts") or (shares and not partial):
            raise refuse()
    elif found == target:
        if found == "percent" and partial and whole_numbers(sheet.matrix):
            raise refuse("whole numbers that may be counts")
    elif found in ("presence", "signed"):
        raise refuse()
    elif target == "presence":
        if not (profile["taxonomic"] or sheet.taxonomic or found in SHARES):
            raise refuse()
        if found == "counts" and depth and not partial:
            rarefy(sheet, depth, profile["seed"])
        sheet.matrix = to_presence(sheet.matrix)
        sheet.notes.append("Abundances were turned into presence, as in the model's training.")
    elif found in AMOUNTS:
        if partial or (found == "rates" and not (sheet.profiler or sheet.lineages)):
            raise refuse()
        if found == "counts" and depth:
            rarefy(sheet, depth, profile["seed"])
        to_percent(sheet)
        sheet.matrix /= 100 / SHARES[target]
    elif found == "fraction" and partial and np.median(sample_totals(sheet.matrix)) < 0.95:
        # As fractions, they would be far above anything that these features reached in training.
        if 100 * high <= 3 * profile.get("highest", 100):
            raise refuse("too few features to tell fractions from percentages")
    else:
        sheet.matrix *= SHARES[target]
        sheet.matrix /= SHARES[found]
        sheet.notes.append(f"Converted {WORDS[found]} to {WORDS[target]}, the model's scale.")
    if sheet.rarefied and depth and sheet.rarefied[0] != depth:
        sheet.notes.append(
            f"This table was rarefied to {sheet.rarefied[0]:,} reads and the model's to {depth:,}. "
            "Predict from the counts to use the model's depth."
        )
