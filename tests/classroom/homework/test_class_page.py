"""The one page for a whole class, and the sheet and the notebook of several questions."""

import csv
import json
import re
import shutil
import zlib
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gametree.classroom.homework.assignment import Assignment
from gametree.classroom.homework.handouts import write_files
from gametree.classroom.homework.output import OutputFolder
from gametree.classroom.homework.questions import read_questions
from gametree.classroom.homework.roster import Roster
from gametree.cli import main

QUESTIONS = Path(__file__).parent / "homework-2" / "questions.toml"
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
ROSTER = "Student ID,name,email\n0070,Ann Lee,ann@example.edu\n0120,Bob Ray,bob@example.edu\n"


def assign(home, *options, roster=ROSTER):
    (home / "class.csv").write_text(roster, "utf-8")
    words = ["assign", home / "class.csv", home / "hw", "--seed", "hush-hush", "--no-pdf", *options]
    assert main([*map(str, words)]) == 0
    return Assignment.load(home / "hw")


def class_page(assignment):
    return assignment.folder / "handouts" / "homework.html"


def scores(assignment, inbox):
    assert main(["grade", str(assignment.folder), str(inbox)]) == 0
    lines = (assignment.folder / "grades.csv").read_text("utf-8-sig").splitlines()
    return {row["id"]: row["score"] for row in csv.DictReader(lines)}


def enter_id(page, typed):
    if (change := page.get_by_role("button", name="Change id")).is_visible():
        change.click()
    page.get_by_label("Your id").fill(typed)
    page.keyboard.press("Enter")


def work(page, sheet, exercise, *, by_touch=False):
    """Enter the right answer, with the pointer and the keys. The value is left without Enter."""

    def point_at(name):
        body = sheet.locator(f'[data-node="{name}"] > .gt-body')
        body.evaluate("(it) => it.closest('.gt-stage').scrollIntoView({ block: 'center' })")
        (body.tap if by_touch else body.click)(force=True)  # its text lies over it

    key = exercise.key
    for name in key["pruned"]:
        if by_touch:
            # A wide tree is partly off a phone's screen, and the menu brings a node into view.
            sheet.get_by_role("combobox", name="Node").select_option(label=name)
            page.wait_for_timeout(400)  # or two taps in one place would count as a double tap
        point_at(name)
        if sheet.locator(f'[data-node="{name}"]').get_attribute("data-status") != "pruned":
            button = sheet.get_by_role("button", name="Pruned", exact=True)
            button.tap() if by_touch else page.keyboard.press("x")
    sheet.get_by_role("combobox", name="Best move").select_option(label=key["move"])
    if by_touch:
        sheet.get_by_label(f"Value of {exercise.tree.initial.name}", exact=True).tap()
    else:
        point_at(exercise.tree.initial.name)
    page.keyboard.type(str(key["value"]))


def work_all(page, exercises, **how):
    sheets = page.locator(".gt-worksheet")
    expect(sheets).to_have_count(len(exercises))
    for sheet, exercise in zip(sheets.all(), exercises, strict=True):
        work(page, sheet, exercise, **how)


def save(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer").last.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def serious_findings(page):
    report = pytest.importorskip("axe_playwright_python.sync_playwright").Axe().run(page).response
    return [rule for rule in report["violations"] if rule["impact"] in ("serious", "critical")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "device", "theme"),
    [
        (["--questions", QUESTIONS], LAPTOP, "light"),
        (["--questions", QUESTIONS], PHONE, "dark"),
        ([], LAPTOP, "dark"),
        ([], PHONE, "light"),
    ],
)
def test_the_one_file_from_id_to_full_marks(browser, tmp_path, options, device, theme):
    assignment = assign(tmp_path, *options)
    alone = shutil.copy(class_page(assignment), tmp_path / "download.html")
    looks = {"color_scheme": theme, "reduced_motion": "reduce"}
    with browser.new_context(offline=True, **looks, **device) as context:
        page = context.new_page()
        page.goto(alone.as_uri())
        expect(page.get_by_text("under “Student ID”. It has 4 digits.")).to_be_visible()
        page.keyboard.type("0121\n")
        expect(page.get_by_role("alert")).to_contain_text("There are no questions for “0121”")
        assert serious_findings(page) == []
        enter_id(page, "120")
        expect(page.get_by_text("Questions for 0120 (you typed 120)")).to_be_visible()
        work_all(page, assignment.exercises("0120"), by_touch=device is PHONE)
        page.reload()
        assert save(page, tmp_path / "in").name == "answer-0120.json"
        expect(page.get_by_role("status").last).to_contain_text("Hand in that file")
        assert serious_findings(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert scores(assignment, tmp_path / "in") == {"0070": "0", "0120": "1"}


@pytest.mark.slow
def test_what_is_typed_finds_one_student_or_none(page, tmp_path):
    known_as = {
        "007": {"login": "alee", "email": "Ann@Example.edu", "canvas": "55"},
        "AB12": {"login": "007", "email": "office@example.edu"},
        "Weiß": {"login": "9", "email": "office@example.edu"},
    }
    ids = ["007", "AB12", "Weiß", "01", "001", "009", "0042", "Mary Ann"]
    assignment = Assignment.new(tmp_path, {"branching": 3, "depth": 2}, "tests")
    assignment.enrol(Roster(dict.fromkeys([*ids, "042"], "")))
    assignment.enrol(Roster(dict.fromkeys(ids, ""), known_as=known_as))
    with OutputFolder(tmp_path) as output:
        write_files(assignment, output)
    page.goto(class_page(assignment).as_uri())
    found = {
        " 007 ": "007",
        "7": "007",
        "#007": "007",
        "\uff10\uff10\uff17\u200b": "007",
        "ALEE": "007",
        "ann@example.edu": "007",
        "ab 12": "AB12",
        "WEISS": "Weiß",
        "01": "01",
        "mary  ann": "Mary Ann",
    }
    for typed, student in found.items():
        enter_id(page, typed)
        assert [json.loads(save(page, tmp_path).read_bytes())["tree"]] == assignment.trees(student)
    refused = dict.fromkeys(["1", "9", "042", "42", "office@example.edu"], "exactly one student")
    refused |= dict.fromkeys(["55", "70", "0007", "<b>", "constructor"], "There are no questions")
    for typed, message in refused.items():
        enter_id(page, typed)
        expect(page.get_by_role("alert")).to_contain_text(f"“{typed}”")
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.locator(".gt-worksheet")).to_have_count(0)


@pytest.mark.slow
def test_two_students_share_a_computer_and_the_file_is_made_again(page, tmp_path):
    assignment = assign(tmp_path, "--questions", QUESTIONS)
    values = page.get_by_label("Value of A", exact=True)
    page.goto(class_page(assignment).as_uri())
    for student, value in (("0070", "6"), ("0120", "8")):
        enter_id(page, student)
        expect(values.first).to_have_value("")
        values.first.fill(value)
    downloads = []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    with page.expect_download():
        page.keyboard.press("Control+s")
    expect(page.get_by_role("status").first).to_contain_text("question 2 has no value and no move")

    assign(tmp_path, "--add", "--title", "Renamed", roster="0001")
    page.reload()
    expect(values.first).to_have_value("8")
    enter_id(page, "70")
    expect(values.first).to_have_value("6")
    assert downloads == ["answer-0120.json"]
    other_tab = page.context.new_page()
    other_tab.goto(class_page(assignment).as_uri())
    expect(other_tab.get_by_label("Your id")).to_be_focused()


@pytest.mark.slow
def test_a_sheet_saves_and_loads_all_its_questions_or_none(page, tmp_path):
    assignment = assign(tmp_path, "--questions", QUESTIONS)
    page.goto((assignment.folder / "handouts" / "sheets" / "0070.html").as_uri())
    first = page.get_by_label("Value of A", exact=True).first
    first.fill("2,5")
    page.get_by_role("button", name="Save answer").last.click()
    expect(first).to_be_focused()
    page.keyboard.press("Escape")
    work_all(page, assignment.exercises("0070"))
    file = save(page, tmp_path / "in")
    saved = json.loads(file.read_bytes())
    assert saved.keys() == {"version", "student", "saved", "answers"}
    assert [answer["tree"] for answer in saved["answers"]] == assignment.trees("0070")
    assert scores(assignment, tmp_path / "in")["0070"] == "1"

    page.evaluate("localStorage.clear()")
    page.reload()
    for change, message in (
        ({"student": "0120"}, "belongs to 0120"),
        ({"answers": saved["answers"][:2]}, "one answer for each question"),
        ({"answers": saved["answers"][::-1]}, "about another tree"),
        ({"answers": [*saved["answers"][:2], {"move": "Z9"}]}, "no node called Z9"),
    ):
        (tmp_path / "other.json").write_text(json.dumps(saved | change), "utf-8")
        page.locator("[type=file]").set_input_files(tmp_path / "other.json")
        expect(page.get_by_role("status").first).to_contain_text(message)
        expect(first).to_have_value("")
    page.locator("[type=file]").set_input_files(file)
    expect(first).to_have_value("6")
    assert json.loads(save(page, tmp_path).read_bytes())["answers"] == saved["answers"]


@pytest.mark.slow
def test_a_notebook_of_several_questions_is_graded_with_no_pasting(lab, tmp_path):
    assignment = assign(tmp_path, "--questions", QUESTIONS)
    notebook = assignment.folder / "handouts" / "notebooks" / "0120.ipynb"
    page = lab.open(notebook, height=4000, reduced_motion="reduce")
    work_all(page, assignment.exercises("0120"))
    page.keyboard.press("Enter")
    lab.save()
    (tmp_path / "in").mkdir()
    shutil.copyfile(lab.path, tmp_path / "in" / "mine.ipynb")
    assert scores(assignment, tmp_path / "in") == {"0070": "0", "0120": "1"}


def test_the_page_is_small_and_tells_nothing_of_the_class(tmp_path):
    def page_for(ids, folder):
        assignment = Assignment.new(folder, read_questions(QUESTIONS).questions, "hush-hush")
        known_as = {student: {"email": f"{student}@example.edu"} for student in ids}
        assignment.enrol(Roster(dict.fromkeys(ids, "Zoe Quill"), known_as=known_as))
        with OutputFolder(folder) as output:
            write_files(assignment, output)
        return class_page(assignment).read_text("utf-8")

    ids = [f"stud{number}" for number in range(20)]
    text = page_for(ids, tmp_path / "a")
    assert text == page_for(ids[::-1], tmp_path / "b")
    assert len(text) - len(page_for(ids[:10], tmp_path / "c")) < 10 * 700
    table = zlib.decompress(b64decode(re.search(r'"packed":"(.*?)"', text)[1])).decode()
    assert not re.search(r"stud\d|Quill|example\.edu|hush", text + table)
    for asked in json.loads(table)["questions"]:
        assert asked.keys() == {"question", "tree", "heading"}
        assert asked["question"].keys() == {"nodes", "plies", "parts", "task"}


def test_names_that_differ_only_in_case_come_back_as_they_were_marked(page, tmp_path):
    file = tmp_path / "case.toml"
    file.write_text('[[question]]\ntree = {A = ["b", "B"], b = [1, 2], B = [3, 4]}', "utf-8")
    assignment = assign(tmp_path, "--questions", file)
    page.goto(class_page(assignment).as_uri())
    enter_id(page, "bob@example.edu")
    work_all(page, assignment.exercises("0120"))
    page.reload()
    assert json.loads(save(page, tmp_path / "in").read_bytes())["answers"][0]["move"] == "B"
    assert scores(assignment, tmp_path / "in")["0120"] == "1"
