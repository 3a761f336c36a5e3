"""`check_search`: try a student's function on many trees, and explain a failure on a small one."""

import os
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from math import inf
from pathlib import Path
from time import monotonic
from types import EllipsisType, NoneType

from gametree.classroom.codecheck.cs50.check import check_module
from gametree.classroom.codecheck.estimates import notes_on_estimates
from gametree.classroom.codecheck.example import Example
from gametree.classroom.codecheck.investigate import FAIL_HARD_NOTE, Investigation
from gametree.classroom.codecheck.leaves import Style
from gametree.classroom.codecheck.programs import check_program
from gametree.classroom.codecheck.report import Diagnosis, View, tell
from gametree.classroom.codecheck.rubric import TIE_RULES, Attempt, Flaw, Rubric
from gametree.classroom.codecheck.trials import Shape, Trial, shrink, size_of
from gametree.search.catalogue import innermost
from gametree.search.convention import Convention
from gametree.usercode.adapter import Adapter
from gametree.usercode.courses import aima
from gametree.usercode.courses.cs50 import TicTacToePlayer
from gametree.usercode.courses.cs188 import PacmanAgent
from gametree.usercode.program import Program
from gametree.usercode.signature import CannotCall, Function, name_of, takes_depth
from gametree.usercode.stub import is_stub

MAX_SECONDS = 20  # for all the trials together, and as much again for shrinking
FAILURES_TO_SHRINK = 2  # the smallest of the results is shown


def check_search(
    function: Program,
    algorithm: str = "alphabeta",
    convention: Convention | str | None = None,
    turns: str = "alternate",
    *,
    name: str | None = None,
) -> Diagnosis:
    """Test your own `"minimax"`, `"alphabeta"` or `"expectiminimax"`, and see where it goes wrong.

    The function is run on many trees, with depth limits if it takes a depth. Its value, its move
    and the leaves that it reads are judged. With no `convention`, either rule for ties passes.
    `turns="any"` adds trees where MIN starts, or a player moves twice.

    `function` may also be a class, a module or the path of a file, and may be written for CS188,
    CS50 or aima-python. If it has several searches, `name` says which one to check.

    The report is true if the function passes, and has `passed`, `score`, `mistake`, `mistakes`,
    `tree` and `message`. In a notebook it shows your search beside the right one.

    >>> def search(game, state):
    ...     if game.is_terminal(state):
    ...         return game.utility(state)
    ...     values = [search(game, game.result(state, move)) for move in game.actions(state)]
    ...     return max(values) if game.to_move(state) == 1 else min(values)
    >>> check_search(search, "minimax").passed
    True
    >>> check_search(search, "alphabeta").mistake
    'no-pruning'
    """
    rubric = Rubric.named(algorithm, convention, turns)
    return check_program(function, algorithm, name, lambda it: check_against(rubric, it)[0])


def check_against(
    rubric: Rubric, function: Function, seconds: float = inf
) -> tuple[Diagnosis, list[View]]:
    """The report on a function and, if it failed, the searches that the report shows.

    `seconds` is the time that is left. A CS50 module is tried on as many positions as fit in it.
    """
    if isinstance(function, NoneType | EllipsisType):
        return _not_written("The function"), []
    if not callable(function):
        raise TypeError(
            f"check_search takes the function itself, not {function!r:.40}. "
            "Write check_search(my_search), with no brackets after its name."
        )
    # Hide what the function prints: on a hundred trees, it would be longer than the report.
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        if isinstance(function, TicTacToePlayer):
            return check_module(function, seconds)
        try:
            return _check(function, rubric)
        except CannotCall as error:
            return Diagnosis(False, 0, "crash", None, str(error)), []


def _check(function: Function, rubric: Rubric) -> tuple[Diagnosis, list[View]]:
    rubric, function = rubric.for_program(function), _counting_plies(function)
    name, attempts, deadline = name_of(function), [], monotonic() + MAX_SECONDS
    for trial in rubric.trials(limited=takes_depth(function)):
        attempt = Attempt.of(function, trial)
        if attempt.seen.outcome == "too-long":  # the machine may only have been busy
            attempt = Attempt.of(function, trial)
        attempts.append(attempt)
        if attempt.seen.outcome == "too-long":
            break
        if monotonic() > deadline:
            slow = (
                f"{name} took more than {MAX_SECONDS} s for {len(attempts)} small trees (too-long)."
            )
            return Diagnosis(False, 0, "too-long", trial.tree, slow), []
    if all(_is_blank(function, attempt) for attempt in attempts):
        return _not_written(name), []
    rubric = rubric.fitted(attempts)
    worst = max(map(rubric.flaw, attempts))
    style = rubric.style_of(attempts) if rubric.prunes and worst <= Flaw.LEAVES else None
    # A fail-hard search that does not cut on ties reads extra leaves. It still passes, unless a
    # convention was given.
    if not worst or (style and rubric.convention is None):
        return _passed(function, attempts, rubric, style), []
    return _failed(function, attempts, rubric)


def _counting_plies(function: Function) -> Function:
    """aima-python's searches go one ply further than their `d`. Such a one is given a ply less."""
    if not (aima.has_its_shape(function) and takes_depth(function)):
        return function
    line = Shape(1, (Shape(2, (Shape(3, (Shape(4, (Shape(5),)),)),)),) * 2)
    reads = Attempt.of(function, Trial(line, 2)).seen.reads
    return aima.OnePlyLess(function) if max(map(len, reads), default=0) == 3 else function


def _is_blank(function: Function, attempt: Attempt) -> bool:
    """Whether the function is still a stub, such as `pass` or `raise NotImplementedError`."""
    seen = attempt.seen
    if seen.error:
        return isinstance(seen.error.exception, NotImplementedError) and not seen.leaves
    own = function.get_action if isinstance(function, PacmanAgent) else innermost(function)
    return is_stub(own) and any(seen.returned is blank for blank in (None, ..., NotImplemented))


def _not_written(name: str) -> Diagnosis:
    return Diagnosis(False, 0, None, None, f"{name} is not written yet. Write it, and check again.")


def _passed(
    function: Function, attempts: Sequence[Attempt], rubric: Rubric, style: Style | None
) -> Diagnosis:
    first, limited = attempts[0], attempts[0].trial.depth is not None
    answer = "move" if first.gave_move_alone else "value, move" if first.seen.has_move else "value"
    judged = f"{answer} and leaves on all {len(attempts)} trees{', with depth limits' * limited}"
    if rubric.pacman:
        judged = f"action and states on all {len(attempts)} trees, with one ghost and with two"
    sentences = [f"{name_of(function)} passed as {rubric.title}: the right {judged}."]
    if rubric.prunes:
        ties = TIE_RULES[style.strict_at or ()] if style else "some ties prune"
        sentences.append(f"In it, {ties}.")
    notes = []
    if any(map(rubric.flaw, attempts)):
        notes.append(FAIL_HARD_NOTE)
    if any(len(attempt.reads) > len(attempt.leaves) for attempt in attempts):
        notes.append("It reads some leaves more than once. That is not wrong, but it takes longer.")
    if limited and not (isinstance(function, Adapter) or aima.has_its_shape(function)):
        notes += notes_on_estimates(function)  # the other courses have one function for both
    if isinstance(function, PacmanAgent) and function.replaced:
        notes.append(
            f"It calls {', '.join(sorted(function.replaced))} itself, and a tree has no maze, so "
            "getScore was used instead. The course's grader expects self.evaluationFunction."
        )
    paragraphs = [" ".join(sentences), *(f"Note: {note}" for note in notes)]
    return Diagnosis(True, 1, None, None, "\n\n".join(paragraphs))


def _failed(
    function: Function, attempts: Sequence[Attempt], rubric: Rubric
) -> tuple[Diagnosis, list[View]]:
    investigation = Investigation(function, attempts, rubric)
    found = investigation.mistakes()
    smallest = _smallest(function, investigation.failed, rubric)
    example = Example(function, smallest, rubric, investigation.roots)

    flaws = [rubric.flaw(attempt) for attempt in attempts]
    is_endless = Flaw.TOO_LONG in flaws
    extent = "" if is_endless else f" on {sum(map(bool, flaws))} of {len(attempts)} trees"
    evidence = example.paragraphs()
    if rubric.pacman and all(len(a.trial.layers) > 2 for a in investigation.failed):
        evidence.insert(0, "It is right with one ghost, and goes wrong only with two.")
    names, message = tell(f"{name_of(function)} failed as {rubric.title}{extent}", found, evidence)
    score = 0 if is_endless else sum(map(_credit, attempts, flaws)) / len(flaws)
    views = example.views
    return Diagnosis(False, score, names[0], example.tree, message, views, mistakes=names), views


def _credit(attempt: Attempt, flaw: Flaw) -> float:
    """The score for one trial. A move that was not compared with any other is only a guess."""
    is_guess = attempt.gave_move_alone and len({path[0] for path in attempt.reads}) < 2
    return 1 if flaw == Flaw.NONE else 0.5 if flaw == Flaw.LEAVES and not is_guess else 0


def _smallest(function: Function, failures: Sequence[Attempt], rubric: Rubric) -> Attempt:
    """The simplest attempt that can be found with the most serious flaw of these failures."""
    flaw, deadline = max(map(rubric.flaw, failures)), monotonic() + MAX_SECONDS
    failures = [attempt for attempt in failures if rubric.flaw(attempt) == flaw]
    if flaw == Flaw.TOO_LONG:  # shrinking would be slow, and the smallest trials ran first
        return failures[0]
    known = {attempt.trial: attempt for attempt in failures}

    def fails(trial: Trial) -> bool:
        nonlocal deadline
        if trial not in known and monotonic() < deadline:
            known[trial] = Attempt.of(function, trial)
            if known[trial].seen.outcome == "too-long":
                deadline = 0
        return trial in known and rubric.flaw(known[trial]) == flaw

    shrunk = (shrink(attempt.trial, fails) for attempt in failures[:FAILURES_TO_SHRINK])
    return known[min(shrunk, key=size_of)]
