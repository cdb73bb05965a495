"""Run one peer, inside its own environment: python run_peer.py NAME IN.npz OUT.npz

The input has X, y, levels and repeats. The output has the seconds of each 5-fold model (10,000
dimensions, 10 retraining passes), for each way in which the peer can use the cores.
"""

import contextlib
import os
import signal
import sys
import tempfile
import time

import numpy as np

DIMENSIONS, FOLDS, PASSES = 10_000, 5, 10
GIVE_UP_SECONDS = 15  # with 1,000 levels, chopin2 takes minutes; such a time is left infinite


def chopin2(X, y, levels, jobs):
    """Its level vectors, and each fold's test accuracy after each pass (the last, if it stops)."""
    from chopin2 import functions

    accuracies = []
    with tempfile.TemporaryDirectory() as folder:
        for k in range(FOLDS):
            test = np.arange(len(y)) % FOLDS == k  # as its command line deals them
            data = X[~test].tolist(), y[~test].tolist(), X[test].tolist(), y[test].tolist()
            model = functions.buildHDModel(
                *data, DIMENSIONS, levels, "table", "run", folder, folder, k_fold=k, nproc=jobs
            )
            encoded = model.trainHVs, model.trainLabels, model.testHVs, model.testLabels
            passes, _ = functions.trainNTimes(model.classHVs, *encoded, PASSES, stop=True)
            accuracies.append(passes + passes[-1:] * (PASSES + 1 - len(passes)))
    return np.array([model.levelHVs[q] for q in range(levels)]), accuracies


def hdlib(X, y, levels, jobs):
    from hdlib.model import ClassificationModel

    points, labels = X.tolist(), [str(label) for label in y]
    model = ClassificationModel(size=DIMENSIONS, levels=levels)
    model.fit(points, labels, seed=0)
    return model.cross_val_predict(points, labels, cv=FOLDS, retrain=PASSES, n_jobs=jobs)


def torchhd(X, y, levels, jobs):
    import torch
    import torchhd

    torch.set_num_threads(jobs)
    X, y = torch.tensor(X, dtype=torch.float32), torch.tensor(y)
    with torch.no_grad():
        level = torchhd.embeddings.Level(
            levels, DIMENSIONS, low=X.min().item(), high=X.max().item()
        )
        keys = torchhd.random(X.shape[1], DIMENSIONS)
        # One sample at a time stays in cache, and is several times faster than one batch.
        encoded = torch.stack([torchhd.multiset(torchhd.bind(keys, level(row))) for row in X])
        right = 0
        for k in range(FOLDS):
            test = torch.arange(len(y)) % FOLDS == k
            training, labels = encoded[~test], y[~test]
            model = torchhd.models.Centroid(DIMENSIONS, int(y.max()) + 1)
            model.add(training, labels)
            for _ in range(PASSES):
                model.add_adapt(training, labels)
            right += int((model(encoded[test]).argmax(1) == y[test]).sum())
    return right


if __name__ == "__main__":
    name, source, target = sys.argv[1:]
    given = np.load(source)
    task = given["X"], given["y"], int(given["levels"])
    if not given["repeats"]:
        vectors, accuracies = chopin2(*task, jobs=1)
        np.savez(target, vectors=vectors, accuracies=accuracies)
        sys.exit()
    peer = {"chopin2": chopin2, "hdlib": hdlib, "torchhd": torchhd}[name]
    seconds = np.full((2, int(given["repeats"])), np.inf)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for row, jobs in zip(seconds, (1, os.cpu_count()), strict=True):
        with contextlib.suppress(KeyboardInterrupt):
            for repeat in range(len(row)):
                signal.alarm(GIVE_UP_SECONDS)
                start = time.perf_counter()
                peer(*task, jobs)
                row[repeat] = time.perf_counter() - start
        signal.alarm(0)
    np.savez(target, seconds=seconds)
