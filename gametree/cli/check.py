"""`gametree check`: grade a class's own search functions."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from textwrap import wrap

from loky import cpu_count

from gametree.classroom.codecheck.batch import Submission
from gametree.classroom.codecheck.helper_files import Rank
from gametree.classroom.codecheck.jobs import Task, check_all
from gametree.classroom.codecheck.rubric import Rubric
from gametree.classroom.codecheck.students import by_file, by_student, read_submissions
from gametree.classroom.codecheck.worker import PICTURE_CAPTION
from gametree.classroom.homework.earlier_marks import EarlierMarks, Work
from gametree.classroom.homework.gradebook import displayable, write_gradebook
from gametree.classroom.homework.marks import Mark
from gametree.classroom.homework.output import OutputFolder
from gametree.classroom.homework.owners import ClassList
from gametree.classroom.homework.platforms import SentFile
from gametree.classroom.homework.roster import read_roster
from gametree.cli import results, student_code
from gametree.progress import in_terminal
from gametree.search.convention import NAMES
from gametree.text import echo
from gametree.usercode.program import usual_spelling

WIDTH = 80  # characters in a printed line


def run(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    Rubric.named(args.algorithm, args.convention, args.turns)  # this refuses a wrong option
    # Whatever can be refused is refused before the long checks.
    folder = OutputFolder(args.output).folder
    roster = class_list = owners = None
    if args.roster:
        roster = read_roster(args.roster, id_column=args.id_column, encoding=args.encoding)
        class_list = ClassList(roster.names, roster.known_as)
    returning = results.return_to(args, roster, {it: it for it in roster.names} if roster else {})
    work = Work(usual_spelling(args.algorithm), returning.column.title if returning else "")
    earlier = EarlierMarks(folder, _rules(args), work=work, fresh=args.fresh)
    algorithm = usual_spelling(args.algorithm)
    submissions, problems = read_submissions(args.files, class_list, args.function, algorithm)
    if class_list:
        owners = class_list.sort(submissions, {})
        owners.check_not_empty()

    marks_by_file, page, diagnosis = _check(submissions, args)
    if roster and owners:
        marks, found = by_student(marks_by_file, owners, roster.names)
    else:
        marks, found = by_file(marks_by_file)
    is_alone = len(marks) == 1
    marks, problems, notes = earlier.fill_in(marks, problems + found, is_whole_class=bool(roster))
    title = args.function or "Code check"
    summary = write_gradebook(
        args.output, marks, problems, title=title, force=args.force, page=page, returning=returning
    )
    earlier.save(marks)
    lines = [*(roster.notes if roster else []), *summary.splitlines(), *notes]
    if diagnosis:
        if is_alone:  # the diagnosis says this already
            said = tuple(f"{it.kind}: {it.subject}." for it in found)
            lines = [line for line in lines if not line.startswith(said)]
        lines = [*_wrapped(diagnosis), "", *lines]
    for line in lines:
        echo(displayable(line))
    return 0


def _check(
    submissions: Mapping[SentFile, Submission], args: Namespace
) -> tuple[dict[SentFile, Mark], str, str]:
    """Each file's mark. If there is only one search, also its page and its diagnosis."""
    student_code.warn()
    # A project's folder may have other scripts, with no search, and it is still one submission.
    every = list(submissions.values())
    searching = [it for it in every if it.rank < Rank.USES_GAME] or every
    only = searching[0].id if len(searching) == 1 else None
    task = Task(
        args.function, args.algorithm, args.convention, args.turns, args.timeout, args.memory, only
    )
    marks, page, diagnosis = {}, "", ""
    for file, (mark, steps) in zip(submissions, check_all(every, task, args.jobs), strict=True):
        marks[file] = mark
        if mark.id == only:
            page, diagnosis = steps, mark.feedback.removesuffix(PICTURE_CAPTION)
        if in_terminal():
            end = "\n" if len(marks) == len(every) else ""
            print(f"\rChecked {len(marks)} of {len(every)}", end=end, file=sys.stderr)
    return marks, page, diagnosis


def _rules(args: Namespace) -> str:
    """The options on which a mark depends."""
    names = ("function", "algorithm", "convention", "turns")
    return " ".join(f"--{name} {value}" for name in names if (value := getattr(args, name)))


def _wrapped(message: str) -> list[str]:
    """The lines to print. An indented line belongs to a table, and stays as it is."""
    lines = message.strip().split("\n")
    return [part for line in lines for part in (wrap(line, WIDTH) if line[:1].strip() else [line])]


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    add, usual = parser.add_argument, "(default: %(default)s)"
    student_code.add_options(parser)
    add("--function", metavar="NAME", help="a function, class or Class.method (default: found)")
    algorithms = "minimax, alphabeta or expectiminimax"
    add("--algorithm", default="alphabeta", metavar="NAME", help=f"{algorithms} {usual}")
    add("--convention", metavar="NAME", help=f"{NAMES} (default: either tie rule)")
    add("--turns", default="alternate", choices=["alternate", "any"], help=usual)
    add("--timeout", type=float, default=30, metavar="SECONDS", help=f"for each check {usual}")
    add("-j", "--jobs", type=int, default=cpu_count(), metavar="N", help=f"files at once {usual}")
    add("-o", "--output", default="grades", metavar="FOLDER", help=f"for results {usual}")
    results.add_options(parser, "the class, as the platform exports it; each student gets a row")
    args = parser.parse_args(argv)
    student_code.check_options(args, "alphabeta")
    if not 0 < args.timeout <= 86_400:
        raise ValueError("--timeout must be more than 0 seconds, and at most a day.")
    results.check_options(args)
    if args.jobs < 1:
        raise ValueError("--jobs must be at least 1.")
    return args
