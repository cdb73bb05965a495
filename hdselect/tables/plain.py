"""The quick way to read lines: even rows of bare numbers, with text only at their ends.

It takes half the time of the fastest CSV library, whose speed also depends on the table's shape.
Anything unusual is declined, and read by `numbers` the slow way.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from hdselect.kernel import kernel, step
from hdselect.tables.cells import MISSING

NEWLINE, PLUS, MINUS, ZERO, E = b"\n+-0e"
REACH = 60  # powers of ten either side of 1
# Each power as the sum of two floats, which is precise enough to round 19 digits correctly.
POWERS = np.array(
    [
        (float(power), float(power - Fraction(float(power))))
        for power in (Fraction(10) ** exponent for exponent in range(-REACH, REACH + 1))
    ]
)
SPELLINGS = np.array([int.from_bytes(text.encode()) for text in sorted(MISSING)])


def parse_lines(
    block: str, separator: str, decimal_mark: str, before: int, width: int, after: int
) -> tuple[np.ndarray, list[list[str]]] | None:
    """Lines of `before` text cells, `width` numbers and `after` text cells, each ending in "\\n".

    Returns the numbers and the text columns, or None if a line is anything else.
    """
    data = np.frombuffer(block.encode(), np.uint8)
    # Room for the shortest possible lines. Pages that are never written cost nothing.
    numbers, text = np.empty((len(data) // (width + 1) + 1, width)), np.empty_like(data)
    marks = ord(separator), ord(decimal_mark)
    rows, used = _parse(data, *marks, before, after, POWERS, SPELLINGS, numbers, text)
    if rows < 0:
        return None
    cells, count = text[:used].tobytes().decode().split("\n")[:-1], before + after
    return numbers[:rows], [cells[place::count] for place in range(count)]


@step
def _halves(value: float) -> tuple[float, float]:
    scaled = 134217729.0 * value
    high = scaled - (scaled - value)
    return high, value - high


@step
def _scaled(digits: int, power: np.ndarray) -> float:
    """`digits` times a power of ten, with the product's rounding error put back (Dekker 1971)."""
    whole = np.float64(digits)
    rest = np.float64(np.int64(np.uint64(digits) - np.uint64(whole)))
    product = whole * power[0]
    a, b = _halves(whole)
    c, d = _halves(power[0])
    error = a * c - product + a * d + b * c + b * d
    return product + (error + (whole * power[1] + rest * power[0]))


@step
def _digits(data: np.ndarray, at: int, value: int) -> tuple[int, int]:
    while True:
        digit: Any = np.int64(data[np.uint64(at)]) - ZERO
        if np.uint64(digit) > np.uint64(9):
            return at, value
        at, value = at + 1, value * 10 + digit


@kernel
def _parse(
    data: np.ndarray,
    separator: int,
    point: int,
    before: int,
    after: int,
    powers: np.ndarray,
    spellings: np.ndarray,
    numbers: np.ndarray,
    text: np.ndarray,
) -> tuple[int, int]:
    """Fill `numbers`, and `text` with a cell on each line. The final newline stops every scan."""
    width, zero = numbers.shape[1], np.int64(0)
    at = rows = used = 0
    while at < len(data):
        for column in range(-before, width + after):
            start = at
            if not 0 <= column < width:
                while data[at] != separator and data[at] != NEWLINE:
                    text[used] = data[at]
                    at, used = at + 1, used + 1
                text[used] = NEWLINE
                used += 1
            else:
                negative = data[np.uint64(at)] == MINUS
                dot, digits = _digits(data, at + 1 if negative else at, zero)
                at, exponent = dot, 0
                if data[np.uint64(at)] == point and point != separator:
                    at, digits = _digits(data, at + 1, digits)
                    exponent = dot + 1 - at
                count = dot - start - negative - exponent
                if count > 18:  # `digits` may have overflowed, unless most were leading zeros
                    for place in range(start, at):
                        if data[place] > ZERO:
                            break
                        count -= data[place] == ZERO
                    if count > 19:
                        return -1, 0
                    count = 1
                if count and data[np.uint64(at)] | 32 == E:
                    sign = data[at + 1]
                    first = at + 1 + (sign in (PLUS, MINUS))
                    at, size = _digits(data, first, zero)
                    if not 0 < at - first < 4:
                        return -1, 0
                    exponent += -size if sign == MINUS else size
                if not count:
                    at, spelling = start, 0
                    while data[at] != separator and data[at] != NEWLINE and at < start + 7:
                        at, spelling = at + 1, spelling * 256 + data[at]
                    known = False
                    for other in spellings:
                        known |= spelling == other
                    if not known:
                        return -1, 0
                    value = np.nan
                elif abs(exponent) > REACH:
                    return -1, 0
                elif 0 <= digits < 2**53 and -22 <= exponent <= 0:  # both exact: one rounding
                    value = digits / powers[np.uint64(REACH - exponent), 0]
                else:
                    value = _scaled(np.uint64(digits), powers[REACH + exponent])
                numbers[np.uint64(rows), np.uint64(column)] = -value if negative else value
            if data[np.uint64(at)] != (NEWLINE if column == width + after - 1 else separator):
                return -1, 0
            at += 1
        rows += 1
    return rows, used
