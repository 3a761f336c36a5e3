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


# By encoding: the name that it is reported under, and given names and family names.
NAMES = {
    "cp1252": ("Windows-1252", "François Marie Hélène Jérôme Pierre Chloé",
               "Lefèvre Martin Dubois Moreau Mercier"),
    "cp1250": ("Windows-1250", "Łukasz Jiří Małgorzata Tomáš Paweł Zdeněk",
               "Wałęsa Dvořák Dąbrowski Černý Wiśniewski"),
    "cp1251": ("Windows-1251", "Иван Пётр Алексей Дмитрий Сергей Юрий",
               "Петров Смирнов Кузнецов Шевченко Соколов"),
    "gbk": ("GBK", "伟 芳 秀英 静 建国 丽娟", "王 李 张 刘 陈"),
    "shift_jis": ("Shift-JIS", "太郎 さくら 翔太 陽子 健一 美咲", "佐藤 鈴木 高橋 田中 渡辺"),
}  # fmt: skip


def saved_class(folder, encoding, size=30, saved_as=None):
    """Write a roster with names that are usual for an encoding. Return its path and its names."""
    given, family = map(str.split, NAMES[encoding][1:])
    pattern = "{1} {0}" if encoding in ("gbk", "shift_jis") else "{0} {1}"
    names = {f"{2026001 + n}": pattern.format(given[n % 6], family[n % 5]) for n in range(size)}
    text = "id,name\r\n" + "".join(f"{student},{name}\r\n" for student, name in names.items())
    (folder / "class.csv").write_bytes(text.encode(saved_as or encoding))
    return folder / "class.csv", names


@pytest.mark.parametrize("size", [3, 30])
@pytest.mark.parametrize("encoding", NAMES)
def test_a_legacy_encoding_is_guessed_and_named(tmp_path, encoding, size):
    path, names = saved_class(tmp_path, encoding, size)
    found = read_roster(path)
    assert found.names == names
    [note] = found.notes
    assert f"guessed to be {NAMES[encoding][0]}" in note and "--encoding" in note
    assert any(f"which gives {name!r}" in note for name in names.values())


def test_a_wrong_guess_shows_in_the_note(tmp_path):
    """Windows-1252 with many accents can be taken for Windows-1250."""
    names = {"1": "José Müller", "2": "François Lefèvre", "3": "Zoë Muñoz", "4": "Søren Åberg"}
    text = "id,name\n" + "".join(f"{student},{name}\n" for student, name in names.items())
    (path := tmp_path / "class.csv").write_bytes(text.encode("cp1252"))
    found = read_roster(path)
    garbled = set(found.names.values()) - set(names.values())
    assert not garbled or any(name in found.notes[0] for name in garbled)
    assert read_roster(path, encoding="windows-1252").names == names


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("encoding", NAMES)
def test_unicode_is_no_guess(tmp_path, encoding, saved_as):
    path, names = saved_class(tmp_path, encoding, 3, saved_as)
    assert (read_roster(path).names, read_roster(path).notes) == (names, [])


def test_an_encoding_can_be_given(tmp_path):
    (path := tmp_path / "class.csv").write_bytes("학번,이름\n001,김민준\n".encode("cp949"))
    found = read_roster(path, encoding="cp949")
    assert (found.names, found.notes) == ({"001": "김민준"}, [])


@pytest.mark.parametrize(
    ("encoding", "message"),
    [
        ("klingon", "Unknown encoding 'klingon'. Give --encoding a name such as"),
        ("hex", "Unknown encoding 'hex'"),
        ("utf-8", "class.csv is not text in utf-8. Give another --encoding"),
    ],
)
def test_an_unknown_or_impossible_encoding_is_refused(tmp_path, encoding, message):
    with pytest.raises(ValueError, match=message):
        read_roster(saved_class(tmp_path, "cp1251")[0], encoding=encoding)


def test_utf_8_that_is_given_another_encoding_is_pointed_out(read):
    assert read("id,name\n001,Zoë", encoding="utf-8-sig").notes == []
    [note] = read("id,name\n001,Zoë", encoding="cp1252").notes
    assert "looks like UTF-8" in note


def test_a_refusal_names_the_guess(tmp_path):
    (path := tmp_path / "class.csv").write_bytes("id,name\n,Иван Петров\n".encode("cp1251"))
    with pytest.raises(ValueError, match=r"Line 2 .* guessed to be Windows-1251"):
        read_roster(path)


def test_the_id_column_is_named_and_can_be_chosen():
    [note] = read_roster(ROSTERS / "canvas.csv").notes
    assert "from the column 'SIS User ID'" in note and "'SIS Login ID'" in note
    assert next(iter(read_roster(ROSTERS / "canvas.csv", id_column="id").names)) == "5101"
    assert (
        next(iter(read_roster(ROSTERS / "canvas.csv", default_column="SIS Login ID").names)) == "s1"
    )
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
