"""`gametree grade`: mark the answers to an assignment."""

from argparse import ArgumentParser
from pathlib import Path

from gametree.classroom.homework.assignment import Assignment
from gametree.classroom.homework.gradebook import write_gradebook
from gametree.classroom.homework.grading import grade_class
from gametree.classroom.homework.uploads import read_uploads
from gametree.text import echo


def run(parser: ArgumentParser, argv: list[str]) -> int:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="the folder that `gametree assign` wrote")
    add("submissions", metavar="SUBMISSIONS", help="a folder or zip of answer files and notebooks")
    add("--force", action="store_true", help="replace files that were edited")
    args = parser.parse_args(argv)

    folder, source = Path(args.folder).expanduser(), Path(args.submissions).expanduser()
    assignment = Assignment.load(folder)
    if folder.resolve().is_relative_to(source.resolve()):
        raise ValueError(
            f"{source} holds the assignment itself. Give the submissions their own folder."
        )
    marks, problems = grade_class(assignment, read_uploads(source))
    summary = write_gradebook(folder, marks, problems, title=assignment.title, force=args.force)
    for line in summary.splitlines():
        echo(line)
    return 0
