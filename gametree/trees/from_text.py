"""Reading a tree from pasted text: tokens, then brackets or an outline. Nothing is evaluated."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice, pairwise
from math import inf, isinf, nan
from typing import Any

from gametree.trees.draft import (
    MAX_DEPTH,
    MAX_NODES,
    TOO_BIG,
    TOO_DEEP,
    Draft,
    Flaw,
    as_label,
    as_value,
    check_node,
    player_called,
    quote,
)

# ruff: noqa: RUF001  (look-alike quotes are what this file is about)


BLANK = r"\s\u200b-\u200f\u202a-\u202e\u2060\ufeff\x1a"  # spaces, and marks that cannot be seen
DASHES = "\u2212\u2010\u2011\u2012\u2013\u2014\u2015\ufe63\uff0d\xad"
SIGN = rf"[-+{DASHES}]?"
ENDS = rf"""{BLANK}\[\](){{}},;:=\#"“”"""  # what a number or a word stops at
DECIMAL = rf"(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:e{SIGN}[0-9]++)?"
ENDLESS = r"(?:(?:math|np|numpy)\.)?(?:infinity|inf|nan)|∞|\\infty"
# A semicolon starts a Lisp comment if it is doubled, opens the text or has prose after it.
LISP_COMMENT = rf"\A;|(?<![0-9;]);(?=;|[ \t]*+(?!{ENDLESS})[^\W\d])"
BAD_CELL = (
    r"(?-i:\#(?:N/A|DIV/0!|(?:REF|VALUE|NUM|NULL)!|NAME\?))"  # a spreadsheet's, and no comment
)
EMPTY_ROW = r"(?m:^[,;]{2,}+$)"
COMMENT = rf"(?:(?!{BAD_CELL})\#|//|```|{LISP_COMMENT})[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|{EMPTY_ROW}"
SKIP = rf"(?:[{BLANK}]++|{COMMENT})*+"
TOKEN = re.compile(
    rf"""{SKIP}(?:
      (?P<open>[\[({{]) | (?P<close>[\])}}]) | (?P<mark>[,;:=])
    | (?P<number>{SIGN}(?:
          {DECIMAL}(?:/[0-9]++)? | {ENDLESS}
        | float\(["'“”‘’]{SIGN}(?:{ENDLESS})["'“”‘’]\)
        | np\.(?:u?int|float)[0-9]++\({SIGN}(?:{DECIMAL}|{ENDLESS})\)
      ))(?![^{ENDS}/])(?!/[^/*])
    | (?P<string>
          "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
        | [“”„«](?:[^“”»"\\\n]|\\.)*+[“”»"] | [‘’‚](?:[^‘’'\\\n]|\\.)*+[‘’']
      )
    | (?P<quote>["'“”„«‘’‚]) | (?P<word>{BAD_CELL}|[^{ENDS}]++) | (?P<end>\Z)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# What may stand before the tree: `tree =`, `int[][] t =`, and the quote of a Lisp list.
PREAMBLE = re.compile(
    rf"{SKIP}(?:[^\W\d][\w.:|,\[\] \t\xa0]{{0,200}}+(?:=|<-){SKIP})?(?:['‘’`](?=\s*+\())?",
    re.IGNORECASE,
)
MINUS = str.maketrans(DASHES, "-" * len(DASHES))
ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|[nt\\/"'“”])""")


def tokens(text: str) -> Iterator[re.Match[str]]:
    """The tokens after any preamble. `lastgroup` is a token's kind, and the last is an "end"."""
    preamble = PREAMBLE.match(text)
    return TOKEN.finditer(text, preamble.end() if preamble else 0)


def number(token: str) -> float:
    """The value of a number token."""
    if len(token) > 400:
        raise Flaw("has too many digits.")
    if token.isdecimal():
        if len(token) == 3 and token[0] == "0":
            raise Flaw("may be the end of a number such as 1,000. Write that as 1000.")
        return int(token)
    token = token.translate(MINUS).lower()
    if token[0] in "+-":
        return number(token[1:]) * (-1 if token[0] == "-" else 1)
    if "(" in token:
        return number(token.partition("(")[2].strip("\"'“”‘’)"))
    if "nan" in token:
        return nan
    if not token[-1].isdecimal() and token[-1] != ".":
        return inf
    above, _, below = token.partition("/")
    if below and not float(below):
        raise Flaw("divides by zero.")
    if isinf(float(above)):
        raise Flaw("is too large. For a sure win, use inf.")
    return float(above) / float(below or 1)


def typed_number(text: str) -> float | None:
    """The number that a string holds and nothing else, if it does."""
    token = TOKEN.fullmatch(text.strip())
    return number(token["number"]) if token and token["number"] else None


def string(token: str) -> str:
    """The contents of a string token. An unknown escape, such as LaTeX's, stays as it is."""

    def plain(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "t": "\t"}.get(code, code)

    if "\\" not in token:
        return token[1:-1]
    halves = ESCAPE.sub(plain, token[1:-1])  # JSON writes an emoji as two UTF-16 escapes
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def position(text: str, offset: int) -> str:
    """`line 2, column 5`."""
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"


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


# The private-use characters are the bullets of symbol fonts, as Word and PowerPoint paste them.
MARGIN = re.compile(r"(?:[\s•◦▪▫‣●○■□·\uf000-\uf0ff│├└─]|[|`+]--|[-–*|](?=\s))*+")
NODE = re.compile(
    r"""(?:(?P<name>(?!inf(?:inity)?$)[^\W\d]\w*+'*+)\s*+
           (?:\((?P<player>max|min|chance)\)\s*+)?[:=]?\s*+)?
        (?P<value>[^\s\[\](){},;:=]++)?""",
    re.VERBOSE | re.IGNORECASE,
)


def is_outline(text: str) -> bool:
    """Whether a lone word stands first, with a node indented below it."""
    top = [(margin, NODE.fullmatch(rest)) for _, margin, rest in islice(_lines(text), 2)]
    match top:
        case [(outer, root), (inner, child)] if root and child:
            return not root["value"] and "=" not in root[0] and len(inner) > len(outer)
    return False


def read_outline(text: str) -> Draft:
    """The tree in which each line is a child of the nearest one above that is indented less."""
    if sum(1 for _ in islice(_lines(text), MAX_NODES + 1)) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    nodes: list[tuple[int, Draft]] = []
    above: list[tuple[int, Draft]] = []  # the latest node and its ancestors, with their indents
    dashed: dict[bool, int] = {}  # the first line below the root with a dash, and without
    line = 0
    try:
        for line, margin, rest in _lines(text):
            node, indent = _node(rest), len(margin)
            if above:
                _climb(above, indent)
                above[-1][1].children.append(node)
                dashed.setdefault(bool(re.search(r"(?<!-)[-–]\s*$", margin)), line)
            above.append((indent, node))
            nodes.append((line, node))
        if len(dashed) == 2:
            line = dashed[True]
            raise Flaw("follows a dash, which may be a minus sign. Use it on every line, or none.")
        for line, node in nodes:  # noqa: B007  (a flaw's message needs the line)
            if not node.children and node.value is None:
                raise Flaw("has no value, and nothing is indented below it.")
            check_node(node)
    except Flaw as flaw:
        raise ValueError(f"The node at line {line} {flaw}") from None
    return nodes[0][1]


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The number, the margin and the rest of each line that holds more than a comment."""
    for number, whole in enumerate(StringIO(text), 1):
        line = whole.partition("#")[0].rstrip()
        margin = found[0] if (found := MARGIN.match(line)) else ""
        if (rest := line[len(margin) :]) and not rest.startswith("```"):
            yield number, margin.expandtabs(), rest


def _node(text: str) -> Draft:
    parts = NODE.fullmatch(text)
    value = typed_number(parts["value"]) if parts and parts["value"] else None
    if parts is None or (parts["value"] and value is None):
        raise Flaw(f"is {quote(text)}. Give a line one node, such as B, B (MIN), 3 or D = 3.")
    node = Draft(None if value is None else as_value(value))
    node.player = player_called(parts["player"] or parts["name"])
    if parts["name"] and (parts["player"] or node.player is None):
        node.name = str(as_label(parts["name"]))
    return node


def _climb(above: list[tuple[int, Draft]], indent: int) -> None:
    """Leave in `above` the ancestors of a line with this indent."""
    sibling = indent
    while above and above[-1][0] >= indent:
        sibling = above.pop()[0]
    if not above:
        raise Flaw("is not indented below the root. A tree has one root.")
    if sibling != indent:
        raise Flaw("lines up with no node above it. Indent it as far as its siblings.")
    if len(above) > MAX_DEPTH:
        raise Flaw(TOO_DEEP)
