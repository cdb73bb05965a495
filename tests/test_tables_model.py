"""Reading new samples for a model: alignment, absent features and scale."""

import json

import numpy as np
import pandas as pd
import pytest

from hdselect.errors import DataError
from hdselect.tables import read_for_model, read_table

TAXA = [f"k__B|g__G{number % 3}|s__x{number}" for number in range(12)]
PANEL = ["s__x5", "s__x0", "s__x7"]


@pytest.fixture
def save(tmp_path):
    def save(frame, corner="sample_id"):
        path = tmp_path / f"table{len(list(tmp_path.iterdir()))}"
        frame.to_csv(path, sep="\t", index_label=corner)
        return path

    return save


@pytest.fixture
def counts():
    rng = np.random.default_rng(0)
    values = rng.geometric(0.01, (20, 12)) * (rng.random((20, 12)) < 0.8)
    values[:, 7] = rng.integers(0, 3, 20)  # rare, so that rarefying decides its presence
    return pd.DataFrame(values, columns=TAXA).add_prefix("s", axis=0)


@pytest.fixture
def percent(counts):
    return 100 * counts.div(counts.sum(axis=1), axis=0)


def model_of(path, features=PANEL):
    """The values, features and profile of a model trained on `path`."""
    table = read_table(path)
    return table.values[features], features, json.loads(json.dumps(table.profile_for(features)))


@pytest.mark.parametrize("turned", [False, True])
def test_aligned_by_name(save, turned):
    frame = pd.DataFrame(np.random.default_rng(0).random((6, 9))).add_prefix("f")
    frame = frame.add_prefix("s", axis=0)
    values, features, profile = model_of(save(frame), ["f6", "f4"])
    for new in (frame.iloc[::-1, ::-1], frame[2:3], frame[["f4", "f6"]]):
        for known in (profile, {}):
            table = read_for_model(save(new.T if turned else new, "id"), features, known)
            assert table.values.equals(values.loc[new.index]) and table.labels is None
    new = frame.assign(label=["a", "b", None, "a", "b", "a"])
    table = read_for_model(save(new.T if turned else new, "id"), features, profile)
    assert table.labels.isna().tolist() == [False, False, True, False, False, False]
    with pytest.raises(DataError, match="between 0 and 1"):
        read_for_model(save(100 * frame), features, profile)


def test_absent_features(save):
    path = save(pd.DataFrame({"a": [1.5], "b": [-2]}, index=["s"]))
    with pytest.raises(DataError, match=r"'c'.*--absent zero\|missing"):
        read_for_model(path, ["b", "c", "a"], {})
    for absent, value in [("zero", 0), ("missing", np.nan)]:
        table = read_for_model(path, ["b", "c", "a"], {}, absent=absent)
        np.testing.assert_array_equal(table.matrix, [[-2, value, 1.5]])


def test_absent_taxa_are_zero_up_to_half(save, percent):
    values, features, profile = model_of(save(percent))
    table = read_for_model(save(percent.drop(columns=TAXA[0])), features, profile)
    assert table.values.equals(values.assign(s__x0=0.0))
    assert any("zero" in note and "'s__x0'" in note for note in table.notes)
    few = save(percent.drop(columns=[TAXA[0], TAXA[5]]))
    with pytest.raises(DataError, match=r"lacks 2 of the 3.*--absent"):
        read_for_model(few, features, profile)
    assert read_for_model(few, features, profile, absent="zero").values["s__x5"].sum() == 0


def test_taxa_match_by_lineage_or_unique_last_rank(save, percent):
    values, features, profile = model_of(save(percent))
    assert set(profile["lineages"]) == set(PANEL)
    namesake = percent.rename(columns={TAXA[1]: "k__B|g__Other|s__x5"})
    for new in (
        percent.rename(columns=lambda name: name.replace("k__B", "k__Renamed")),
        percent.rename(columns=lambda name: name.replace("|", "; ")),
        percent.rename(columns=lambda name: name.rpartition("|")[2]),
        namesake,
    ):
        assert read_for_model(save(new.T, "id"), features, profile).values.equals(values)
    with pytest.raises(DataError, match="'s__x5' could be any of"):
        read_for_model(save(namesake), features, profile | {"lineages": {}})


def test_scales_are_converted(save, counts, percent):
    filtered = percent.mul(np.linspace(0.05, 1, 20), axis=0)
    for trained, new in [
        (percent, percent / 100),
        (percent / 100, percent),
        (percent, counts),
        (percent / 100, counts),
        (filtered, filtered),
        (filtered, filtered / 100),
        (filtered, filtered[:1]),
        (percent, percent[[TAXA[5], TAXA[0], TAXA[7]]]),
        (np.sign(percent), percent),
        (np.sign(percent), counts),
    ]:
        values, features, profile = model_of(save(trained))
        table = read_for_model(save(new), features, profile)
        np.testing.assert_allclose(table.matrix, values.loc[new.index])


def test_uncertain_scales_are_refused(save, counts, percent):
    panel, logs = [TAXA[5], TAXA[0], TAXA[7]], np.log(percent + 0.01)
    for trained, new in [
        (percent, np.sign(percent)),
        (percent, logs),
        (percent, counts[panel]),
        (percent, percent[panel] / 100),
        (logs, percent),
        (np.sign(percent), logs),
    ]:
        _, features, profile = model_of(save(trained))
        with pytest.raises(DataError, match="the model was trained on"):
            read_for_model(save(new), features, profile)


def test_a_sample_is_rarefied_the_same_in_any_company(save, counts):
    values, features, profile = model_of(save(counts))
    deepest = [counts.sum(axis=1).idxmax()]
    alone = counts.loc[deepest].iloc[:, ::-1].T.loc[lambda frame: frame[deepest[0]] > 0]
    table = read_for_model(save(alone, "id"), features, profile, seed=5)
    assert table.values.equals(values.loc[deepest])


@pytest.mark.parametrize("form", ["abundance", "presence"])
@pytest.mark.parametrize("kind", ["taxa", "genus", "otus", "otus by genus", "pathways"])
def test_a_model_of_prepared_tables_reads_raw_profiles(run, save, tmp_path, counts, form, kind):
    raw, corner = counts.T, "clade_name"
    if "otus" in kind:
        raw, corner = raw.assign(taxonomy=TAXA).set_axis([f"n{n}" for n in range(12)]), "#OTU ID"
    elif kind == "pathways":
        raw, corner = (raw * 1.5).set_axis([f"P{n}" for n in range(12)]), "# Pathway"
    path, out = save(raw, corner), tmp_path / "out"
    rank = ["--rank", "genus"] if "genus" in kind else []
    run(
        "prepare",
        path,
        *rank,
        "--min-total",
        20,
        "--presence",
        "--seed",
        3,
        "--no-report",
        "-o",
        out,
    )
    prepared = out / f"all.{form}.tsv"
    values, features, profile = model_of(prepared, read_table(prepared).features[-2:])
    assert read_for_model(path, features, profile).values.equals(values)
    assert read_for_model(prepared, features, profile).values.equals(values)
