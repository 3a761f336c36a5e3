"""Reads the tree tests of UC Berkeley's CS188 Pacman project (http://ai.berkeley.edu)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gametree.games.game import CHANCE, MAX, MIN
from gametree.trees.draft import (
    MAX_DEPTH,
    MAX_NODES,
    Draft,
    Flaw,
    as_label,
    as_value,
    quote,
    set_layers,
)
from gametree.trees.from_text import BLANK, INVISIBLE, position, typed_number
from gametree.trees.size import check_size

SEARCHES = {
    "MinimaxAgent": "minimax",
    "AlphaBetaAgent": "alphabeta",
    "ExpectimaxAgent": "expectiminimax",
}
QUOTE = '["“”]'
OPENING = re.compile(
    rf"(?:[{BLANK}]++|#[^\n]*+)*+"
    rf"(?:class|alg|depth|diagram|num_agents|start_state|successors|action)\s*+:\s*+{QUOTE}"
)
ENTRY = re.compile(
    rf"""(?:[{BLANK}]++|\#[^\n]*+)*+
    (?: (?P<key>\w++)\s*+:\s*+
        (?: {QUOTE}{{3}}(?P<block>(?:[^"“”]++|(?!{QUOTE}{{3}}).)*+){QUOTE}{{3}}
          | {QUOTE}(?P<line>[^"“”\n]*+){QUOTE}(?!{QUOTE}) )
      | (?P<stray>.) | \Z )""",
    re.VERBOSE | re.DOTALL,
)
FIELD = re.compile(rf"[^{BLANK}]+")


class Row(NamedTuple):
    """One line of an entry: its words, and its offset in the file's text."""

    words: list[str]
    start: int


def is_test(text: str) -> bool:
    """Whether a text starts like a CS188 `.test` file."""
    return bool(OPENING.match(text))


class TreeTest:
    """A `.test` file: entries of the form `key: "value"`, with tables in triple quotes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.entries: dict[str, tuple[int, int]] = {}  # where each key's value starts and ends
        for entry in ENTRY.finditer(text):
            if entry["stray"]:
                raise self.error(entry.start("stray"), 'is not key: "value", or is never closed.')
            if entry["key"] in self.entries:
                raise self.error(entry.start("key"), "is there twice.")
            if entry["key"]:
                self.entries[entry["key"]] = entry.span(
                    "line" if entry["block"] is None else "block"
                )
        if "successors" not in self.entries:
            raise ValueError(
                "This CS188 file has no successors, so it holds no tree. "
                "Use a .test file whose class is GraphGameTreeTest."
            )

    @property
    def search(self) -> str:
        """The name of the search that the test is about."""
        row = self.single_word("alg")
        if row.words[0] not in SEARCHES:
            raise self.error(row.start, f"must be one of {', '.join(SEARCHES)}.")
        return SEARCHES[row.words[0]]

    def draft_past_the_limit(self) -> Draft:
        """The tree with one more round if the file has it, to show an agent that goes too deep."""
        try:
            return self.draft(extra_rounds=1)
        except ValueError:
            return self.draft()

    def draft(self, extra_rounds: int = 0) -> Draft:
        """The tree of the states that can be reached within the test's depth.

        In CS188, one unit of depth is a move by every agent: first Pacman, and then each ghost.
        """
        agents = self.whole_number("num_agents")
        plies = agents * (self.whole_number("depth") + extra_rounds)
        ghost = CHANCE if self.search == "expectiminimax" else MIN
        terminal = {
            w for key in ("win_states", "lose_states") for r in self.rows(key) for w in r.words
        }
        self.check_size(plies, terminal)
        values, edges = self.values(), self.edges()

        def node(name: str, start: int, ply: int) -> Draft:
            draft = Draft(values.get(name), name=name)
            if ply < plies and name not in terminal:
                for move, row in edges.get(name, {}).items():
                    draft.children.append(node(row.words[2], row.start, ply + 1))
                    draft.children[-1].move = move
            if not draft.children and draft.value is None:
                raise self.error(start, f"leads to {quote(name)}, a leaf with no evaluation.")
            return draft

        first = self.single_word("start_state")
        root = node(first.words[0], first.start, 0)
        set_layers(root, [MAX] + [ghost] * min(agents - 1, MAX_DEPTH))
        return root

    def check_size(self, plies: int, terminal: set[str]) -> None:
        """Count the states within the depth from the bare words, before any row is checked."""
        start, end = self.entries["successors"]
        root = self.single_word("start_state").words[0], 0
        below: dict[str, list[str]] = defaultdict(list)

        def children_of(node: tuple[str, int]) -> list[tuple[str, int] | int]:
            name, ply = node
            if name not in below or ply == plies or name in terminal:
                return []
            # A number stands for a leaf, which `check_size` counts without a visit.
            return [(child, ply + 1) if child in below else 0 for child in below[name]]

        rest = self.text[start:end]
        if not rest.isascii() or "\x1a" in rest:  # only then can it have a mark that is invisible
            rest = re.sub(f"[{INVISIBLE}]", " ", rest)
        # The first rows may already make too many nodes, so a long table is taken in parts.
        while words := rest.split(maxsplit=3 * MAX_NODES):
            rest = words.pop() if len(words) > 3 * MAX_NODES else ""
            if len(words) % 3:
                return  # `edges` will report the row that does not have three words
            for state, successor in zip(words[::3], words[2::3], strict=True):
                below[state].append(successor)
            check_size(root, children_of, is_large=True)

    def edges(self) -> dict[str, dict[str, Row]]:
        """For each state and each of its actions, the row that gives the next state."""
        edges: dict[str, dict[str, Row]] = {}
        for row in self.rows("successors"):
            if len(row.words) != 3:
                raise self.error(row.start, "must be a state, an action and the next state.")
            if edges.setdefault(row.words[0], {}).setdefault(row.words[1], row) is not row:
                raise self.error(row.start, "repeats an action of its state.")
        return edges

    def values(self) -> dict[str, float]:
        """The evaluation of each state that has one."""
        values: dict[str, float] = {}
        for row in self.rows("evaluation"):
            try:
                value = typed_number(row.words[1]) if len(row.words) == 2 else None
                if value is None:
                    raise Flaw("must be a state and a number.")
                if values.setdefault(row.words[0], as_value(value)) != value:
                    raise Flaw("gives its state a second value.")
            except Flaw as flaw:
                raise self.error(row.start, str(flaw)) from None
        return values

    def rows(self, key: str) -> Iterator[Row]:
        """The lines of an entry, leaving out blank ones."""
        start, end = self.entries.get(key, (0, 0))
        for line in self.text[start:end].split("\n"):
            try:
                if words := [str(as_label(word)) for word in FIELD.findall(line)]:
                    yield Row(words, start)
            except Flaw as flaw:
                raise self.error(start, str(flaw)) from None
            start += len(line) + 1

    def single_word(self, key: str) -> Row:
        """The row of an entry that must hold exactly one word."""
        rows = list(self.rows(key))
        if len(rows) != 1 or len(rows[0].words) != 1:
            raise ValueError(f'This CS188 test needs a line {key}: "...", with one word in it.')
        return rows[0]

    def whole_number(self, key: str) -> int:
        row = self.single_word(key)
        if not re.fullmatch("[1-9][0-9]{0,8}", row.words[0]):
            raise self.error(row.start, "must be a whole number from 1.")
        return int(row.words[0])

    def error(self, offset: int, problem: str) -> ValueError:
        return ValueError(f"The entry at {position(self.text, offset)} {problem}")
