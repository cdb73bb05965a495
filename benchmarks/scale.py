"""Time and memory of whole processes on simulated tables.

python benchmarks/scale.py FOLDER [methylation] [growth] [startup] [limits]

FOLDER keeps the tables between runs; the methylation ones take 15 GB.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from common import HDSELECT, best_time, run, show
from simulate_methylation import simulate

from hdselect import HDClassifier, HDSelector, defaults

PUBLISHED = ["--method", "published"]
COHORT = Path(__file__).parent.parent / "test-data" / "cohort.tsv"


def methylation(folder):
    if not (folder / "samples_in_rows.tsv").exists():
        simulate(folder)
    sites = folder / "sites_in_rows.tsv"
    read = (
        "import sys, time, polars; start = time.perf_counter();"
        "polars.read_csv(sys.argv[1], separator='\\t', null_values='NA');"
        "print(time.perf_counter() - start)"
    )
    unit = min(
        float(subprocess.check_output([sys.executable, "-c", read, sites])) for _ in range(2)
    )
    planted, rows = (folder / "planted.txt").read_text().split(), {}
    for layout, table in {
        "sites in rows": [sites, "--metadata", folder / "metadata.tsv", "--label", "label"],
        "samples in rows": [folder / "samples_in_rows.tsv"],
    }.items():
        for name, command in {
            "train published": ["train", *PUBLISHED],
            "train": ["train"],
            "stats": ["stats"],
            "select": ["select"],
            "predict": ["predict", folder / "select" / "model.npz"],
        }.items():
            seconds, peak = run(*HDSELECT, *command, *table, "-o", folder / name)
            rows[layout, name] = {"seconds": seconds, "R": seconds / unit, "peak MB": peak}
        panel = pd.read_csv(folder / "select" / "selected.tsv", sep="\t")["feature"]
        print(f"{layout}: {panel.isin(planted).sum()} of {len(panel)} selected sites are planted")
    show(f"897 x 485,512; R = {unit:.1f} s", pd.DataFrame(rows).T, 2)


def microbiome(samples, features, classes):
    """Sparse abundances in percent, with five markers for each class."""
    rng = np.random.default_rng(0)
    y = np.arange(samples) % classes
    prevalence = np.tile(rng.uniform(0.05, 0.8, features), (samples, 1))
    for c in range(classes):
        prevalence[y == c, 5 * c : 5 * c + 5] += 0.3
    X = rng.lognormal(rng.normal(size=features), 1, prevalence.shape)
    X *= rng.random(X.shape) < prevalence
    names = [f"s__Simulated_{f}" for f in range(features)]
    table = pd.DataFrame((100 * X / X.sum(axis=1, keepdims=True)).round(5), columns=names)
    return table.rename(index="sim{}".format), pd.Series(y).map("class{}".format).to_numpy()


def growth(folder):
    shapes = [(200, 500, 2), (2000, 500, 2), (20_000, 500, 2), (200, 5000, 2), (200, 50_000, 2)]
    seconds, peaks = {}, {}
    for shape in [*shapes, (200, 500, 10)]:
        X, y = microbiome(*shape)
        column = "{} x {}, {} classes".format(*shape)
        table = folder / "growth.tsv"
        X.assign(label=y).to_csv(table, sep="\t", index_label="sample_id", float_format="%g")
        commands = {
            "prepare": ["prepare", "--min-prevalence", 5, "--presence"],
            "stats": ["stats"],
            "train": ["train"],
            "predict": ["predict", folder / "train" / "model.npz"],
            "select": ["select"],
            "train published": ["train", *PUBLISHED],
            "predict published": ["predict", folder / "train published" / "model.npz"],
        }
        estimators = {
            "HDClassifier": HDClassifier(),
            "HDClassifier published": HDClassifier("published"),
            "HDSelector": HDSelector(),
        }
        if X.size <= 1_000_000:
            commands["select published"] = ["select", *PUBLISHED, "--repeats", 0]
            estimators["HDSelector published"] = HDSelector("published")
            commands["compare"] = ["compare", "--repeats", 1, "--learners", "adaptive,logistic"]
        commands["summarize"] = ["summarize"]
        seconds[column], peaks[column] = {}, {}
        for name, command in commands.items():
            source = folder / "select" if name == "summarize" else table
            measured = run(*HDSELECT, *command, source, "-o", folder / name)
            seconds[column][name], peaks[column][name] = measured
        for name, estimator in estimators.items():
            work = lambda e=estimator, X=X, y=y: e.fit(X, y).predict(X)  # noqa: E731
            seconds[column][name] = best_time(work, 2 if X.size < 1_000_000 else 1)
    show("Seconds", pd.DataFrame(seconds), 2)
    show("Peak MB", pd.DataFrame(peaks), 0)


def startup(folder):
    rows = {"--help": {"later": min(run(*HDSELECT, "--help")[0] for _ in range(5))}}
    for command in (["select"], ["select", *PUBLISHED], ["train"], ["stats"]):
        with tempfile.TemporaryDirectory() as cache:
            empty = os.environ | {"NUMBA_CACHE_DIR": cache, "MPLCONFIGDIR": cache}
            arguments = [*HDSELECT, *command, COHORT, "-o", folder / command[0]]
            times = {when: run(*arguments, env=empty)[0] for when in ("first", "later")}
        rows[" ".join(command)] = times
    show("Seconds on test-data/cohort.tsv, first with empty caches", pd.DataFrame(rows).T, 2)


def limits(folder):
    """Each limit's refusal, with the address space capped at 4 GB."""

    def table(samples, features):
        path = folder / f"limit_{samples}_{features}.tsv"
        with open(path, "w") as file:
            file.write("\t".join(["sample_id", *map("f{}".format, range(features)), "label\n"]))
            for i in range(samples):
                file.write(f"s{i}" + f"\t{i % 3}" * features + f"\tclass{i % 2}\n")
        return path

    wide, long = defaults.MAX_SEARCH_FEATURES + 1, defaults.MAX_SEARCH_SAMPLES + 1
    largest = ["--dimensionality", defaults.MAX_DIMENSIONALITY]
    for name, arguments in {
        "samples": [table(defaults.MAX_SAMPLES + 1, 3)],
        "features": [table(10, defaults.MAX_FEATURES + 1)],
        "search features": [table(20, wide), *PUBLISHED],
        "search samples": [table(long, 20), *PUBLISHED],
        "dimensionality": [COHORT, "--dimensionality", defaults.MAX_DIMENSIONALITY + 1],
        "levels x dimensionality": [COHORT, *PUBLISHED, *largest, "--levels", 5000],
        "samples x dimensionality": [table(30_000, 3), *largest],
    }.items():
        capped = ["sh", "-c", 'ulimit -v 4000000; exec "$@"', "sh", *HDSELECT, "select"]
        start = time.perf_counter()
        command = [*capped, *map(str, arguments), "-o", folder / "refused"]
        result = subprocess.run(command, capture_output=True, text=True)
        print(f"{name}: exit {result.returncode} in {time.perf_counter() - start:.1f} s")
        print("   ", result.stderr.strip())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (methylation, growth, startup, limits)}
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
