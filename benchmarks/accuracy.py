"""Held-out accuracy beside a random forest and lasso, on the same splits.

HDSELECT_DATA=FOLDER python benchmarks/accuracy.py [PART...] [--split-seed N] [--ours-only]
"""

import argparse
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from common import cohort, data_folder, show
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneGroupOut,
    RepeatedStratifiedKFold,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from hdselect import HDClassifier, HDSelector, read_table
from hdselect.analyses.design import Cohort, Scheme
from hdselect.analyses.scoring import score_folds
from hdselect.analyses.validation import fit_and_validate
from hdselect.learner import Learner

NAMES = (
    "crc_feng crc_vogtmann crc_wirbel crc_zeller t2d_qin cirrhosis_qin obesity_lechatelier "
    "expression_alon expression_singh"
)
TEN = ["crc/abundance", *(f"cohorts/{name}" for name in NAMES.split())]


def forest():
    return RandomForestClassifier(300, random_state=0)


def lasso():
    model = LogisticRegression(l1_ratio=1, solver="liblinear", random_state=0)
    search = GridSearchCV(model, {"C": np.logspace(-1.5, 1.5, 7)}, scoring="roc_auc", cv=3)
    return make_pipeline(StandardScaler(), search)


OURS = {
    "all": lambda: HDClassifier(jobs=1),
    "16": lambda: HDSelector(size=16, jobs=1),
    "32": lambda: HDSelector(size=32, jobs=1),
    "auto": lambda: HDSelector(jobs=1),
}
PEERS = {
    "forest": forest,
    "forest 16": lambda: make_pipeline(
        SelectFromModel(forest(), threshold=-np.inf, max_features=16), forest()
    ),
    "lasso": lasso,
}


def auc(model, X, y):
    return roc_auc_score(y, model.predict_proba(X)[:, 1])


def balanced_accuracy(model, X, y):
    return balanced_accuracy_score(y, model.predict(X))


def one_split(names, metric, X, y, train, test):
    warnings.filterwarnings("ignore", "Liblinear failed to converge")
    row = {}
    for name in names:
        model = (OURS | PEERS)[name]().fit(X[train], y[train])
        row[name] = 100 * metric(model, X[test], y[test])
        if name == "auto":
            row["size"] = model.get_support().sum()
    return row


def table(title, sets, names, metric=auc):
    """`sets` are (row name, X, y, splits). Scores are means x 100; the size is a median."""
    names = [name for name in names if name in OURS or not OPTIONS.ours_only]
    jobs = [(row, (X, y, *split)) for row, X, y, splits in sets for split in splits]
    rows = Parallel(-1)(delayed(one_split)(names, metric, *job) for _, job in jobs)
    scores = pd.DataFrame(rows, index=[row for row, _ in jobs])
    how = {column: "median" if column == "size" else "mean" for column in scores}
    summary = scores.groupby(level=0, sort=False).agg(how)
    summary.loc["all of these"] = scores.agg(how)
    show(title, summary, 2)


def folded(name, X, y):
    splitter = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=OPTIONS.split_seed)
    return name, X, y, list(splitter.split(X, y))


def ten():
    table("The ten sets, AUC", [folded(name, *cohort(name)) for name in TEN], OURS | PEERS)


def small():
    sets = []
    for name in TEN:
        X, y = cohort(name)
        for seed in range(3):
            few, _, labels, _ = train_test_split(X, y, train_size=60, stratify=y, random_state=seed)
            sets.append(folded(name, few, labels))
    table("Three subsamples of 60 from each, AUC", sets, OURS)


def studies():
    X, y = cohort("cohorts/crc_pooled")
    study = pd.read_csv(data_folder() / "cohorts/crc_pooled.metadata.tsv.gz", sep="\t")["study"]
    splits = LeaveOneGroupOut().split(X, y, study)
    sets = [(study[test[0]], X, y, [(train, test)]) for train, test in splits]
    table("Leaving one study out, AUC", sets, OURS | PEERS)


def simulated():
    sets = []
    for true, shift in ((1, 2.5), (2, 1.8), (10, 1.2)):  # standard deviations between the classes
        for seed in range(10):
            X, y = np.random.default_rng(seed).normal(size=(50, 3000)), np.arange(50) % 2
            X[:, :true] += shift * y[:, None]
            sets.append(folded(f"{true} true", X, y))
    table("Simulated 50 x 3,000, AUC", sets, ["all", "16", "auto", "lasso"])


def classes():
    names = ["expression_khan", "methylation_christensen", "methylation_coad"]
    sets = [folded(name, *cohort(f"cohorts/{name}")) for name in names]
    title = "More classes or missing values, balanced accuracy"
    table(title, sets, ["all", "16", "auto", "forest", "forest 16"], balanced_accuracy)


def reported(learner, samples, scheme):
    fitted, folds, _ = fit_and_validate(learner, samples, scheme)
    scores = score_folds(samples, folds)
    return scores | {"search_score": fitted.search.best_score} if fitted.search else scores


def read_cohort(name, subjects=None):
    read = read_table(data_folder() / f"{name}.tsv.gz")
    subjects = subjects and read.labels.index.to_series(name="patient").map(subjects)
    return Cohort.of(read.matrix, read.features, read.labels, subjects=subjects).samples


def crc():
    """What `select` reports on the 2024 paper's cohort, for seeds 0 to 4."""
    for method, form in (
        ("published", "presence"),
        ("published", "abundance"),
        ("adaptive", "abundance"),
    ):
        samples = read_cohort(f"crc/{form}")
        runs = [reported(Learner(method, True, seed=s), samples, Scheme(seed=s)) for s in range(5)]
        scores = pd.DataFrame(runs)[["search_score", "accuracy", "auc"]]
        scores.loc["median"] = scores.median()
        show(f"{method} on {form}", scores, 3)


def shuffles():
    samples, learner = read_cohort("crc/abundance"), Learner(select=True, jobs=1)
    labels = (np.random.default_rng(seed).permutation(samples.y) for seed in range(200))
    runs = pd.DataFrame(
        Parallel(-1)(delayed(reported)(learner, replace(samples, y=y), Scheme()) for y in labels)
    )
    print(
        f"\n200 label shuffles: AUC {runs['auc'].mean():.3f} (SD {runs['auc'].std():.3f}), "
        f"better than chance in {runs['better_than_chance'].sum()}"
    )


def methylation():
    """The 2020 paper's protocol. The first 12 characters of a TCGA ID are the patient."""
    samples = read_cohort("cohorts/methylation_coad", lambda name: name[:12])
    scheme, runs = Scheme(test_size=20, repeats=10), {}
    for learner in (Learner("published", retrain=100), Learner()):
        runs[learner.method] = reported(learner, samples, scheme)
    columns = ["accuracy", "balanced_accuracy", "auc", "majority_accuracy"]
    show("Ten 80/20 splits by patient", pd.DataFrame(runs).T[columns].astype(float), 3)


PARTS = [ten, small, studies, simulated, classes, crc, shuffles, methylation]

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--split-seed", type=int, default=1)
    parser.add_argument("--ours-only", action="store_true", help="skip the slow peers")
    OPTIONS = parser.parse_args()
    for name in OPTIONS.parts or parts:
        parts[name]()
