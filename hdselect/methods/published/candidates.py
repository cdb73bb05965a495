"""Kernels that score candidate feature sets from the Gram matrix, without encoding them.

With H the encoded samples and G = H H', adding or removing a feature whose rotated level vector
in sample i is v_i gives

    G'[i, j] = G[i, j] + sign (<H_i, v_j> + <H_j, v_i>) + <v_i, v_j>

and bundling, retraining and testing need nothing but G'.
"""

import numpy as np

from hdselect.kernel import kernel, step
from hdselect.methods.published.classifier import inverse_length, nearest, settled
from hdselect.methods.published.levels import MISSING


@step
def climb(
    products: np.ndarray,
    low: int,
    high: int,
    rotation: int,
    vectors: np.ndarray,
    stride: int,
    base: np.ndarray,
    flips: np.ndarray,
) -> None:
    """Turn the products of some vectors with rotated level `low` into those with level `high`.

    Dimension k of vector j is `vectors[k * stride + j]`.
    """
    for level in range(low, high):
        for position in flips[level]:
            k = position + rotation
            k = k - len(base) if k >= len(base) else k
            row, factor = vectors[k * stride :], np.int32(2 * base[position])
            for j in range(len(products)):
                products[j] -= factor * row[j]


@step
def changed_gram(
    feature: int, sign: int, fixed: tuple, state: tuple, table: np.ndarray, out: np.ndarray
) -> None:
    """Write G' to `out`, which may be G itself. A sign of 0 gives G."""
    base, flips, used, place = fixed
    gram, anchors, vectors = state
    n = len(gram)
    levels, row_of = used[feature], place[feature]
    # table[u, j] = <H_j, the u-th level in use>. Low levels are kept; the rest are climbed to.
    count, reached = 0, MISSING
    for level in levels:
        if level > len(flips):
            break
        if level < anchors.shape[1] or reached < anchors.shape[1]:
            reached = min(level, anchors.shape[1] - 1)
            source = anchors[feature, max(reached, 0)]
        else:
            source = table[count - 1]
        row = table[count]
        for j in range(n):
            row[j] = 0 if level == MISSING else source[j]
        climb(row, reached, level, feature % len(base), vectors, n, base, flips)
        count, reached = count + 1, level
    # Fold in half of <v_i, v_j>. Products of two levels all share the parity of the
    # dimensionality, so an odd one leaves a remainder, which is added below.
    for u in range(count):
        if levels[u] != MISSING:
            row = table[u]
            for j in range(n):
                other = levels[row_of[j]]
                half = len(base) // 2 - flips.shape[1] * abs(levels[u] - other)
                row[j] = sign * row[j] + (0 if other == MISSING else sign * sign * half)
    odd = sign * sign * (len(base) % 2)
    for i in range(n):
        row, before, after = table[row_of[i]], gram[i], out[i]
        for j in range(n):
            after[j] = before[j] + (np.int64(row[j]) + table[row_of[j], i])
        if odd and levels[row_of[i]] != MISSING:
            for j in range(n):
                after[j] += levels[row_of[j]] != MISSING


@step
def cross_validate(
    gram: np.ndarray, task: tuple, sums: np.ndarray, lengths: np.ndarray, correct: np.ndarray
) -> None:
    """Count each fold's right predictions.

    `sums[k, c, j]` is the product of sample j with the vector of class c when fold k is held out.
    """
    y, fold, order, held_from, passes = task
    n, folds, classes = len(y), len(correct), sums.shape[1]
    squared, inverse = lengths[0], lengths[1]
    for k in range(folds + 1):
        for c in range(classes):
            for j in range(n):
                sums[k, c, j] = 0
    for i in range(n):
        target, row = sums[fold[i], y[i]], gram[i]
        for j in range(n):
            target[j] -= row[j]
    for k in range(folds):
        for c in range(classes):
            for j in range(n):
                sums[folds, c, j] -= sums[k, c, j]

    for k in range(folds):
        products, training = sums[k], order[k, : held_from[k]]
        for c in range(classes):
            for j in range(n):
                products[c, j] += sums[folds, c, j]
        for c in range(classes):
            squared[c] = 0
        for i in training:
            squared[y[i]] += products[y[i], i]
        for c in range(classes):
            inverse[c] = inverse_length(squared[c])
        last = -1
        for _ in range(passes):
            mistakes = 0
            for i in training:
                guess, truth = nearest(products, i, inverse), np.int64(y[i])
                if guess != truth:
                    mistakes += 1
                    row, wrong, right = gram[i], products[guess], products[truth]
                    squared[guess] += row[i] - 2 * wrong[i]
                    squared[truth] += row[i] + 2 * right[i]
                    inverse[guess] = inverse_length(squared[guess])
                    inverse[truth] = inverse_length(squared[truth])
                    for j in range(n):
                        wrong[j] -= row[j]
                        right[j] += row[j]
            if settled(mistakes, last):
                break
            last = mistakes
        hits = 0
        for i in order[k, held_from[k] :]:
            hits += nearest(products, i, inverse) == y[i]
        correct[k] = hits


@kernel
def score_candidates(
    features: np.ndarray,
    sign: int,
    fixed: tuple,
    state: tuple,
    task: tuple,
    scratch: tuple,
    correct: np.ndarray,
) -> None:
    """Fill `correct[candidate, fold]` with the number of right predictions."""
    table, gram, sums, lengths = scratch
    for c in range(len(features)):
        changed_gram(features[c], sign, fixed, state, table, gram)
        cross_validate(gram, task, sums, lengths, correct[c])
