"""`gametree assign` and `gametree grade`, from roster to grades."""

import csv
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from pypdf import PdfReader

import gametree as gt
from gametree.classroom.exercise.answer import leaves
from gametree.classroom.exercise.saved_work import METADATA_KEY, SavedWork, question_id
from gametree.classroom.homework import handouts
from gametree.classroom.homework.assignment import Assignment
from gametree.classroom.homework.pdf import visible_text
from gametree.cli import main
from gametree.view.figure.canvas import NoGraphviz

HERE = Path(__file__).parent
PLAIN = "id,name\n001,Ann\n002,Bob\n003,Cy\n"


class Course:
    def __init__(self, home, capsys):
        self.home, self.capsys = home, capsys
        self.folder, self.inbox = home / "hw", home / "in"
        self.inbox.mkdir()

    def run(self, *words, status=0):
        assert main([*map(str, words)]) == status, self.capsys.readouterr()
        return "".join(self.capsys.readouterr())

    def assign(self, roster=PLAIN, *options, pdf=False, seed="tests", status=0):
        if isinstance(roster, str):
            (self.home / "class.csv").write_text(roster, "utf-8")
            roster = self.home / "class.csv"
        if seed and not self.folder.exists():
            options += ("--seed", seed)
        options += () if pdf else ("--no-pdf",)
        return self.run("assign", roster, self.folder, *options, status=status)

    def grade(self, source=None, status=0):
        return self.run("grade", self.folder, source or self.inbox, status=status)

    @property
    def record(self):
        return json.loads(self.read("assignment.json"))

    @property
    def grades(self):
        with (self.folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def hand_in(self, file, whose, **changes):
        answer = self.record["students"][whose]["key"] | {"student": whose} | changes
        (self.inbox / file).write_text(json.dumps(answer), "utf-8")

    def saved(self, student, *, homework=True, time=1, **changes):
        """A student's right answer, with any changes, as the widget saves it."""
        exercise = Assignment.load(self.folder).exercises(student)[0]
        answer = exercise.key | changes
        return SavedWork(question_id(exercise.question), "", homework, time, answer).to_json()

    def notebook(self, student, answer=None, saved=()):
        notebook = json.loads(self.read(f"handouts/notebooks/{student}.ipynb"))
        if answer:
            notebook["cells"][-1]["source"] = f"answer = {answer}"
        for cell, work in zip(notebook["cells"][1::2], saved, strict=False):
            cell["metadata"][METADATA_KEY] = {"work": work}
        return json.dumps(notebook)

    def pages(self, name="handouts/print.pdf"):
        return [visible_text(page) for page in PdfReader(self.folder / name).pages]


@pytest.fixture
def course(tmp_path, capsys):
    return Course(tmp_path, capsys)


def solve(node, alpha=-1e9, beta=1e9, sign=1):
    """The value and the number of leaves read, by a search that shares nothing with gametree."""
    if not isinstance(node, list):
        return sign * node, 1
    best, read = -1e9, 0
    for child in node:
        value, more = solve(child, -beta, -max(alpha, best), -sign)
        best, read = max(best, -value), read + more
        if best >= beta:
            break
    return best, read


@pytest.mark.slow
def test_300_students_from_roster_to_grades(course):
    ids = [f"{number:05}" for number in range(300)]
    course.assign("id,name\n" + "".join(f"{i},Student {i}\n" for i in ids), pdf=True)
    students = course.record["students"]
    assert list(students) == ids
    assert len({str(student["tree"]) for student in students.values()}) == 300
    assert len({solve(student["tree"])[1] for student in students.values()}) == 1
    assert all(solve(s["tree"])[0] == s["key"]["value"] for s in students.values())
    pages = PdfReader(course.folder / "handouts" / "print.pdf").pages
    assert len(pages) == 300 and "Student 00299" in pages[299].extract_text()
    assert len(list(course.folder.glob("handouts/sheets/*.html"))) == 300

    with ZipFile(course.home / "all.zip", "w") as archive:
        for number, student in enumerate(ids[:297]):
            key = students[student]["key"] | ({"pruned": []} if number < 20 else {})
            saved = json.dumps(key | {"student": student})
            archive.writestr(
                f"{number}/work", saved if number % 2 else course.notebook(student, key)
            )
        archive.writestr("again.json", json.dumps(students["00296"]["key"] | {"student": "00296"}))
        archive.writestr("cut.json", '{"student": "00297", "val')
        archive.writestr("untouched.ipynb", course.notebook("00298"))
        archive.writestr("visitor.json", '{"student": "99999", "value": 1}')
        archive.writestr("photo.png", b"\x89PNG")
    said, grades = course.grade(course.home / "all.zip"), course.grades

    assert list(grades) == ids
    assert all(0 < float(grades[i]["score"]) < 1 for i in ids[:20])
    assert {grades[i]["mistake"] for i in ids[:20]} == {"no-pruning"}
    assert {(grades[i]["score"], grades[i]["status"]) for i in ids[20:296]} == {("1", "graded")}
    assert [(grades[i]["score"], grades[i]["status"]) for i in ids[296:]] == [
        ("1", "duplicate"),
        ("0", "broken"),
        ("0", "blank"),
        ("0", "missing"),
    ]
    for name in ("again.json", "cut.json", "untouched", "visitor.json", "photo.png", "00299"):
        assert name in said and name in course.read("report.html")
    assert len(list(course.folder.glob("feedback/*.html"))) == 300
    assert "First mistake" in course.read("feedback/00000.html")


def test_joining_leaving_and_returning_change_no_tree(course):
    course.assign(PLAIN, "--branching", "3", "--depth", "2", "--title", "Week 2")
    first, sheet = course.record["students"], course.read("handouts/sheets/003.html")
    said = course.assign("id,name\n000,Late\n003,Cy\n001,Anne\n")
    assert "Joined: 000" in said and "Withdrawn" in said and "001 is now Anne" in said
    assert course.read("handouts/sheets/003.html") == sheet
    assert not (course.folder / "handouts" / "sheets" / "002.html").exists()
    assert gt.Tree(course.record["students"]["000"]["tree"]).initial.leaves == 9
    course.grade()
    assert list(course.grades) == ["000", "003", "001"]

    course.assign("002", "--add")
    students = course.record["students"]
    assert len(students) == 4 and students["002"] == first["002"]
    assert all(students[i]["tree"] == first[i]["tree"] for i in first)


@pytest.mark.parametrize(
    ("roster", "options", "message"),
    [
        ("1\n2\n3", [], "dropped leading zeros"),
        ("004", [], "--add"),
        (PLAIN, ["--convention", "cs188"], "made with convention=aima"),
        (PLAIN, ["--seed", "other"], "another seed"),
    ],
)
def test_a_second_run_that_would_change_trees_is_refused(course, roster, options, message):
    course.assign()
    record = course.read("assignment.json")
    assert message in course.assign(roster, *options, status=1)
    assert course.read("assignment.json") == record


def test_handouts_without_their_record_are_not_replaced(course):
    course.assign()
    (course.folder / "assignment.json").unlink()
    assert "everyone would get a new tree" in course.assign(status=1)


def test_an_order_that_cannot_be_met_writes_nothing(course):
    assert "impossible" in course.assign(PLAIN, "--pruned", "15", status=1)
    tiny = "--depth", "1", "--low", "1", "--high", "2", "--no-traps"
    assert "only 2 different trees" in course.assign(PLAIN, *tiny, status=1)
    assert not course.folder.exists()


def test_trees_follow_from_the_secret_and_not_from_ids_or_the_rosters_form(course):
    def trees(roster, seed=None):
        shutil.rmtree(course.folder, ignore_errors=True)
        course.assign(HERE / "rosters" / roster, seed=seed)
        return {i: student["tree"] for i, student in course.record["students"].items()}

    assert trees("plain.csv")["001"] != trees("plain.csv")["001"]
    forms = [trees(f"{form}.csv", "s") for form in ("plain", "canvas", "excel-semicolon")]
    assert forms[0] == forms[1] == forms[2]


def test_handouts_hold_neither_key_nor_secret(course):
    course.assign(PLAIN, "--solutions", seed="hush-hush", pdf=True)
    key = course.record["students"]["001"]["key"]
    for name in ("sheets/001.html", "notebooks/001.ipynb"):
        text = course.read(f"handouts/{name}").replace(" ", "").replace("\\", "")
        assert "hush" not in text and json.dumps(key["pruned"]).replace(" ", "") not in text
    pruned = ", ".join(key["pruned"])
    assert pruned in course.pages("keys/solutions.pdf")[0] and pruned not in course.pages()[0]
    assert f"001,Ann,{key['value']},{key['move']},{' '.join(key['pruned'])},1," in course.read(
        "keys/keys.csv"
    )


def test_awkward_names_and_ids_stay_text(course):
    course.assign(HERE / "rosters" / "awkward.csv", "--paper", "letter", pdf=True)
    for page, student in zip(course.pages(), course.record["students"].values(), strict=True):
        assert student["name"] in page
    box = PdfReader(course.folder / "handouts" / "print.pdf").pages[0].mediabox
    assert (box.width, box.height) == (11 * 72, 8.5 * 72)
    course.hand_in("x", "a/b")
    course.grade()
    assert course.grades["001"]["name"] == "'=1+1" and course.grades["a/b"]["score"] == "1"
    files = [path for path in course.folder.rglob("*") if path.suffix in (".html", ".ipynb")]
    assert {path.parent.name for path in files} == {
        "hw",
        "handouts",
        "sheets",
        "notebooks",
        "feedback",
    }
    assert not any("<b>Bold" in path.read_text("utf-8") for path in files)


def test_the_pdf_shows_a_name_or_says_that_it_cannot(course):
    names = ["Étudiante Nguyễn", "Иван", "学生三", "김민수", "\U00018b00"]  # the last is Khitan
    said = course.assign(
        "id,name\n" + "".join(f"s{i},{n}\n" for i, n in enumerate(names)), pdf=True
    )
    for number, (name, page) in enumerate(zip(names, course.pages(), strict=True)):
        assert (name in page) != (f"s{number}" in said.partition("some letters of")[2])


def test_without_graphviz_there_is_all_but_the_pdf(course, monkeypatch):
    def letters_without_font(_):
        raise NoGraphviz

    monkeypatch.setattr(handouts, "letters_without_font", letters_without_font)
    assert "There is no PDF" in course.assign(pdf=True)
    assert len(list(course.folder.glob("handouts/*/*"))) == 6


@pytest.mark.parametrize(
    "options",
    [
        "--algorithm minimax --values",
        "--convention cs188 --ties --root min",
        "--convention fail-hard --values --windows --low -20 --high 20",
    ],
)
def test_the_notebook_sets_the_recorded_exercise(course, options):
    course.assign("001", *options.split(), "--solutions", pdf=True)
    notebook = nbformat.reads(course.notebook("001"), as_version=4)
    nbformat.validate(notebook)
    *setup, last = notebook.cells[1].source.splitlines()
    names = {}
    exec("\n".join([*setup, f"exercise = {last}", notebook.cells[3].source]), names)
    key = course.record["students"]["001"]["key"]
    assert names["exercise"].key == key and names["exercise"].grade(names["answer"]).score == 0
    (course.inbox / "mine.ipynb").write_text(course.notebook("001", key), "utf-8")
    course.grade()
    assert course.grades["001"]["score"] == "1"


def test_whose_answer_it_is(course):
    course.assign("007\nAB1\n01\n001\n002\n003")
    course.hand_in("a", "007", student=7)
    course.hand_in("b", "AB1", student=" ab1 ")
    course.hand_in("c", "01", student=1)
    course.hand_in("002.json", "002", student=None)
    theirs = course.record["students"]["007"]["key"] | {"student": "003"}
    (course.inbox / "d").write_text(course.notebook("007", theirs), "utf-8")
    said = course.grade()
    statuses = [row["status"] for row in course.grades.values()]
    assert statuses == ["graded", "graded", "missing", "missing", "graded", "conflict"]
    assert "unknown: c" in said and "It has the tree of 007" in said


def test_of_two_answers_the_lower_counts_and_a_blank_or_broken_one_does_not(course):
    course.assign()
    course.hand_in("a", "001")
    course.hand_in("b", "001", pruned=[])
    course.hand_in("c", "002")
    course.hand_in("d", "002", pruned=["Z9"])
    (course.inbox / "e").write_text(course.notebook("002"), "utf-8")
    course.hand_in("f", "003", version=2)
    said, grades = course.grade(), course.grades
    assert (grades["001"]["status"], grades["001"]["mistake"]) == ("duplicate", "no-pruning")
    assert (grades["002"]["status"], grades["002"]["score"]) == ("duplicate", "1")
    assert "a (100%)" in said and "can be read whole" in said and "version 2" in said


def test_which_of_a_typed_answer_and_the_saved_work_counts(course):
    course.assign("\n".join("abcdefghijklmn"))
    keys = {student: entry["key"] for student, entry in course.record["students"].items()}
    saved, nodes = (
        course.saved,
        Assignment.load(course.folder).exercises("d")[0].question.reader.nodes,
    )
    respelled = {
        "Value": f" {keys['d']['value']}.0",
        "move": keys["d"]["move"].lower(),
        "pruned": " ".join(
            leaf for name in keys["d"]["pruned"][::-1] for leaf in leaves(nodes[name])
        ),
    }
    notes = {"values": {"B": "<=1"}, "windows": {"C": [1, "inf"]}}
    only_notes = saved("j", value=None, move=None, pruned=[], **notes)
    copies = [saved("l", pruned=[]), saved("l", time=2)]
    practice = [saved("m"), saved("m", time=2, homework=False, pruned=[])]
    cases = {  # what is typed, what is saved, the status, the score and the note
        "a": (None, [saved("a")], "graded", 1, ""),
        "b": ("...", [saved("b")], "graded", 1, ""),
        "c": (keys["c"] | {"pruned": []}, [saved("c")], "graded", 0.5, "(100%) differ in"),
        "d": (respelled, [saved("d", **notes)], "graded", 1, ""),
        "e": (keys["e"], [saved("e", value=-1)], "graded", 1, "The typed answer counts."),
        "f": ("widget.answer", [saved("f")], "graded", 1, "typed answer cannot be read"),
        "g": ({"move": "Z9"}, [saved("g")], "graded", 1, "typed answer cannot be read"),
        "h": (None, [saved("a")], "broken", 0, "about another tree"),
        "i": (None, [saved("a", homework=False)], "blank", 0, ""),
        "j": (None, [only_notes], "blank", 0, ""),
        "k": (None, [saved("k") | {"version": 2}], "broken", 0, "Upgrade gametree"),
        "l": (None, copies, "graded", 1, "with different work (50%, 100%)"),
        "m": (None, practice, "graded", 1, "with different work (100%, 50%)"),
        "n": (keys["n"], [saved("n") | {"answer": 3}], "graded", 1, "saved work is damaged"),
    }
    for student, (typed, works, *_) in cases.items():
        (course.inbox / student).write_text(course.notebook(student, typed, works), "utf-8")
    said, grades, report = course.grade(), course.grades, course.read("report.html")
    for student, (_, _, status, score, note) in cases.items():
        assert (grades[student]["status"], float(grades[student]["score"])) == (status, score)
        is_named = f"{student}, from {student}"
        assert (is_named in said) == (is_named in report) == bool(note)
        for text in (said, report, course.read(f"feedback/{student}.html")):
            assert note in text


def test_saved_work_needs_no_answer_cell_and_does_not_pass_for_another_students(course):
    course.assign()
    notebook = json.loads(course.notebook("001", saved=[course.saved("001")]))
    del notebook["cells"][-1]
    (course.inbox / "mine").write_text(json.dumps(notebook), "utf-8")
    (course.inbox / "copy").write_text(json.dumps(notebook).replace("001", "002"), "utf-8")
    course.grade()
    assert [row["status"] for row in course.grades.values()] == ["graded", "conflict", "missing"]


def test_what_an_instructor_changed_stays(course):
    course.assign()
    (course.folder / "assignment.json").write_text(json.dumps(course.record | {"due": "May"}))
    (course.folder / "handouts" / "sheets" / "001.html").write_text("mine", "utf-8")
    assert "001.html was edited" in course.assign(PLAIN + "004,Di\n")
    assert course.read("handouts/sheets/001.html") == "mine" and course.record["due"] == "May"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "has version 3"),
        ('"students": {', '"students": [', "is damaged"),
        ('"depth"', '"deep"', "has the option 'deep'"),
        ('"name": "Bob"', '"nom": "Bob"', "for '002'"),
        ('"value": ', '"value": 99', "student 001: The key does not fit"),
    ],
)
def test_a_spoilt_record_is_explained(course, old, new, message):
    course.assign()
    text = course.read("assignment.json").replace(old, new)
    (course.folder / "assignment.json").write_text(text, "utf-8")
    assert message in course.grade(status=1)


def test_a_wrongly_guessed_encoding_is_mended_and_the_trees_stay(course):
    (roster := course.home / "greek.csv").write_bytes("id,name\n001,Ελένη\n".encode("cp1253"))
    assert "encoding was guessed" in course.assign(roster)
    before = course.record["students"]["001"]
    assert "was guessed" not in course.assign(roster, "--encoding", "windows-1253")
    assert course.record["students"]["001"] == before | {"name": "Ελένη"}
    assert "Unknown encoding" in course.assign(roster, "--encoding", "greeek", status=1)


def test_files_of_version_1_still_grade(course):
    course.folder.mkdir()
    shutil.copyfile(HERE / "homework-1" / "assignment.json", course.folder / "assignment.json")
    course.grade(HERE / "homework-1" / "submissions")
    assert [(row["score"] == "1", row["mistake"]) for row in course.grades.values()] == [
        (True, ""),
        (False, "no-pruning"),
    ]


@pytest.mark.slow
def test_the_report_fits_on_a_page(course, page):
    course.assign("\n".join(f"s{number}" for number in range(40)))
    for number in range(25):
        course.hand_in(
            f"{number}.json", f"s{number}", **[{}, {"pruned": []}, {"value": 0}][number % 3]
        )
    course.grade()
    page.goto((course.folder / "report.html").as_uri())
    page.pdf(path=course.home / "report.pdf", margin=dict.fromkeys(("top", "bottom"), "15mm"))
    assert len(PdfReader(course.home / "report.pdf").pages) == 1
    page.goto((course.folder / "feedback" / "s1.html").as_uri())
    assert page.locator("img").evaluate("image => image.naturalWidth") > 300


def test_a_handed_out_sheet_comes_back_with_full_marks(course, page):
    course.assign()
    key = course.record["students"]["002"]["key"]
    page.goto((course.folder / "handouts" / "sheets" / "002.html").as_uri())
    for name in key["pruned"]:
        page.get_by_role("combobox", name="Node").select_option(label=name)
        page.get_by_role("button", name="Pruned", exact=True).click()
    page.get_by_role("combobox", name="Best move").select_option(label=key["move"])
    page.get_by_label("Value of A", exact=True).fill(str(key["value"]))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer").click()
    download.value.save_as(course.inbox / download.value.suggested_filename)
    course.grade()
    assert [row["score"] for row in course.grades.values()] == ["0", "1", "0"]
