"""An opening book as a tree. In a notebook its branches fold, with no script."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from html import escape
from itertools import count

from gametree.games.othello import NAMES, OthelloBoard
from gametree.othello.book import Book
from gametree.othello.entry import Entry
from gametree.text import show_count

MOST_MOVES, MOST_UNFOLDED = 400, 6
KEY = "Most played first. Each score is for the player who makes the move."
COLOURS = ("rgb(47,125,235)", "rgb(150,150,150)", "rgb(235,125,30)")  # won, drawn, lost


@dataclass
class Branch:
    move: str
    entry: Entry
    state: OthelloBoard  # after the move
    unfolded: bool
    children: list["Branch"] = field(default_factory=list)


class Lines:
    """The most played lines from a position. Of moves that mirror each other, one is shown."""

    def __init__(self, book: Book, state: OthelloBoard) -> None:
        self._top: list[Branch] = []
        waiting: list[tuple[int, int, OthelloBoard, list[Branch]]] = [(0, 0, state, self._top)]
        order, shown, expanded = count(1), 0, 0
        while waiting and shown < MOST_MOVES:
            *_, state, branches = heappop(waiting)
            keys, known = book._after(state), book.moves(state)
            # By custom, a game is written so that it begins with f5.
            moves = {keys[move]: move for move in sorted(known, key=lambda move: move == "f5")}
            for move in sorted(moves.values(), key=lambda move: -known[move].games):
                unfolded = not branches and expanded < MOST_UNFOLDED
                branch = Branch(move, known[move], book.game.result(state, move), unfolded)
                branches.append(branch)
                heappush(waiting, (-branch.entry.games, next(order), branch.state, branch.children))
            shown, expanded = shown + len(moves), expanded + 1
        self._title = repr(book).strip("<>")
        self._note = KEY if self._top else "It knows no move here."
        if waiting:
            self._note += " For rarer lines, use book.show(position)."

    def __repr__(self) -> str:
        return "\n".join([f"{self._title}. {self._note}", *_as_text(self._top, "")])

    def _repr_html_(self) -> str:
        heading = f"<p><b>{escape(self._title)}.</b> {self._note}</p>"
        return f'<div style="overflow-x:auto">{heading}{"".join(map(_as_html, self._top))}</div>'


def _as_text(branches: list[Branch], indent: str) -> Iterator[str]:
    for branch in branches:
        joint, below = ("└ ", "  ") if branch is branches[-1] else ("├ ", "│ ")
        yield f"{indent}{joint}{branch.move}  {_facts(branch)}"
        yield from _as_text(branch.children, indent + below)


def _as_html(branch: Branch) -> str:
    entry = branch.entry
    bar = "".join(
        f'<span style="display:inline-block;height:8px;width:{60 * number / entry.games:.1f}px;'
        f'background-color:{colour}"></span>'
        for number, colour in zip(entry[:3], COLOURS, strict=True)
    )
    title = f"{entry.wins} won, {entry.draws} drawn, {entry.losses} lost"
    label = f'<b><code>{branch.move}</code></b> <span title="{title}">{bar}</span> {_facts(branch)}'
    if not branch.children:
        return f'<div style="white-space:nowrap;padding-left:1.05em">{label}</div>'
    inside = "margin-left:.3em;padding-left:1em;border-left:1px solid rgba(128,128,128,.4)"
    return (
        f"<details{' open' * branch.unfolded}>"
        f'<summary style="white-space:nowrap;cursor:pointer">{label}</summary>'
        f'<div style="{inside}">{"".join(map(_as_html, branch.children))}</div></details>'
    )


def _facts(branch: Branch) -> str:
    entry = branch.entry
    mover = next(name for player, name in NAMES.items() if player != branch.state.mover)
    facts = f"{entry.score:.0%} for {mover} in {show_count(entry.games, 'game')}"
    return facts + (", lost last time" if entry.lost_in else "")
