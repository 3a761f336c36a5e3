"""Counts the nodes in a long text without parsing it, to refuse a tree that is too big.

As in `size.py`, a count may be too low but never too high: what may not be a node is not counted.
Regular expressions do the work, because they are many times as fast as a loop over the tokens.
"""

import re
from collections import deque
from functools import cache
from itertools import islice

from gametree.options import whole_number
from gametree.trees.draft import MAX_NODES, MAX_PLAYERS
from gametree.trees.from_data import FIELDS
from gametree.trees.from_text import (
    BLANK,
    COMMENT,
    DELIMITERS,
    INVISIBLE,
    NONE_WORDS,
    NUMBER,
    PREAMBLE,
    SKIP,
    STRING,
    WRAPPERS,
    tokens,
    typed_number,
)
from gametree.trees.size import check_count, check_leaf_count
from gametree.trees.write import FORMAT

# ruff: noqa: RUF001  (this file has to name the quotation marks that word processors use)

QUOTES = "\"'“”„«»‘’‚"
OUTLINE_LINE = re.compile(r"\n(?:[^\w#`\n]++|`--)*+\w")
# The sign after a node's name, and the rest of its line up to anything that may start a comment.
NODE_LINE = re.compile(r"^[^\n:=>→#/`]*+([:=>→])([^\n#/`;<]*+)(?!<)", re.MULTILINE)
PUNCTUATION = re.compile(rf"[][(){{}}{QUOTES}{INVISIBLE}]")

# The parts of a text in brackets. Each includes the spaces, commas and comments after it.
GAP = rf"[{BLANK},]*+(?:(?=[#/`;])(?i:{COMMENT}|;)[{BLANK},]*+)*+"
OPEN, CLOSE = rf"[\[({{]{GAP}", rf"[\])}}]{GAP}"
WORD = rf"(?![{QUOTES}])[^{DELIMITERS}]++{GAP}"
VALUE = rf"(?>-?[0-9]++(?=[]),}}\s])|(?i:{NUMBER}))"  # a whole number is the quickest to test
ATOM = rf"(?>{STRING}{GAP}|{VALUE}{GAP}|{WORD})"
WRAPPER = rf"(?:{'|'.join(map(re.escape, sorted(WRAPPERS)))}){GAP}\({GAP}"
# A wrapper passes for a name only round a list of numbers or lists, as in np.array([3, 5]).
NAME = rf"(?:{STRING}{GAP}|(?!{VALUE}|{WRAPPER}(?!\[{GAP}(?:\[|{VALUE}))){WORD})(?!:)"
# A bracket surely starts a node if a name or a key comes first in it. A call is not a name.
NAMED = rf"(?:{STRING}|{ATOM}:|(?!{VALUE}|{'|'.join(sorted(NONE_WORDS))}){WORD}(?!\())"
NAMES = rf'(?:"\w++", ?)++{GAP}'  # a table has many of these, and this is the quickest test
# After a name, a single number may be the node's value, and a bracket may only hold its children.
AFTER_NAME = rf"(?:{NAMES}|{OPEN}(?!{NAMED})|{VALUE}{GAP}(?!{VALUE})|(?![][(){{}}0-9]){NAME})*+"
HEADING = NAME + AFTER_NAME
CALL = rf"{NAME}{OPEN}(?:(?=\w++\()(?!{WRAPPER})|{AFTER_NAME})"  # a call in a call is a child
# The value of a record's field, such as a board, is one item or up to two levels of brackets.
FIELD = rf"[{QUOTES}]?(?:{'|'.join(name for name in FIELDS if name != 'children')})\b"
FIELD_VALUE = rf"(?:{ATOM}(?!\()|{OPEN}(?:{ATOM}|{OPEN}(?:{ATOM})*+{CLOSE})*+{CLOSE})"
# The bracket after these keys holds the children of a node that is already counted.
CHILDREN = rf"[{QUOTES}]?(?:\s|\\[nt])*+(?i:children|max|min|chance)\b"
ESCAPED = rf"[{QUOTES}][^{QUOTES}\\]*+(?:\\[^u][^{QUOTES}\\]*+)*+\\u"  # may spell any key
SAVED_START = rf'\{{{GAP}"format":{GAP}{ATOM}"version":{GAP}{ATOM}"tree":{GAP}(?=\{{)'
# The count may include a table's own bracket, two items just before a part that is not known, and
# two matches at the end of the text.
SURPLUS = 5


def check_outline_size(text: str) -> None:
    """In an outline, each line with a name or a number is a node."""
    check_count(sum(1 for _ in islice(OUTLINE_LINE.finditer(text), MAX_NODES + 1)))


def check_lines_size(text: str, players: int | None) -> None:
    """In a node's line, each item is a child, unless it is the node's value or a payoff."""
    items, each = 0, _items_in_a_leaf(players)
    for line in NODE_LINE.finditer(text):
        sign, rest = line.groups()
        if "array" not in rest and "Tree" not in rest:
            found = len(
                PUNCTUATION.sub("", rest).replace(",", " ").split(maxsplit=MAX_NODES * each)
            )
            if found > 1 or sign not in ":=" or _is_name(rest.strip()):
                items += found
                check_count(items // each)


def check_brackets_size(text: str, branching: int | None, players: int | None) -> None:
    """In brackets, each number, bracket or call is a node, unless it is part of another node."""
    if len(text) <= MAX_NODES * (2 if branching is None else 1):
        return  # a node takes two characters, and a row leaves out up to half of the nodes
    has_keys = ":" in text
    each = _items_in_a_leaf(players) if has_keys else 1
    items, is_complete = _count_items(text, most=(MAX_NODES + 1) * each)
    check_count(items // each)
    if not has_keys:
        if not is_complete:
            items = max(items, _count_tokens(text))
            check_count(items)
        if branching is not None and players is None:
            check_leaf_count(items - 1, branching)


def _is_name(text: str) -> bool:
    return text.isidentifier() and typed_number(text) is None


def _items_in_a_leaf(players: int | None) -> int:
    """In a table or a node's line, a leaf with payoffs is one node that looks like several."""
    return 1 if players is None else 1 + whole_number("players", players, 2, MAX_PLAYERS)


def _count_items(text: str, most: int) -> tuple[int, bool]:
    """How many items are nodes, up to `most`, and whether every part of the text was known."""
    is_saved = str(FORMAT.name) in text
    first = SAVED_START if is_saved else rf"(?!{STRING})"
    start = re.match(rf"(?>(?i:{PREAMBLE.pattern}{SKIP}))(?:{WRAPPER})*+{first}", text)
    if start is None:
        return 0, False
    matches = _next_node(is_saved).finditer(text, start.end())
    last_two = deque(enumerate(islice(matches, most + SURPLUS), 1), maxlen=2)
    return last_two[-1][0] - SURPLUS, not any(match["unknown"] for _, match in last_two)


@cache
def _next_node(is_saved: bool) -> re.Pattern[str]:
    """A pattern for whatever is not a node, and then the start of one node.

    It is compiled only when a long text needs it, because that takes time.
    """
    # A saved file may have other fields after its tree, so there a key after } is not known.
    close = rf"(?!\}}{GAP}[^]}}{{]){CLOSE}" if is_saved else CLOSE
    entry = (
        rf"(?={FIELD}){ATOM}:{GAP}{FIELD_VALUE}"
        rf"|(?={CHILDREN}){ATOM}:{GAP}(?:{OPEN}|{HEADING})?"
        rf"|(?!{FIELD}|{ESCAPED}){ATOM}:{GAP}"
    )
    # A bracket, a plain leaf or a call is not a key or a name. Testing that first saves time.
    plain = r"[\[({]|[-.0-9]++(?:[]),]|\s++[-0-9])|\w++\("
    no_node = rf"{close}|(?!{plain})(?:{entry}|(?!{WORD}\(){HEADING})"
    node = rf"{VALUE}{GAP}(?!:)|{OPEN}(?:(?![\[({{0-9]){HEADING})?|{CALL}"
    leaf_in_a_run = r"-?[0-9]++(?:, ?| )(?=[-0-9])"  # the commonest case, tested first
    return re.compile(rf"{leaf_in_a_run}|(?:{no_node})*+(?:{node}|\Z|(?P<unknown>(?s:.+)))")


def _count_tokens(text: str) -> int:
    """A slower count for any text without keys, where a node has at most one number and string."""
    found = dict.fromkeys(("number", "string"), 0)
    for token in tokens(text):
        if (kind := token.lastgroup) in found:
            found[kind] += 1
            if found[kind] > MAX_NODES:
                break
        elif kind == "quote":
            break  # the parser will report this unclosed quotation mark
    return max(found.values())
