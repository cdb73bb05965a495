"""The adaptive method's kernels against slow, obvious versions, and what it should find."""

import numpy as np
import pytest

from hdselect.learner import Learner
from hdselect.methods import adaptive
from hdselect.methods.adaptive import ridge, size
from hdselect.methods.adaptive.evidence import Evidence
from hdselect.methods.adaptive.levels import fit_levels
from hdselect.methods.base import Settings
from hdselect.metrics import auc
from hdselect.samples import Samples


def random_samples(seed, n=40, width=12):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.minimum(np.arange(n) % 5, 1 + seed % 3))  # unbalanced
    values = (rng.lognormal(size=(n, width)) + y[:, None] * rng.random(width)).round(1)
    values[rng.random(values.shape) < rng.random(width)] = 0
    values[rng.random(values.shape) < 0.1 * (seed % 2)] = np.nan
    values[:, 3], values[:, 4] = 7, np.nan
    return Samples.of(values.astype(np.float32), y)


def planted(seed, n, width, true, shift, classes=2):
    rng = np.random.default_rng(seed)
    y, values = np.arange(n) % classes, rng.normal(size=(n, width))
    for place, feature in enumerate(true):
        values[:, feature] += shift * (y == (1 + place) % classes)
    return Samples.of(values, y)


@pytest.mark.parametrize("seed", range(6))
def test_levels_are_quantiles_with_zero_apart(seed):
    samples = random_samples(seed)
    boundaries, codes = fit_levels(samples, 8, jobs=2)
    for f, column in enumerate(samples.values.T):
        present = column[~np.isnan(column)]
        if len(present):
            expected = np.quantile(present.astype(float), np.arange(1, 8) / 8)
            expected[0] *= present.min() != 0
            assert boundaries[f] == pytest.approx(expected)
        exceeded = (column[:, None] > boundaries[f]).sum(axis=1)
        assert np.array_equal(codes[f], np.where(np.isnan(column), -1, exceeded))


def test_a_few_low_values_stay_apart_from_a_constant_rest():
    _, codes = fit_levels(Samples.of(np.array([[1.0]] + [[2.0]] * 19)), 8, jobs=1)
    assert codes[0, 0] < codes[0, 1]


@pytest.mark.parametrize("seed", [0, 3, 6, 9])
def test_two_class_weights_follow_the_formula(seed):
    samples = random_samples(seed)
    _, codes = fit_levels(samples, 8, jobs=1)
    training = np.arange(len(samples)) % 4 > 0
    evidence = Evidence.measure(codes, samples, training, Settings(8))
    for f in (0, 1, 2, 5):
        present = training & (codes[f] >= 0)
        y = samples.y[present]
        for b in range(7):
            above = codes[f, present] > b
            v = above.var()
            gap = above[y == 1].mean() - above[y == 0].mean()
            z = gap / np.sqrt((v + 0.01) * (1 / np.sum(y == 0) + 1 / np.sum(y == 1)))
            assert evidence.share[f, b] == pytest.approx(above.mean())
            assert evidence.weight[f, b] == pytest.approx(z**2 / (v + 0.02), rel=1e-6, abs=1e-6)
    assert not evidence.weight[[3, 4]].any()


@pytest.mark.parametrize("dimensionality", [10, 84, 1000])  # shared, one and many positions each
@pytest.mark.parametrize("seed", range(6))
def test_the_model_equals_least_squares_on_full_length_vectors(seed, dimensionality):
    samples = random_samples(seed)
    model, _ = adaptive.fit(samples, [], Settings(8, dimensionality, seed=seed, jobs=2))
    full = np.zeros((model.share.size, dimensionality))
    for row, positions, signs in zip(
        full, model.vectors.positions, model.vectors.signs, strict=True
    ):
        row[positions] = signs / np.linalg.norm(signs)
    values = samples.values[:, :, None]
    terms = np.where(np.isnan(values), 0, ((values > model.boundaries) - model.share) * model.scale)
    encoded = terms.reshape(len(samples), -1) @ full
    encoded /= np.linalg.norm(encoded, axis=1, keepdims=True)

    from sklearn.linear_model import Ridge
    from sklearn.utils.class_weight import compute_sample_weight

    targets = np.eye(samples.n_classes)[samples.y]
    slow = Ridge(alpha=3).fit(encoded, targets, compute_sample_weight("balanced", samples.y))
    assert model.class_vectors == pytest.approx(slow.coef_, abs=1e-5)
    expected = slow.predict(encoded) - 1 / samples.n_classes
    assert model.scores(samples, 1) == pytest.approx(expected, abs=1e-5)


def test_conjugate_gradients_agree_with_the_direct_solution(monkeypatch):
    rng = np.random.default_rng(0)
    encoded = rng.normal(size=(60, 90)).astype(np.float32) / 8
    _, targets = ridge.centre(encoded, np.arange(90) % 3, 3)
    direct = ridge.solve(encoded, targets, 3)
    monkeypatch.setattr(ridge, "DIRECT_UP_TO", 0)
    assert ridge.solve(encoded, targets, 3) == pytest.approx(direct, abs=1e-3)


@pytest.mark.parametrize("direction", ["backward", "forward"])
@pytest.mark.parametrize("classes", [2, 4])
def test_planted_features_are_found_among_many(direction, classes):
    true = [5, 170, 333, 599]
    samples = planted(classes, 160, 600, true, 2, classes)
    fitted = Learner(select=True, size=4, direction=direction).fit(samples)
    assert fitted.features.tolist() == true


def test_one_true_feature_is_not_drowned_by_thousands():
    samples = planted(0, 250, 3000, [1234], 2.5)
    fitted, new = Learner().fit(samples.take(slice(50))), samples.take(slice(50, None))
    assert auc(new.y, fitted.scores(new)) > 0.9


def test_a_rare_class_is_still_predicted():
    samples = planted(1, 1200, 20, range(0, 8, 2), 0)
    y = (np.arange(1200) % 10 == 0).astype(int)
    samples.values[:, :4] += y[:, None]
    samples = Samples.of(samples.values, y)
    new = samples.take(slice(300, None))
    guess = Learner().fit(samples.take(slice(300))).scores(new).argmax(axis=1)
    assert min(np.mean(guess[new.y == c] == c) for c in (0, 1)) > 0.65


def test_size_follows_clear_evidence_and_is_steady_without_it():
    sizes = np.array(size.SIZES)

    def chosen(n, aucs, alike):
        y = np.arange(n) % 2
        scores = np.tile(np.eye(2)[y] - 0.5, (len(sizes), 1, 1))
        scores[0, 1:] *= 1 if alike else 1e-3
        return size.choose_size(sizes, aucs, scores, y, 1)

    early_peak = 0.72 - 0.005 * np.log2(sizes)
    assert chosen(4000, early_peak, alike=False) == chosen(48, early_peak, alike=True) == 1
    assert 16 <= chosen(48, early_peak, alike=False) <= 45


def test_a_perfect_auc_does_not_excuse_errors():
    sizes, y = np.array(size.SIZES), np.arange(100) % 2
    scores = np.tile(np.eye(2)[y] - 0.5, (len(sizes), 1, 1))
    scores[sizes < 4, :20] *= -1
    assert 4 <= size.choose_size(sizes, np.ones(len(sizes)), scores, y, 1) <= 11
