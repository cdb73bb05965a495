"""The published method as its description reads, slowly and in exact arithmetic."""

from fractions import Fraction
from math import floor

import numpy as np


def level_vectors(levels):
    vectors = [levels.base.astype(np.int64)]
    for positions in levels.flips:
        vectors.append(vectors[-1].copy())
        vectors[-1][positions] *= -1
    return vectors


def encode(values, rotations, vectors, low, high):
    encoded = np.zeros((len(values), len(vectors[0])), np.int64)
    for i, row in enumerate(values):
        for value, rotation in zip(row, rotations, strict=True):
            if not np.isnan(value):
                place = (Fraction(value) - Fraction(low)) / Fraction(high - low or np.inf)
                level = min(max(floor(place * len(vectors)), 0), len(vectors) - 1)
                encoded[i] += np.roll(vectors[level], rotation)
    return encoded


def predict(classes, sample):
    """The first class with the highest cosine, compared through its signed square."""
    products = [(int(vector @ sample), int(vector @ vector)) for vector in classes]
    keys = [Fraction(dot * abs(dot), norm) if norm else 0 for dot, norm in products]
    return keys.index(max(keys))


def train(encoded, y, n_classes, passes):
    classes = [encoded[y == c].sum(axis=0) for c in range(n_classes)]
    last = None
    for _ in range(passes):
        mistakes = 0
        for sample, truth in zip(encoded, y, strict=True):
            guess = predict(classes, sample)
            if guess != truth:
                mistakes += 1
                classes[guess] = classes[guess] - sample
                classes[truth] = classes[truth] + sample
        if mistakes in (0, last):
            break
        last = mistakes
    return classes


def accuracy(encoded, y, fold, n_classes, passes):
    each = []
    for k in sorted(set(fold)):
        classes = train(encoded[fold != k], y[fold != k], n_classes, passes)
        guesses = [predict(classes, sample) for sample in encoded[fold == k]]
        each.append(Fraction(int((guesses == y[fold == k]).sum()), len(guesses)))
    return sum(each) / len(each)


def backward(score, features, threshold, uncertainty, least):
    """Every set that is scored, with its score, in order."""
    kept = tuple(features)
    scored = {kept: score(kept)}
    while len(kept) > least:
        reached = max(scored.values()) >= threshold
        without = {f: tuple(g for g in kept if g != f) for f in kept}
        scored |= {rest: score(rest) for rest in without.values()}
        best = max(scored[rest] for rest in without.values())
        if best < threshold and reached:
            break
        leaving = [f for f in kept if scored[without[f]] >= best * (1 - uncertainty)]
        leaving.sort(key=lambda f: -scored[without[f]])
        leaving = leaving[: min(len(kept) // 2, len(kept) - least)]
        kept = tuple(f for f in kept if f not in leaving)
        scored[kept] = score(kept)
    return scored


def forward(score, features):
    kept, scored, history = (), {}, []
    while len(kept) < len(features):
        grown = [tuple(sorted((*kept, f))) for f in features if f not in kept]
        scored |= {more: score(more) for more in grown}
        kept = max(grown, key=scored.get)
        history.append(scored[kept])
        if len(history) - 1 - history.index(max(history)) == 10:
            break
    return scored


def result(scored, uncertainty):
    good = [kept for kept in scored if scored[kept] >= max(scored.values()) * (1 - uncertainty)]
    return min(good, key=lambda kept: (len(kept), -scored[kept]))
