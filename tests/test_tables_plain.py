"""The number kernel against Python's own float()."""

import numpy as np
import pytest

from hdselect.tables.plain import parse_lines


def parse(cells):
    parsed = parse_lines("\t".join(["id", *cells, "é"]) + "\n", "\t", ".", 1, len(cells), 1)
    assert parsed is None or parsed[1] == [["id"], ["é"]]
    return parsed and parsed[0][0]


@pytest.mark.parametrize("spelling", ["{!r}", "{:.18e}", "{:.15g}", "{:.3E}", "{:.0e}"])
def test_numbers_are_rounded_as_python_rounds_them(spelling):
    rng = np.random.default_rng(0)
    values = rng.normal(size=20_000) * 10.0 ** rng.integers(-30, 30, 20_000)
    cells = [spelling.format(value) for value in values.tolist()]
    assert parse(cells).tolist() == list(map(float, cells))


def test_edge_spellings():
    cells = [
        "5.",
        ".5",
        "-.5",
        "007",
        "0." + "0" * 30,
        "9007199254740993",
        "9" * 19,
        "1e22",
        "1e23",
    ]
    assert parse(cells).tolist() == list(map(float, cells))
    assert np.isnan(parse(["", "NA", "#N/A", "nan"])).all()


@pytest.mark.parametrize(
    "cell",
    ["-", ".", "e5", "1e", "1e+", "1.2.3", "inf", "1 2", "1" * 20, "1e400", "xxxxxxNA", "1\t2"],
)
def test_anything_else_is_declined(cell):
    assert parse(["1", cell, "2"]) is None
