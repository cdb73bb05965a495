"""The method of Cumbo et al. 2020 and 2024."""

from dataclasses import replace

import numpy as np

from hdselect import defaults
from hdselect.errors import DataError, OptionError
from hdselect.methods.base import Search, Settings, Trials, trial_folds
from hdselect.methods.published.classifier import PublishedModel, cosines, train
from hdselect.methods.published.elimination import find_panel
from hdselect.methods.published.encoder import Encoder, value_range
from hdselect.methods.published.gram import GramScorer
from hdselect.methods.published.levels import LevelVectors
from hdselect.progress import Progress
from hdselect.samples import Samples

METRIC = "accuracy"
OWN_OPTIONS: tuple[str, ...] = ("retrain", "threshold", "prefilter")
load = PublishedModel.from_arrays


def default_levels(samples: Samples, dimensionality: int, jobs: int) -> int:
    def binary(block: np.ndarray, part: slice) -> bool:
        return bool(((block == 0) | (block == 1) | np.isnan(block)).all())

    # A few features usually settle it, without a pass over the whole table.
    if all(all(view.map_features(binary, jobs)) for view in (samples.keep(slice(64)), samples)):
        return 2
    most = min(dimensionality // 2, defaults.MAX_LEVEL_CELLS // dimensionality)
    return max(2, min(defaults.PUBLISHED_LEVELS, most))


def check(samples: int, searched_features: int, settings: Settings) -> None:
    if settings.levels > settings.dimensionality // 2:
        raise OptionError(
            f"{settings.levels:,} levels need a dimensionality of at least {2 * settings.levels:,}"
            f", not {settings.dimensionality:,}: no position would flip between levels."
        )
    if settings.levels * settings.dimensionality > defaults.MAX_LEVEL_CELLS:
        raise OptionError(
            f"Levels x dimensionality may be at most {defaults.MAX_LEVEL_CELLS:,}. Lower either."
        )
    if searched_features > defaults.MAX_SEARCH_FEATURES:
        raise DataError(
            f"The published search takes at most {defaults.MAX_SEARCH_FEATURES:,} features, not "
            f"{searched_features:,}. Add --prefilter 1000, or use --method adaptive."
        )
    if searched_features and samples > defaults.MAX_SEARCH_SAMPLES:
        raise DataError(
            f"The published search takes at most {defaults.MAX_SEARCH_SAMPLES:,} samples, not "
            f"{samples:,}. Use --method adaptive."
        )


def fit(
    samples: Samples, trials: list[np.ndarray], settings: Settings
) -> tuple[PublishedModel, Trials]:
    return _fit(samples, _encoder(samples, settings), trials, settings)


def search(
    samples: Samples, fold: np.ndarray, settings: Settings, progress: Progress
) -> tuple[PublishedModel, Trials, Search]:
    encoder = _encoder(samples, settings)
    scorer = GramScorer(samples, encoder, fold, settings)
    found = find_panel(scorer, samples.n_features, settings, progress)
    panel = found.chosen.features
    narrow = replace(encoder, rotations=encoder.rotations[panel])
    model, tried = _fit(samples.keep(panel), narrow, trial_folds(fold), settings)
    return model, tried, replace(found, warning=_warning(found, samples, fold, settings))


def _encoder(samples: Samples, settings: Settings) -> Encoder:
    levels = LevelVectors.random(settings.dimensionality, settings.levels, settings.seed)
    rotations = np.arange(samples.n_features, dtype=np.int32) % settings.dimensionality
    return Encoder(levels, *value_range(samples, settings.jobs), rotations)


def _fit(
    samples: Samples, encoder: Encoder, trials: list[np.ndarray], settings: Settings
) -> tuple[PublishedModel, Trials]:
    vectors = encoder.encode(samples, settings.jobs)

    def trained_on(chosen: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(chosen)
        return train(vectors, samples.y, rows, samples.n_classes, settings.retrain)

    tried = [(samples.y[held], cosines(trained_on(~held), vectors[held])) for held in trials]
    return PublishedModel(encoder, trained_on(np.ones(len(samples), bool))), tried


def _warning(found: Search, samples: Samples, fold: np.ndarray, settings: Settings) -> str | None:
    highest = max(step.score for step in found.path)
    if highest < settings.threshold / 100:
        return f"No feature set reached the accuracy threshold of {settings.threshold:g}%."
    commonest = samples.y == samples.class_sizes.argmax()
    baseline = np.mean(np.bincount(fold, commonest) / np.bincount(fold))
    if highest <= baseline + 1e-9:
        return "No feature set did better than always naming the largest class."
    return None
