"""Delimited text as people save it, and what is refused."""

import bz2
import csv
import gzip
import io
import lzma
import os
import threading
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from hdselect import defaults, read_table
from hdselect.errors import DataError, OptionError
from hdselect.tables import matrix, source

CLEAN = "id\tg1\tg2\tclass\na\t1.5\t-2\tcase\nb\t0.25\t3\tcontrol\nc\t4\t1e-3\tcase\n"
VALUES = [[1.5, -2], [0.25, 3], [4, 0.001]]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "dataset_1.dat"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def assert_clean(table):
    assert (table.samples, table.features) == (["a", "b", "c"], ["g1", "g2"])
    assert table.matrix.tolist() == VALUES
    assert table.labels.to_dict() == {"a": "case", "b": "control", "c": "case"}


SAVED = {
    "clean": CLEAN,
    "comma": CLEAN.replace("\t", ","),
    "comma and space": CLEAN.replace("\t", ", "),
    "spaces": CLEAN.replace("\t", "  "),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(".", ","),
    "quotes": '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"')[:-1],
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN[:-1],
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n\t\t\t\n"),
    "trailing separators": CLEAN.replace("\n", "\t\t\n"),
    "title": "Cohort 3, final\t\t\t\n\n" + CLEAN,
    "title with a comma": "Cohort 3, final\n" + CLEAN.replace("\t", ","),
    "many comments": "# a\tb\tc\td\n" * 1000 + CLEAN + "# end\n",
    "header as a comment": "# made today\n#" + CLEAN,
    "R": CLEAN.removeprefix("id\t"),
    "row numbers": "\tsample_id"
    + "".join(f"{line}\n{n}\t" for n, line in enumerate(CLEAN[2:].splitlines()))[:-2],
    "empty first column": "\t" + CLEAN.replace("\n", "\n\t"),
    "notes after the class": CLEAN.replace("\n", "\tnote\n").replace("note", "remark", 1),
    "class first": "id,class,g1,g2\na,case,1.5,-2\nb,control,.25,3\nc,case,4,1e-3\n",
    "turned": "id,a,b,c\ng1,1.5,0.25,4\ng2,-2,3,0.001\nclass,case,control,case\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way(read, way):
    assert_clean(read(SAVED[way]))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
@pytest.mark.parametrize("way", ["clean", "gzip"])
def test_pipe(tmp_path, way):
    content = SAVED[way] if way == "gzip" else CLEAN.encode()
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    assert_clean(read_table(pipe))


def test_named_separator_and_encoding(read):
    assert_clean(read(CLEAN.replace("\t", ":"), separator=":"))
    assert_clean(read(CLEAN.encode("utf-16"), separator="tab", encoding="utf-16"))
    for options in ({"separator": "ab"}, {"encoding": "klingon"}, {"samples_in": "up"}):
        with pytest.raises(OptionError):
            read(CLEAN, **options)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def parquet(columns, **options):
    content = io.BytesIO()
    pl.DataFrame(columns).write_parquet(content, **options)
    return content.getvalue()


def test_workbook_and_parquet_as_table_and_metadata(read, tmp_path):
    sheet = tmp_path / "sheet"
    rows = [["A title"], [], ["id", "g1", "g2"], [7, 1.5, None], ["008", 0.1 + 0.7, 3]]
    columns = {"g1": [1.5, 0.1 + 0.7], "g2": [None, 3], "__index_level_0__": ["7", "008"]}
    from_pandas = parquet(columns, metadata={"pandas": '{"index_columns": ["__index_level_0__"]}'})
    for content, described in [
        (workbook(rows), parquet({"id": ["008", "7"], "ill": [0, 1]})),
        (from_pandas, workbook([["id", "ill"], ["008", 0], [7, 1]])),
    ]:
        sheet.write_bytes(described)
        table = read(content, metadata=sheet, label="ill")
        np.testing.assert_array_equal(table.matrix, [[1.5, np.nan], [0.1 + 0.7, 3]])
        assert table.labels.to_dict() == {"7": "1", "008": "0"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("case", "café").encode("cp1252"), "not UTF-8.*--encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (CLEAN.replace("0.25", "low"), r"line 3, column 2 \('g1'\): 'low'"),
        (CLEAN.replace("\t3\t", "\tinf\t"), r"line 3, column 3 \('g2'\): 'inf'"),
        (CLEAN.replace("1.5", "-Inf"), "line 2, column 2.*'-Inf'"),
        (CLEAN.replace("0.25\t3", "low\thigh"), "line 3, column 2.*'low'"),
        (CLEAN.replace("\t-2", "\t1,200"), "'1,200'.*thousands"),
        ("sample,g1,g2\na,5%,1\nb,6%,2\n", "line 2, column 2.*'5%'"),
        ("sample\tg1\na\t1,200\nb\t3,400\n", "'1,200'.*thousands"),
        ("sample;g1;g2\na;1.200;0,5\nb;3,5;0,25\n", "'1.200'.*thousands"),
        (CLEAN.replace("\t3\t", "\t3\t9\t"), "line 3 has 5 cells.*4"),
        ("sample,g1,g2\na,1,2\nb,1\nc,1,2,3\nd,1,2\n", "line 3 has 2 cells"),
        (CLEAN.replace("\t3\t", "\t"), "line 3"),
        (CLEAN.replace("\nb", "\n"), "line 3 has no name"),
        (CLEAN.replace("\nb", "\na"), "duplicate sample IDs: 'a'"),
        (CLEAN.replace("g2", "g1"), "duplicate feature names: 'g1'"),
        (CLEAN.partition("\n")[2], "Add a header"),
        ("g1,g2,class\n1.5,2,x\n0.5,3,y\n", "--id-column"),
        ("id,a,b\nx,1,2\ny,3,4\n", "--samples-in"),
        ("id,sex,class\na,f,case\nb,m,control\n", "--metadata"),
        (CLEAN.partition("\n")[0], "no row below"),
        ("", "no table"),
        ('!Sample_title\t"a"\n"ID_REF"\t"GSM1"\n!series_matrix_table_end\n', "no row below"),
        ("taxonomy_lvl,a_num,name\nG,5,x\n", "Bracken"),
        ("cg1\t0.5\ncg2\tfailed\ncg3\t0.1\n", "line 2, column 2.*'failed'"),
        ("id,a,b\ncg1,1,2\ncg2,3,4\ncg3,low,low\n", "line 4, column 2.*'low'"),
        ("id,group\na,0\nb,1\n", "no features"),
        (SAVED["gzip"][:-12], "cut short"),
        (SAVED["bzip2"][:20] + b"damage" * 9, "damaged"),
        (b"PAR1 and no more", "Parquet"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b'{"format": 1}', "BIOM"),
        (b"\x89HDF and no more", "BIOM"),
    ],
)
def test_refused_with_file_and_cause(read, content, message):
    with pytest.raises(DataError, match="dataset_1.dat.*" + message):
        read(content)


def test_errors_reach_the_terminal_in_one_line(run, tmp_path):
    (tmp_path / "t.tsv").write_text(CLEAN.replace("0.25", "low"))
    result = run("prepare", tmp_path / "t.tsv", "-o", tmp_path / "out", status=1)
    assert result.stderr.count("\n") == 1 and "'low'" in result.stderr
    assert not (tmp_path / "out").exists()


def test_missing_values_are_counted(read):
    table = read("sample,a,b,c,d,e\nx,,NA,NaN,n/a,1\ny,1,2,3,4,\n")
    assert np.isnan(table.matrix).tolist() == [[True] * 4 + [False], [False] * 4 + [True]]
    assert "Missing values: 5 of 10" in " ".join(table.notes)


def test_ids_stay_as_typed(read):
    ids = ["007", "1e5", "12-3", "NA", "1.10", "#4"]
    assert read("id,g,class\n" + "".join(f"{name},1,x\n" for name in ids)).samples == ids
    assert read(f"ID_REF,{','.join(ids)}\ng,1,2,3,4,5,6\n").samples == ids


@pytest.mark.parametrize(
    ("content", "options", "samples"),
    [
        ("id,a,b\nx,1,2\ny,3,4\n", {"samples_in": "rows"}, ["x", "y"]),
        ("id,a,b\nx,1,2\ny,3,4\n", {"samples_in": "columns"}, ["a", "b"]),
        ("Genes, final\ngene,a,b\nx,1,2\ny,3,4\n", {}, ["a", "b"]),
        (",a,b\ncg01,1,2\ncg02,3,4\n", {}, ["a", "b"]),
        ("gene,a,b,description\nx,1,2,kinase\ny,3,4,ligase\n", {}, ["a", "b"]),
        (
            "Geneid,Chr,Start,End,Strand,Length,a,b\nx,I,1,9,+,9,1,2\ny,X,3,4,-,2,3,4\n",
            {},
            ["a", "b"],
        ),
        ("Sample,a,b\nk__A|s__x,1,2\nk__A|s__y,3,4\n", {}, ["a", "b"]),
        ("f,who,g\n1,x,2\n3,y,4\n", {"id_column": "who", "samples_in": "rows"}, ["x", "y"]),
    ],
)
def test_orientation(read, content, options, samples):
    table = read(content, **options)
    assert table.samples == samples
    assert table.matrix.tolist() == ([[1, 2], [3, 4]] if "x" in samples else [[1, 3], [2, 4]])


def test_constant_and_single_features_are_kept(read):
    assert read("id,zero,one,class\na,0,1,x\nb,0,1,y\n").values.shape == (2, 2)
    assert read("id,g,class\na,0.5,x\n").matrix.tolist() == [[0.5]]


def random_name(rng, number):
    oddities = ["", " x", "é", "$a$", ',"', ";", "\t.", "<b>", "../", "'", "|"]
    return f"n{number}{rng.choice(oddities)}"


@pytest.mark.parametrize("seed", range(150))
def test_random_tables_survive_random_dialects(tmp_path, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", rng.choice([1, 200, 10**6]))
    height, width = rng.integers(3, 12), rng.integers(2, 9)
    values = rng.normal(size=(height, width)) * 10.0 ** rng.integers(-8, 9, (height, width))
    values[rng.random(values.shape) < 0.1] = np.nan
    samples = [random_name(rng, n) for n in range(height)]
    features = [random_name(rng, n + 100) for n in range(width)]
    labels = rng.choice(["très malade", "sain"], height).tolist()

    def save(name, rows):
        separator = rng.choice(list("\t,;"))
        comma, missing = separator == ";" or rng.random() < 0.2, rng.choice(["", "NA", "NaN"])

        def cell(value):
            if isinstance(value, str):
                return value
            return missing if np.isnan(value) else repr(value).replace(".", ",."[not comma])

        rows = [list(map(cell, row)) for row in rows]
        if rng.random() < 0.3:
            rows = list(map(list, zip(*rows, strict=True)))
        if rng.random() < 0.3:
            rows.insert(rng.integers(1, len(rows) + 1), [""] * len(rows[0]))
        above = [[], [["A title"], []], [["# one"], ["# two"]]][rng.integers(3)]
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=separator,
            lineterminator=rng.choice(["\n", "\r\n"]),
            quoting=int(rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        ).writerows(above + rows)
        content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig"]))
        (tmp_path / name).write_bytes(gzip.compress(content) if rng.random() < 0.2 else content)
        return tmp_path / name

    rows = [[name, *row] for name, row in zip(samples, values.tolist(), strict=True)]
    described = [[samples[n], labels[n]] for n in rng.permutation(height)]
    table = read_table(
        save("table", [["id", *features], *rows]),
        metadata=save("sheet", [["id", "state"], *described]),
        label="state",
        jobs=int(rng.integers(1, 4)),
    )
    expected = pd.DataFrame(values, samples, features)
    pd.testing.assert_frame_equal(table.values, expected, check_exact=True)
    assert table.labels.tolist() == labels


def test_a_fault_in_a_late_block_has_its_line(read, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", 100)
    lines = [f"s{n},1,{'?' if n == 700 else 2}\n" for n in range(900)]
    with pytest.raises(DataError, match="line 703, column 3"):
        read("# note\nsample,a,b\n" + "".join(lines))


@pytest.mark.parametrize("limit", ["MAX_SAMPLES", "MAX_FEATURES", "MAX_CELLS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(defaults, limit, 1)
    with pytest.raises(DataError, match=r"past the limits.*Split or filter"):
        read(CLEAN)


@pytest.mark.parametrize("samples_in", ["rows", "columns"])
def test_a_large_table_is_held_once_as_float32(tmp_path, monkeypatch, samples_in):
    monkeypatch.setattr(matrix, "FLOAT64_CELLS", 10_000)
    monkeypatch.setattr(matrix, "PIECE_CELLS", 10_000)
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", 50_000)
    monkeypatch.setattr("hdselect.tables.cells.HEAD_CHARACTERS", 10_000)
    values = np.random.default_rng(0).integers(0, 1000, (1000, 2000)) / 1000
    frame = pl.DataFrame(values if samples_in == "rows" else values.T)
    names = pl.Series("id", [f"column_{n}" for n in range(len(frame))])
    frame.insert_column(0, names).write_csv(tmp_path / "table")
    sheet = "id,class\n" + "".join(f"column_{n},{'abc'[n % 10 // 4]}\n" for n in range(1000))
    (tmp_path / "sheet").write_text(sheet)
    options = {"label": "class", "classes": ["a", "b"], "samples_in": samples_in, "jobs": 2}
    read_table(tmp_path / "table", metadata=tmp_path / "sheet", **options)  # loads the kernel
    tracemalloc.start()
    table = read_table(tmp_path / "table", metadata=tmp_path / "sheet", **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * values.size * 4
    np.testing.assert_array_equal(table.matrix, values[np.arange(1000) % 10 < 8].astype("f4"))
    assert np.shares_memory(table.values.to_numpy(), table.matrix)
