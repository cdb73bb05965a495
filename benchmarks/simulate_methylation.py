"""Write a simulated beta-value table shaped like the 2020 paper's breast cancer set.

python benchmarks/simulate_methylation.py FOLDER [--sites N]

Writes sites_in_rows.tsv with metadata.tsv, samples_in_rows.tsv (class last), and planted.txt. At
full size each table is 7.3 GB. No real sample is in them.
"""

import argparse
from pathlib import Path

import numpy as np

TUMOUR, NORMAL, SITES, PLANTED, DECIMALS, MISSING = 799, 98, 485_512, 50, 14, 0.01


def lines(names: list[str], values: np.ndarray, ends: list[str]) -> bytes:
    """Rows as text. Digits are made by NumPy, since formatting 435 million numbers takes long."""
    cells = np.zeros((*values.shape, DECIMALS + 3), np.uint8)
    cells[..., :3] = list(b"\t0.")
    number = (np.nan_to_num(values) * 10**DECIMALS).astype(np.int64)
    for place in range(DECIMALS + 2, 2, -1):
        rest = number // 10
        cells[..., place], number = number - 10 * rest + ord("0"), rest
    cells[np.isnan(values), 1:] = list(b"NA".ljust(DECIMALS + 2, b"\0"))
    rows = zip(names, cells, ends, strict=True)
    return b"".join(
        n.encode() + row.tobytes().replace(b"\0", b"") + e.encode() for n, row, e in rows
    )


def simulate(folder: Path, sites: int = SITES) -> None:
    rng = np.random.default_rng(0)
    tumour = rng.permutation(np.arange(TUMOUR + NORMAL) < TUMOUR)
    labels = np.where(tumour, "tumour", "normal")
    samples = [f"sim{i:04}" for i in range(len(tumour))]
    names = [f"cg{i:08}" for i in range(sites)]
    # Most sites are nearly unmethylated or nearly methylated; planted ones move towards the middle.
    centres = rng.choice([-2.5, 2.0], sites) + rng.normal(0, 0.7, sites)
    planted = np.sort(rng.choice(sites, PLANTED, replace=False))
    shifts = np.zeros(sites)
    shifts[planted] = -np.sign(centres[planted]) * rng.uniform(0.4, 1.0, PLANTED)
    values = np.empty((len(samples), sites))
    for row, sick in zip(values, tumour, strict=True):
        row[:] = 1 / (1 + np.exp(-rng.normal(centres + sick * shifts, 0.6)))
        row[rng.random(sites) < MISSING] = np.nan

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "planted.txt").write_text("".join(f"{names[i]}\n" for i in planted))
    sheet = "".join(f"{s}\t{label}\n" for s, label in zip(samples, labels, strict=True))
    (folder / "metadata.tsv").write_text("sample_id\tlabel\n" + sheet)
    with open(folder / "sites_in_rows.tsv", "wb") as file:
        file.write("\t".join(["ID_REF", *samples]).encode() + b"\n")
        for start in range(0, sites, 100):
            block = np.ascontiguousarray(values[:, start : start + 100].T)
            file.write(lines(names[start : start + 100], block, ["\n"] * len(block)))
    with open(folder / "samples_in_rows.tsv", "wb") as file:
        file.write("\t".join(["sample_id", *names, "label"]).encode() + b"\n")
        for sample, row, label in zip(samples, values, labels, strict=True):
            file.write(lines([sample], row[None], [f"\t{label}\n"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sites", type=int, default=SITES)
    simulate(**vars(parser.parse_args()))
