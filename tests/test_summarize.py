"""`summarize`, on made-up summaries and on those that the commands write."""

import json

import pandas as pd
import pytest

BARE = {"format": 1, "method": "adaptive", "samples": 9, "validation": None, "selection": None}
FULL = {
    **BARE,
    "name": "$men$\t<b>",
    "classes": {"CRC": 5, "control": 4},
    "validation": {
        "accuracy": 0.7,
        "auc": 0.8,
        "auc_interval": [0.6, 1],
        "better_than_chance": True,
    },
    "selection": {"size": 23, "search_score": 0.9, "search_metric": "auc", "compact_size": None},
}


def write(path, summary):
    path.parent.mkdir(exist_ok=True)
    path.write_text(summary if isinstance(summary, str) else json.dumps(summary))
    return path


def read(folder):
    return pd.read_csv(folder / "summary.tsv", sep="\t")


def test_a_row_per_run_in_the_order_given(run, tmp_path):
    folder = write(tmp_path / "women/summary.json", BARE).parent
    files = [write(tmp_path / "z.dat", FULL), folder, write(tmp_path / "dataset_1.dat", BARE)]
    assert "1 of 3" in run("summarize", *files, "-o", tmp_path / "out").output
    rows = read(tmp_path / "out")
    assert list(rows["run"]) == [FULL["name"], "women", "dataset_1"]
    shown = ["classes", "panel_size", "search_score_optimistic", "held_out_auc", "auc_low"]
    assert list(rows.loc[0, shown]) == ["CRC: 5; control: 4", 23, 0.9, 0.8, 0.6]
    assert rows.loc[1:, shown].isna().all(axis=None)
    assert (tmp_path / "out/summary.png").exists() and (tmp_path / "out/summary.pdf").exists()


def test_many_runs_without_any_score_still_have_a_figure(run, tmp_path):
    run("summarize", *[write(tmp_path / "summary.json", BARE)] * 60, "-o", tmp_path)
    assert len(read(tmp_path)) == 60 and (tmp_path / "summary.png").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(FULL)[:50], "not whole JSON"),
        ([1, 2], "not an hdselect summary"),
        ({"format": 1}, "not an hdselect summary"),
        ({**BARE, "format": 2}, "Upgrade hdselect"),
        ({**BARE, "validation": {"auc": "high"}}, "validation.auc"),
        ({**BARE, "validation": {"auc_interval": [0.5]}}, "validation.auc_interval.1"),
        ({**BARE, "selection": 3}, "selection.size"),
    ],
)
def test_a_bad_summary_is_named(run, tmp_path, content, message):
    result = run("summarize", write(tmp_path / "a.json", content), "-o", tmp_path / "out", status=1)
    assert message in result.output and "a.json" in result.output
    assert not (tmp_path / "out").exists()


def test_a_folder_without_a_summary(run, tmp_path):
    assert "holds no summary.json" in run("summarize", tmp_path, "-o", tmp_path, status=1).output


def test_the_summaries_of_train_select_and_predict(run, simulated, tmp_path):
    table, folders = simulated / "cohort.tsv", [tmp_path / name for name in "abc"]
    run("train", table, "--repeats", 0, "--no-report", "-o", folders[0])
    run("select", table, "--repeats", 1, "--no-report", "-o", folders[1])
    run("predict", folders[1] / "model.npz", simulated / "new_cohort.tsv", "-o", folders[2])
    run("summarize", *folders, "--no-report", "-o", tmp_path)
    rows = read(tmp_path)
    assert list(rows["command"]) == ["train", "select", "predict"]
    assert list(rows["held_out_auc"] > 0.7) == [False, True, True]
    assert list(rows.columns[rows.iloc[1].isna()]) == ["p_value"]
