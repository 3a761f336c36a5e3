"""Refusing a tree past its limit takes at most a tenth as long as reading the largest allowed one.

    python benchmarks/trees.py [--nodes N] [--branching B] [FORM ...]

For each form, this prints the CPU time to read a tree of 1,000,000 nodes, and as ratios to that:

    just past   refusing 1.1 times as many nodes
    far past    refusing 30 times as many, or about as many as fit in 100 MB
    deep        refusing a chain of 150 plies
    deep, last  refusing a tree of 0.9 times as many nodes, whose last branch is such a chain

It exits with status 1 if a ratio is above 0.1, unless the ratio is marked with *. Those cases
cannot be told from an allowed tree without parsing the text. `--nodes` lowers the limits, for a
quick run.
"""

import argparse
import gc
import json
import sys
from functools import cache, reduce
from pathlib import Path
from string import ascii_letters
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

import gametree as gt
from gametree.trees.draft import MAX_NODES, MAX_TEXT

TARGET = 0.1
CHAIN = reduce(lambda below, _: [below], range(150), 7)


@cache
def shape(nodes, branching):
    """Nested lists with this many nodes, as even as they can be. Equal lists are shared."""
    if nodes == 1:
        return 7
    width = min(branching, nodes - 1)
    return [shape((nodes - 1 + place) // width, branching) for place in range(width)]


def convert(tree, leaf, inner):
    """Rebuild nested lists from the leaves up. What was shared stays shared."""
    done = {}

    def build(node):
        if id(node) not in done:
            done[id(node)] = inner([*map(build, node)]) if isinstance(node, list) else leaf(node)
        return done[id(node)]

    return build(tree)


def moves(tree):
    return convert(tree, int, lambda c: dict(zip(ascii_letters, c, strict=False)) if c[1:] else c)


def records(tree):
    return convert(tree, lambda value: {"value": value}, lambda children: {"children": children})


def named(tree):
    return convert(tree, lambda value: ("L", value), lambda children: ("N", *children))


def table(tree, *, names_leaves=False):
    entries, inner = {}, [tree]
    for number, node in enumerate(inner):
        if not isinstance(node, list):
            entries[f"n{number}"] = node
            continue
        entries[f"n{number}"] = children = []
        for child in node:
            if is_named := names_leaves or isinstance(child, list):
                inner.append(child)
            children.append(f"n{len(inner) - 1}" if is_named else child)
    return entries


def calls(tree):
    return convert(tree, str, lambda children: f"max({', '.join(children)})")


def outline(tree):
    return convert(tree, str, lambda children: "\n".join(["N", *children]).replace("\n", "\n "))


def lines(tree):
    entries = table(tree, names_leaves=True).items()
    return "\n".join(f"{name}: {' '.join(c) if isinstance(c, list) else c}" for name, c in entries)


def cs188(tree):
    rows = (f"{name} {i} {c}" for name, below in table(tree).items() for i, c in enumerate(below))
    head = (
        'alg: "MinimaxAgent"\ndepth: "99"\nnum_agents: "2"\nstart_state: "n0"\nevaluation: "7 7"\n'
    )
    return head + 'successors: """\n' + "\n".join(rows) + '\n"""\n'


def saved(tree):
    return json.dumps({"format": "gametree-tree", "version": 1, "tree": records(tree)}).encode()


FORMS = {
    "nested lists": lambda tree: tree,
    "named lists": named,
    "dicts of moves": moves,
    "records": records,
    "table": table,
    "bracket text": json.dumps,
    "named text": lambda tree: json.dumps(named(tree)),
    "moves text": lambda tree: json.dumps(moves(tree)),
    "table text": lambda tree: json.dumps(table(tree)),
    "calls": calls,
    "outline": outline,
    "lines": lines,
    "CS188": cs188,
    "saved file": saved,
}
PARSED_FIRST = ("bracket text", "named text", "moves text", "table text", "calls", "saved file")
REASONS = {"deep": "100 plies", "deep, last": "100 plies", "too long": "bytes, which is the limit"}
NO_TARGET = {(form, "deep, last") for form in (*PARSED_FIRST, "outline", "lines")}


def cases(form, limit, branching):
    """The largest allowed tree of a form, and then the trees to refuse, each with its options."""
    if form in FORMS:
        write, full = FORMS[form], shape(limit, branching)
        yield "read", (largest := write(full)), {}
        yield "just past", write(shape(limit * 11 // 10, branching)), {}
        room = 0.8 * MAX_TEXT * limit / MAX_NODES
        copies = min(30, int(room / len(largest))) if isinstance(largest, str | bytes) else 30
        yield "far past", write([full] * copies), {}
        yield "deep", write([7, CHAIN]), {}
        yield "deep, last", write([shape(limit * 9 // 10, branching), CHAIN]), {}
        if form == "nested lists":
            yield "2**60 leaves", reduce(lambda half, _: [half, half], range(60), 1), {}
        if form == "saved file":
            yield "too long", b" " * (limit * MAX_TEXT // MAX_NODES + 1), {}
        return
    for case, times in {"read": 1, "just past": 1.1, "far past": 30}.items():
        width = int((limit * times) ** 0.5 - 0.5)
        if form == "numpy":
            yield case, np.ones((width, width), dtype=int), {}
        else:
            yield case, "7 " * width**2, {"branching": width}


def seconds(case, source, options):
    with TemporaryDirectory() as folder:
        read = gt.Tree
        if isinstance(source, bytes):
            Path(folder, "tree.json").write_bytes(source)
            read, source = gt.Tree.load, Path(folder, "tree.json")
        gc.collect()
        start = process_time()
        try:
            tree = read(source, **options)
        except ValueError as error:
            if case == "read" or REASONS.get(case, "nodes, which is the limit") not in str(error):
                raise
        else:
            assert case == "read", f"{tree!r} was not refused."
        return process_time() - start


def lower_limits(nodes):
    for name, module in sys.modules.items():
        if name.startswith("gametree.trees."):
            for limit, full in {"MAX_NODES": MAX_NODES, "MAX_TEXT": MAX_TEXT}.items():
                if hasattr(module, limit):
                    setattr(module, limit, full * nodes // MAX_NODES)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--nodes", type=int, default=MAX_NODES)
    parser.add_argument("--branching", type=int, default=10)
    parser.add_argument("forms", nargs="*", default=[*FORMS, "numpy", "row of leaves"])
    given = parser.parse_args()
    gt.Tree("[1, 2]")  # this imports the modules whose limits are lowered
    lower_limits(given.nodes)
    has_miss = False
    for form in given.forms:
        times = {
            case: seconds(case, source, options)
            for case, source, options in cases(form, given.nodes, given.branching)
        }
        reading = times.pop("read")
        print(f"{form:15}read in {reading:5.1f} s", end="")
        for case, time in times.items():
            is_miss = time > TARGET * reading and (form, case) not in NO_TARGET
            mark = " MISS" if is_miss else "*" * ((form, case) in NO_TARGET)
            print(f" | {case} {time / reading:.3f}{mark}", end="")
            has_miss = has_miss or is_miss
        print(flush=True)
    return int(has_miss)


if __name__ == "__main__":
    sys.exit(main())
