"""Reading a tree takes time in step with its size, and one past the limit is refused early.

    python benchmarks/trees.py

For each form: CPU time a node at 111,111 nodes, and its ratio to that at 11,111 (1 is linear).
"""

import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import gametree as gt


def seconds(work, *given, runs=3):
    times = []
    for _ in range(runs):
        start = process_time()
        work(*given)
        times.append(process_time() - start)
    return min(times)


def forms(depth, folder):
    tree, path = gt.Tree.random(10, depth, seed=1), Path(folder, f"{depth}.json")
    tree.save(path)
    text, inner = str(tree), tree.initial.size - tree.initial.leaves
    row = text.translate(str.maketrans("[],", "   "))
    table = {f"n{i}": [f"n{10 * i + j}" for j in range(1, 11)] for i in range(inner)}
    table |= {f"n{i}": i for i in range(inner, tree.initial.size)}
    work = {
        "nested lists": (gt.Tree, json.loads(text)),
        "text": (gt.Tree, text),
        "row of leaves": (gt.Tree, row, "max", 10),
        "children by name": (gt.Tree, table),
        "save": (tree.save, path),
        "load": (gt.Tree.load, path),
        "reorder": (gt.reorder, tree, "best"),
    }
    return {name: seconds(*call) / tree.initial.size for name, call in work.items()}


def refuse(source):
    with suppress(ValueError):
        gt.Tree(source)
        raise AssertionError("It was not refused.")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        small, large = forms(4, folder), forms(5, folder)
    for name, cost in large.items():
        print(f"{name:18}{cost * 1e6:5.1f} microseconds a node, ratio {cost / small[name]:.2f}")
    doubled = 1
    for _ in range(60):
        doubled = [doubled, doubled]
    too_big = {"20 million leaves as text": "1 " * 20_000_000, "2**60 leaves as lists": doubled}
    for name, source in too_big.items():
        print(f"{name}: refused in {seconds(refuse, source, runs=1):.1f} s")
