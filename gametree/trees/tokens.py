"""Pasted text, cut into brackets, numbers, strings and words. Nothing is evaluated."""

# ruff: noqa: RUF001  (look-alike quotes are what this file is about)

import re
from collections.abc import Iterator
from math import inf, isinf, nan

from gametree.trees.draft import Flaw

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
