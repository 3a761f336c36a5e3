"""The one catalogue of mistakes, for traces by hand and for code.

A mistake is recognised by behaviour: the work matches what `simulate` does with one of its forms.
"""

from dataclasses import dataclass, replace

from gametree.classroom.faulty import Fault
from gametree.games.game import MAX, MIN


@dataclass(frozen=True)
class Mistake:
    title: str
    explanation: str  # for the student: what was done, and why that is wrong
    hint: str  # where to look, without the solution
    forms: tuple[Fault, ...] = ()


# These occur in searches done by hand, and in code.
BY_HAND = {
    "no-pruning": Mistake(
        "Nothing is pruned",
        "Every leaf is read, as in plain minimax. Alpha-beta leaves a node as soon as its value "
        "shows that play will not go there.",
        "After each child, compare the node's value so far with what the other player is already "
        "sure of. Do α and β ever change?",
        (Fault(cuts_at=()), Fault(narrows=False)),
    ),
    "tie-rule": Mistake(
        "The other rule for ties",
        "Courses differ on whether to cut when a value only equals the bound, and this follows "
        "the other rule.",
        "Look at where a value is exactly α or β. What does your course do there?",
        (Fault(other_ties=True),),
    ),
    "no-deep-cutoff": Mistake(
        "Deep cutoffs are missed",
        "Each node is compared with its parent alone. But α and β are both passed all the way "
        "down, so a bound from far above can cause a cut too.",
        "Low in the tree, what are both players already sure of from higher up?",
        (Fault(parent_only=True),),
    ),
    "fresh-root-window": Mistake(
        "Each of the root's moves starts afresh",
        "Every move from the root is searched with α = −∞ and β = +∞, so what the earlier moves "
        "showed is never used to cut the later ones.",
        "Once the root's first move has a value, what window does its second move get?",
        (Fault(fresh_root=True),),
    ),
    "one-sided-pruning": Mistake(
        "Only one player cuts",
        "Cuts are made at one player's nodes only. MAX nodes cut against β, and MIN nodes cut "
        "against α.",
        "Whose nodes are your cuts at? What is the matching test for the other player?",
        tuple(
            Fault(cuts_at=(player,), tests_window=tests_window)
            for player in (MAX, MIN)
            for tests_window in (False, True)
        ),
    ),
    "shared-window": Mistake(
        "One α and one β for the whole tree",
        "A bound that was found in one branch is still used after the search has left it. Each "
        "node has its own α and β: they are copied down, and only a value comes back up.",
        "When the search returns to a node, which α and β should hold there?",
        (
            Fault(shared=True),
            Fault(shared=True, update_first=True),
            Fault(shared=True, tests_window=True),
        ),
    ),
    "players-swapped": Mistake(
        "MAX and MIN are swapped",
        "The lowest value is taken where MAX chooses, and the highest where MIN does.",
        "Who moves at the root, and which values does that player like?",
        (Fault(swapped=True),),
    ),
}


def _anywhere(slip: Fault) -> tuple[Fault, ...]:
    """Code often has one loop for MAX, one for MIN and one for the root, and any can slip."""
    players = ((MAX, MIN), (MAX,), (MIN,))
    return (
        *(replace(slip, by=by) for by in players),
        *(replace(slip, by=by, plies="below") for by in players),
        replace(slip, plies="root"),
    )


# Only code makes these. A new form needs a switch in `Fault`.
IN_CODE = {
    "best-starts-at-zero": Mistake(
        "The best value starts at 0",
        "A node can return 0 although none of its moves is worth 0.",
        "What does your function return when every move is bad for the player who chooses?",
        (
            *_anywhere(Fault(start=0)),
            Fault(start=0, best_is_bound=True),
            Fault(start=0, best_is_bound=True, plies="root"),
        ),
    ),
    "returns-last": Mistake(
        "The last value is returned",
        "A node returns the value of the last child that it looked at, and not the best one.",
        "Which variable holds the best value so far, and which one is returned?",
        _anywhere(Fault(keeps="returns last")) + _anywhere(Fault(keeps="last")),
    ),
    "return-in-loop": Mistake(
        "Only the first move is tried",
        "A node returns after its first child, so the other moves are never compared with it.",
        "Is every move tried? If there is a loop over them, what ends it?",
        _anywhere(Fault(first_only=True)),
    ),
    "returns-move": Mistake(
        "A move is returned for a value",
        "A node hands its parent a move, where the parent needs a value to compare.",
        "What does the recursive call return, and what does its caller do with that?",
    ),  # a simulation has no use for a move as a value, so `naming` tries this one out
    "bound-as-exact": Mistake(
        "A bound is taken for a value",
        "A later move is chosen because its result ties the best value. After a cut that result "
        "is only a bound, and the move may be much worse.",
        "When two moves return the same number, which of them is sure to be worth it?",
        (Fault(any_tie=True),),
    ),
    "no-move-when-lost": Mistake(
        "No move in a lost position",
        "When every move loses, none is chosen, although the player still has to move.",
        "What is the best move if no value ever beats the one that you start with?",
        (
            Fault(gives_up=0),
            Fault(gives_up=1),
            Fault(start=-1),
            Fault(start=-1, plies="root"),
            Fault(start=-1, plies="root", best_is_bound=True),
        ),
    ),
    "window-not-swapped": Mistake(
        "The window is not turned round",
        "In negamax a child sees every value from the other side, and so it needs the window "
        "from the other side too.",
        "If a value lies between α and β, between which two numbers does its negative lie?",
        (Fault(negamax="negated"), Fault(negamax="unchanged")),
    ),
    "assumes-alternation": Mistake(
        "Turns are assumed to alternate",
        "The player is worked out from the depth. But MIN can be first, and a player can move "
        "twice in a row.",
        "How can the game tell you whose turn it is?",
        (
            Fault(alternates=True),
            Fault(max_first=True),
            Fault(alternates=True, max_first=True),
            Fault(alternates=True, leaves_ask=True),
            Fault(alternates=True, leaves_ask=True, max_first=True),
        ),
    ),
    "depth-off-by-one": Mistake(
        "The depth is off by one",
        "The search stops one ply before the depth limit, or one ply after it.",
        "With a depth of 1, which states should be evaluated?",
        (Fault(extra_plies=-1), Fault(extra_plies=1)),
    ),
}

# No simulation gives these.
OTHERS = {
    "crash": Mistake(
        "An error is raised",
        "The function raised an exception before it had an answer.",
        "Read the error, and look at the node where it happened.",
    ),
    "too-long": Mistake(
        "The search does not finish",
        "The function was still running long after a right one would have returned.",
        "Does every call get closer to a leaf, and does every loop end?",
    ),
    "unknown": Mistake(
        "Another mistake",
        "The work is wrong in a way that matches none of the usual mistakes.",
        "Go through the search a step at a time, and find the first place where yours differs.",
    ),
}

MISTAKES: dict[str, Mistake] = BY_HAND | IN_CODE | OTHERS
