"""Joining metadata, and what makes a class."""

import pytest

from hdselect import read_table
from hdselect.errors import DataError, OptionError

TABLE = "id,s1,s2,s3\ng1,1,2,3\ng2,4,5,6\n"


@pytest.fixture
def read(tmp_path):
    def read(table, metadata=None, **options):
        (tmp_path / "table").write_text(table, encoding="utf-8")
        if metadata is not None:
            options["metadata"] = tmp_path / "sheet"
            options["metadata"].write_text(metadata, encoding="utf-8")
        return read_table(tmp_path / "table", **options)

    return read


def labelled(*labels, heading="class"):
    rows = (f"s{number},{number}.5,{label}\n" for number, label in enumerate(labels))
    return f"id,g,{heading}\n" + "".join(rows)


@pytest.mark.parametrize(
    "sheet",
    [
        "id,state\ns3,c\nextra,d\ns1,a\ns2,b\n",
        "sample-id\tstate\n#q2:types\tcategorical\ns2\tb\ns1\ta\ns3\tc\n",
        "#SampleID\tstate\n#a remark\ns2\tb\ns1\ta\ns3\tc\n",
        "# a source\n# study\tsample_id\tstate\nx\ts3\tc\nx\ts2\tb\nx\ts1\ta\n",
        "#SampleID\ttype\tstate\ns2\tsample\tb\ns1\tblank\ta\ns3\tsample\tc\n",
        "# by me, today\nbarcode,state\ns3,c\ns1,a\ns2,b\n",
        "# by me, today\nid,state\ns3,c\ns1,a\ns2,b\n",
        "Study 3, final\nid,state\ns3,c\ns1,a\ns2,b\n",
        "sample,s2,s3,s1\nage,1,2,3\nstate,b,c,a\n",
        '"age" "state"\n"s3" 1 "c"\n"s1" 2 "a"\n"s2" 3 "b"\n',
        '"age","state"\n"s3",1,"c"\n"s1",2,"a"\n"s2",3,"b"\n',
        'id;state;note\ns3;c;"two\nlines"\ns1;a\ns2;b;\n;;\n',
    ],
)
def test_joined_by_id(read, sheet):
    table = read(TABLE, sheet, label="state")
    assert table.labels.to_dict() == {"s1": "a", "s2": "b", "s3": "c"}
    assert table.values.loc["s3"].tolist() == [3, 6]


def test_numbered_samples_do_not_join_on_another_number(read):
    table = "#OTU ID\t1\t2\t3\nx\t1\t2\t3\n"
    sheet = "visit,sample_id,state\n1,3,c\n2,2,b\n3,9,z\n"
    assert read(table, sheet, label="state").labels.to_dict() == {"2": "b", "3": "c"}
    assert read(table, sheet, label="state", id_column="visit").labels.tolist() == ["c", "b", "z"]
    with pytest.raises(DataError, match="no sample ID matches"):
        read(table, "id,visit,state\nS1,1,a\nS2,2,b\n", label="state")
    with pytest.raises(DataError, match="--id-column 'nothing'"):
        read(table, sheet, id_column="nothing")


def test_suffix(read):
    table, sheet = "clade_name,s1_profile,s2_profile\ns__x,1,2\n", "id,state\ns1,a\ns2,b\n"
    with pytest.raises(DataError, match=r"'s1_profile'.*'s1'.*--strip-suffix=_profile"):
        read(table, sheet, label="state")
    assert read(table, sheet, label="state", strip_suffix="_profile").samples == ["s1", "s2"]


def test_samples_without_metadata_or_label_are_named(read):
    table = read(TABLE, "id,state\ns1,a\ns2,NA\n", label="state")
    assert (table.samples, table.matrix.tolist()) == (["s1"], [[1, 4]])
    assert "Samples not in the metadata (1): 's3'." in table.notes
    assert "Samples left out for having no label (2): 's2', 's3'." in table.notes


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,state\ns1,a\ns2,b\ns1,b\n", "sheet: duplicate sample IDs: 's1'"),
        ("id,kind\ns1,a\ns2,b\n", "no column 'state'.*'kind'"),
        ("id,state,state\ns1,a,x\ns2,b,y\n", r"'state \(column 3\)'"),
        ("id,note,state\ns1,x,a\ns2,x, y,b\ns3,x,a\n", "line 3 has 4 cells"),
        ('id,state\ns1,"a\ns2,b\ns3,c\n', "line 2 is never closed"),
        ("id,state\ns1,NA\ns2,\n", "no sample has a value in 'state'"),
    ],
)
def test_faulty_metadata(read, sheet, message):
    with pytest.raises(DataError, match=message):
        read(TABLE, sheet, label="state")


def test_spellings_of_a_class(read):
    table = read(labelled("CRC", "crc", "CRC ", "", "NA", "très sain", "tre\u0300s  sain"))
    assert table.labels.value_counts().tolist() == [3, 2]
    assert table.labels["s1"] == "CRC"
    assert table.samples == ["s0", "s1", "s2", "s5", "s6"]


@pytest.mark.parametrize("heading", ["label", "CRC"])
def test_zero_and_one_are_classes(read, heading):
    table = read(labelled(0, 1, "1.0", "", heading=heading))
    assert (table.features, table.labels.tolist(), table.positive) == (["g"], ["0", "1", "1"], "1")
    relabelled = read(labelled(0, 1, heading=heading), "id,state\ns0,a\ns1,b\n", label="state")
    assert relabelled.features == ["g"]


def test_a_column_called_label_is_kept_as_typed(read):
    assert read(labelled("0.5", "007", heading="label")).labels.tolist() == ["0.5", "007"]


def test_a_numeric_last_column_is_a_feature_unless_named(read):
    presence = "sample,a,b\nx,0,1\ny,1,0\n"
    for content in (presence, "sample,a,b\nx,0.5,1.5\ny,1,0\n"):
        assert read(content).labels is None
        with pytest.raises(DataError, match=r"no class column.*--label.*--metadata"):
            read(content, require_labels=True)
    assert read(presence, label="b").features == ["a"]


def test_the_tables_own_class_stays_with_metadata(read):
    table = read(labelled("a", "b"), "id,age,class\ns1,30,other\n")
    assert table.labels.tolist() == ["a", "b"]
    assert table.column("age").dropna().to_dict() == {"s1": "30"}
    with pytest.raises(DataError, match="--metadata"):
        read(labelled("a", "b")).column("age")


@pytest.mark.parametrize(
    ("case", "other"),
    [
        *[("CRC", "control"), ("ADHD", "Healthy donor"), ("adenoma", "Normal"), ("1", "0")],
        *[("IBD", "nonIBD"), ("Responder", "non-responder"), ("yes", "no"), ("b", "a")],
    ],
)
def test_the_case_class(read, case, other):
    table = read(labelled(case, other))
    assert table.positive == read(labelled(other, case)).positive == case
    assert any(note.startswith(f"The case class is {case!r}, because") for note in table.notes)
    assert read(labelled(case, other), positive=other.upper()).positive == other


def test_classes(read):
    three = labelled("a", "b", "c", "a")
    assert read(three).positive is None
    assert read(three, classes=["A", "c"]).samples == ["s0", "s2", "s3"]
    with pytest.raises(DataError, match=r"--classes names 'd'.*'a', 'b', 'c'"):
        read(three, classes=["a", "d"])
    with pytest.raises(OptionError, match="--positive needs two"):
        read(three, positive="a")
    with pytest.raises(DataError, match="limit is 100 classes"):
        read(labelled(*(f"c{n}" for n in range(101))), require_labels=True)


@pytest.mark.parametrize("name", ["subject", "subject_id", "Patient ID", "host_subject_id"])
def test_subjects(read, name):
    assert read(TABLE, f"id,{name}\ns1,p\ns2,p\ns3,q\n").subject_column == name
    assert read(TABLE, f"id,{name}\ns1,p\ns2,\ns3,\n").subject_column is None
    own = read(f"id,{name},g,class\na,07,1,x\nb,07,2,y\n")
    assert (own.features, own.column(name).tolist()) == (["g"], ["07", "07"])
