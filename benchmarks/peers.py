"""hdselect beside chopin2, hdlib, torchhd and RFECV, in one run.

HDSELECT_DATA=FOLDER python benchmarks/peers.py [parity] [models] [study] [rfecv]

Each HD peer is installed from PyPI into its own environment under .peers/.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import HDSELECT, best_time, cohort, data_folder, run, show
from crc_study import PREPARE
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV

from hdselect import HDSelector
from hdselect.methods.published.classifier import cosines, train
from hdselect.methods.published.encoder import Encoder
from hdselect.methods.published.levels import LevelVectors
from hdselect.samples import Samples

HERE = Path(__file__).parent
REQUIREMENTS = {
    "chopin2": ["chopin2==1.0.9.post1", "numpy<2"],
    "hdlib": ["hdlib==2.1.0"],
    "torchhd": ["torch-hd==5.8.4", "torch==2.13.0"],
}


def peer(name, X, y, levels, repeats):
    home = HERE.parent / ".peers" / name
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "-q", *REQUIREMENTS[name]], check=True)
        (home / "ready").touch()
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(source, X=X, y=y, levels=levels, repeats=repeats)
        command = [home / "bin/python", HERE / "run_peer.py", name, source, target]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return dict(np.load(target))


def parity():
    """chopin2's level vectors and folds, in our classifier."""
    X, y = cohort("crc/presence")
    theirs = peer("chopin2", X, y, 2, repeats=0)
    base, top = theirs["vectors"].astype(np.int8)
    levels = LevelVectors(base, np.flatnonzero(base != top).astype(np.int32)[None])
    encoder = Encoder(levels, 0.0, 1.0, np.arange(X.shape[1], dtype=np.int32))
    vectors = encoder.encode(Samples.of(X), 1)
    ours = np.empty_like(theirs["accuracies"])
    for k, row in enumerate(ours):
        test = np.arange(len(y)) % len(ours) == k
        rows = np.flatnonzero(~test)
        for done in range(len(row)):
            classes = train(vectors, y, rows, 2, passes=done)
            right = cosines(classes, vectors[test]).argmax(axis=1) == y[test]
            row[done] = round(100 * right.mean(), 2)
    show("Our test accuracy by fold, after 0 to 10 passes", pd.DataFrame(ours), 2)
    same = ours == theirs["accuracies"]
    print(f"{same.sum()} of {same.size} equal chopin2's")
    if not same.all():
        sys.exit(1)


def models():
    """Our whole search per model scored, against each peer's best time for one model."""
    rows = {}
    for form, levels in (("presence", 2), ("abundance", 1000)):
        X, y = cohort(f"crc/{form}")
        # torchhd needs several runs to reach its best time.
        runs = {"chopin2": 2, "hdlib": 3, "torchhd": 15}
        row = {n: 1e3 * peer(n, X[:, ::2], y, levels, runs[n])["seconds"].min() for n in runs}
        selector = HDSelector("published", levels=levels)
        seconds = best_time(lambda s=selector, X=X, y=y: s.fit(X, y))
        ours = 1e3 * seconds / selector.models_evaluated_
        with tempfile.TemporaryDirectory() as out:
            table = data_folder() / f"crc/{form}.tsv.gz"
            whole, peak = run(*HDSELECT, "select", table, "--method", "published", "-o", out)
        rows[form] = row | {"hdselect": ours, "ratio": min(row.values()) / ours}
        rows[form] |= {"models": selector.models_evaluated_, "select s": whole, "peak MB": peak}
    show("Milliseconds per 5-fold model; and the whole nested select", pd.DataFrame(rows).T, 4)


def study():
    """The paper's ten searches, a process each, against ten single models of chopin2."""
    crc = data_folder() / "crc"
    with tempfile.TemporaryDirectory() as folder:
        inputs = [crc / "profiles.tsv.gz", "--metadata", crc / "metadata.tsv.gz"]
        run(*HDSELECT, "prepare", *inputs, *PREPARE.split(), "-o", folder)
        options = ["--method", "published", "--repeats", 0, "--no-report", "-o", f"{folder}/out"]
        tables = sorted(Path(folder).glob("*.*ce.tsv"))
        run(*HDSELECT, "select", tables[0], *options)  # compiles, if nothing has yet
        ours = sum(run(*HDSELECT, "select", table, *options)[0] for table in tables)
    theirs = peer("chopin2", *cohort("crc/presence"), 2, 10)["seconds"].sum(axis=1).min()
    print(f"\n{len(tables)} searches: {ours:.1f} s. Ten chopin2 models: {theirs:.1f} s.")


def rfecv():
    X, y = cohort("crc/abundance")
    forest = RFECV(RandomForestClassifier(100, random_state=0), step=0.05, cv=5, n_jobs=2)
    theirs, ours = best_time(lambda: forest.fit(X, y), 2), best_time(lambda: HDSelector().fit(X, y))
    with tempfile.TemporaryDirectory() as out:
        command = [*HDSELECT, "select", data_folder() / "crc/abundance.tsv.gz", "-o", out]
        whole = min(run(*command)[0] for _ in range(3))
    print(f"\nRFECV: {theirs:.2f} s. HDSelector().fit: {ours:.3f} s, {theirs / ours:.0f}x faster.")
    print(f"The whole hdselect select: {whole:.2f} s, {whole / theirs:.2f} of RFECV's time.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parity, models, study, rfecv)}
    for name in sys.argv[1:] or parts:
        parts[name]()
