"""From tokens to lists and dicts that remember where in the text each item stood."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from gametree.trees.draft import MAX_DEPTH, MAX_NODES, TOO_BIG, TOO_DEEP, Flaw, quote
from gametree.trees.tokens import number, position, string, tokens

CLOSERS = {"[": "]", "(": ")", "{": "}"}
NOTHING = {"None", "null", "nil", "NIL"}
WRAPPERS = {"array", "np.array", "numpy.array", "Tree", "gt.Tree"}
MAX_BRACKETS = 2 * MAX_DEPTH + 3  # a ply can take two: {"children": [...]}


class Word(str):
    """Text that had no quotes round it: a name, or a slip of the hand."""


class Items(list[Any]):
    starts: list[int]


class Pairs(dict[Any, Any]):
    starts: dict[Any, int]


def parse(text: str) -> Items:
    """Everything that stands outside all brackets: one tree, or a row of leaves."""
    if len(text) > 2 * MAX_NODES:
        _count(text)
    return Parser(text).sequence(None, 0)[0]


def _count(text: str) -> None:
    """Refuse a text with more tokens than any tree has, which is much quicker than parsing it."""
    allowed = {"number": 3, "open": 3} if ":" in text else {"number": 1, "open": 2}
    left = defaultdict(lambda: 15 * MAX_NODES, {k: n * MAX_NODES for k, n in allowed.items()})
    for token in tokens(text):
        if (kind := token.lastgroup or "end") == "quote":
            return  # which the parser will report
        left[kind] -= 1
        if left[kind] < 0:
            raise ValueError(f"The tree {TOO_BIG}")


def locate(top: Items, path: Iterable[Any]) -> int:
    """The offset in the text of the item that a series of indexes and keys leads to."""
    data: Any = top
    offset = top.starts[0]
    for key in path:
        offset, data = data.starts[key], data[key]
    return offset


class Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokens(text)
        self.calls = False  # whether the text is written as max(min(3, 5), 2)
        self.advance()

    def advance(self) -> None:
        token = next(self.tokens)
        self.kind = token.lastgroup or "end"
        self.token, self.start, self.gap = token[self.kind], token.start(self.kind), token.start()

    def error(self, subject: str, offset: int, rest: str) -> ValueError:
        return ValueError(f"{subject} at {position(self.text, offset)} {rest}")

    def item(self, opener: int | None, depth: int) -> Any:
        kind, token, start = self.kind, self.token, self.start
        if kind == "open":
            return self.bracket(depth)
        if kind == "quote":
            raise self.error("The quote", start, "is never closed.")
        if kind not in ("number", "string", "word"):
            raise self.error(f"The {token!r}", start, "is out of place. A value should be here.")
        self.advance()
        if kind == "string":
            return string(token)
        if kind == "number":
            try:
                return number(token)
            except Flaw as flaw:
                raise self.error(f"The number {quote(token)}", start, str(flaw)) from None
        if self.token == "(" and token.replace(".", "").isidentifier():
            # In round brackets, `(A(B 3) 5)` is an S-expression with a space left out.
            joined = self.gap == self.start and opener is not None and self.text[opener] != "("
            if joined or self.calls or opener is None:
                return self.call(token, start, depth)
        return None if token in NOTHING else Word(token)

    def call(self, name: str, start: int, depth: int) -> Any:
        """`A(3, 5)` is `[A, 3, 5]`."""
        self.calls = self.calls or name not in WRAPPERS
        items = self.bracket(depth)
        if name in WRAPPERS and len(items) == 1:
            return items[0]
        items.insert(0, Word(name))
        items.starts.insert(0, start)
        return items

    def bracket(self, depth: int) -> Any:
        opener = self.start
        if depth == MAX_BRACKETS:
            raise self.error("The bracket", opener, TOO_DEEP)
        self.advance()
        items, gaps = self.sequence(opener, depth + 1)
        self.advance()
        return self.pairs(items, gaps) if ":" in gaps else items

    def sequence(self, opener: int | None, depth: int) -> tuple[Items, list[str]]:
        """The items up to a closing bracket or the end, and what follows each of them."""
        items, gaps = Items(), list[str]()
        items.starts = []
        while self.kind not in ("close", "end"):
            items.starts.append(self.start)
            items.append(self.item(opener, depth))
            gaps.append(self.separator(opener))
        if opener is None:
            if self.kind == "close":
                raise self.error(f"The {self.token!r}", self.start, "closes no bracket.")
        elif self.token != CLOSERS[self.text[opener]]:
            instead = f": {self.token!r} comes first, at {position(self.text, self.start)}"
            rest = f"is never closed{instead if self.token else ''}."
            raise self.error(f"The bracket {self.text[opener]!r}", opener, rest)
        if opener is None and ";" in gaps:  # rows of a spreadsheet, whose ends mean nothing
            gaps = [";" if gap == "\n" else gap for gap in gaps]
        if ":" not in gaps:
            self.check_gaps(items, gaps[:-1])
        return items, gaps

    def separator(self, opener: int | None) -> str:
        """One of `:`, `;`, a tight `,`, a loose `, `, a line end or a space."""
        mark, start = self.token, self.start
        if self.kind != "mark":
            return "\n" if "\n" in self.text[self.gap : start] else " "
        if mark == "=" or (mark == ":" and (opener is None or self.text[opener] != "{")):
            advice = ' Put # before a heading, or write children by name as {"A": ["B", "C"], ...}.'
            rest = f"is not part of a tree.{advice * (mark == ':' and opener is None)}"
            raise self.error(f"The {mark!r}", start, rest)
        self.advance()
        return ", " if mark == "," and self.start > start + 1 else mark

    def check_gaps(self, items: Items, gaps: list[str]) -> None:
        """Refuse a mix of separators that has two readings."""
        kinds = set(gaps)
        if len(kinds) < 2:
            return
        if ";" in kinds:
            rest = (
                "follows a semicolon, and commas beside semicolons may be decimal commas. "
                "Write 1.5 for 1,5, and use one kind of separator."
                if kinds & {",", ", "}
                else "follows a semicolon, which may end a row or start a comment. "
                "Put each row in brackets, and start a comment with #."
            )
            raise self.error("The item", items.starts[gaps.index(";") + 1], rest)
        if isinstance(items[0], Word) and gaps[0] == " " and gaps[1] in (",", ", "):
            rest = "has no comma after it, as others do. Add one, or use square brackets."
            raise self.error(f"The word {quote(items[0])}", items.starts[0], rest)
        numeric = [type(item) in (int, float) for item in items]
        between = {gap: i for i, gap in enumerate(gaps, 1) if numeric[i - 1] and numeric[i]}
        if " " in between and between.keys() & {",", ", "}:
            rest = "has no comma before it, as others do. Add one, or write a decimal as 1.5."
            raise self.error("The number", items.starts[between[" "]], rest)
        whole = all(type(item) is int for item in items)
        if whole and gaps.count(",") > 1 and (",", ",") not in pairwise(gaps):
            rest = "may have a decimal comma. Write 1.5 for 1,5, or put a space after every comma."
            raise self.error("The number", items.starts[gaps.index(",")], rest)

    def pairs(self, items: Items, gaps: list[str]) -> Pairs:
        pairs = Pairs()
        pairs.starts = {}
        for i in range(0, len(items), 2):
            key, start = items[i], items.starts[i]
            paired = gaps[i] == ":" and i + 1 < len(items) and gaps[i + 1] != ":"
            if not paired or isinstance(key, list | dict) or key != key:
                raise self.error("The entry", start, "is not of the form key: value.")
            if key in pairs:
                raise self.error(f"The key {quote(key)}", start, "is there twice.")
            pairs[key], pairs.starts[key] = items[i + 1], items.starts[i + 1]
        return pairs
