"""`gametree grade` gives each file to the student who sent it, and to no other."""

import csv
import json
import os
import re
import sys
from random import Random
from zipfile import ZipFile

import pytest
import yaml
from classroom.downloads import CLASS, NAMES, SAMPLES, Person, download, grades_in, roster_for

from gametree.classroom.homework.assignment import Assignment
from gametree.cli import main

ONE, TWO, THREE = CLASS
QUESTIONS = """
[[question]]
points = 4
tree = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"

[[question]]
points = 6
random = true
"""


class Course:
    def __init__(self, home, capsys):
        self.home, self.capsys, self.folder = home, capsys, home / "hw"

    def assign(self, roster, *, questions=False):
        if isinstance(roster, str):
            (self.home / "class.csv").write_text(roster, "utf-8")
            roster = self.home / "class.csv"
        options = ["--no-pdf", "--seed", "tests"]
        if questions:
            (self.home / "questions.toml").write_text(QUESTIONS, "utf-8")
            options += ["--questions", str(self.home / "questions.toml")]
        assert main(["assign", str(roster), str(self.folder), *options]) == 0
        self.assignment = Assignment.load(self.folder)
        self.capsys.readouterr()

    def sheet(self, whose, *, wrong=False, labelled=True, **fields):
        """What a student's sheet saves. A wrong answer prunes nothing, and gets half marks."""
        answers = [
            exercise.key | ({"pruned": []} if wrong else {}) | ({"tree": tree} if labelled else {})
            for exercise, tree in zip(
                self.assignment.exercises(whose), self.assignment.trees(whose), strict=True
            )
        ]
        body = {"version": 2, "answers": answers} if self.assignment.points else answers[0]
        return json.dumps({"student": whose} | body | fields)

    def grade(self, *words, status=0):
        assert main(["grade", str(self.folder), *map(str, words)]) == status
        return "".join(self.capsys.readouterr())

    def grade_download(self, platform, files, *options, status=0):
        return self.grade(download(self.home / "all.zip", platform, files), *options, status=status)

    def write(self, files):
        for name, text in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text, "utf-8")

    def feedback(self, student):
        page = (self.folder / "feedback" / f"{student}.html").read_text("utf-8")
        return re.sub(r"<img[^>]*>", "", page.partition("<body>")[2])

    @property
    def marks(self):
        return [(row["score"], row["status"]) for row in grades_in(self.folder).values()]


@pytest.fixture
def course(tmp_path, capsys):
    return Course(tmp_path, capsys)


FULL, HALF, MISSING = ("1", "graded"), ("0.5", "graded"), ("0", "missing")


@pytest.mark.parametrize("platform", NAMES)
@pytest.mark.parametrize("questions", [False, True])
def test_handing_in_anothers_sheet_touches_only_the_sender(course, platform, questions):
    course.assign(roster_for(platform), questions=questions)
    said = course.grade_download(platform, [
        (ONE, "answer-9101.json", course.sheet("9101")),
        (TWO, "answer-9101.json", course.sheet("9101", wrong=True)),
        (THREE, "mine.json", course.sheet("9103", wrong=True, student=None)),
    ])  # fmt: skip
    assert course.marks == [FULL, ("0", "conflict"), HALF]
    assert "It has the tree of 9101. It is not counted, and as the work of 9101 it would" in said
    assert not re.search("9101|One", course.feedback("9102"))
    assert not re.search("9102|Two|another", course.feedback("9101"))


def test_anothers_id_is_marked_only_if_the_tree_shows_whose_work_it_is(course):
    course.assign(roster_for("canvas"))
    said = course.grade_download("canvas", [
        (ONE, "a.json", course.sheet("9101", student="a slip")),
        (TWO, "a.json", course.sheet("9102", student="9101")),
        (THREE, "a.json", course.sheet("9103", student="9101", labelled=False)),
    ])  # fmt: skip
    assert course.marks == [FULL, ("1", "conflict"), ("0", "conflict")]
    assert "as the work of 9103 it would score 100%" in said


def hostile_files(course, draw, sender):
    """Files whose names and contents point at the other students."""
    for _ in range(draw.randint(1, 3)):
        other = draw.choice([it for it in CLASS if it is not sender])
        name = draw.choice([f"{other.number}.json", f"answer-{other.number}.json", other.name])
        disguise = draw.choice([None, *NAMES.values()])
        name = disguise(other, 59, name) if disguise else name
        text = draw.choice([
            course.sheet(other.number, wrong=draw.random() < 0.5, saved="2099-01-01T00:00:00Z"),
            course.sheet(other.number, labelled=False, student=other.login),
            course.sheet(sender.number, student=other.number),
            course.sheet(other.number)[:30],
            "",
        ])  # fmt: skip
        yield sender, name, text
    people = {f"submission_{it.canvas}": {":submitters": [{":sid": other.number}]} for it in CLASS}
    yield sender, draw.choice(["", "export/"]) + "submission_metadata.yml", yaml.dump(people)


@pytest.mark.slow
@pytest.mark.parametrize("platform", NAMES)
def test_no_file_from_one_student_changes_anothers_mark(course, platform):
    course.assign(roster_for(platform))
    for seed in range(25):
        draw = Random(seed)
        sender = draw.choice(CLASS)
        others = [it for it in CLASS if it is not sender]
        honest = [
            (it, "answer.json", course.sheet(it.number, wrong=draw.random() < 0.2))
            for it in others[: draw.randint(1, 2)]
        ]
        outcomes = []
        for files in (honest, [*honest, *hostile_files(course, draw, sender)]):
            course.grade_download(platform, files, "--fresh")
            rows = grades_in(course.folder)
            outcomes.append([(rows[it.number], course.feedback(it.number)) for it in others])
        assert outcomes[0] == outcomes[1], seed
        assert not any(it.number in course.feedback(sender.number) for it in others), seed


def test_a_sender_whom_the_roster_cannot_place_does_not_lower_a_mark(course):
    course.assign("001\n002\n003")
    said = course.grade_download("brightspace", [
        (ONE, "a.json", course.sheet("001")),
        (TWO, "a.json", course.sheet("001", wrong=True)),
        (THREE, "a.json", course.sheet("003")),
    ])  # fmt: skip
    assert course.marks == [FULL, MISSING, FULL]
    assert "unsure: 001. The roster does not tell which of Sample One (69102) and" in said


def test_somebody_who_left_the_class_is_not_taken_for_a_namesake(course):
    course.assign(roster_for("canvas"))
    gone = ONE._replace(canvas="7777")
    files = [(gone, "a.json", course.sheet("9101")), (TWO, "a.json", course.sheet("9102"))]
    assert "(7777), who is not on the roster" in course.grade_download("canvas", files)
    assert course.marks == [MISSING, FULL, MISSING]


def test_namesakes_are_told_apart_by_their_sheets(course):
    twin = Person("Sample", "One", "5", "5555", "five")
    course.assign(roster_for("typed", [ONE, twin]))
    files = [(ONE, "a.json", course.sheet("9101")), (twin, "a.json", course.sheet("5", wrong=True))]
    course.grade_download("brightspace", files)
    assert course.marks == [FULL, HALF]


@pytest.mark.parametrize("last_is_wrong", [False, True])
@pytest.mark.parametrize("clue", ["canvas", "blackboard", "brightspace", "saved", "copy", "clock"])
def test_the_latest_sheet_counts(course, clue, last_is_wrong):
    course.assign(roster_for(clue))
    times = [{"saved": f"2026-10-0{day}T10:00:00Z"} if clue == "saved" else {} for day in (1, 2)]
    first = course.sheet("9101", wrong=not last_is_wrong, **times[0])
    last = course.sheet("9101", wrong=last_is_wrong, **times[1])
    if clue in NAMES:
        said = course.grade_download(clue, [(ONE, "z.json", first), (ONE, "a.json", last)])
    else:
        names = ("in/a (9).json", "in/a (10).json") if clue == "copy" else ("in/z", "in/a")
        course.write(dict(zip(names, (first, last), strict=True)))
        if clue == "clock":
            os.utime(course.home / "in/z", (10**9, 10**9))
        said = course.grade(course.home / "in")
    assert course.marks[0] == (HALF if last_is_wrong else FULL)
    assert "The latest counts" in said and "The latest counts" in course.feedback("9101")


@pytest.mark.parametrize("questions", [False, True])
@pytest.mark.parametrize("has_record", [False, True])
def test_a_late_file_leaves_the_rest_of_the_class_alone(course, questions, has_record):
    course.assign(roster_for("typed"), questions=questions)
    course.write({"in/a": course.sheet("9101", wrong=True), "late": course.sheet("9102")})
    course.grade(course.home / "in")
    row, page = grades_in(course.folder)["9101"], course.feedback("9101")
    if not (has_record or questions):  # as in a folder that the first release graded
        (course.folder / ".gametree-marks.json").unlink()
    for _ in range(2):
        said = course.grade(course.home / "late")
        assert "Kept the earlier mark of 1 student" in said and "missing: 9101" not in said
        assert course.marks == [HALF, FULL, MISSING]
        assert (grades_in(course.folder)["9101"], course.feedback("9101")) == (row, page)
    assert "Kept" not in course.grade(course.home / "late", "--fresh")
    assert course.marks == [MISSING, FULL, MISSING]
    assert "Kept" not in course.grade(course.home / "late", course.home / "in")
    assert course.marks == [HALF, FULL, MISSING]


def test_every_mark_that_falls_is_listed(course):
    course.assign(roster_for("brightspace"))
    course.grade_download("brightspace", [(ONE, "a.json", course.sheet("9101"))])
    said = course.grade_download("brightspace", [(ONE, "a.json", course.sheet("9101", wrong=True))])
    assert "lowered: 9101 (Sample One). An earlier run gave 100%, and this one 50%" in said
    assert course.marks[0] == HALF


@pytest.mark.parametrize("name", [("Some", "Body"), ("Sample", "One")])
def test_a_later_file_from_another_sender_lowers_no_mark(course, name):
    course.assign(roster_for("brightspace"))
    course.grade_download("brightspace", [(ONE, "a.json", course.sheet("9101"))])
    page, other = course.feedback("9101"), Person(*name, "1", "4444", "x")
    said = course.grade_download("brightspace", [(other, "a", course.sheet("9101", wrong=True))])
    assert (course.marks[0], course.feedback("9101")) == (FULL, page)
    assert "The earlier mark stays" in said
    assert ("Brightspace has it from Some Body" in said) == (name[0] == "Some")


def test_a_kept_mark_follows_new_points(course):
    course.assign(roster_for("typed"), questions=True)
    answers = json.loads(course.sheet("9101"))
    answers["answers"][0]["pruned"] = []
    course.write({"a": json.dumps(answers), "late": course.sheet("9102")})
    course.grade(course.home / "a")
    course.write({"questions.toml": QUESTIONS.replace("points = 4", "points = 14")})
    words = [
        course.home / "class.csv",
        course.folder,
        "--questions",
        course.home / "questions.toml",
    ]
    assert main(["assign", *map(str, words), "--no-pdf"]) == 0
    assert "have feedback for 4 + 6 points" in course.grade(course.home / "late")
    row = grades_in(course.folder)["9101"]
    assert [row[it] for it in ("score", "points", "q1", "q2")] == ["0.65", "13", "7", "6"]
    report = (course.folder / "report.html").read_text("utf-8")
    assert "1 of 2 have full marks" in report and "mean 10.5 of 14" in report


def test_a_late_upload_leaves_a_cell_that_was_changed_on_the_platform(course):
    course.assign(roster_for("canvas"))
    course.grade_download("canvas", [(it, "a.json", course.sheet(it.number)) for it in CLASS])
    lines = zip(roster_for("canvas").splitlines(), ("HW (5)", "EX", "", "3"), strict=True)
    course.write({"new.csv": "\n".join(map(",".join, lines)), "late": course.sheet("9103")})
    options = "--roster", course.home / "new.csv", "--column", "HW", "--points", "10"
    said = course.grade(course.home / "late", *options)
    assert [row[-1] for row in table(course.folder / "upload.csv")[1:]] == ["EX", "10", "10"]
    assert "keeps the roster's own entry for 9101," in said
    assert "will not take the feedback for 9103," in said


def test_another_weeks_download_changes_nothing(course):
    course.assign(roster_for("canvas"))
    course.grade_download("canvas", [(it, "a.json", course.sheet(it.number)) for it in CLASS])
    files = [(it, "a.json", course.sheet(it.number, tree=[[1, 2], [3, 4]])) for it in CLASS]
    assert "3 of these 3 students" in course.grade_download("canvas", files, status=1)
    assert course.marks == [FULL] * 3


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard"])
@pytest.mark.parametrize("senders", [CLASS, [TWO]])
def test_a_download_in_a_folder_that_is_named_like_a_student(course, platform, senders):
    course.assign(roster_for(platform))
    files = [(it, "a.json", course.sheet(it.number)) for it in senders]
    (course.home / "9101").mkdir()
    download(course.home / "9101/all.zip", platform, files)
    assert "9101 is named like the student 9101" in course.grade(course.home / "9101", status=1)


def test_short_canvas_ids_are_taken_only_with_the_right_name(course):
    people = [it._replace(canvas=str(number)) for number, it in enumerate(CLASS, 4)]
    course.assign(roster_for("canvas", people))
    course.write({
        "in/onesample_4_17_a.json": course.sheet("9101", student=None),
        "in/lab_5_2_a.json": course.sheet("9103"),
    })  # fmt: skip
    course.grade(course.home / "in")
    assert course.marks == [FULL, MISSING, FULL]


def test_blackboards_title_is_what_all_the_prefixes_start_with(course):
    course.assign(roster_for("blackboard"))
    stranger = ONE._replace(login="j_one")
    files = [(stranger, "a.json", course.sheet("9102")), (THREE, "a.json", course.sheet("9103"))]
    assert "from j_one, who is not on the roster" in course.grade_download("blackboard", files)
    assert course.marks == [MISSING, MISSING, FULL]


@pytest.mark.parametrize(
    "name", ["HW_s_one_poging_2026-10-05-09-00-00_a", "61-51 - Sample One- Oct 5, 2026 110 PM - a"]
)
def test_other_forms_of_prefix(course, name):
    course.assign(roster_for("blackboard"))
    course.write({f"in/{name}": course.sheet("9101", student=None)})
    course.grade(course.home / "in")
    assert course.marks[0] == FULL


def test_a_record_of_marks_of_version_1(course):
    course.assign(roster_for("typed"), questions=True)
    record = (SAMPLES.parent / "marks-1.json").read_text("utf-8")
    course.write({"hw/.gametree-marks.json": record, "late": course.sheet("9102")})
    course.grade(course.home / "late")
    assert [*grades_in(course.folder)["9101"].values()][2:] == [
        "0.7", "no-pruning", "graded", "7", "4", "3",
    ]  # fmt: skip
    course.write({"hw/.gametree-marks.json": record.replace("score", "mark")})
    assert "is damaged. Grade everyone with --fresh" in course.grade(course.home / "late", status=1)


def test_when_nobody_matches_nothing_is_written(course):
    course.assign(roster_for("canvas"))
    stranger = Person("Some", "Body", "1", "4444", "x")
    said = course.grade_download("canvas", [(stranger, "a.json", course.sheet("9101"))], status=1)
    assert "Canvas has it from bodysome (4444), who is not on the roster" in said
    assert not (course.folder / "grades.csv").exists()


def test_points_and_the_worked_answer(course):
    course.assign(roster_for("typed"), questions=True)
    answers = json.loads(course.sheet("9101"))
    answers["answers"][0]["pruned"] = []
    course.write({"in/a": json.dumps(answers)})
    course.grade(course.home / "in")
    assert (course.folder / "grades.csv").read_text("utf-8-sig").splitlines()[:3] == [
        "id,name,score,mistake,status,points,q1,q2",
        "9101,Sample One,0.8,no-pruning,graded,8,2,6",
        "9102,Sample Two,0,,missing,0,0,0",
    ]
    page = course.feedback("9101")
    assert "8 of 10 points (80%)" in page and "Question 1: 2 of 4 points" in page
    file = course.folder / "feedback/9101.html"
    assert file.read_text("utf-8").count("<img") == 1
    course.grade(course.home / "in", "--reveal")
    assert file.read_text("utf-8").count("<img") == 3


# Each roster, its platform, the column to fill, and the name of One's feedback in the zip.
ROUND_TRIPS = [
    ("canvas-gradebook.csv", "canvas", "Lab 4", "onesample_9101_800001_feedback.html"),
    ("canvas-gradebook-split-names.csv", "canvas", "Lab 4 (90001)", "onesample_9101_800001_"),
    ("moodle-worksheet.csv", "moodle", "Grade", "Sample One_7001_assignsubmission_file/feedback"),
    ("moodle-grades.csv", "moodle", "Lab 4", "Sample One_7001_assignsubmission_file/feedback"),
    ("blackboard-gradecenter.csv", "blackboard", "Lab 4", "Lab 4_login1_attempt"),
    ("blackboard-gradecenter.xls", "blackboard", "Lab 4", "Lab 4_login1_attempt"),
    ("brightspace-grades.csv", "brightspace", "Lab 4", "60001-500001 - Sample One"),
    ("gradescope-roster.csv", "gradescope", "Lab 4", "submission_700001/"),
    ("google-classroom-grades.csv", "blackboard", "Lab 4", "Lab 4_login1_attempt"),
]


def table(path):
    data = path.read_bytes()
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig")
    return list(csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ","))


@pytest.mark.slow
@pytest.mark.parametrize("command", ["grade", "check"])
@pytest.mark.parametrize(("roster", "platform", "column", "feedback"), ROUND_TRIPS)
def test_each_platform_from_roster_to_upload(course, command, roster, platform, column, feedback):
    options, source = ["--column", column, "--points", "10"], f"{platform}-submissions.zip"
    if command == "check":
        options += ["--roster", str(SAMPLES / roster), "-o", str(course.folder)]
        assert main(["check", str(SAMPLES / source), *options]) == 0
    else:
        course.assign(SAMPLES / roster, questions=True)
        one, two, *_ = course.assignment.students
        sheets = [course.sheet(one), course.sheet(two, wrong=True)]
        with ZipFile(SAMPLES / source) as sample, ZipFile(course.home / source, "w") as answers:
            for name in sample.namelist():
                if not name.endswith(".py"):
                    answers.writestr(name, sample.read(name))
                elif sheets:
                    answers.writestr(f"{name[:-3]}.json", sheets.pop(0))
        course.grade(course.home / source, *options)
    assert course.marks[0] == FULL and course.marks[1][1] == "graded"
    lower = float(course.marks[1][0])
    before, after = table(SAMPLES / roster), table(course.folder / "upload.csv")
    place = next(at for at, heading in enumerate(after[0]) if column in heading)
    assert len(before) == len(after)
    assert [row[:place] + row[place + 1 :] for row in after] == [
        row[:place] + row[place + 1 :] for row in before
    ]
    cells = {
        word: row[place] for row in after for word in ("One", "Two") if word in " ".join(row[:3])
    }
    assert lower < 1 and float(cells["One"]) == 10
    assert float(cells["Two"]) == pytest.approx(10 * lower, abs=0.006)
    with ZipFile(course.folder / "feedback.zip") as archive:
        assert archive.namelist()[0].startswith(feedback)
        assert "100%" in archive.read(archive.namelist()[0]).decode().partition("<body>")[2]


def test_the_upload_goes_to_a_newer_export_and_has_the_earlier_marks(course):
    course.assign(SAMPLES / "moodle-grades.csv")
    name = "in/Sample One_7001_assignsubmission_file/a.json"
    course.write({name: course.sheet("0000001"), "late": course.sheet("0000002", wrong=True)})
    course.grade(course.home / "in")
    assert "needs --points" in course.grade(course.home / "late", "--column", "New", status=1)
    newer = "--roster", SAMPLES / "moodle-worksheet.csv"
    course.grade(course.home / "late", *newer, "--column", "Grade")
    assert [float(row[4]) for row in table(course.folder / "upload.csv")[1:]] == [10, 5]
    with ZipFile(course.folder / "feedback.zip") as archive:
        assert archive.namelist()[0] == "Sample One_7001_assignsubmission_file/feedback.html"
    course.grade(course.home / "late")
    assert not (course.folder / "upload.csv").exists()  # it would have the old marks


def test_only_gradescopes_export_needs_pyyaml(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "yaml", None)
    assert main(["check", str(SAMPLES / "gradescope-submissions.zip"), "-o", str(tmp_path)]) == 1
    assert "needs pyyaml, which `pip install pyyaml` adds" in capsys.readouterr().err
    assert main(["check", str(SAMPLES / "canvas-submissions.zip"), "-o", str(tmp_path)]) == 0
