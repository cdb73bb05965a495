"""The run report, drawn from simulated results."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from sklearn.metrics import roc_auc_score

from hdselect.report.run import FALSE_POSITIVE_RATES, roc_curves, run_figure
from hdselect.report.style import class_colours, feature_label, save_figure, styled

AWKWARD = ["$x_{ costs $5", "_hidden", "<b>漢字</b>\t", "a class with a very long name indeed"]


def results(classes=("case", "control"), size=8, validated=True, searched=True):
    rng = np.random.default_rng(0)
    names, truth = np.array(classes), np.arange(120) % len(classes)
    scores = (rng.normal(size=(120, len(classes))) + np.eye(len(classes))[truth]).round(1)
    folds = pd.DataFrame({f"probability_{c}": scores[:, i] for i, c in enumerate(classes)})
    folds = folds.assign(predicted=names[scores.argmax(axis=1)], label=names[truth])
    folds = folds.assign(repeat=np.arange(120) // 60, fold=np.arange(120) // 20 % 3)
    sizes = np.unique([1, size // 2 + 1, size])
    path = pd.DataFrame({"size": sizes, "score": 1 - 0.3 / sizes, "chosen": sizes == size})
    selected = pd.DataFrame(
        {f"{what}_{c}": rng.random(size) for c in classes for what in ("prevalence", "mean")}
    ).assign(
        feature=[f"k__Bacteria|s__{'Longus_' * 9}$a_^$_{i}" for i in range(size)],
        higher_in=rng.choice(names, size),
        selection_frequency=rng.random(size) if validated else np.nan,
    )
    validation = {"auc": 0.75, "accuracy": 0.7, "auc_interval": [0.6, 0.9], "scheme": "3-fold"}
    summary = {
        "verdict": "The simulated verdict.",
        "name": AWKWARD[0],
        "version": "0",
        "command": "select" if searched else "train",
        "method": "adaptive",
        "classes": dict.fromkeys(classes, 30),
        "positive": classes[0] if len(classes) == 2 else None,
        "features": size,
        "notes": ["A note. " * 80] * 9,
        "validation": validation if validated else None,
        "selection": {"size": size, "search_metric": "auc"} if searched else None,
    }
    return summary, folds if validated else None, *((path, selected) if searched else (None, None))


@pytest.mark.parametrize(
    "case",
    [
        {"classes": AWKWARD, "size": 500},
        {"classes": AWKWARD[2:], "size": 1, "validated": False},
        {"classes": list("abcdefghijklmno")},
        {"searched": False},
        {"searched": False, "validated": False},
    ],
)
def test_the_report_fits_one_page_and_claims_only_what_was_validated(case):
    figure = run_figure(*results(**case))
    with styled():
        renderer = FigureCanvasAgg(figure).get_renderer()
        drawn = figure.get_tightbbox(renderer)
    assert figure.get_figheight() <= 11.69  # A4
    assert figure.bbox_inches.contains(*drawn.min) and figure.bbox_inches.contains(*drawn.max)
    texts = [text.get_text() for text in figure.findobj(Text)]
    assert "The simulated verdict." in texts
    assert any(text.startswith(AWKWARD[0] + " · hdselect") for text in texts)
    assert any("Held-out" in text for text in texts) == case.get("validated", True)
    assert any("optimistic" in text for text in texts) == case.get("searched", True)


def test_the_area_under_the_drawn_curve_is_the_mean_auc_within_folds():
    folds = results()[1]
    folds["probability_case"] += 3 * folds["fold"]  # pooling would blur the classes

    def area(folds):
        return np.trapezoid(roc_curves(folds, "case").mean(axis=0), FALSE_POSITIVE_RATES)

    def expected(keys):
        parts = [part for _, part in folds.groupby(keys)]
        return np.mean([roc_auc_score(p["label"] == "case", p["probability_case"]) for p in parts])

    assert area(folds) == pytest.approx(expected(["repeat", "fold"]), abs=0.002)
    one_each = folds.assign(fold=range(len(folds)))
    assert area(one_each) == pytest.approx(expected("repeat"), abs=0.002)


def test_files_are_the_same_each_time_whatever_the_users_settings(tmp_path):
    save_figure(run_figure(*results(AWKWARD)), tmp_path, "first")
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight", "font.size": 30}):
        save_figure(run_figure(*results(AWKWARD)), tmp_path, "second")
    for ending in ("png", "pdf"):
        first, second = (tmp_path / f"{stem}.{ending}" for stem in ("first", "second"))
        assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("k__Bacteria|g__Gemella|s__Gemella_morbillorum", "Gemella_morbillorum"),
        ("k__Bacteria; g__Gemella; s__", "Gemella"),
        ("PWY-1|g__Gemella", "PWY-1|g__Gemella"),
        ("tab\there", "tab here"),
        ("x" * 60 + "_end", "x" * 26 + "…" + "x" * 9 + "_end"),
    ],
)
def test_feature_labels(name, shown):
    assert feature_label(name) == shown


def test_cases_have_one_colour_whatever_they_are_called():
    assert class_colours(["a", "b"], "a")["a"] == class_colours(["a", "b"], "b")["b"]
