"""An exercise as the plain data that the browser draws. It is made without any search."""

from gametree.classroom.exercise.exercise import Exercise
from gametree.trace.node import Node
from gametree.view.glyph import Json, glyph, node_id


def question(exercise: Exercise) -> Json:
    """`view/static/work.js` describes each field."""
    nodes = [Node(exercise.tree, exercise.tree.initial)]
    for node in nodes:  # the list grows as we go, so this is breadth first
        nodes += node._children()
    return {
        "nodes": {node_id(node): glyph(node, not node._moves) for node in nodes},
        "plies": len(nodes[-1].path),
        "parts": list(exercise._parts),
        "task": task(exercise),
    }


def task(exercise: Exercise) -> str:
    """What to do, and by which rules."""
    root, parts = exercise.tree.initial, exercise._parts
    method = f"alpha-beta ({exercise.convention})" if "pruned" in parts else "minimax"
    whose = "each visited node's value" if "values" in parts else f"the value of {root.name}"
    text = f"Search by {method}, left to right. Give {whose} and {root.player.name}'s best move"
    text += ", and mark what is pruned." if "pruned" in parts else "."
    if "windows" in parts:
        when = "before" if exercise.convention.update_first else "after"
        text += f" Give each node's α and β when it returns; they move {when} the test for a cut."
    return text
