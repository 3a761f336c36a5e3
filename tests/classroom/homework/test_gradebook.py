import csv
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from gametree.classroom.homework.gradebook import write_gradebook
from gametree.classroom.homework.marks import Mark, Problem
from gametree.classroom.homework.output import file_stem
from gametree.classroom.mistakes import MISTAKES

ANN = Mark("001", "Ann", 1.0, None, "graded", "Right.")
BOB = Mark("002", "Bob", 0.5, "no-pruning", "graded", "Look at C.")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_three_kinds_of_file(tmp_path):
    cy = Mark("003", "Cy", 0, None, "missing", "Nothing came.")
    said = write_gradebook(tmp_path, [ANN, BOB, cy], [Problem("missing", "003 Cy")], title="HW")
    assert rows(tmp_path / "grades.csv") == [
        ["id", "name", "score", "mistake", "status"],
        ["001", "Ann", "1", "", "graded"],
        ["002", "Bob", "0.5", "no-pruning", "graded"],
        ["003", "Cy", "0", "", "missing"],
    ]
    assert "missing: 003 Cy" in said and "2 graded, 1 missing" in said
    report = (tmp_path / "report.html").read_text("utf-8")
    assert MISTAKES["no-pruning"].title in report and "003 Cy" in report
    assert "<b>75%</b> mean" in report  # of the work that came in
    assert "Look at C." in (tmp_path / "feedback" / "002.html").read_text("utf-8")


def test_the_missing_students_share_one_line_and_the_report_has_them_all(tmp_path):
    problems = [Problem("missing", f"s{number}") for number in range(30)]
    said = write_gradebook(tmp_path, [ANN], problems, title="HW")
    (line,) = (line for line in said.splitlines() if line.startswith("missing"))
    assert line.startswith("missing: s0, s1, ") and line.endswith(" more.")
    assert "s29" in (tmp_path / "report.html").read_text("utf-8")


def test_text_stays_text(tmp_path):
    mark = Mark("../<i>", "=1+1", 0.99999, None, "graded", "<script>\x1b[2J\ud800")
    said = write_gradebook(tmp_path / "hw", [mark], [Problem("broken", "<i>\x1b[2J")], title="<i>")
    assert rows(tmp_path / "hw" / "grades.csv")[1][:3] == ["../<i>", "'=1+1", "0.9999"]
    assert "\x1b" not in said
    pages = list(tmp_path.rglob("*.html"))
    assert sorted(page.parent.name for page in pages) == ["feedback", "hw"]
    for page in pages:
        assert not any(bad in page.read_text("utf-8") for bad in ("<i>", "<script", "\x1b"))


@given(st.text(min_size=1) | st.sampled_from(["..", "CON", "nul.x", "a.", "a.new", "C:a", "-rf"]))
def test_any_id_has_a_safe_file_name(student):
    stem = file_stem(student)
    assert stem[0].isalnum() and not set(stem) & set('/\\:*?"<>| ') and len(stem.encode()) < 200
    assert stem.split(".")[0].upper() not in ("CON", "NUL") and not stem.endswith((".", ".new"))
    assert stem != file_stem(f"{student}/")


def test_ids_that_differ_in_case_get_their_own_pages(tmp_path):
    write_gradebook(tmp_path, [replace(ANN, id="ab"), replace(BOB, id="AB")], title="HW")
    assert len({page.name.lower() for page in (tmp_path / "feedback").iterdir()}) == 2


def test_edits_are_kept_and_the_rest_is_brought_up_to_date(tmp_path):
    write_gradebook(tmp_path, [ANN, BOB], title="HW")
    better = [ANN, replace(BOB, score=0.75, feedback="Better.")]
    assert "edited" not in write_gradebook(tmp_path, better, title="HW")
    assert rows(tmp_path / "grades.csv")[2][2] == "0.75"

    for edited, fresh in [("grades.csv", "grades.new.csv"), ("grades.new.csv", "grades.new2.csv")]:
        (tmp_path / edited).write_text("mine", "utf-8")
        said = write_gradebook(tmp_path, [ANN, BOB], title="HW")
        assert "grades.csv was edited" in said and fresh in said
        assert (tmp_path / edited).read_text("utf-8") == "mine"
        assert rows(tmp_path / fresh)[2][2] == "0.5"

    write_gradebook(tmp_path, better, title="HW", force=True)
    assert rows(tmp_path / "grades.csv")[2][2] == "0.75"


def test_a_file_from_elsewhere_is_kept(tmp_path):
    (tmp_path / "report.html").write_text("mine", "utf-8")
    assert "report.new.html" in write_gradebook(tmp_path, [ANN], title="HW")
    assert (tmp_path / "report.html").read_text("utf-8") == "mine"


def test_old_feedback_goes_unless_it_was_edited(tmp_path):
    write_gradebook(tmp_path, [ANN, BOB], title="HW")
    (tmp_path / "feedback" / "002.html").write_text("mine", "utf-8")
    write_gradebook(tmp_path, [], title="HW")
    assert [page.name for page in (tmp_path / "feedback").iterdir()] == ["002.html"]


def test_a_ledger_of_version_1(tmp_path):
    abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # from FIPS 180-2
    ledger = f'{{"version": 1, "files": {{"grades.csv": "{abc}"}}}}'
    (tmp_path / ".gametree.json").write_text(ledger, "utf-8")
    (tmp_path / "grades.csv").write_text("abc", "utf-8")
    assert "edited" not in write_gradebook(tmp_path, [ANN], title="HW")
    assert rows(tmp_path / "grades.csv")[1][0] == "001"
