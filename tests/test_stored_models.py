"""Models saved by released versions open and predict as they did. Never regenerate the fixtures.

Each folder of tests/models holds the model.npz of `hdselect select` on the simulated cohort.tsv,
and what that version predicted for new_cohort.tsv.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

from hdselect import load_model, read_table

FOLDERS = sorted((Path(__file__).parent / "models").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_model_predicts_as_it_did(folder, run, simulated, tmp_path):
    expected = pd.read_csv(folder / "predictions.tsv", sep="\t")
    tables = [simulated / "new_cohort.tsv", simulated / "cohort.tsv"]
    run("predict", folder / "model.npz", *tables, "-o", tmp_path)
    found = pd.read_csv(tmp_path / "predictions.tsv", sep="\t")
    pd.testing.assert_frame_equal(found.head(40)[expected.columns], expected, rtol=1e-4)
    assert json.loads((tmp_path / "summary.json").read_text())["training_samples"] == 120

    model = load_model(folder / "model.npz")
    assert model.predict(read_table(tables[0]).values).tolist() == expected["predicted"].tolist()
    assert model.path_.query("chosen")["size"].item() == model.get_support().sum()
