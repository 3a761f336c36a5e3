"""An exercise as one HTML file that works offline, saves an answer file and holds no key."""

from gametree.classroom.exercise.exercise import Exercise
from gametree.classroom.exercise.question import question
from gametree.view.page import html_page


def sheet_page(
    exercise: Exercise, *, student: str, name: str, title: str, tree: object = None
) -> str:
    """The sheet for one student, whose id goes into the file that it saves.

    So does `tree`, as the assignment records it, so that last week's file is not marked this week.
    """
    data = {"question": question(exercise), "student": student, "name": name, "tree": tree}
    return html_page(title, "worksheet-page.js", "worksheet.css", data)
