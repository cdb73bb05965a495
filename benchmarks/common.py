"""What the benchmarks share: the real cohorts, timing of whole processes, and printing."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from hdselect import read_table

HDSELECT = [sys.executable, "-m", "hdselect"]


def data_folder() -> Path:
    if not os.environ.get("HDSELECT_DATA"):
        sys.exit("Skipped: HDSELECT_DATA does not name the folder of real cohorts.")
    return Path(os.environ["HDSELECT_DATA"])


def cohort(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Values and class numbers, in the file's own order."""
    table = read_table(data_folder() / f"{name}.tsv.gz")
    return table.matrix, np.unique(table.labels, return_inverse=True)[1]


def run(*command: object, **options: object) -> tuple[float, float]:
    """A process's wall seconds and peak resident memory in MB."""
    # A process inherits its parent's peak, so a small one in between does the measuring.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-c", measure, *map(str, command)]
    seconds, peak = map(float, subprocess.check_output(arguments, **options).split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def best_time(work, repeats: int = 3) -> float:
    """The fastest of several calls, which leaves out compiling and other one-off costs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def show(title: str, table: pd.DataFrame, decimals: int = 1) -> None:
    print(f"\n{title}\n{table.round(decimals).to_string()}", flush=True)
