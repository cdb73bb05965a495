"""The published method's fast paths against a literal reading of it."""

from dataclasses import replace
from fractions import Fraction

import literal
import numpy as np
import pytest

from hdselect.errors import OptionError
from hdselect.learner import Learner
from hdselect.methods import published
from hdselect.methods.base import Settings
from hdselect.methods.published import gram
from hdselect.methods.published.elimination import find_panel
from hdselect.methods.published.encoder import Encoder, bundle, value_range
from hdselect.methods.published.levels import LevelVectors
from hdselect.progress import silent
from hdselect.samples import Samples


def random_case(seed, most_features=14):
    """Few distinct values make ties; the smallest dimensionalities are below the feature count."""
    rng = np.random.default_rng(seed)
    n, width = rng.integers(12, 30), rng.integers(2, most_features)
    y = rng.permutation(np.arange(n) % rng.integers(2, 5))
    values = rng.integers(0, rng.choice([2, 4, 40]), (n, width)).astype(float)
    values[:, 0] += y * rng.integers(2)
    values[:, -1] = values[:, rng.integers(width)]
    values[rng.random(values.shape) < rng.choice([0, 0.2])] = np.nan
    dimensionality = int(rng.choice([4, 7, 10, 33, 200]))
    settings = Settings(
        levels=int(min(rng.choice([2, 3, 16]), dimensionality // 2)),
        dimensionality=dimensionality,
        retrain=int(rng.choice([0, 2, 10])),
        seed=seed,
        jobs=int(rng.integers(1, 4)),
        threshold=float(rng.choice([0, 45, 60])),
        uncertainty=float(rng.choice([0, 1, 10])),
    )
    values = np.asfortranarray(values) if seed % 2 else values
    return Samples.of(values, y), rng.permutation(np.arange(n) % rng.integers(2, 5)), settings


def literal_encoding(samples, settings, features, values=None):
    levels = LevelVectors.random(settings.dimensionality, settings.levels, settings.seed)
    ends = np.nanmin(samples.values), np.nanmax(samples.values)
    values = (samples.values if values is None else values)[:, list(features)]
    return literal.encode(values, features, literal.level_vectors(levels), *ends)


def test_each_level_flips_new_positions():
    vectors = literal.level_vectors(LevelVectors.random(1000, 7, seed=3))
    assert set(vectors[0]) == {-1, 1}
    assert [int((v != vectors[0]).sum()) for v in vectors] == [71 * q for q in range(7)]


def test_too_many_levels_are_refused():
    with pytest.raises(OptionError, match="at least 1,200"):
        Learner("published", dimensionality=1000, levels=600).fit(random_case(0)[0])


@pytest.mark.parametrize("seed", range(40))
def test_vectors_and_predictions_match_the_literal_classifier(seed):
    samples, _, settings = random_case(seed, most_features=60)
    features = range(samples.n_features)
    model, _ = published.fit(samples, [], settings)
    encoded = literal_encoding(samples, settings, features)
    classes = literal.train(encoded, samples.y, samples.n_classes, settings.retrain)
    assert np.array_equal(model.encoder.encode(samples, 2), encoded)
    assert np.array_equal(model.class_vectors, classes)

    new = np.vstack([samples.values * 3 - 4, samples.values, samples.values[0] * np.nan])
    expected = [
        literal.predict(classes, v) for v in literal_encoding(samples, settings, features, new)
    ]
    assert model.scores(Samples.of(new), 1).argmax(axis=1).tolist() == expected


def test_folds_that_share_encodings_fit_as_if_they_did_not():
    rng = np.random.default_rng(0)
    samples = Samples.of(rng.random((30, 300)), np.arange(30) % 2)
    for k, seed in [(0, 0), (1, 0), (2, 0), (2, 1)]:
        part, settings = samples.take(np.arange(30) % 3 != k), Settings(5, 20, seed=seed)
        shared, _ = published.fit(part, [], settings)
        alone, _ = published.fit(replace(part, memo={}), [], settings)
        assert np.array_equal(shared.class_vectors, alone.class_vectors)
    assert len(samples.memo) in (3, 4)


@pytest.mark.parametrize(("dimensionality", "width"), [(4, 200_000), (64, 600_000)])
def test_wide_sums_do_not_overflow(dimensionality, width):
    # With every level vector constant, each entry is as large as it can be.
    flips = np.arange(dimensionality // 2, dtype=np.int32)[None]
    levels = LevelVectors(np.ones(dimensionality, np.int8), flips)
    rotations = (
        np.zeros(width, np.int32) if width < 300_000 else np.arange(width, dtype=np.int32) % 20
    )
    counts = np.bincount(rotations)
    for level, vector in enumerate(literal.level_vectors(levels)):
        expected = sum(count * np.roll(vector, r) for r, count in enumerate(counts))
        codes = np.full((1, width), level, np.int16)
        assert np.array_equal(bundle(codes, rotations, levels)[0], expected)


@pytest.mark.parametrize("direction", ["backward", "forward"])
@pytest.mark.parametrize("seed", range(24))
def test_the_search_matches_the_literal_one(seed, direction, monkeypatch):
    monkeypatch.setattr(gram, "REBUILD_ABOVE", [0, 30, 10**9][seed % 3])
    samples, fold, settings = random_case(seed)
    settings = replace(settings, direction=direction)
    features, slack = range(samples.n_features), Fraction(settings.uncertainty) / 100
    parts = [literal_encoding(samples, settings, [f]) for f in features]

    def score(kept):
        encoded = sum(parts[f] for f in kept)
        return literal.accuracy(encoded, samples.y, fold, samples.n_classes, settings.retrain)

    if direction == "backward":
        scored = literal.backward(score, features, Fraction(settings.threshold) / 100, slack, 1)
    else:
        scored = literal.forward(score, features)
    model, _, found = published.search(samples, fold, settings, silent)

    sizes = dict.fromkeys(map(len, scored))
    path = [max((s for s in scored if len(s) == size), key=scored.get) for size in sizes]
    assert [tuple(step.features) for step in found.path] == path
    assert [step.score for step in found.path] == pytest.approx([scored[s] for s in path])
    assert found.models_evaluated == len(scored)
    assert found.best_score == pytest.approx(max(scored.values()))
    panel = literal.result(scored, slack)
    assert tuple(found.chosen.features) == panel
    encoded = sum(parts[f] for f in panel)
    expected = literal.train(encoded, samples.y, samples.n_classes, settings.retrain)
    assert np.array_equal(model.class_vectors, expected)


@pytest.mark.parametrize("seed", range(8))
def test_the_gram_matrix_stays_exact(seed):
    samples, fold, settings = random_case(seed)
    levels = LevelVectors.random(settings.dimensionality, settings.levels, seed)
    every = np.arange(samples.n_features)
    rotations = every.astype(np.int32) % settings.dimensionality
    scorer = gram.GramScorer(
        samples, Encoder(levels, *value_range(samples, 1), rotations), fold, settings
    )
    scorer.change(every, 1)
    scorer.change(every[1::2], -1)
    encoded = literal_encoding(samples, settings, every[::2])
    assert np.array_equal(scorer.gram, encoded @ encoded.T)


class Scripted:
    """Scores from a function of the set, in percent."""

    def __init__(self, percent):
        self.percent, self.kept = percent, frozenset()

    def score(self):
        return self.percent(self.kept) / 100

    def score_changes(self, features, sign):
        return np.array([self.percent(self.kept ^ {f}) / 100 for f in features])

    def change(self, features, sign):
        self.kept ^= set(features)


def test_figure_2_ends_with_f1_and_f4():
    # The paper's text gives 93, 91, 68 and 90, and bounds the others.
    scores = {"12345": 80, "2345": 68, "1345": 93, "1245": 91, "1235": 75, "1234": 82}
    scores |= {"145": 85, "45": 60, "15": 65, "14": 90, "4": 75, "1": 72}
    scorer = Scripted(lambda kept: scores["".join(str(f + 1) for f in sorted(kept))])
    found = find_panel(scorer, 5, Settings(2, threshold=70, uncertainty=5))
    assert found.chosen.features.tolist() == [0, 3]
    assert (found.best_score, found.models_evaluated) == (0.93, len(scores))


def test_a_plateau_loses_half_per_round_and_a_low_start_goes_on():
    found = find_panel(Scripted(lambda kept: 50), 16, Settings(2))
    assert [len(step.features) for step in found.path] == [16, 15, 8, 7, 4, 3, 2, 1]
    assert found.chosen.features.tolist() == [15]


@pytest.mark.parametrize("direction", ["backward", "forward"])
def test_size_is_exact_and_min_features_is_a_floor(direction):
    falling = Scripted(lambda kept: 30 + 4 * len(kept))
    assert (
        len(find_panel(falling, 16, Settings(2, direction=direction, size=3)).chosen.features) == 3
    )
    rising = Scripted(lambda kept: 99 - 2 * len(kept))
    settings = Settings(2, direction=direction, min_features=13)
    assert len(find_panel(rising, 16, settings).chosen.features) == 13


def test_contributions_add_up_to_the_lead_of_the_own_class():
    samples, _, settings = random_case(5, most_features=30)
    model, _ = published.fit(samples, [], settings)
    directions = model.class_vectors / np.linalg.norm(model.class_vectors, axis=1, keepdims=True)
    for f, found in enumerate(model.contributions(samples)):
        products = literal_encoding(samples, settings, [f]) @ directions.T
        lead = products[np.arange(len(samples)), samples.y] - products.mean(axis=1)
        assert found == pytest.approx(sum(lead[samples.y == c].mean() for c in set(samples.y)))
