"""The paragraphs of a report on a CS50 module. Boards and actions are in the course's terms."""

from reprlib import repr as short
from textwrap import shorten
from typing import Any

from gametree.classroom.codecheck.cs50.attempts import Attempt, last_place
from gametree.classroom.codecheck.cs50.helpers import HelperCall
from gametree.classroom.codecheck.cs50.positions import GAME, best_moves, mover, value
from gametree.text import show_list
from gametree.timeouts import Stopped
from gametree.usercode.courses.cs50_module import CourseModule, action_of, move_of

ENDINGS = {1: "X wins", 0: "it is a tie", -1: "O wins"}
HELPERS_ARE_RIGHT = (
    "player, actions, result, winner, terminal and utility are right on every position, so look "
    "for the fault in the search, and in how it uses them."
)
OWN_FAULT = (
    "The search has a fault of its own too. Even with right helpers, it fails on this board."
)
NOT_REPEATABLE = (
    "It was right on this board when that was the first that it was given. Does it keep something "
    "from one call to the next, such as a cache or a global variable?"
)
ILLEGAL_MOVE_NOTE = (
    "Note: result takes a move on a square that is not empty. The course asks for an exception."
)
MARKS_LEFT_NOTE = (
    "Note: minimax leaves marks on the board that it is given. In a game, that spoils the board."
)


def drawn(boards: dict[str, str]) -> str:
    """Boards side by side, each under its title, with the numbers of the rows and columns."""
    columns = [
        [title, "   0 1 2", *(f"{r}  {' '.join(board[3 * r : 3 * r + 3])}" for r in range(3))]
        for title, board in boards.items()
    ]
    lines = ("".join(f"{cell:18}" for cell in row).rstrip() for row in zip(*columns, strict=True))
    return "\n".join(f"    {line}" for line in lines if line)


def about_attempt(attempt: Attempt, module: CourseModule) -> str:
    """What `minimax` did on a board, and what it should have done."""
    board, returned = attempt.board, attempt.returned
    if GAME.is_terminal(board):
        situation = f"The game is over, and {ENDINGS[value(board)]}."
        right = "On a finished board it must return None."
    else:
        situation, best = f"{mover(board)} is to move.", best_moves(board)
        right = "The best move is" if len(best) == 1 else "The best moves are"
        right += f" {_actions(best)}, after which {ENDINGS[value(board)]}."
    if attempt.error:
        function, line = last_place(attempt.error, module) or ("minimax", None)
        place = f"On line {line}, " if line else ""
        did = f"{place}{function} {_what_failed(attempt.error)}"
        return f"{situation} {did} {right}" if GAME.is_terminal(board) else f"{situation} {did}"
    move = move_of(returned)
    did = f"minimax returned {action_of(move) if move else short(returned)}"
    if move in GAME.actions(board):
        did += f". If both then play their best, {ENDINGS[value(GAME.result(board, move))]}"
    elif not GAME.is_terminal(board):
        did += ", but that square is taken" if move else ", which is not an action (row, column)"
    return f"{situation} {did}. {right}"


def about_blame(helpers: list[str], explained: list[Attempt], failures: list[Attempt]) -> str:
    is_first = any(attempt is failures[0] for attempt in explained)
    opening = "The fault is in" if is_first else "On other boards, the fault is in"
    which = "a right one in its place" if len(helpers) == 1 else "right ones in their place"
    share = "all" if len(explained) == len(failures) else f"at least {len(explained):,} of the"
    where = (
        f"{share} {len(failures):,} boards where it was seen to err"
        if failures[1:]
        else "that board"
    )
    return f"{opening} {show_list(helpers)}. With {which}, minimax is right on {where}."


def about_helper(fault: HelperCall, line: int | None, module: CourseModule) -> list[str]:
    """A sentence on what a helper did, and the board on which it did that."""
    call = f"{fault.helper}({', '.join(['board', *map(str, fault.case.action)])})"
    boards: dict[str, str] = {"board": fault.case.board}
    place = f" on line {line}" if line else ""
    if fault.error:
        did = f"{call}{place and f',{place},'} {_what_failed(fault.error)}"
    elif fault.gave_right_answer:
        did = f"{call} writes on the board that it is given{place and f',{place}'}. "
        did += "It must leave that board as it is."
        if fault.helper == "result":
            did += " A copy needs new rows too, as copy.deepcopy(board) makes."
    elif fault.helper == "result" and (theirs := module.read(fault.returned)):
        did = f"{call} returns the wrong board{place}."
        boards |= {"it returns": theirs, "right": module.read(fault.expected) or ""}
    else:
        expected = "the new board" if fault.helper == "result" else _shown(fault.expected)
        did = f"{call} returns {_shown(fault.returned)}{place}, and should return {expected}."
    return [f"On this board, {did}", drawn(boards)]


def _what_failed(error: BaseException) -> str:
    if isinstance(error, Stopped):
        return "was still running after a long time, and was stopped. Does every loop end?"
    if isinstance(error, RecursionError):
        return "made calls that never came back, until Python stopped it (RecursionError)."
    return shorten(f"raised {type(error).__name__}: {error}", 200).rstrip(":.") + "."


def _actions(moves: list[int]) -> str:
    return show_list([str(action_of(move)) for move in moves])


def _shown(thing: Any) -> str:
    if move := move_of(thing):
        return str(action_of(move))
    if isinstance(thing, set | list) and thing and all(moves := list(map(move_of, thing))):
        return f"the actions {_actions(sorted(filter(None, moves)))}"
    return "no actions" if isinstance(thing, set) and not thing else short(thing)
