"""Write the simulated cohorts of make_cohort.py in the other forms that Galaxy's tests need.

Run from anywhere, and again when the model's format changes: python test-data/make_formats.py
"""

import gzip
import shutil
import tempfile
from pathlib import Path

import biom
import h5py
import pandas as pd
import polars as pl

from hdselect.cli import main

HERE = Path(__file__).parent
GENERATED_BY = "hdselect test data (simulated)"


def write_plain(cohort: pd.DataFrame) -> None:
    """The class names in the CSV need quoting on a command line."""
    classes = {"CRC": "Crohn's disease", "control": "témoin $HOME"}
    cohort.replace({"study_condition": classes}).to_csv(
        HERE / "new_cohort.csv", index=False, float_format="%g"
    )
    cohort.to_excel(HERE / "new_cohort.xlsx", sheet_name="simulated", index=False)
    pl.DataFrame(cohort.to_dict("list")).write_parquet(HERE / "new_cohort.parquet")
    packed = gzip.compress((HERE / "new_cohort.tsv").read_bytes(), mtime=0)
    (HERE / "new_cohort.tsv.gz").write_bytes(packed)


def write_biom(profiles: pd.DataFrame) -> None:
    table = biom.Table(profiles.to_numpy(), profiles.index, profiles.columns, type="Taxon table")
    (HERE / "new_profiles.biom1").write_text(table.to_json(GENERATED_BY))
    with h5py.File(HERE / "new_profiles.biom2", "w") as file:
        table.to_hdf5(file, GENERATED_BY)


def write_samples(profiles: pd.DataFrame) -> None:
    """One MetaPhlAn profile per sample. Nothing in it names the sample."""
    (HERE / "samples").mkdir(exist_ok=True)
    for sample, shares in profiles.items():
        lines = ["#mpa_simulated", "#clade_name\tNCBI_tax_id\trelative_abundance"]
        lines += [f"{clade}\t\t{share:g}" for clade, share in shares[shares > 0].items()]
        (HERE / "samples" / f"{sample}.tsv").write_text("\n".join(lines) + "\n")


def write_runs() -> None:
    """The planted markers as a panel, a model on them, and two summaries."""
    cohort, panel = HERE / "cohort.tsv", HERE / "panel.tsv"
    markers = pd.read_csv(cohort, sep="\t").filter(like="marker").columns
    panel.write_text("\n".join(["feature", *markers]) + "\n")
    runs = {
        "select": ["--name", "simulated search"],
        "train": ["--name", "simulated panel", "--features", str(panel)],
    }
    with tempfile.TemporaryDirectory() as scratch:
        for command, options in runs.items():
            output = f"{scratch}/{command}"
            main([command, str(cohort), *options, "--quiet", "-o", output], standalone_mode=False)
            shutil.copy(f"{output}/summary.json", HERE / f"{command}_summary.json")
        shutil.copy(f"{scratch}/train/model.npz", HERE)


if __name__ == "__main__":
    write_plain(pd.read_csv(HERE / "new_cohort.tsv", sep="\t"))
    merged = pd.read_csv(HERE / "new_profiles.tsv", sep="\t", skiprows=1, index_col=0)
    write_biom(merged)
    write_samples(merged.iloc[:, :4])
    write_runs()
