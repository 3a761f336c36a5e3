"""Checking a CS50 module: is `minimax` right on every position, and if not, what is at fault?"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import inf
from time import monotonic

from gametree.classroom.codecheck.cs50.attempts import SMALL, Attempt, Tester, last_place
from gametree.classroom.codecheck.cs50.helpers import HelperCall, HelperTester
from gametree.classroom.codecheck.cs50.messages import (
    HELPERS_ARE_RIGHT,
    ILLEGAL_MOVE_NOTE,
    MARKS_LEFT_NOTE,
    NOT_REPEATABLE,
    OWN_FAULT,
    about_attempt,
    about_blame,
    about_helper,
    drawn,
)
from gametree.classroom.codecheck.cs50.positions import GAME, empty_squares, positions
from gametree.classroom.codecheck.cs50.search_fault import search_fault
from gametree.classroom.codecheck.cs50.shortcuts import lookups, without_pauses
from gametree.classroom.codecheck.report import Diagnosis, View
from gametree.text import show_list
from gametree.timeouts import Stopped
from gametree.trace.trace import Trace
from gametree.usercode.courses.cs50 import TicTacToePlayer
from gametree.usercode.courses.cs50_module import FUNCTIONS, HELPERS
from gametree.usercode.module_data import Scope, replaced
from gametree.usercode.record import trace_of
from gametree.usercode.run import Run
from gametree.usercode.stub import is_stub
from gametree.usercode.tracer import Tracer

MOST_SECONDS = 600
BIG_BOARDS_UNTIL = 20  # seconds from the start of the check
GLANCE_SECONDS = 0.02  # after that, for each board; it is enough for a move that needs no search
COUNTED = 5  # after a failure, boards with up to this many empty squares are still tried
# Each part of the check ends when this share of its time has gone. The rest is for recording.
SURVEY_SHARE, TRYING_SHARE, BLAMING_SHARE = 0.3, 0.7, 0.85
RECORDING_SECONDS, ENDLESS_SECONDS = 10, 0.1
HIGHEST_FAILING_SCORE = 0.99  # so that one wrong move in thousands is not rounded up to full marks


def check_module(program: TicTacToePlayer, seconds: float) -> tuple[Diagnosis, list[View]]:
    """The report on a module, and its search of a board on which it errs, within the `seconds`."""
    check = ModuleCheck(program, min(seconds, MOST_SECONDS))
    tester = check.tester
    with tester.putting_all_back(), replaced(program.module.scope, without_pauses(tester.data)):
        return check.run()


class ModuleCheck:
    def __init__(self, program: TicTacToePlayer, seconds: float) -> None:
        self.program, self.module = program, program.module
        positions()  # made once, and before the clock starts, because it is not the student's time
        self.start, self.seconds = monotonic(), seconds
        self.tester = Tester(self.module, seconds * TRYING_SHARE)
        self.helpers = HelperTester(self.tester)
        self.faults: dict[str, HelperCall] = {}
        self.helpers_are_right = False
        self.lookups: Scope = {}

    def run(self) -> tuple[Diagnosis, list[View]]:
        if "minimax" not in self.module.scope:
            return Diagnosis(False, 0, None, None, "The file has no function called minimax."), []
        if is_stub(self.module.scope["minimax"]):
            return self._not_written(), []
        names = filter(self.helpers.has_usual_parameters, HELPERS)
        self._allow(SURVEY_SHARE)
        surveys = {name: self.helpers.survey(name) for name in names}
        self.faults = {name: survey.fault for name, survey in surveys.items() if survey.fault}
        self.helpers_are_right = sum(it.is_right for it in surveys.values()) == len(HELPERS)
        self.lookups = lookups(self.module, surveys)
        # On a busy computer the survey may overrun, and that must not cost the student their turn.
        self.start += max(monotonic() - self.tester.deadline, 0)
        self._allow(TRYING_SHARE)
        attempts = self._try_positions()
        if self.lookups and not self._fails_without_lookups(attempts):
            self.lookups = {}
            attempts = self._try_positions()
        self._allow(BLAMING_SHARE)
        if not attempts:
            slow = "minimax did not finish even one board in the time that the check had."
            return Diagnosis(False, 0, "too-long", None, slow), []
        if all(attempt.right for attempt in attempts):
            return self._passed(attempts), []
        return self._failed(attempts)

    def record(self, attempt: Attempt) -> Trace:
        """The search that an attempt made, with the student's own helpers."""
        seconds = min(RECORDING_SECONDS, self.seconds * (1 - BLAMING_SHARE) / 2)
        seconds = ENDLESS_SECONDS if isinstance(attempt.error, Stopped) else seconds
        run = Run(self.program, GAME, attempt.board, None, {}, max_calls=inf, seconds=seconds)
        tracer = Tracer(run, max_visits=inf)
        self.tester.data.restore()
        self.tester.seed(attempt.seed)
        tracer.go()
        return trace_of(tracer)

    def _allow(self, share: float) -> None:
        self.tester.deadline = self.start + self.seconds * share

    def _try_positions(self) -> list[Attempt]:
        tester, attempts, largest = self.tester, [], 9
        tester.data.restore()
        with replaced(self.module.scope, self.lookups):
            for board in positions():
                size, seconds = empty_squares(board), inf
                if size > largest:
                    break
                if size > SMALL:
                    end = min(self.start + BIG_BOARDS_UNTIL, tester.deadline - 2)
                    seconds = max(end - monotonic(), GLANCE_SECONDS)
                if not (attempt := tester.attempt(board, seconds)):
                    tester.data.restore()  # it was stopped halfway, so its data may be wrong
                    continue
                attempts.append(attempt)
                if attempt.too_long:
                    break
                if not attempt.right:
                    largest = max(size, COUNTED)
        return attempts

    def _fails_without_lookups(self, attempts: Sequence[Attempt]) -> bool:
        """Whether the first failure, if any, is the student's own and not caused by the lookups."""
        wrong = next((attempt for attempt in attempts if not attempt.right), None)
        return wrong is None or self._is_repeatable(wrong)

    def _is_repeatable(self, failure: Attempt) -> bool:
        """Whether it fails again, with all its own helpers, when it is the first call."""
        if isinstance(failure.error, Stopped):  # that would take a long time
            return True
        self.tester.data.restore()
        again = self.tester.call(failure.board, failure.seed)
        return again is None or not again.right

    def _not_written(self) -> Diagnosis:
        scope = self.module.scope
        names = [name for name in FUNCTIONS if name in scope and is_stub(scope[name])]
        verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
        message = f"{show_list(names)} {verb} not written yet. Write {them}, and check again."
        return Diagnosis(False, 0, None, None, message)

    def _passed(self, attempts: Sequence[Attempt]) -> Diagnosis:
        tried, every = len(attempts), len(positions())
        extent = f"all {every:,} positions"
        if tried < every:
            extent = f"the {tried:,} positions that there was time to try, of {every:,}"
        paragraphs = [
            f"minimax passed on {extent}: it gave a best move, or None if the game was over."
        ]
        for fault in self.helpers.root_causes(self.faults).values():
            paragraphs += self._note_on(fault)
        if "result" in self.module.scope and self.helpers.allows_illegal_move():
            paragraphs.append(ILLEGAL_MOVE_NOTE)
        if any(attempt.changed_board for attempt in attempts):
            paragraphs.append(MARKS_LEFT_NOTE)
        return Diagnosis(True, 1, None, None, "\n\n".join(paragraphs))

    def _failed(self, attempts: Sequence[Attempt]) -> tuple[Diagnosis, list[View]]:
        failures = [attempt for attempt in attempts if not attempt.right]
        first, causes = failures[0], self.helpers.root_causes(self.faults)
        blamed, explained, unexplained = self._blame(failures, causes)
        if self._reaches_stub(first, blamed):
            return self._not_written(), []

        paragraphs = self._example("This is the smallest board on which it goes wrong.", first)
        if blamed:
            paragraphs.append(about_blame(blamed, explained, failures))
            paragraphs += [part for name in blamed for part in self._about(causes[name])]
        # A wrong move matters more than a missing None, so that is the search to step through.
        in_search = [it for it in unexplained if not GAME.is_terminal(it.board)] or unexplained
        shown = in_search[0] if in_search else first
        if about_attempt(shown, self.module) != paragraphs[2] or shown.board != first.board:
            paragraphs += self._example(OWN_FAULT if causes else "It goes wrong here too.", shown)

        mistakes, views = [_plain_name(first)] if blamed or not in_search else [], []
        # A fault in the search is shown with right helpers, so that theirs do not hide it.
        mended = causes if in_search else {}
        with replaced(self.module.scope, self.helpers.right.named(mended)):
            if self._is_repeatable(shown):
                trace = self.record(shown)
                step = len(trace.timeline) - 1
                if in_search:
                    names, more, step = search_fault(trace, in_search, attempts, self.record)
                    paragraphs += [HELPERS_ARE_RIGHT] * self.helpers_are_right + more
                    mistakes += names or [_plain_name(shown)]
                views = [View("Your search" + ", with right helpers" * bool(mended), trace, step)]
            else:
                paragraphs.append(NOT_REPEATABLE)
        with replaced(self.module.scope, self.helpers.right.named(blamed)):
            others = [it for it in causes.values() if self.helpers.is_still_wrong(it)]
        paragraphs += [part for fault in others for part in self._note_on(fault)]

        known = list(dict.fromkeys(name for name in mistakes if name != "unknown"))
        names = tuple(known or [_plain_name(first)])
        extent = f" on {len(failures):,} of the {len(attempts):,} positions that were tried"
        score = min(1 - len(failures) / len(attempts), HIGHEST_FAILING_SCORE)
        if failures[-1].too_long:  # the trial ended there
            extent, score = "", 0
        faults = [*known, f"a fault in {show_list(blamed)}"] if blamed else known
        what = show_list(faults or list(names))
        message = f"minimax failed{extent}: {what}.\n" + "\n\n".join(paragraphs)
        return Diagnosis(False, score, names[0], None, message, views, mistakes=names), views

    def _blame(
        self, failures: list[Attempt], causes: Iterable[str]
    ) -> tuple[list[str], list[Attempt], list[Attempt]]:
        """The helpers to blame, the failures that they explain, and those that remain without them.

        A change can mend a few boards by luck. So a failure counts as explained only if right
        helpers mend every failure of its size or smaller. Finished boards are counted apart.
        """
        suspects = list(causes)
        if not suspects or not self._is_repeatable(failures[0]):
            return [], [], failures
        explained, remaining = [], []
        for is_over in (True, False):
            group = [it for it in failures if GAME.is_terminal(it.board) == is_over]
            outcomes = list(zip(group, self._again(group, suspects), strict=True))
            unmended = [old for old, new in outcomes if not (new and new.right)]
            limit = min((empty_squares(it.board) for it in unmended), default=inf)
            explained += [it for it in group if empty_squares(it.board) < limit]
            remaining += [new for _, new in outcomes if new and not new.right]
        for size in range(1, len(suspects) + 1) if explained else ():
            for names in combinations(suspects, size):
                again = self._again(explained, names) if size < len(suspects) else []
                if all(attempt and attempt.right for attempt in again):
                    return list(names), explained, remaining
        return [], [], remaining

    def _again(self, failures: list[Attempt], helpers: Iterable[str]) -> list[Attempt | None]:
        """Each failure's board again, with right ones for these helpers; `None` if out of time."""
        self.tester.data.restore()
        with replaced(self.module.scope, self.lookups | self.helpers.right.named(helpers)):
            return [self.tester.call(failure.board, failure.seed) for failure in failures]

    def _reaches_stub(self, failure: Attempt, blamed: list[str]) -> bool:
        place = failure.error and last_place(failure.error, self.module)
        names = [*blamed, *([place[0]] if place else [])]
        return any(is_stub(self.module.scope.get(name)) for name in names)

    def _example(self, opening: str, failure: Attempt) -> list[str]:
        return [opening, drawn({"": failure.board}), about_attempt(failure, self.module)]

    def _about(self, fault: HelperCall) -> list[str]:
        return about_helper(fault, self.helpers.line_of(fault), self.module)

    def _note_on(self, fault: HelperCall) -> list[str]:
        """A helper that is not to blame, and yet is not as the course describes it."""
        if is_stub(self.module.scope[fault.helper]):
            return [f"Note: {fault.helper} is not written yet."]
        sentence, board = self._about(fault)
        return [f"Note: {fault.helper} does not do what the course asks. {sentence}", board]


def _plain_name(failure: Attempt) -> str:
    return "too-long" if failure.too_long else "crash" if failure.error else "unknown"
