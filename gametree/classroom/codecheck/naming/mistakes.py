"""Naming a student's mistakes, one part of the search after another."""

from collections.abc import Sequence

from gametree.classroom.codecheck.calls import NodeCall
from gametree.classroom.codecheck.locate import Kind, Rules
from gametree.classroom.codecheck.naming.cuts import has_fresh_root, name_wrong_cuts
from gametree.classroom.codecheck.naming.ends import (
    name_lack_of_value,
    name_misplaced_depth,
    name_wrong_depth,
    name_wrong_leaves,
)
from gametree.classroom.codecheck.naming.evidence import Evidence
from gametree.classroom.codecheck.naming.moves import best_variable, name_wrong_move
from gametree.classroom.codecheck.naming.values import name_wrong_values
from gametree.classroom.codecheck.report import Named
from gametree.games.game import MAX

ABOUT_CUTS = ("fresh-root-window", "one-sided-pruning", "no-deep-cutoff", "tie-rule")
FRESH_ROOT = Named("fresh-root-window")
UNTRACKED = Named(
    "move-not-tracked", "At the root, the best value and the move that gave it are not both kept."
)
ABOUT_MOVES = ("childs-move", "move-not-tracked", "bound-as-exact")


def name_mistakes(roots: Sequence[NodeCall], rules: Rules) -> list[Named]:
    """The mistakes that these searches prove. "unknown" is among them if a fault is left over."""
    evidence = Evidence(roots, rules)
    if lacking := evidence.faulty(Kind.NO_VALUE):
        return [name_lack_of_value(evidence, lacking)]
    if misplaced := name_misplaced_depth(evidence):  # the window is then in the wrong place too
        return [misplaced]
    leaves, depth = name_wrong_leaves(evidence), name_wrong_depth(evidence)
    if leaves and leaves.name == "missing-return":  # the depth limit shares that base case
        return [leaves]
    values = list(name_wrong_values(evidence))
    values += name_wrong_move(evidence)
    named = [it for it in (leaves, *values, depth) if it]
    if all(it.name != "unknown" for it in values):  # else wrong values may cause wrong cuts
        named += name_wrong_cuts(evidence, others=any(it.name not in ABOUT_MOVES for it in values))
    if rules.style.prunes and has_fresh_root(evidence) and Named("no-pruning") not in named:
        named.insert(len([it for it in named if it.name not in ABOUT_CUTS]), FRESH_ROOT)
    if Named("move-not-tracked") in named and not best_variable(evidence.groups[True, MAX]):
        # With no best value at the root, there is none to pass down as α either.
        named = [it for it in named if it != FRESH_ROOT]
    if any(it.name not in (*ABOUT_MOVES, *ABOUT_CUTS, "no-pruning") for it in named):
        # The usual account says that the root's moves get the right values.
        named = [UNTRACKED if it.name == UNTRACKED.name else it for it in named]
    first = {it.name: it for it in reversed(named)}
    return [first[name] for name in dict.fromkeys(it.name for it in named)]
