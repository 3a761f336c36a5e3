"""Whose file is whose, in `gametree check`."""

import csv
import os
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from classroom.downloads import CLASS, NAMES, SAMPLES, download, grades_in, roster_for
from classroom.programs import FLAG, MINIMAX, PRELUDE, edit

from gametree.classroom.codecheck.students import by_student, submissions_in
from gametree.classroom.homework.gradebook import write_gradebook
from gametree.classroom.homework.marks import Mark
from gametree.classroom.homework.owners import ClassList
from gametree.classroom.homework.platforms import sent_files
from gametree.classroom.homework.roster import read_roster
from gametree.classroom.homework.uploads import Upload, read_sources
from gametree.cli import main

ROSTER = {"007": "Bond", "ada": "Ada", "ada.king": "King", "12": "", "lee": "Kim", "al": "Ann Lee"}
ONE, TWO, THREE = CLASS
GOOD = PRELUDE + edit(FLAG, "search", "alphabeta")
NEEDY = edit(GOOD, "from math import inf", "from util import inf")


def matched(scores, names=ROSTER):
    """The rows and problems for files with these names and scores. `None` is a broken file."""
    files = sent_files(Upload(name, source="/in") for name in scores)
    marks = {
        file: Mark(name, "", score or 0, None, "broken" if score is None else "graded", "Well.")
        for file, (name, score) in zip(files, scores.items(), strict=True)
    }
    return by_student(marks, ClassList(names, {}).sort(files, {}), names)


def check(*words, status=0):
    assert main(["check", *words]) == status
    rows = grades_in(Path("grades")) if not status else {}
    return {id: (row["score"], row["status"]) for id, row in rows.items()}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")

    return write


@pytest.mark.parametrize(
    ("file", "student"),
    [
        ("007", "007"),
        ("bondjames_LATE_007_99812_search", "007"),
        ("Lab 2 - ADA", "ada"),
        ("ada.king_search", "ada.king"),
        ("12/search.py", "12"),
        ("12/007.py", "12"),
        ("late/lee.py", "lee"),
        ("smithjo_555_99812_lab-12.py", "12"),
        ("Ann Lee - lab 4.py", "al"),
        ("Ann Lee_12_assignsubmission_file_/ada.py", "al"),
    ],
)
def test_an_id_is_found_as_a_whole_word(file, student):
    rows, problems = matched({file: 1})
    assert [(row.id, row.name) for row in rows] == list(ROSTER.items())
    assert [row.id for row in rows if row.score] == [student]
    assert [problem.kind for problem in problems] == ["missing"] * 5


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("adam_123", "no id"),
        ("ada_lab_12", "12 or ada"),
        ("lee_search.py", "al or lee"),
        ("smithjo_007_99812_ada.py", "nobody of that name or id"),
    ],
)
def test_a_file_of_nobody_or_of_two_keeps_its_own_row(file, said):
    rows, problems = matched({file: 1})
    assert [row.id for row in rows if row.score] == [file]
    assert (problems[0].kind, problems[0].subject) == ("unknown", file)
    assert said in problems[0].detail


def test_the_lowest_of_several_counts_but_not_a_broken_one():
    files = {"ada-1": 1, "ada-2": 0.5, "12-a": None, "12-b": 1}
    rows, problems = matched(files, {"ada": "", "12": ""})
    assert [(row.score, row.status) for row in rows] == [(0.5, "duplicate"), (1, "graded")]
    assert [problem.detail for problem in problems] == [
        "There are 2 files with the search: ada-1, ada-2. The lowest counts."
    ]


def test_a_canvas_download_is_graded_by_its_roster(tmp_path):
    file = tmp_path / "deuxetudiante_5102_99812_search.py"
    file.write_text(PRELUDE + MINIMAX, encoding="utf-8")
    canvas = Path(__file__).parents[1] / "homework/rosters/canvas.csv"
    roster = ["--roster", str(canvas), "--id-column", "ID"]
    assert main(["check", str(file), "--function", "search", "-o", str(tmp_path), *roster]) == 0
    rows = list(csv.reader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert 0.5 < float(rows[2].pop(2)) < 1  # right values, and too many leaves
    assert rows[1:] == [
        ["5101", "One, Student", "0", "", "missing"],
        ["5102", "Deux, Étudiante", "no-pruning", "graded"],
        ["5103", "三, 学生", "0", "", "missing"],
    ]
    feedback = (tmp_path / "feedback/5102.html").read_text("utf-8")
    assert "Deux, Étudiante" in feedback
    assert "the right search of that tree" in feedback


def test_a_stray_file_is_not_counted_as_a_student(tmp_path):
    rows, problems = matched({"ada": 1, "notes": 0.5}, {"ada": ""})
    assert "1 student: 1 graded." in write_gradebook(tmp_path, rows, problems, title="Lab")
    assert "notes,,0.5,,unknown" in (tmp_path / "grades.csv").read_text("utf-8")
    assert "<b>100%</b> mean" in (tmp_path / "report.html").read_text("utf-8")


def submissions(sources, roster=None):
    class_list = roster and ClassList(roster.names, roster.known_as)
    files = sent_files(read_sources(Path(source).resolve() for source in sources))
    sent = {file.upload.path: file for file in files}
    found, _ = submissions_in(sent, class_list, None, "alphabeta")
    if not class_list:
        return {it.id: it for it in found}
    by_file = {sent[it.upload]: it for it in found}
    return {
        student: [(by_file[file].text, by_file[file].files) for own in each for file in own]
        for student, each in class_list.sort(by_file, {}).files.items()
    }


@pytest.mark.parametrize(
    ("files", "sources", "ids"),
    [
        ("subs/9001.py subs/late/9003.py", "subs", "9001 9003"),
        ("subs/9001.py subs/moved/9003.py", "subs", "9001 9003"),
        ("subs/ada.py subs/late/bo.py subs/late/cy.py", "subs", "ada bo cy"),
        ("subs/9001/search.py", "subs", "9001"),
        ("subs/9001/search.py", "subs/9001", "9001"),
        ("subs/9001/search.py", "subs/9001/search.py", "9001"),
        ("subs/ada/src/search.py", "subs", "ada"),
        ("work/search.py", "work/search.py", "search"),
        ("sec1/ada/search.py sec1/bo/search.py sec2/cy/search.py", "sec1 sec2", "ada bo cy"),
        ("a/9001/x.py a/9002/9001.py b/9003/x.py", "a b", "9001 9002 9003"),
        ("sec1/search.py sec2/search.py", "sec1 sec2", "sec1 sec2"),
        ("ada/x.py bo/x.py", "ada bo", "ada bo"),
    ],
)
def test_ids_without_a_roster(write, files, sources, ids):
    write(dict.fromkeys(files.split(), GOOD))
    assert list(submissions(sources.split())) == ids.split()


@pytest.mark.slow
@pytest.mark.parametrize("folders", ["sec1/9001 sec1/9002 sec2/9003", "sec1/a sec1/b sec2/c"])
def test_each_student_has_their_own_helper(write, folders):
    for folder, infinity in zip(folders.split(), (10**6, 0, 10**6), strict=True):
        write({f"{folder}/search.py": NEEDY, f"{folder}/util.py": f"inf = {infinity}"})
    assert [score == "1" for score, _ in check("sec1", "sec2").values()] == [True, False, True]


def test_a_download_without_a_roster_has_the_platforms_ids_and_names(write):
    rows = check(str(SAMPLES / "canvas-submissions.zip"))
    assert {id: score == "1" for id, (score, _) in rows.items()} == {
        "9101": True, "9102": False, "9103": True,
    }  # fmt: skip
    assert grades_in(Path("grades"))["9103"]["name"] == "threesample"


@pytest.mark.parametrize("platform", NAMES)
def test_no_file_from_one_student_reaches_anothers_submission(write, platform):
    write({"class.csv": roster_for(platform)})
    for seed in range(30):
        draw = Random(seed)
        sender, *others = draw.sample(CLASS, 3)
        files = [(it, "search.py", f"{NEEDY}# {it.number}") for it in others[: draw.randint(1, 2)]]
        files.append((others[0], "util.py", "inf = 99"))
        honest = submissions([download("a.zip", platform, files)], read_roster("class.csv"))
        assert all(found[0][0].endswith(student) for student, found in honest.items())
        for _ in range(3):
            other = draw.choice(others)
            name = draw.choice(["util.py", "search.py", f"{other.number}.py", f"{other.login}.py"])
            disguise = draw.choice([None, *NAMES.values()])
            files.append((sender, disguise(other, 59, name) if disguise else name, GOOD))
        found = submissions([download("a.zip", platform, files)], read_roster("class.csv"))
        assert found.pop(sender.number) and found == honest, seed


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace"])
def test_the_latest_attempt_counts_and_has_the_earlier_helpers(write, platform):
    write({"class.csv": roster_for(platform)})
    again = "-1" * (platform == "canvas")
    files = [(ONE, f"util{again}.py", "inf = 99"), (ONE, "search.py", GOOD)]
    download("a.zip", platform, [*files, (ONE, f"search{again}.py", NEEDY)])
    [(text, helpers)] = submissions(["a.zip"], read_roster("class.csv"))["9101"]
    assert (text, helpers["util.py"]) == (NEEDY, b"inf = 99")


@pytest.mark.parametrize("inner", ["search.py", "v2/search.py"])
def test_the_latest_of_canvass_zips_counts(write, capsys, inner):
    write({"class.csv": roster_for("canvas")})
    for name, member, text in (("1_hw", "search.py", PRELUDE + MINIMAX), ("2_hw-1", inner, GOOD)):
        with ZipFile(f"onesample_9102_80000{name}.zip", "w") as archive:
            archive.writestr(member, edit(text, "search", "alphabeta") if name == "1_hw" else text)
    assert check("*.zip", "--roster", "class.csv")["9101"] == ("1", "graded")
    assert "the latest counts: onesample_9102_800002_hw-1.zip" in capsys.readouterr().out


@pytest.mark.slow
def test_a_corrected_file_replaces_the_earlier_one(write, capsys):
    write({"class.csv": "9001", "in/9001.py": PRELUDE + MINIMAX, "late/9001.py": GOOD})
    assert check("in", "late", "--roster", "class.csv")["9001"][1] == "duplicate"
    assert "in/9001.py, late/9001.py. The lowest" in capsys.readouterr().out
    os.utime("in/9001.py", (10**9, 10**9))
    assert check("in", "late", "--roster", "class.csv")["9001"] == ("1", "graded")
    assert "the latest counts: late/9001.py" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("other", [["--column", "Lab 5"], ["--algorithm", "minimax"]])
def test_the_marks_of_another_lab_are_not_kept(write, capsys, other):
    write({"class.csv": "9001\n9002", "9001.py": GOOD, "9002.py": GOOD})
    options = "--roster", "class.csv", "--points", "10", "--column", "Lab 4"
    check("9001.py", *options)
    assert check("9002.py", *options, "--column", "lab 4")["9001"] == ("1", "graded")
    assert check("9002.py", *options, *other)["9001"] == ("0", "missing")
    assert "were for alphabeta in the column lab 4, so none is kept" in capsys.readouterr().out
    assert Path("grades/upload.csv").read_text("utf-8").splitlines()[1] == "9001,"


@pytest.mark.slow
def test_a_late_file_and_files_of_nobody(write, capsys):
    write({"class.csv": "9001\n9002\n9003", "9001.py": GOOD, "9002.py": GOOD, "x.py": GOOD})
    full, missing = ("1", "graded"), ("0", "missing")
    check("9001.py", "--roster", "class.csv")
    assert [*check("9002.py", "--roster", "class.csv").values()] == [full, full, missing]
    assert "Kept the earlier mark of 1 student" in capsys.readouterr().out
    check("x.py", "--roster", "class.csv", status=1)
    assert "x.py. Its name has no id from the roster" in capsys.readouterr().err
    check("9002.py", "--roster", "class.csv", "--convention", "aima")
    assert "Some of those are for --algorithm alphabeta --turns" in capsys.readouterr().out
    assert list(check("x.py")) == ["9001", "x"]  # the mark of 9002 is for other options
    assert check("9002.py", "--fresh") == {"9002": full}
