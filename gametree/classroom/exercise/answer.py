"""An answer in its standard form. `reader.py` makes one from what a student wrote."""

from dataclasses import dataclass, field, replace
from math import isinf
from typing import Any

from gametree.text import plain, show_list
from gametree.trace.bounds import Bounds
from gametree.trees.tree import Tree, TreeNode
from gametree.trees.variants import below, with_root

FIELDS = ("value", "move", "pruned", "values", "windows")
ALL_FIELDS = (*FIELDS, "read", "order", "x", "selected", "counts")  # of any kind of question
COMMENTS = ("comment", "comments", "note", "notes", "explanation")
LABELS = ("student", "name", "version", "tree", "saved", "question", *COMMENTS)  # never marked


@dataclass(frozen=True)
class Unread:
    """An entry that is left out of an answer, because it cannot be read."""

    part: str  # one of `FIELDS`, or "" if it is not known which was meant
    why: str


@dataclass
class Answer:
    """Names are spelled as in the tree. Whatever was left blank is absent, or `None`."""

    move: str | None = None
    pruned: frozenset[str] = frozenset()  # leaves only
    # The root's value is here too. 3 is (3, 3), and ≤ 2 is (-inf, 2). Payoffs are their tuple.
    values: dict[str, Bounds] = field(default_factory=dict)
    windows: dict[str, Bounds] = field(default_factory=dict)
    others: dict[str, Any] = field(default_factory=dict)  # the parts that only one kind has
    unread: list[Unread] = field(default_factory=list)
    respelled: list[str] = field(default_factory=list)  # a sentence for each misspelt part
    move_doubt: str = ""  # a sentence, if the move could also mean another child

    @property
    def is_blank(self) -> bool:
        return not (self.move or self.pruned or self.values or self.windows or self.others)

    def or_unread(self, part: str) -> str:
        """Words to add after saying that an entry of this part is missing."""
        return ", or cannot be read" * bool(self.count_unread(part))

    def count_unread(self, part: str) -> int:
        return sum(entry.part == part for entry in self.unread)


@dataclass(frozen=True)
class Slip:
    """One thing that is wrong in an answer."""

    part: str  # of the answer
    node: TreeNode
    child: TreeNode | None = None  # the first that was wrongly read, or wrongly skipped
    # A slip in "pruned" that has no child is a name that could not be read.


def mirrored(tree: Tree) -> Tree:
    """The tree with each node's children in the opposite order."""

    def mirror(node: TreeNode) -> TreeNode:
        moves = node.moves[::-1]
        children = {move: mirror(node.children[move]) for move in moves}
        return replace(node, moves=moves, children=children, probabilities=node.probabilities[::-1])

    return with_root(tree, mirror(tree.initial))


def leaves(node: TreeNode) -> list[str]:
    return [other.name for other in below(node) if not other.moves]


def as_data(number: float) -> float | str:
    """A number that JSON and a Python literal can both hold."""
    return str(number) if isinf(number) else plain(number)


def should_be_pruned(names: list[str]) -> str:
    """The start of a sentence about a missed cut.

    >>> should_be_pruned(["C2", "C3", "C4"])
    'C2, C3 and C4 should be pruned'
    """
    return f"{show_list(names)} should be pruned"
