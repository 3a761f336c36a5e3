"""What students are given, under `handouts/`, and what they are not, under `keys/`."""

from collections.abc import Iterator

from gametree.classroom.exercise.question import task
from gametree.classroom.homework.assignment import Assignment
from gametree.classroom.homework.booklet import Page, booklet, lacking
from gametree.classroom.homework.notebook import homework_notebook
from gametree.classroom.homework.outbox import Outbox, file_stem
from gametree.classroom.homework.sheet import sheet_page
from gametree.files import csv_text
from gametree.text import show_number
from gametree.view.figure.build import trace_spec
from gametree.view.figure.canvas import NoGraphviz

PRINT, SOLUTIONS = "handouts/print.pdf", "keys/solutions.pdf"
PRINTED_LEAVES = 64  # more are too small to read on a page


def write_files(assignment: Assignment, outbox: Outbox) -> None:
    """A sheet and a notebook for each student, and the table of keys."""
    keys = [["id", "name", "value", "move", "pruned", "page", "file"]]
    for page, (student, entry) in enumerate(assignment.students.items(), 1):
        exercise, name, stem = assignment.exercise(student), entry["name"], file_stem(student)
        sheet = sheet_page(
            exercise, student=student, name=name, title=assignment.title, tree=entry["tree"]
        )
        notebook = homework_notebook(assignment, student, exercise)
        outbox.write(f"handouts/sheets/{stem}.html", sheet)
        outbox.write(f"handouts/notebooks/{stem}.ipynb", notebook)
        key = exercise.key
        answer = str(key["value"]), key["move"], " ".join(key["pruned"])
        keys.append([student, name, *answer, str(page), stem])
    outbox.write("keys/keys.csv", csv_text(keys))
    outbox.sweep("handouts/*/*", "keys/*.csv")


def write_pdfs(assignment: Assignment, outbox: Outbox, names: list[str], paper: str) -> list[str]:
    """Write those of `PRINT` and `SOLUTIONS` that are named, and say what could not be done."""
    notes = []
    leaves = assignment.options["branching"] ** assignment.options["depth"]
    if names and leaves > PRINTED_LEAVES:
        notes.append(f"There is no PDF: a page holds {PRINTED_LEAVES} leaves, and not {leaves}.")
    elif names:
        try:
            notes += _unprintable(assignment)
            for name in names:
                pages = _pages(assignment, solved=name == SOLUTIONS)
                outbox.write(name, booklet(pages, title=assignment.title, paper=paper))
        except NoGraphviz:
            notes.append("There is no PDF: it needs Graphviz. Run `pip install 'pygraphviz>=2'`.")
    outbox.sweep("handouts/*.pdf", "keys/*.pdf")  # of the class as it once was
    return notes


def _pages(assignment: Assignment, *, solved: bool) -> Iterator[Page]:
    for student, entry in assignment.students.items():
        exercise = assignment.exercise(student)
        tree, key = trace_spec(exercise._trace, question=not solved), exercise.key
        tree.caption = []
        foot = [
            (f"Value of {exercise.tree.initial.name}", show_number(key["value"])),
            ("Best move", key["move"]),
            *[("Pruned", ", ".join(key["pruned"]) or "nothing")] * ("pruned" in exercise._parts),
        ]
        title = f"{assignment.title} · solution" if solved else assignment.title
        foot = [(label, right if solved else "") for label, right in foot]
        yield Page(title, entry["name"], student, task(exercise), tree, foot)


def _unprintable(assignment: Assignment) -> list[str]:
    texts = {student: student + entry["name"] for student, entry in assignment.students.items()}
    texts["the title"] = assignment.title
    missing = lacking(texts.values())
    if spoilt := [whose for whose, text in texts.items() if missing & set(text)]:
        return [
            f"No font on this computer has {' '.join(sorted(missing)[:8])}, so the PDF shows boxes "
            f"for some letters of: {', '.join(spoilt)}. Install one, such as Noto, and run this "
            "again. Sheets and notebooks are not affected."
        ]
    return []
