import csv
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gametree.classroom.homework import roster
from gametree.classroom.homework.roster import read_roster

ROSTERS = Path(__file__).parent / "rosters"
CLASS = {"001": "Ann Lee", "002": "Zoë Day"}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "class.csv").write_bytes(text.encode("utf-8"))
        return read_roster(tmp_path / "class.csv", **options)

    return read


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("plain", {"001": "Student One", "002": "Étudiante Deux", "003": "学生三"}),
        ("canvas", {"001": "One, Student", "002": "Deux, Étudiante", "003": "三, 学生"}),
        ("excel-semicolon", {"001": "Student One", "002": "Étudiante Deux", "003": "Élève Trois"}),
        ("awkward", {"001": "=1+1", "a/b": "<b>Bold</b> & 100%_", "003": 'O\'Student, "Three"'}),
    ],
)
def test_exported_rosters(file, names):
    assert read_roster(ROSTERS / f"{file}.csv").names == names


def test_the_id_column_is_named_and_can_be_chosen():
    [note] = read_roster(ROSTERS / "canvas.csv").notes
    assert "from the column 'SIS User ID'" in note and "'SIS Login ID'" in note
    assert next(iter(read_roster(ROSTERS / "canvas.csv", id_column="id").names)) == "5101"
    assert next(iter(read_roster(ROSTERS / "canvas.csv", usual="SIS Login ID").names)) == "s1"
    with pytest.raises(ValueError, match="The columns are: Student, ID, SIS User ID"):
        read_roster(ROSTERS / "canvas.csv", id_column="Number")


def test_a_repeated_id_is_refused_with_both_lines():
    with pytest.raises(ValueError, match="001 is on line 2 and on line 4"):
        read_roster(ROSTERS / "duplicate-id.csv")


@given(
    mark=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from([[], [["AI 1, spring; all sections"], []], [["Class list", ""]]]),
    gap=st.sampled_from([[], [[]], [["", ""]]]),
    order=st.sampled_from([1, -1]),
)
def test_saving_again_keeps_the_class(
    tmp_path_factory, mark, encoding, end, quoting, above, gap, order
):
    rows = [*above, ["ID", "Name"], ["001", "Lee, Ann"], *gap, ["002", "Zoë Day"], *gap]
    out, path = StringIO(), tmp_path_factory.mktemp("roster") / "class.csv"
    writer = csv.writer(out, delimiter=mark, lineterminator=end, quoting=quoting)
    writer.writerows(row[::order] for row in rows)
    path.write_bytes(out.getvalue().encode(encoding))
    assert read_roster(path).names == {"001": "Lee, Ann", "002": "Zoë Day"}


@pytest.mark.parametrize(
    "text",
    [
        "001,Ann Lee\n002,Zoë Day",
        "Ann Lee\t001\nZoë Day\t002",
        "001 Ann Lee\n002 Zoë Day",
        "id   name\n001  Ann Lee\n002  Zoë Day",
        'sep=;\nStudent No.;Name\n="001";Ann Lee\n\'002;Zoë Day',
        "Matrikelnummer;Name;Vorname\n001;Lee;Ann\n002;Day;Zoë",
        "Student,Name\n001,Ann Lee\n002,Zoë Day",
        "| id | name |\n|---|---|\n| 001 | Ann Lee |\n| 002 | Zoë Day |",
        "```csv\nid,name\n001,Ann Lee\n002,Zoë Day\n```",
        "id,name\n001,Ann Lee\nid,name\n002,Zoë Day\nTotal,2\nExported on: Monday",
        "First name,Surname,ID number,Username\nAnn,Lee,,001\nZoë,Day,,002",
        'Student,ID,SIS User ID\nAnn Lee,7,001\nZoë Day,8,002\n"Student, Test",9,',
    ],
)
def test_typed_and_unusual_tables(read, text):
    assert read(text).names == CLASS


@pytest.mark.parametrize(
    "text",
    [
        "001\n002\n003\n",
        "id\n001\n\n002\n003",
        "001, 002, 003",
        "001 002 003",
        "001;002\n003",
        "Class list for AI 1\n\n001\n002\n003",
        "Kennung\n001\n002\n003",
    ],
)
def test_a_bare_list_of_ids(read, text):
    assert read(text).names == {"001": "", "002": "", "003": ""}


def test_user_names_are_ids_and_a_title_is_reported(read):
    found = read("My class\nann\nbob\ncy2\n")
    assert list(found.names) == ["ann", "bob", "cy2"]
    assert found.notes == ["Line 1 is not a student: My class"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no students"),
        ("id,name\n", "no students"),
        ("id,name\n001,Ann\n,Bob", r"Line 3 \(Bob\) has nothing under 'id'"),
        ("id\nab1\nAB1", "on line 2 and on line 3"),
        ("id,name\n1.23457E+11,Ann", "a spreadsheet has rounded"),
        ('id,name\n001,"Ann\n002,Bob\n', "Line 2 opens a quotation mark"),
        ("name,id\nLee, Ann,001", "Line 2 has 3 cells"),
        ("Name,Section\nAnn Lee,1", "No column looks like ids"),
        ("ann,Ann\nbob,Bob", "several ids, or an id and a name"),
        ("001,a@uni.test\n002,b@uni.test", "several columns that could be the ids"),
        ("id\n" + "7" * 201, "over 200 characters"),
    ],
)
def test_refusals_say_where(read, text, message):
    with pytest.raises(ValueError, match=f"class.csv: .*{message}"):
        read(text)


def test_the_limit_on_students(read, monkeypatch):
    monkeypatch.setattr(roster, "MAX_STUDENTS", 2)
    assert len(read("1\n2").names) == 2
    with pytest.raises(ValueError, match="more than 2 students"):
        read("1\n2\n3")
