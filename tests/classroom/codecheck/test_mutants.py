"""Right programs with one token changed. Each must fail at a named line, or else still be right.

"Right" is decided here by a search of the test's own, on trees that the checker does not use.
"""

import io
import random
import re
import tokenize
from math import inf

import pytest
from classroom import programs
from classroom.programs import build

import gametree as gt
from gametree.classroom.codecheck import rubric
from gametree.usercode.run import observe

ORIGINALS = ["FLAG", "CLOSURES", "NEGAMAX", "HARD", "MOVE_ONLY", "METHOD", "DEEP", "STACK"]
SWAPS = [
    ["<", "<=", ">", ">=", "==", "!="], ["+", "-", "*"], ["max", "min"], ["alpha", "beta"],
    ["a", "b"], ["lo", "hi"], ["True", "False"], ["break", "continue", "pass"], ["0", "1", "2"],
    ["inf", "0", "-inf"], ["best", "value"], ["v", "w"], ["u", "w"], ["score", "best"],
    ["MAX", "MIN"], ["maxer", "miner"], ["high", "low"], ["return", ""], ["not", ""], ["-", ""],
    ["top", "got"], ["move", "choice", "state"], ["or", "and"],
]  # fmt: skip
MUTANTS = 40


def mutants(source):
    lines = source.splitlines(True)
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        (row, start), (_, end) = token.start, token.end
        others = {it for group in SWAPS if token.string in group for it in group} - {token.string}
        for other in sorted(others) if token.string else ():
            line = lines[row - 1]
            changed = line[:start] + (other + line[end:] if other else line[end:].lstrip())
            mutant = "".join([*lines[: row - 1], changed, *lines[row:]])
            try:
                compile(mutant, "mutant", "exec")
            except SyntaxError:
                continue
            yield mutant


def worth(node, depth):
    if not node.children or depth == 0:
        return node.value
    pick = max if node.player == gt.MAX else min
    return pick(worth(child, depth - 1) for child in node.children.values())


def needed(node, depth, alpha, beta, on_ties):
    """The value and the number of leaves read, for alpha-beta from left to right."""
    if not node.children or depth == 0:
        return node.value, 1
    sign, best, count = node.player, -inf, 0
    for child in node.children.values():
        value, leaves = needed(child, depth - 1, alpha, beta, on_ties)
        best, count = max(best, sign * value), count + leaves
        alpha, beta = (max(alpha, value), beta) if sign == 1 else (alpha, min(beta, value))
        if alpha > beta or (on_ties and alpha == beta):
            break
    return sign * best, count


def agrees(search, tree, depth, *, most=True):
    """Whether the search gives the right answer on a tree, from the right number of leaves."""
    seen, limit, root = observe(search, tree, depth=depth, seconds=0.2), depth or inf, tree.initial
    value = worth(root, limit)
    best = [move for move, child in root.children.items() if worth(child, limit - 1) == value]
    fewest, *rest = (needed(root, limit, -inf, inf, ties)[1] for ties in (True, False))
    return (
        not seen.error
        and (seen.value == value or (seen.value is None and seen.has_move))
        and (not seen.has_move or seen.move in best)
        and fewest <= len(seen.leaves) <= (rest[0] if most else inf)
    )


def random_tree(draw, plies):
    if plies == 0:
        return draw.randint(-9, 9)
    return {name: random_tree(draw, plies - 1) for name in "pqr"[: draw.randint(2, 3)]}


def judge(source):
    search = build(source)
    report = gt.check_search(search)
    has_depth = "depth" in source
    if report.passed:
        draw = random.Random(1)
        for plies in [1, 2, 3, 4, 5] * 6:
            tree = gt.Tree(random_tree(draw, plies))
            depth = plies if has_depth else None
            assert agrees(search, tree, depth, most="Note" not in report.message), tree
    else:
        assert re.search(r"\b[Aa]t [A-Z]+\d*\b[^\n]*\bline \d+", report.message), report.message
        depth = re.search(r"with a depth of (\d)", report.message)
        assert not agrees(search, report.tree, depth and int(depth[1])), report.message
    return report


EVERY = [mutant for name in ORIGINALS for mutant in mutants(getattr(programs, name))]


@pytest.mark.slow
@pytest.mark.parametrize("number", random.Random(16).sample(range(len(EVERY)), MUTANTS))
def test_a_mutant_fails_at_a_located_fault_or_agrees_with_an_independent_search(
    number, monkeypatch
):
    monkeypatch.setattr(rubric, "SECONDS", 0.5)
    judge(EVERY[number])
