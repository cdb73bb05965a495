"""Rerun the CRC study, and rewrite the measured parts of docs/crc-study.md and its figure.

    HDSELECT_DATA=FOLDER python benchmarks/crc_study.py [--keep FOLDER]

The data folder holds crc/profiles.tsv.gz and crc/metadata.tsv.gz. Every PAPER_ figure is from
Cumbo et al. 2024 (doi 10.1101/2024.11.18.624180).
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

DOCS = Path(__file__).parent.parent / "docs"
STRATA = ["all", "male", "female", "adult", "senior"]
TABLES = [f"{stratum}.{form}" for stratum in STRATA for form in ("abundance", "presence")]
PREPARE = (
    "--label study_condition --classes CRC,control --in-every study_name --min-total 1 "
    "--min-prevalence 5 --stratify gender --stratify age_category --presence"
)
SHUFFLES = 30  # one shuffle's held-out accuracy varies by about five points

# Table 1: features, best accuracy and models; then the compact set's features and accuracy.
PAPER_SEARCHES = {
    "all.abundance": (71, 70.50, 7594, 52, 70.40),
    "all.presence": (23, 81.31, 2913, 4, 71.99),
    "male.abundance": (132, 74.17, 15816, 4, 71.67),
    "male.presence": (31, 78.33, 5730, 3, 75.83),
    "female.abundance": (22, 69.71, 10530, 5, 72.48),
    "female.presence": (17, 79.43, 9115, 2, 75.33),
    "adult.abundance": (44, 73.51, 14288, 8, 70.69),
    "adult.presence": (54, 84.33, 15465, 2, 75.19),
    "senior.abundance": (69, 72.57, 14977, 3, 71.40),
    "senior.presence": (33, 82.28, 9295, 4, 75.07),
}
PAPER_COMPACT = {
    "all": "Eubacterium_ventriosum Firmicutes_bacterium_CAG_145 Gemella_morbillorum "
    "Parvimonas_micra",
    "male": "Anaerotruncus_colihominis Bifidobacterium_pseudocatenulatum Parvimonas_micra",
    "female": "Blautia_sp_CAG_257 Gemella_morbillorum",
    "adult": "Oscillibacter_sp_CAG_241 Parvimonas_micra",
    "senior": "Actinomyces_sp_HMSC035G02 Bifidobacterium_pseudocatenulatum "
    "Streptococcus_pasteurianus Streptococcus_salivarius",
}
# Table 2: features chosen in at least 4 of 5 folds, and accuracy.
PEERS = ["forest", "tree", "svm", "logistic", "xgboost"]
PAPER_PEERS = {
    "all": [(2, 80.30), (1, 72.56), (6, 77.70), (11, 81.86), (18, 79.79)],
    "male": [(13, 83.33), (0, 65.83), (5, 81.66), (2, 80.00), (5, 76.66)],
    "female": [(1, 78.09), (1, 76.57), (3, 76.57), (2, 78.00), (1, 80.85)],
    "adult": [(18, 89.00), (1, 80.77), (1, 80.64), (3, 87.18), (2, 84.37)],
    "senior": [(2, 77.50), (1, 72.57), (4, 75.00), (4, 73.82), (2, 70.07)],
}
# Table 3.
PAPER_COHORT = {
    "CRC": [101, "34/67", "62.41 (11.75)", "28-84", "59/42"],
    "control": [92, "39/53", "62.85 (10.53)", "40-81", "50/42"],
}
# The significant species of its text: log2 fold change (not given for one), p and FDR.
PAPER_TESTS = [
    ("all", "Gemella_morbillorum", "3.6", 1.32e-5, 1.59e-3),
    ("all", "Parvimonas_micra", "2.25", 1.05e-5, 1.59e-3),
    ("male", "Parvimonas_micra", "", 4.77e-4, 7.42e-2),
    ("male", "Bifidobacterium_pseudocatenulatum", "-1.33", 6.15e-4, 7.42e-2),
    ("female", "Gemella_morbillorum", "4.28", 5.05e-4, 1.21e-1),
    ("adult", "Parvimonas_micra", "3.3", 1.72e-6, 4.16e-4),
]


def hdselect(command: str, output: Path, *arguments: object) -> Path:
    print(command, output.name, file=sys.stderr, flush=True)
    line = [sys.executable, "-m", "hdselect", command, *map(str, arguments)]
    subprocess.run([*line, "--quiet", "-o", output], check=True)
    return output


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0)


def markdown(header: str, rows: Iterable[Iterable[object]]) -> str:
    lines = [header.split(" | "), ["---"] * (header.count("|") + 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def auc(row: pd.Series) -> str:
    return f"{row['held_out_auc']:.2f} ({row['auc_low']:.2f}-{row['auc_high']:.2f})"


def species(names: Iterable[str]) -> str:
    return ", ".join(f"*{name.replace('_', ' ')}*" for name in names) or "none"


def searches(work: Path, method: str, tables: dict[str, Path], *options: object) -> pd.DataFrame:
    runs = [
        hdselect(
            "select", work / method / name, table, "--method", method, "--name", name, *options
        )
        for name, table in tables.items()
    ]
    return read(hdselect("summarize", work / method / "overview", *runs) / "summary.tsv")


def cohort(prepared: Path) -> str:
    rows = []
    for label, part in read(prepared / "samples.tsv").groupby("label"):
        age, sex, group = part["age"], part["gender"], part["age_category"]
        here = [
            len(part),
            f"{sum(sex == 'female')}/{sum(sex == 'male')}",
            f"{age.mean():.2f} ({age.std():.2f})",
            f"{age.min():.0f}-{age.max():.0f}",
            f"{sum(group == 'adult')}/{sum(group == 'senior')}",
        ]
        rows += [[label, "paper", *PAPER_COHORT[label]], [label, "here", *here]]
    header = "Class | Source | Samples | Female/male | Age: mean (SD) | Age: range | Adult/senior"
    return markdown(header, rows)


def filters(prepared: Path) -> str:
    left = read(prepared / "filters.tsv")["features"].iloc[1:]
    steps = ["Detected in every study", "Abundance of at least 1%", "In at least 5% of samples"]
    rows = zip(steps, [337, 271, 241], left, strict=True)
    return markdown("Species left after | Paper | Here", rows)


def published_table(runs: pd.DataFrame) -> str:
    rows = []
    for name, run in runs.iterrows():
        size, best, models, *_ = PAPER_SEARCHES[name]
        paper = [size, f"{best:.1f}%", f"{models:,}"]
        search = [run["panel_size"], f"{run['search_score_optimistic']:.1%}"]
        held_out = [f"{run['held_out_accuracy']:.1%}", auc(run), f"{run['majority_accuracy']:.1%}"]
        rows.append([name, *paper, *search, f"{run['models_evaluated']:,}", *held_out])
    header = (
        "Table | Paper: features | Paper: best accuracy | Paper: models | Features | Search score"
        " | Models | Held-out accuracy | Held-out AUC | Majority"
    )
    paper_mean = np.mean([figures[1] for figures in PAPER_SEARCHES.values()])
    return (
        f"{markdown(header, rows)}\n\nOver the ten tables, the paper's best accuracy averages "
        f"{paper_mean:.1f}%, our search score {runs['search_score_optimistic'].mean():.1%}, and "
        f"our held-out accuracy {runs['held_out_accuracy'].mean():.1%}."
    )


def adaptive_table(runs: pd.DataFrame, published: pd.DataFrame) -> str:
    rows = [
        [name, run["panel_size"], f"{run['held_out_accuracy']:.1%}", auc(run)]
        for name, run in runs.iterrows()
    ]
    ours, theirs = runs["held_out_auc"], published["held_out_auc"]
    return (
        f"{markdown('Table | Features | Held-out accuracy | Held-out AUC', rows)}\n\n"
        f"Its mean AUC is {ours.mean():.2f}, and the published method's is {theirs.mean():.2f}. "
        f"It has the higher AUC on {sum(ours > theirs)} of the ten tables."
    )


def compact_table(work: Path, runs: pd.DataFrame) -> str:
    rows = []
    for name, run in runs.iterrows():
        *_, size, accuracy = PAPER_SEARCHES[name]
        stratum, form = name.split(".")
        ours = read(work / "published" / name / "compact.tsv").index
        shared = species(s for s in PAPER_COMPACT[stratum].split() if f"s__{s}" in ours)
        score = f"{run['compact_score_optimistic']:.1%}" if len(ours) else "none above 70%"
        shared = shared if form == "presence" else "not named in the paper"
        rows.append([name, size, f"{accuracy:.1f}%", len(ours), score, shared])
    header = "Table | Paper: features | Paper: accuracy | Features | Search score | In both sets"
    return markdown(header, rows)


def shuffled(work: Path, table: Path) -> str:
    frame, tables = read(table), {}
    work.mkdir(exist_ok=True)
    for seed in range(SHUFFLES):
        labels = np.random.default_rng(seed).permutation(frame.iloc[:, -1])
        tables[str(seed)] = work / f"{seed}.tsv"
        frame.assign(**{frame.columns[-1]: labels}).to_csv(tables[str(seed)], sep="\t")
    runs = searches(work, "published", tables, "--repeats", 1, "--no-report")
    rows = [
        [title, *(f"{value:.1%}" for value in runs[column].agg(["mean", "min", "max"]))]
        for title, column in (
            ("Search score", "search_score_optimistic"),
            ("Held-out accuracy", "held_out_accuracy"),
        )
    ]
    return markdown(f"{SHUFFLES} shuffles | Mean | Lowest | Highest", rows)


def tests(work: Path, tables: dict[str, Path]) -> str:
    def stats(stratum: str, *options: str) -> pd.DataFrame:
        folder = work / "stats" / "".join([stratum, *options])
        return read(
            hdselect("stats", folder, tables[f"{stratum}.presence"], *options) / "stats.tsv"
        )

    strata = dict.fromkeys(stratum for stratum, *_ in PAPER_TESTS)
    results = {
        stratum: (stats(stratum, "--no-tie-correction"), stats(stratum)) for stratum in strata
    }
    rows = []
    for stratum, name, change, p_value, fdr in PAPER_TESTS:
        plain, corrected = (result.loc[f"s__{name}"] for result in results[stratum])
        prevalence = f"{plain['prevalence_CRC']:.1%} / {plain['prevalence_control']:.1%}"
        small = [p_value, plain["p_value"], fdr, plain["fdr"], corrected["p_value"]]
        changes = [change, f"{plain['log2_fold_change']:.2f}"]
        rows.append([stratum, species([name]), prevalence, *changes, *(f"{p:.2e}" for p in small)])
    header = (
        "Stratum | Species | Prevalence: CRC / control | Paper: log2FC | log2FC | Paper: p | p"
        " | Paper: FDR | FDR | p with ties corrected"
    )
    return markdown(header, rows)


def comparison(work: Path, tables: dict[str, Path]) -> dict[str, str]:
    rows, verdicts = [], []
    for stratum in STRATA:
        folder = hdselect("compare", work / "compare" / stratum, tables[f"{stratum}.presence"])
        result = read(folder / "comparison.tsv")
        paper = dict(zip(PEERS, PAPER_PEERS[stratum], strict=True))
        paper["published"] = ("", PAPER_SEARCHES[f"{stratum}.presence"][1])
        for learner, row in result.iterrows():
            then = (
                [paper[learner][0], f"{paper[learner][1]:.1f}%"] if learner in paper else [""] * 2
            )
            panel = row[["stable_features", "panel_size", "shared_with_first"]]
            scores = [f"{row['held_out_accuracy']:.1%}", auc(row)]
            rows.append([stratum, row["title"], *then, *scores, *panel])
        peers = result.loc[PEERS]
        ahead = [
            ", ".join(peers["title"][peers[score] > result[score][method]]) or "none"
            for method in ("adaptive", "published")
            for score in ("held_out_auc", "held_out_accuracy")
        ]
        verdicts.append([stratum, *("all five" if a.count(",") == 4 else a for a in ahead)])
    header = (
        "Stratum | Learner | Paper: stable | Paper: accuracy | Held-out accuracy | Held-out AUC"
        " | Stable | Panel | Shared"
    )
    ahead_header = (
        "Stratum | Higher AUC than adaptive | Higher accuracy than adaptive"
        " | Higher AUC than published | Higher accuracy than published"
    )
    return {"comparison": markdown(header, rows), "ahead": markdown(ahead_header, verdicts)}


def measure(data: Path, work: Path) -> dict[str, str]:
    inputs = [data / "profiles.tsv.gz", "--metadata", data / "metadata.tsv.gz"]
    prepared = hdselect("prepare", work / "prepared", *inputs, *PREPARE.split())
    tables = {name: prepared / f"{name}.tsv" for name in TABLES}
    published = searches(work, "published", tables)
    return {
        "cohort": cohort(prepared),
        "filters": filters(prepared),
        "published": published_table(published),
        "compact": compact_table(work, published),
        "adaptive": adaptive_table(searches(work, "adaptive", tables), published),
        "shuffled": shuffled(work / "shuffled", tables["all.presence"]),
        "tests": tests(work, tables),
        **comparison(work, tables),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keep", type=Path, help="keep every command's results in this folder")
    keep = parser.parse_args().keep
    if not os.environ.get("HDSELECT_DATA"):
        parser.error("set HDSELECT_DATA to the folder that holds crc/profiles.tsv.gz")
    with tempfile.TemporaryDirectory() as scratch:
        work = keep or Path(scratch)
        measured = measure(Path(os.environ["HDSELECT_DATA"]) / "crc", work)
        (DOCS / "images").mkdir(exist_ok=True)
        shutil.copyfile(work / "adaptive/all.abundance/report.png", DOCS / "images/report.png")
    page = DOCS / "crc-study.md"
    text = re.sub(
        r"(<!-- measured: (\w+) -->\n).*?(<!-- end -->)",
        lambda block: f"{block[1]}{measured[block[2]]}\n{block[3]}",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
