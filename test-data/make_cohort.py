"""Write the simulated microbiome cohort in this folder. No real sample or taxon is in it.

Run from anywhere: python test-data/make_cohort.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
SPECIES = 60
# Species number -> its prevalence in cases and in controls.
MARKERS = {7: (0.8, 0.15), 19: (0.7, 0.1), 33: (0.65, 0.15), 48: (0.25, 0.85)}


def lineage(number: int) -> str:
    name = "marker" if number in MARKERS else "species"
    phylum, genus = number % 3, number % 15
    return (
        f"k__Bacteria|p__Phylum{phylum}|c__Class{phylum}|o__Order{phylum}|f__Family{phylum}"
        f"|g__Genus{genus}|s__Simulated_{name}_{number:02}"
    )


def simulate(prefix: str, count: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Species x samples in percent, and metadata with curatedMetagenomicData's column names."""
    community = np.random.default_rng(0)  # the same species in every cohort
    prevalence = np.tile(community.uniform(0.2, 0.95, SPECIES), (count, 1))
    typical = community.normal(0, 1.2, SPECIES)
    rng = np.random.default_rng(seed)
    case = np.arange(count) % 2 == 0
    for number, shares in MARKERS.items():
        prevalence[:, number] = np.where(case, *shares)
    values = rng.lognormal(typical, 1, prevalence.shape)
    values *= rng.random(prevalence.shape) < prevalence
    values = (100 * values / values.sum(axis=1, keepdims=True)).round(3)
    ids = pd.Index([f"{prefix}{i + 1:03}" for i in range(count)], name="sample_id")
    age = rng.integers(48, 84, count)
    metadata = pd.DataFrame(
        {
            "study_name": rng.choice([f"{prefix}_north", f"{prefix}_south"], count),
            "study_condition": np.where(case, "CRC", "control"),
            "gender": rng.choice(["female", "male"], count),
            "age": age,
            "age_category": np.where(age > 65, "senior", "adult"),
        },
        index=ids,
    )
    clades = pd.Index([lineage(number) for number in range(SPECIES)], name="clade_name")
    return pd.DataFrame(values.T, index=clades, columns=list(ids)), metadata


def write(stem: str, profiles: pd.DataFrame, metadata: pd.DataFrame) -> None:
    with open(HERE / f"{stem}profiles.tsv", "w") as file:
        file.write("#mpa_simulated\n")
        profiles.to_csv(file, sep="\t", float_format="%g")
    metadata.to_csv(HERE / f"{stem}metadata.tsv", sep="\t")
    plain = profiles.rename(index=lambda clade: clade.rpartition("|")[2]).sort_index().T
    plain["study_condition"] = metadata["study_condition"]
    plain.to_csv(HERE / f"{stem}cohort.tsv", sep="\t", float_format="%g", index_label="sample_id")


if __name__ == "__main__":
    write("", *simulate("sim", 120, seed=1))
    write("new_", *simulate("new", 40, seed=2))
