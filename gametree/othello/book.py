"""An opening book for Othello: the results of the games that passed through each early position.

`Lines`, at the end, shows a book as a tree.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count
from os import PathLike
from typing import Any, Self

from gametree.agents.basic import Search
from gametree.agents.opening_book import Advice, OpeningBook
from gametree.files import read_text
from gametree.games.notation import list_moves
from gametree.games.othello import NAMES, Othello, OthelloBoard, canonical
from gametree.games.playout import play_out
from gametree.options import whole_number
from gametree.othello import book_file
from gametree.othello.book_file import Entry
from gametree.othello.records import positions_and_winner, records
from gametree.progress import progress_bar
from gametree.search.base import root_state
from gametree.text import show_count
from gametree.view.html import Html, panel, tag

MOST_PRINTED = 10  # problems with the records of one file

# For showing a book as a tree.
MOST_MOVES, MOST_UNFOLDED = 400, 6
LEGEND = "Most played first. Each score is for the player who makes the move."
COLOURS = ("rgb(47,125,235)", "rgb(150,150,150)", "rgb(235,125,30)")  # won, drawn, lost


class Book(OpeningBook):
    """The results of Othello games, by the positions of their first `plies`, up to symmetry.

    `Search(book=book)` plays the book's best move if that has scored 50% or more, and otherwise
    searches. It avoids a move whose latest game was lost, and each game that it finishes is added.

    >>> from gametree import Othello
    >>> book = Book(Othello())
    >>> book.add("f5 d6 c3", result="20-44")
    >>> book.moves(Othello().after("d3"))  # the same position, mirrored
    {'c5': Entry(wins=1, draws=0, losses=0, lost_in=0)}
    """

    def __init__(self, game: Othello, *, plies: int = 12) -> None:
        if not isinstance(root_state(game, None), OthelloBoard):
            raise TypeError(f"An opening book is for gt.Othello(), not {game!r:.60}.")
        self.game, self.plies, self.games = game, whole_number("plies", plies, 1, 120), 0
        self._entries: dict[OthelloBoard, Entry] = {}

    def moves(self, state: Any = None) -> dict[str, Entry]:
        """The moves that the book knows in a position, each with its results for the mover."""
        state = self._check_state(root_state(self.game, state))
        after = self._keys_after(state)
        return {move: self._entries[key] for move, key in after.items() if key in self._entries}

    def add(self, moves: str | Iterable[str], *, result: str | None = None) -> None:
        """Learn from a game just played. If it stops early, give its `result`, such as "34-30"."""
        self._learn(*positions_and_winner(self.game, moves, result and str(result)))

    def read(self, path: str | PathLike[str]) -> Reading:
        """Count the games in a file of PGN or transcripts. A bad one is reported and left out."""
        text, games, problems = read_text(path), [], {}
        if book_file.is_book(text):
            raise ValueError(f"{path} is a saved book. Open it with Book.load.")
        for number, record in enumerate(records(text), 1):
            try:
                positions, winner = record.play(self.game)
                games.append((positions[: self.plies], winner))
            except ValueError as error:
                problems[number] = f"Record {number}, at line {record.line}: {error}"
        if not games:
            raise ValueError(f"{path} has no game of {self.game!r}. {problems.get(1, '')}".strip())
        for positions, winner in games:
            self._learn(positions, winner, just_played=False)
        if problems:
            heading = f"{path}: left out {show_count(len(problems), 'record')}."
            print(heading, *list(problems.values())[:MOST_PRINTED], sep="\n", file=sys.stderr)
        return Reading(len(games), problems)

    def self_play(self, agent: Search, *, games: int = 50, seed: int | str | None = 0) -> None:
        """Have a `Search` play itself with this book, which learns from each game in turn.

        One early move in each game is random, so the book meets lines it would not choose.
        """
        if not isinstance(agent, Search):
            raise TypeError(f"Give a Search, such as gt.agents.Search(depth=2), not {agent!r:.60}.")
        player, rng = replace(agent, book=self), random.Random(seed)
        games = whole_number("games", games, 0, 1_000_000)
        with progress_bar(total=games, unit=" games", delay=1) as bar:
            for _ in range(games):
                self._play_one_game(player, rng)
                bar.update()

    def show(self, state: Any = None) -> Lines:
        """The book as a tree, from the start or from a position."""
        return Lines(self, self._check_state(root_state(self.game, state)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the book as JSON. If that fails, an older file of that name is unharmed."""
        book_file.write(
            path, book_file.SavedBook(self.game.size, self.plies, self.games, self._entries)
        )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a book that `save` wrote."""
        found = book_file.read(path)
        book = cls(Othello(found.size), plies=found.plies)
        book.games, book._entries = found.games, found.entries
        return book

    def __repr__(self) -> str:
        sizes = show_count(self.games, "game"), show_count(len(self._entries), "position")
        return f"<Book of {self.game!r}: {', '.join(sizes)}>"

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    def _advise(self, state: Any) -> Advice:
        """Choose a move that has scored well. Failing that, rule out moves that just lost."""
        known, moves = self.moves(state), self.game.actions(state)
        lost = [move for move, entry in known.items() if entry.lost_in]
        if len(lost) == len(moves):
            move = min(lost, key=lambda move: known[move].lost_in)
            reason = "Every move here lost its latest game, and none did so longer ago."
            return Advice([move], True, reason)
        reason = f"The book ruled out {list_moves(lost)}, which lost last time." if lost else ""
        if good := [move for move in known if move not in lost and known[move].score >= 0.5]:
            move = max(good, key=lambda move: known[move].promise)
            score, games = known[move].score, show_count(known[move].games, "game")
            return Advice([move], True, f"It has scored {score:.0%} in {games}. {reason}".strip())
        return Advice([move for move in moves if move not in lost], False, reason)

    def _game_finished(self, positions: Sequence[Any], utility: float) -> None:
        if positions[0] == self.game.initial:  # a book holds only games from the usual start
            self._learn(positions[1:], utility)

    def _play_one_game(self, player: Search, rng: random.Random) -> None:
        """One game of self-play, in which one early move is random."""
        game, ply_numbers, random_ply = self.game, count(1), rng.randint(1, self.plies)

        def choose(state: OthelloBoard) -> Any:
            is_random = next(ply_numbers) == random_ply
            return rng.choice(game.actions(state)) if is_random else player(game, state)

        positions = [game.initial, *(ply.after for ply in play_out(game, game.initial, choose))]
        self._game_finished(positions, game.utility(positions[-1]))

    def _learn(
        self, positions: Sequence[OthelloBoard], utility: float, *, just_played: bool = True
    ) -> None:
        """Count a game, given the position after each ply. Only `just_played` sets `lost_in`."""
        self.games += 1
        for position in map(canonical, positions[: self.plies]):
            entry = self._entries.get(position, Entry())
            outcome = -position.mover * utility  # for whoever moved to this position
            lost_in = (self.games if outcome < 0 else 0) if just_played else entry.lost_in
            self._entries[position] = Entry(
                entry.wins + (outcome > 0),
                entry.draws + (outcome == 0),
                entry.losses + (outcome < 0),
                lost_in,
            )

    def _keys_after(self, state: OthelloBoard) -> dict[str, OthelloBoard]:
        """For each move, the key of the position after it. Past the book's plies, nothing."""
        if (state.black | state.white).bit_count() - 4 > self.plies:
            return {}
        return {m: canonical(self.game.result(state, m)) for m in self.game.actions(state)}

    def _check_state(self, state: Any) -> OthelloBoard:
        if not isinstance(state, OthelloBoard) or state.size != self.game.size:
            raise ValueError(f"This book is for {self.game!r}, and {state!r:.90} is not from that.")
        return state


@dataclass(frozen=True)
class Reading:
    """What `read` did. `problems` says, by its number from 1, why a record was left out."""

    added: int
    problems: dict[int, str]


class Lines:
    """The most played lines from a position. Of moves that are mirror images, one is shown."""

    def __init__(self, book: Book, state: OthelloBoard) -> None:
        self._first_moves: list[Branch] = []
        # A heap of the positions still to expand, with the most played first.
        waiting: list[tuple[int, int, OthelloBoard, list[Branch]]] = [
            (0, 0, state, self._first_moves)
        ]
        order, shown, expanded = count(1), 0, 0
        while waiting and shown < MOST_MOVES:
            *_, state, branches = heappop(waiting)
            keys, known = book._keys_after(state), book.moves(state)
            # By custom, a game is written so that it begins with f5.
            moves = {keys[move]: move for move in sorted(known, key=lambda move: move == "f5")}
            for move in sorted(moves.values(), key=lambda move: -known[move].games):
                unfolded = not branches and expanded < MOST_UNFOLDED
                branch = Branch(move, known[move], book.game.result(state, move), unfolded)
                branches.append(branch)
                heappush(waiting, (-branch.entry.games, next(order), branch.state, branch.children))
            shown, expanded = shown + len(moves), expanded + 1
        self._title = repr(book).strip("<>")
        self._note = LEGEND if self._first_moves else "It knows no move here."
        if waiting:
            self._note += " For rarer lines, use book.show(position)."

    def __repr__(self) -> str:
        return "\n".join([f"{self._title}. {self._note}", *_as_text(self._first_moves, "")])

    def _repr_html_(self) -> str:
        heading = tag("p", tag("b", f"{self._title}."), f" {self._note}")
        return panel(heading, *map(_as_html, self._first_moves), style="overflow-x:auto")


@dataclass
class Branch:
    """A move in the tree, with the replies to it. If `unfolded`, the replies start out visible."""

    move: str
    entry: Entry
    state: OthelloBoard  # after the move
    unfolded: bool
    children: list[Branch] = field(default_factory=list)


def _as_text(branches: list[Branch], indent: str) -> Iterator[str]:
    for branch in branches:
        prefix, below = ("└ ", "  ") if branch is branches[-1] else ("├ ", "│ ")
        yield f"{indent}{prefix}{branch.move}  {_summary(branch)}"
        yield from _as_text(branch.children, indent + below)


def _as_html(branch: Branch) -> Html:
    label = tag("b", tag("code", branch.move)), " ", _bar(branch.entry), f" {_summary(branch)}"
    if not branch.children:
        return tag("div", *label, style="white-space:nowrap;padding-left:1.05em")
    summary = tag("summary", *label, style="white-space:nowrap;cursor:pointer")
    indent = "margin-left:.3em;padding-left:1em;border-left:1px solid rgba(128,128,128,.4)"
    children = tag("div", *map(_as_html, branch.children), style=indent)
    return tag("details", summary, children, open="open" if branch.unfolded else "")


def _bar(entry: Entry) -> Html:
    """The shares of games won, drawn and lost, as a bar in three colours."""
    parts = []
    for games, colour in zip(entry[:3], COLOURS, strict=True):
        size = f"height:8px;width:{60 * games / entry.games:.1f}px"
        parts.append(tag("span", style=f"display:inline-block;{size};background-color:{colour}"))
    return tag("span", *parts, title=f"{entry.wins} won, {entry.draws} drawn, {entry.losses} lost")


def _summary(branch: Branch) -> str:
    entry = branch.entry
    mover = next(name for player, name in NAMES.items() if player != branch.state.mover)
    facts = f"{entry.score:.0%} for {mover} in {show_count(entry.games, 'game')}"
    return facts + (", lost last time" if entry.lost_in else "")
