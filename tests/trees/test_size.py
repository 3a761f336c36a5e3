"""The early counts refuse a tree that is past the limits, and never one that is within them."""

import json
import sys
from functools import reduce
from pathlib import Path
from random import Random

import numpy as np
import pytest

import gametree as gt
from gametree.trees import cs188, from_data, from_lines, from_text, read

pytestmark = pytest.mark.filterwarnings("ignore:Each tuple")

GAPS = [" "] * 12 + ["\n", "\xa0\u200b ", " # [1, 2] 3 '\n", " /* (4 5)\n6 */ ", " // 7 [8]\n"]
GAPS += [" ;; (1 2 3)\n", "\n```\n"]
NAMES = ["A", "B2", "value", "Tree", "1 2 [3, 4] (5)", "name: 1 2 3", 'a" 1 2 3', "# 1", "max: [1]"]
MOVES = ["l", "r", "name", "board", "max", "player", "a: 1 2 3", "é", 5, -6]


@pytest.fixture
def set_limit(monkeypatch):
    def set_limit(nodes):
        for name, module in list(sys.modules.items()):
            if name.startswith("gametree.trees.") and hasattr(module, "MAX_NODES"):
                monkeypatch.setattr(module, "MAX_NODES", nodes)

    return set_limit


class Writer:
    """Writes random trees. Each has only a few features, so that a wrong count of one adds up."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.choices = {}

    def pick(self, key, options):
        """One of the options. A writer uses only one or two of them for each key."""
        if key not in self.choices:
            self.choices[key] = self.random.choices(options, k=self.random.randint(1, 2))
        return self.random.choice(self.choices[key])

    def data(self, plies=3):
        name = self.pick("name", NAMES)
        if not plies:
            board = [[1, 2, 3], ["X", 4, 5]]
            leaves = [3, -2.5, (name, 3), {"value": 3}, {"value": "inf", "name": 7, "board": board}]
            return self.pick("leaf", [*leaves, (name, 3, []), {"value": 1, "children": []}])
        below = [self.data(plies - 1) for _ in range(self.pick("width", [1, 2, 3, 4]))]
        by_move = dict(zip(self.random.sample(MOVES, len(below)), below, strict=True))
        shapes = [below, [name, *below], (name, below), (name, None, *below), (name, None, below)]
        shapes += [(name, 4, *below), (name, 4, below), ["min", *below], {" Max\n": below}, by_move]
        shapes += [{"children": by_move}, {"children": {"min": below}}]
        shapes += [{"value": 2, "children": below, "probabilities": [1 / len(below)] * len(below)}]
        return shapes[self.pick("shape", range(len(shapes)))]

    def estimates(self):
        return ("R", None, *(self.data(2) for _ in range(5)))

    def saved(self):
        fields = [
            ("format", "gametree-tree"),
            ("version", 1),
            ("tree", {"children": [self.data()]}),
        ]
        other = (self.pick("other", ["notes", "children"]), [[1, 2]] * 200)
        fields.insert(self.pick("place", [0, 2, 3, 3]), other)
        return dict(fields)

    def table(self, leaf=3):
        table = {}

        def add(plies):
            table[name := f"n{len(table)}"] = leaf
            if plies:
                below = [
                    add(plies - 1) if plies > 1 or self.pick("named", [True, False]) else leaf
                    for _ in range(self.pick("width", [2, 3, 4]))
                ]
                table[name] = self.pick("moves", [list, lambda c: dict(enumerate(c))])(below)
            return name

        add(3)
        return table

    def text(self, data):
        gap = self.pick("gap", GAPS)
        if isinstance(data, dict):
            items = [f"{self.text(key)}{gap}:{gap}{self.text(data[key])}" for key in data]
            text = f"{{{gap}{f',{gap}'.join(items)}{self.pick('last', ['', ','])}}}"
        elif isinstance(data, list | tuple):
            items = [*map(self.text, data)]
            left, right = self.pick("brackets", ["[]", "[]", "()", "{}"])
            if items[1:] and items[0].isidentifier() and self.pick("call", [True, False]):
                left, right = items.pop(0) + self.pick("space", ["(", " ("]), ")"
            between = self.pick("comma", [",", ",", ""]) + gap
            text = f"{left}{gap}{between.join(items)}{self.pick('last', ['', ','])}{right}"
        elif isinstance(data, str):
            text = json.dumps(data)
            bare = data if data.isidentifier() else text
            escaped = f'"\\u{ord(data[0]):04x}{text[2:]}' if data.isascii() else text
            spellings = [text, text, bare, bare, repr(data), f"“{text[1:-1]}”", escaped]
            text = text if data == "gametree-tree" else spellings[self.pick("quote", range(7))]
        else:
            text = self.pick("number", ["{}", "{}", "np.int64({})", "{}/1"]).format(3)
            text = text if data == 3 else str(data)
        wrapped = self.pick("wrapped", [(), (), (), (), (), list, tuple, dict, int, str])
        return f"np.array({text})" if isinstance(data, wrapped) else text

    def lines(self, leaf=3):
        rows = []
        for name, entry in self.table(leaf).items():
            end = self.pick("end", ["", ",", ";", " # 1 2 3", " // A: 1 2", " /* 1 2 */", " \x1a"])
            if entry == leaf:
                value = self.pick(
                    "value",
                    ["{}", "inf" if leaf == 3 else "{}", "array ( {} )", "x <- {}", "/* 1 2 */ {}"],
                )
                rows.append(f"{name} = {value.format(leaf)}{end}")
                continue
            below = [*map(str, entry.values() if isinstance(entry, dict) else entry)]
            head = name + (self.pick("player", ["", " (MAX)"]) if leaf == 3 else "")
            form = self.pick("form", [": {}", " = [ {} , ]", ": ' ( {} )", " -> {}", "edges"])
            if form == "edges":
                rows += [f"{head} → {child}{end}" for child in below]
            else:
                rows.append(head + form.format(" , ".join(below)) + end)
            rows.append(self.pick("between", ["", "# B: 1 2 3", "``` a: 1 2 3"]))
        return "\n".join(rows)

    def outline(self, ply=0):
        margin = self.pick("bullet", ["", "•", "`--", "│└─"]).rjust(4 * ply) if ply else ""
        end = self.pick("end", ["", " # 1\n", "\n  # 2", "\n```text", "\n • # 3", "\n│"])
        if ply == 3:
            return f"{margin} {self.pick('leaf', ['3', 'D = -5'])}{end}\n"
        below = [self.outline(ply + 1) for _ in range(self.pick("width", [2, 3]))]
        return f"{margin} B (MIN){end}\n" + "".join(below)

    def cs188(self):
        """A game with cycles, and with states that are out of reach or beyond its depth."""
        states, pick = range(40), self.random.choice
        gap = self.pick("gap", [" ", "\t", "\u200b", " \u200b "])
        rows = [gap.join([f"s{s}", move, f"s{pick(states)}"]) for s in states for move in "ab"]
        entries = {
            "alg": "MinimaxAgent",
            "depth": pick([1, 2]),
            "num_agents": 2,
            "start_state": "s0",
            "win_states": "s1 s2 s3 s4 s5",
            "successors": "\n".join(rows),
            "evaluation": "\n".join(f"s{s} 1" for s in states),
        }
        return "\n".join(f'{key}: """{value}"""' for key, value in entries.items())

    def row(self):
        width, plies = self.pick("shape", [(2, 5), (3, 3), (30, 1)])
        leaves = [3] * width**plies
        quoted = ",".join(['"3"'] * len(leaves))
        forms = [leaves, np.array(leaves), self.text(leaves), quoted, "3\n" * len(leaves)]
        return self.pick("form", [*forms, [("A", 3)] * len(leaves)]), {"branching": width}


def payoff_records(write):
    return write.text({"players": 4, "children": [{"value": [1, 2, 3, 4], "player": 2}] * 30})


FORMS = {
    "data": lambda write: (write.data(), {}),
    "estimates": lambda write: (write.estimates(), {}),
    "numpy": lambda write: ([np.ones(write.pick("shape", [(3, 4), (2, 1, 5), 9, ()]))] * 3, {}),
    "table": lambda write: (write.table(), {}),
    "table with payoffs": lambda write: (write.table((1, 2)), {"players": 2}),
    "text": lambda write: (write.text(write.data()), {}),
    "text with estimates": lambda write: (write.text(write.estimates()), {}),
    "text of a table": lambda write: (write.text(write.table()), {}),
    "text with payoffs": lambda write: (write.text(write.table((1, 2))), {"players": 2}),
    "records with payoffs": lambda write: (payoff_records(write), {}),
    "saved": lambda write: (json.dumps(write.saved()), {}),
    "lines": lambda write: (write.lines(), {}),
    "lines with payoffs": lambda write: (write.lines((1, 2)), {"players": 2}),
    "outline": lambda write: (write.outline(), {}),
    "CS188": lambda write: (write.cs188(), {}),
    "row": Writer.row,
}
SEEDS = 60


def nodes_needed(draft):
    """The lowest limit that allows a tree. In a table, a named leaf's payoffs count as nodes."""
    return 1 + (len(draft.payoffs) if draft.name else 0) + sum(map(nodes_needed, draft.children))


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_a_tree_is_read_at_exactly_the_limit_and_refused_past_it(form, set_limit):
    trees = 0
    for seed in range(SEEDS):
        source, options = FORMS[form](Writer(seed))
        set_limit(10**6)
        try:
            tree = gt.Tree(source, **options)
        except ValueError:
            continue  # some features cannot be used together
        trees += 1
        set_limit(nodes := nodes_needed(tree._draft()))
        assert gt.Tree(source, **options) == tree, seed
        set_limit(nodes - 1)
        with pytest.raises(ValueError, match="nodes, which is the limit"):
            gt.Tree(source, **options)
    assert trees > SEEDS // 4


def full(leaf, inner, plies=3):
    """A tree with ten children for each inner node, and by default 1,111 nodes."""
    return reduce(lambda child, _: inner([child] * 10), range(plies), leaf)


def successors(name):
    return [f"{name}{i}" for i in range(10)]


INNER = ["n", *successors("n"), *(c for name in successors("n") for c in successors(name))]
TABLE = {name: successors(name) if len(name) < 3 else [7] * 10 for name in INNER}
RECORDS = full({"value": 7, "board": ["XO", "OX"]}, lambda c: {"name": "A", "children": c})
DATA = {
    "lists": full(7, list),
    "named": full(("L", 7), lambda children: ("N", children)),
    "moves": full(7, lambda children: dict(zip("abcdefghij", children, strict=True))),
    "records": RECORDS,
    "saved": {"format": "gametree-tree", "version": 2, "tree": RECORDS},
    "table": TABLE,
}
TOO_BIG = DATA | {f"{form} as text": json.dumps(data) for form, data in DATA.items()}
TOO_BIG |= {
    "numpy": np.ones((10, 10, 10)),
    "numpy as text": f"np.array({full(7, list)})",
    "shared lists": reduce(lambda half, _: [half, half], range(60), 1),
    "shared names": {f"n{i}": [f"n{i + 1}"] * 2 for i in range(60)} | {"n60": 1},
    "S-expression": full("7", lambda children: f"(N {' '.join(children)}) ; a node\n"),
    "calls": full("7", lambda children: f"max({', '.join(children)})"),
    "wrapped leaves": f"[{'array(7), ' * 1100}]",
    "row": "7 " * 1000,
    "quoted row": '"7",' * 1000,
    "row as a list": [7] * 1000,
    "outline": full("7", lambda children: "\n".join(["N", *children]).replace("\n", "\n ")),
    "lines": "\n".join(f"{name}: {below}" for name, below in TABLE.items()),
    "edges": "\n".join(f"{name} -> {c}" for name, below in TABLE.items() for c in below),
    "CS188": 'alg: "MinimaxAgent"\ndepth: "9"\nnum_agents: "2"\nstart_state: "s"\n'
    'successors: """s left s\ns right s"""',
}


@pytest.fixture
def no_reader(monkeypatch):
    def fail(*given):
        pytest.fail("The tree was being read before it was refused.")

    monkeypatch.setattr(from_text.Parser, "sequence", fail)
    monkeypatch.setattr(from_data.DataReader, "node", fail)
    monkeypatch.setattr(from_data, "_named_children", fail)
    monkeypatch.setattr(from_lines, "_parts", fail)
    monkeypatch.setattr(read, "read_outline", fail)
    monkeypatch.setattr(cs188.TreeTest, "edges", fail)


@pytest.mark.parametrize("form", TOO_BIG)
@pytest.mark.usefixtures("no_reader")
def test_a_tree_a_tenth_past_the_limit_is_refused_before_it_is_read(form, set_limit):
    set_limit(1010)
    with pytest.raises(ValueError, match="nodes, which is the limit"):
        gt.Tree(TOO_BIG[form], branching=10 if "row" in form else None)


def chain(plies):
    return reduce(lambda below, _: [below], range(plies), 1)


@pytest.mark.usefixtures("no_reader")
def test_a_deep_branch_at_the_end_of_much_data_is_refused_before_it_is_read():
    with pytest.raises(ValueError, match="100 plies"):
        gt.Tree([full(7, list, plies=4), chain(100)])


def test_a_large_tree_may_have_exactly_100_plies():
    assert gt.Tree([full(7, list, plies=4), chain(99)]).initial.size == 1 + 11_111 + 100


def test_in_a_small_tree_the_error_says_where_the_deep_branch_or_the_cycle_is():
    with pytest.raises(ValueError, match=r"at tree\[1\]\[0\].* 100 plies"):
        gt.Tree([3, chain(100)])
    endless = [3]
    endless += [endless, endless]
    with pytest.raises(ValueError, match=r"at tree\[1\] contains itself"):
        gt.Tree(endless)


def test_a_file_that_is_too_long_is_refused_without_opening_it(tmp_path, monkeypatch):
    with (path := tmp_path / "long.txt").open("wb") as file:
        file.truncate(100_000_001)
    monkeypatch.delattr(Path, "open")
    with pytest.raises(ValueError, match="100,000,000 bytes"):
        gt.Tree.load(path)
