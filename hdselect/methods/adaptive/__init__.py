"""The default method: levels and weights that adapt to each feature, and least squares."""

from dataclasses import replace

import numpy as np

from hdselect import defaults
from hdselect.errors import OptionError
from hdselect.methods.adaptive.classifier import AdaptiveModel, fit_model, held_out_scores
from hdselect.methods.adaptive.elimination import rank_features
from hdselect.methods.adaptive.evidence import Evidence
from hdselect.methods.adaptive.levels import fit_levels
from hdselect.methods.adaptive.size import choose_size, panel_sizes
from hdselect.methods.base import Search, Settings, Step, Trials
from hdselect.metrics import auc
from hdselect.parallel import thread_map
from hdselect.progress import Progress
from hdselect.samples import Samples

METRIC = "auc"
OWN_OPTIONS: tuple[str, ...] = ()
load = AdaptiveModel.from_arrays


def default_levels(samples: Samples, dimensionality: int, jobs: int) -> int:
    return defaults.ADAPTIVE_LEVELS


def check(samples: int, searched_features: int, settings: Settings) -> None:
    if settings.levels > defaults.MAX_ADAPTIVE_LEVELS:
        raise OptionError(
            f"The adaptive method takes at most {defaults.MAX_ADAPTIVE_LEVELS} levels per "
            f"feature, not {settings.levels:,}. For the papers' levels, add --method published."
        )


def strongest_features(samples: Samples, count: int, jobs: int) -> np.ndarray:
    """The positions of the `count` features that best separate the classes on their own."""
    settings = Settings(defaults.ADAPTIVE_LEVELS, jobs=jobs)
    _, codes = fit_levels(samples, settings.levels, jobs)
    evidence = Evidence.measure(codes, samples, np.ones(len(samples), bool), settings)
    return np.sort(evidence.strongest()[:count])


# Boundaries use no labels, so inner folds share them. They relearn everything else.


def fit(
    samples: Samples, trials: list[np.ndarray], settings: Settings
) -> tuple[AdaptiveModel, Trials]:
    boundaries, codes = fit_levels(samples, settings.levels, settings.jobs)
    tried = []
    for held in trials:
        evidence = Evidence.measure(codes, samples, ~held, settings)
        tried.append((samples.y[held], held_out_scores(codes, samples, held, evidence, settings)))
    evidence = Evidence.measure(codes, samples, np.ones(len(samples), bool), settings)
    return fit_model(boundaries, codes, samples, evidence, settings), tried


def search(
    samples: Samples, fold: np.ndarray, settings: Settings, progress: Progress
) -> tuple[AdaptiveModel, Trials, Search]:
    boundaries, codes = fit_levels(samples, settings.levels, settings.jobs)
    sizes = panel_sizes(samples.n_features, settings)
    scores = np.empty((len(sizes), len(samples), samples.n_classes))
    alone = replace(settings, jobs=1)

    def eliminate(k: int) -> tuple[Evidence | None, list[np.ndarray]]:
        """Rank without fold k, and score it at every size. No fold is numbered -1."""
        held = fold == k
        evidence = Evidence.measure(codes, samples, ~held, alone)
        order = rank_features(codes, samples, ~held, evidence, alone)
        panels = [np.sort(order[:size]) for size in sizes]
        if k < 0:
            return evidence, panels
        for row, panel in zip(scores, panels, strict=True):
            row[held] = held_out_scores(codes[panel], samples, held, evidence.keep(panel), alone)
        return None, panels

    (evidence, panels), *inner = thread_map(eliminate, range(-1, fold.max() + 1), settings.jobs)
    assert evidence is not None
    aucs = np.array([auc(samples.y, row, fold) for row in scores])
    accuracies = (scores.argmax(axis=2) == samples.y).mean(axis=1)
    path = [Step(*step) for step in zip(panels, aucs.tolist(), accuracies.tolist(), strict=True)]
    size = settings.size or choose_size(sizes, aucs, scores, samples.y, settings.uncertainty)
    chosen = int(sizes.searchsorted(size))
    panel = panels[chosen]
    model = fit_model(boundaries[panel], codes[panel], samples, evidence.keep(panel), settings)
    scored = len({panel.tobytes() for _, tried in inner for panel in tried})
    best = aucs[chosen] if settings.size else aucs.max()
    return model, [(samples.y, scores[chosen])], Search(path, path[chosen], float(best), scored)
