"""The way in to the tree editor. Its widget is loaded only when it is wanted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gametree.search.convention import Convention, as_convention
from gametree.trees.tree import Tree

if TYPE_CHECKING:
    from gametree.view.editor import Editor


def edit(tree: Any, *, convention: Convention | str = "aima") -> Editor:
    """A widget in which to change a tree and watch the pruning follow.

    `tree` is a `Tree`, which is left as it is, or anything that `Tree` reads. The widget's `tree`
    is the edited one, and its `trace` is the search of that under its `convention`.

    >>> editor = edit([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> print(editor.tree)
    [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    >>> [node.name for node in editor.trace.pruned]
    ['C2', 'C3']
    """
    from gametree.view.editor import Editor

    return Editor(tree if isinstance(tree, Tree) else Tree(tree), as_convention(convention))
