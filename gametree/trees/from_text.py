"""Reads a tree from pasted text. The text is never run as code.

`parse` turns text with brackets, such as `[[3, 12], [2, 4]]`, into lists and dicts, which
`from_data.py` then reads. `read_outline` reads an indented outline, with one node on each line. The
functions at the end split text into tokens, and read single numbers and strings.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from math import inf, isinf, nan
from typing import Any

from gametree.trees.draft import (
    MAX_DEPTH,
    TOO_DEEP,
    Draft,
    Flaw,
    as_label,
    as_value,
    check_node,
    player_called,
    quote,
)
from gametree.trees.size import check_count

# ruff: noqa: RUF001  (this file has to name the quotation marks that word processors use)

INVISIBLE = r"\u200b-\u200f\u202a-\u202e\u2060\ufeff\x1a"  # marks that cannot be seen
BLANK = rf"\s{INVISIBLE}"
DASHES = "\u2212\u2010\u2011\u2012\u2013\u2014\u2015\ufe63\uff0d\xad"
SIGN = rf"[-+{DASHES}]?"
DELIMITERS = rf"""{BLANK}\[\](){{}},;:=\#"“”"""  # these end a number or a word
DECIMAL = rf"(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:e{SIGN}[0-9]++)?"
NOT_FINITE = r"(?:(?:math|np|numpy)\.)?(?:infinity|inf|nan)|∞|\\infty"
# A semicolon starts a Lisp comment if it is doubled, starts the text, or has a word after it.
LISP_COMMENT = rf"\A;|(?<![0-9;]);(?=;|[ \t]*+(?!{NOT_FINITE})[^\W\d])"
# A spreadsheet's error, such as #N/A, starts with # but must not be skipped as a comment.
CELL_ERROR = r"(?-i:\#(?:N/A|DIV/0!|(?:REF|VALUE|NUM|NULL)!|NAME\?))"
EMPTY_ROW = r"(?m:^[,;]{2,}+$)"
COMMENT = rf"(?:(?!{CELL_ERROR})\#|//|```|{LISP_COMMENT})[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|{EMPTY_ROW}"
SKIP = rf"(?:[{BLANK}]++|{COMMENT})*+"
NUMBER = (
    rf"{SIGN}(?:{DECIMAL}(?:/[0-9]++)?|{NOT_FINITE}"
    rf"""|float\(["'“”‘’]{SIGN}(?:{NOT_FINITE})["'“”‘’]\)"""
    rf"|np\.(?:u?int|float)[0-9]++\({SIGN}(?:{DECIMAL}|{NOT_FINITE})\)"
    rf")(?![^{DELIMITERS}/])(?!/[^/*])"
)
STRING = (
    r"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
    r"""|[“”„«](?:[^“”»"\\\n]|\\.)*+[“”»"]|[‘’‚](?:[^‘’'\\\n]|\\.)*+[‘’'])"""
)
# One token, after any spaces and comments. The name of the group that matches is its kind.
TOKEN = re.compile(
    rf"""{SKIP}(?:
      (?P<open>[\[({{]) | (?P<close>[\])}}]) | (?P<mark>[,;:=])
    | (?P<number>{NUMBER}) | (?P<string>{STRING})
    | (?P<quote>["'“”„«‘’‚]) | (?P<word>{CELL_ERROR}|[^{DELIMITERS}]++) | (?P<end>\Z)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# Code that may come before the tree, such as `tree =`, `int[][] t =` or the ' of a Lisp list.
PREAMBLE = re.compile(
    rf"{SKIP}(?:[^\W\d][\w.:|,\[\] \t\xa0]{{0,200}}+(?:=|<-){SKIP})?(?:['‘’`](?=\s*+\())?",
    re.IGNORECASE,
)
MINUS = str.maketrans(DASHES, "-" * len(DASHES))
ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|[nt\\/"'“”])""")

CLOSERS = {"[": "]", "(": ")", "{": "}"}
NONE_WORDS = {"None", "null", "nil", "NIL"}
WRAPPERS = {"array", "np.array", "numpy.array", "Tree", "gt.Tree"}  # calls that are ignored
MAX_BRACKETS = 2 * MAX_DEPTH + 3  # one ply can take two brackets: {"children": [...]}

# The indent and bullet of an outline's line. Word and PowerPoint paste bullets as U+F000 to U+F0FF.
OUTLINE_MARGIN = re.compile(r"(?:[\s•◦▪▫‣●○■□·\uf000-\uf0ff│├└─]|[|`+]--|[-–*|](?=\s))*+")
OUTLINE_NODE = re.compile(
    r"""(?:(?P<name>(?!inf(?:inity)?$)[^\W\d]\w*+'*+)\s*+
           (?:\((?P<player>max|min|chance)\)\s*+)?[:=]?\s*+)?
        (?:(?P<value>[^\s\[\](){},;:=]++)|\((?P<payoffs>[^()]++)\))?""",
    re.VERBOSE | re.IGNORECASE,
)


class Word(str):
    """Text that had no quotation marks around it. It is either a name or a typing mistake."""


class Items(list[Any]):
    """A parsed list. `starts` has the offset in the text of each item, for error messages."""

    starts: list[int]
    bracket = ""  # the one that opened it


class Pairs(dict[Any, Any]):
    """A parsed dict. `starts` has the offset in the text of each key's value."""

    starts: dict[Any, int]


def parse(text: str) -> Items:
    """The items that are outside all brackets. They should be one tree, or a row of leaves."""
    return Parser(text).sequence(None, 0)[0]


def locate(top: Items, path: Iterable[Any]) -> int:
    """The offset in the text of the item that `path`, a series of indexes and keys, leads to."""
    data: Any = top
    offset = top.starts[0]
    for key in path:
        offset, data = data.starts[key], data[key]
    return offset


def position(text: str, offset: int) -> str:
    """An offset in the text, in words such as `line 2, column 5`."""
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"


class Parser:
    """A recursive descent parser. `kind`, `token` and `start` describe the current token."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokens(text)
        self.uses_calls = False  # whether the text is written as max(min(3, 5), 2)
        self.advance()

    def advance(self) -> None:
        token = next(self.tokens)
        self.kind = token.lastgroup or "end"
        self.token, self.start = token[self.kind], token.start(self.kind)
        self.previous_end = token.start()  # a match begins with the spaces before its token

    def error(self, subject: str, offset: int, problem: str) -> ValueError:
        return ValueError(f"{subject} at {position(self.text, offset)} {problem}")

    def item(self, opener: int | None, depth: int) -> Any:
        """Read one number, string, word, call or bracketed group.

        `opener` is the offset of the bracket that the item is inside, or `None` at the top level.
        """
        kind, token, start = self.kind, self.token, self.start
        if kind == "open":
            return self.bracket(depth)
        if kind == "quote":
            raise self.error("The quote", start, "is never closed.")
        if kind not in ("number", "string", "word"):
            raise self.error(f"The {token!r}", start, "is out of place. A value should be here.")
        self.advance()
        if kind == "string":
            return read_string(token)
        if kind == "number":
            try:
                return read_number(token)
            except Flaw as flaw:
                raise self.error(f"The number {quote(token)}", start, str(flaw)) from None
        if self.token == "(" and token.replace(".", "").isidentifier():
            # In round brackets, `(A(B 3) 5)` is an S-expression with a space left out.
            joined = (
                self.previous_end == self.start and opener is not None and self.text[opener] != "("
            )
            if joined or self.uses_calls or opener is None:
                return self.call(token, start, depth)
        return None if token in NONE_WORDS else Word(token)

    def call(self, name: str, start: int, depth: int) -> Any:
        """Read a call. `A(3, 5)` means the same as `[A, 3, 5]`."""
        self.uses_calls = self.uses_calls or name not in WRAPPERS
        items = self.bracket(depth)
        if name in WRAPPERS and len(items) == 1:
            return items[0]
        items.insert(0, Word(name))
        items.starts.insert(0, start)
        return items

    def bracket(self, depth: int) -> Any:
        """Read from an opening bracket to its closing one: a dict if it has colons, or a list."""
        opener = self.start
        if depth == MAX_BRACKETS:
            raise self.error("The bracket", opener, TOO_DEEP)
        self.advance()
        items, separators = self.sequence(opener, depth + 1)
        items.bracket = self.text[opener]
        self.advance()
        return self.pairs(items, separators) if ":" in separators else items

    def sequence(self, opener: int | None, depth: int) -> tuple[Items, list[str]]:
        """Read the items up to a closing bracket or the end, and the separator after each."""
        items, separators = Items(), list[str]()
        items.starts = []
        while self.kind not in ("close", "end"):
            items.starts.append(self.start)
            items.append(self.item(opener, depth))
            separators.append(self.separator(opener))
        if opener is None:
            if self.kind == "close":
                raise self.error(f"The {self.token!r}", self.start, "closes no bracket.")
        elif self.token != CLOSERS[self.text[opener]]:
            instead = f": {self.token!r} comes first, at {position(self.text, self.start)}"
            problem = f"is never closed{instead if self.token else ''}."
            raise self.error(f"The bracket {self.text[opener]!r}", opener, problem)
        if opener is None and ";" in separators:  # spreadsheet rows: a line end is like a ;
            separators = [";" if mark == "\n" else mark for mark in separators]
        if ":" not in separators:
            self.check_separators(items, separators[:-1])
        return items, separators

    def separator(self, opener: int | None) -> str:
        """Read what follows an item, and return ":", ";", ",", ", ", a line end or a space."""
        mark, start = self.token, self.start
        if self.kind != "mark":
            return "\n" if "\n" in self.text[self.previous_end : start] else " "
        if mark == "=" or (mark == ":" and (opener is None or self.text[opener] != "{")):
            advice = (
                ' Put # before a heading, and give each node a line of its own, as in "A: B C".'
            )
            problem = f"is not part of a tree.{advice * (mark == ':' and opener is None)}"
            raise self.error(f"The {mark!r}", start, problem)
        self.advance()
        return ", " if mark == "," and self.start > start + 1 else mark

    def check_separators(self, items: Items, separators: list[str]) -> None:
        """Refuse a mix of separators that could be read in two ways, such as `1,5; 2,5`."""
        kinds = set(separators)
        if len(kinds) < 2:
            return
        if ";" in kinds:
            problem = (
                "follows a semicolon, and commas beside semicolons may be decimal commas. "
                "Write 1.5 for 1,5, and use one kind of separator."
                if kinds & {",", ", "}
                else "follows a semicolon, which may end a row or start a comment. "
                "Put each row in brackets, and start a comment with #."
            )
            raise self.error("The item", items.starts[separators.index(";") + 1], problem)
        if isinstance(items[0], Word) and separators[0] == " " and separators[1] in (",", ", "):
            problem = "has no comma after it, as others do. Add one, or use square brackets."
            raise self.error(f"The word {quote(items[0])}", items.starts[0], problem)
        numeric = [type(item) in (int, float) for item in items]
        between = {mark: i for i, mark in enumerate(separators, 1) if numeric[i - 1] and numeric[i]}
        if " " in between and between.keys() & {",", ", "}:
            problem = "has no comma before it, as others do. Add one, or write a decimal as 1.5."
            raise self.error("The number", items.starts[between[" "]], problem)
        whole = all(type(item) is int for item in items)
        if whole and separators.count(",") > 1 and (",", ",") not in pairwise(separators):
            problem = (
                "may have a decimal comma. Write 1.5 for 1,5, or put a space after every comma."
            )
            raise self.error("The number", items.starts[separators.index(",")], problem)

    def pairs(self, items: Items, separators: list[str]) -> Pairs:
        """Turn items that alternate between keys and values into a dict."""
        pairs = Pairs()
        pairs.starts = {}
        for i in range(0, len(items), 2):
            key, start = items[i], items.starts[i]
            paired = separators[i] == ":" and i + 1 < len(items) and separators[i + 1] != ":"
            if not paired or isinstance(key, list | dict) or key != key:
                raise self.error("The entry", start, "is not of the form key: value.")
            if key in pairs:
                raise self.error(f"The key {quote(key)}", start, "is there twice.")
            pairs[key], pairs.starts[key] = items[i + 1], items.starts[i + 1]
        return pairs


def is_outline(text: str, *, has_payoffs: bool) -> bool:
    """Whether the first line is only a name, and the second is a node that is indented more."""
    top = [
        (margin, OUTLINE_NODE.fullmatch(content))
        for _, margin, content in islice(_outline_lines(text), 2)
    ]
    match top:
        case [(outer, root), (inner, child)] if root and child:
            if root["payoffs"] or (child["payoffs"] and not has_payoffs):
                return False  # in a tree for MAX and MIN, those brackets hold children
            return not root["value"] and "=" not in root[0] and len(inner) > len(outer)
    return False


def read_outline(text: str) -> Draft:
    """Read an outline. A line's parent is the nearest line above it that is indented less."""
    nodes: list[tuple[int, Draft]] = []  # each with its line number
    ancestors: list[tuple[int, Draft]] = []  # from the root to the latest node, with their indents
    # The first line below the root that has a dash (True), and the first that has none (False).
    first_lines: dict[bool, int] = {}
    line = 0
    try:
        for line, margin, content in _outline_lines(text):
            node, indent = _outline_node(content), len(margin)
            if ancestors:
                _pop_to_parent(ancestors, indent)
                ancestors[-1][1].children.append(node)
                first_lines.setdefault(bool(re.search(r"(?<!-)[-–]\s*$", margin)), line)
            ancestors.append((indent, node))
            nodes.append((line, node))
            check_count(len(nodes))
        if len(first_lines) == 2:
            line = first_lines[True]
            raise Flaw("follows a dash, which may be a minus sign. Use it on every line, or none.")
        for line, node in nodes:  # noqa: B007  (a flaw's message needs the line)
            if not node.children and node.value is None and not node.payoffs:
                raise Flaw("has no value, and nothing is indented below it.")
            check_node(node)
    except Flaw as flaw:
        raise ValueError(f"The node at line {line} {flaw}") from None
    return nodes[0][1]


def _outline_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The number, margin and content of each line that is not blank or only a comment."""
    for number, whole in enumerate(each_line(text), 1):
        line = whole.partition("#")[0].rstrip()
        margin = found[0] if (found := OUTLINE_MARGIN.match(line)) else ""
        if (content := line[len(margin) :]) and not content.startswith("```"):
            yield number, margin.expandtabs(), content


def _outline_node(text: str) -> Draft:
    """Read the content of one line, such as `B`, `B (MIN)`, `3` or `D = 3`."""
    parts = OUTLINE_NODE.fullmatch(text)
    value = typed_number(parts["value"]) if parts and parts["value"] else None
    payoffs = (
        [*map(typed_number, parts["payoffs"].split(","))] if parts and parts["payoffs"] else []
    )
    if parts is None or (parts["value"] and value is None) or None in payoffs:
        raise Flaw(f"is {quote(text)}. Give a line one node, such as B, B (MIN), 3 or D = 3.")
    node = Draft(None if value is None else as_value(value), payoffs=tuple(map(as_value, payoffs)))
    node.player = player_called(parts["player"] or parts["name"])
    if parts["name"] and (parts["player"] or node.player is None):
        node.name = str(as_label(parts["name"]))
    return node


def _pop_to_parent(ancestors: list[tuple[int, Draft]], indent: int) -> None:
    """Shorten `ancestors` until it ends with the parent of a line that has this indent."""
    sibling = indent
    while ancestors and ancestors[-1][0] >= indent:
        sibling = ancestors.pop()[0]
    if not ancestors:
        raise Flaw("is not indented below the root. A tree has one root.")
    if sibling != indent:
        raise Flaw("lines up with no node above it. Indent it as far as its siblings.")
    if len(ancestors) > MAX_DEPTH:
        raise Flaw(TOO_DEEP)


def each_line(text: str) -> Iterator[str]:
    """The lines of a text, one at a time, so that a look at the first ones does not copy it all."""
    start = 0
    while (end := text.find("\n", start)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def tokens(text: str) -> Iterator[re.Match[str]]:
    """The tokens after any `PREAMBLE`. The kind of the last one is "end"."""
    preamble = PREAMBLE.match(text)
    return TOKEN.finditer(text, preamble.end() if preamble else 0)


def read_number(token: str) -> float:
    """The value of a number token."""
    if len(token) > 400:
        raise Flaw("has too many digits.")
    if token.isdecimal():
        if len(token) == 3 and token[0] == "0":
            raise Flaw("may be the end of a number such as 1,000. Write that as 1000.")
        return int(token)
    token = token.translate(MINUS).lower()
    if token[0] in "+-":
        return read_number(token[1:]) * (-1 if token[0] == "-" else 1)
    if "(" in token:
        return read_number(token.partition("(")[2].strip("\"'“”‘’)"))
    if "nan" in token:
        return nan
    if not token[-1].isdecimal() and token[-1] != ".":
        return inf
    numerator, _, denominator = token.partition("/")
    if denominator and not float(denominator):
        raise Flaw("divides by zero.")
    if isinf(float(numerator)):
        raise Flaw("is too large. For a sure win, use inf.")
    return float(numerator) / float(denominator or 1)


def typed_number(text: str) -> float | None:
    """The number in a text, or `None` if the text is anything but one number."""
    token = TOKEN.fullmatch(text.strip())
    return read_number(token["number"]) if token and token["number"] else None


def read_string(token: str) -> str:
    """The contents of a string token. An unknown escape, such as a LaTeX command, is kept."""

    def unescape(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "t": "\t"}.get(code, code)

    if "\\" not in token:
        return token[1:-1]
    text = ESCAPE.sub(unescape, token[1:-1])  # JSON writes an emoji as two UTF-16 escapes
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
