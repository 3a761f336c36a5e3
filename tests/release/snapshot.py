"""What a release promises: its names, signatures and flags, and what each seed gives.

This uses only the public interface, so it runs against any release. To record one, install it and
run `python tests/release/snapshot.py tests/release/COMMIT`.
"""

import io
import json
import re
import sys
from contextlib import redirect_stdout, suppress
from inspect import isroutine, signature
from pathlib import Path
from tempfile import TemporaryDirectory

import gametree as gt
from gametree.cli import main

COMMANDS = ("lab", "play", "show", "assign", "check", "grade")
TREE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


def parameters(function):
    """Each parameter's name, kind and default. A default that is a function goes by its name."""

    def default(given):
        if given.default is given.empty:
            return None
        return getattr(given.default, "__name__", None) or repr(given.default)

    return [[p.name, p.kind.name, default(p)] for p in signature(function).parameters.values()]


def public_names():
    named = {f"gt.{name}": getattr(gt, name) for name in gt.__all__}
    return named | {f"gt.agents.{name}": getattr(gt.agents, name) for name in gt.agents.__all__}


def returned_objects():
    """One of each kind of object that a public call returns."""
    tree = gt.Tree(TREE)
    trace, exercise = gt.record(gt.alphabeta, tree), gt.Exercise(tree)
    comparison = gt.compare([gt.minimax, gt.alphabeta], tree)
    players = {"one": gt.agents.Random(), "other": gt.agents.Random()}
    results = gt.tournament(gt.Nim((1, 2)), players, games=2, opening=0, workers=1)
    book = gt.agents.Book(gt.Othello())
    book.add("f5 d6", result="34-30")
    return {
        "a tree": tree,
        "a tree's node": tree.initial,
        "a trace": trace,
        "a visit": trace.visited[0],
        "a pruned node": trace.pruned[0],
        "a cutoff": trace.cutoffs[0],
        "a step": trace.steps[0],
        "a failure": gt.record(lambda game, state: game.result(state, 9), tree).error,
        "an exercise": exercise,
        "a grade": exercise.grade(exercise.key),
        "a code report": gt.check_search(gt.alphabeta),
        "a game report": gt.check_game(gt.Nim((1, 2))),
        "a comparison": comparison,
        "a comparison's row": comparison[0],
        "a solution": gt.solve(gt.Nim((1, 2))),
        "a table": gt.Table(),
        "a tournament": results,
        "a tournament's game": results.games[0],
        "a score": results.score("one"),
        "a learner": gt.agents.learn(gt.Nim((1, 2)), games=5, progress=False),
        "a book": book,
        "a book's entry": book.moves()["f5"],
    }


def flags(command):
    """The options in a command's help."""
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        main([command, "--help"])
    return sorted(set(re.findall(r"(?:^  |, )(--?[a-z][\w-]*)", printed.getvalue(), re.MULTILINE)))


def interface():
    names, objects = public_names(), returned_objects()
    signatures = {name: parameters(it) for name, it in names.items() if callable(it)}
    members = {}
    for label, it in (names | objects).items():
        if label in objects or isinstance(it, type):
            members[label] = [name for name in dir(it) if not name.startswith("_")]
            owner = it if isinstance(it, type) else type(it)
            for name in members[label]:
                method = getattr(owner, name, None)
                is_ours = getattr(method, "__module__", "").startswith("gametree")
                if is_ours and isroutine(method) and callable(method):  # not a cached property
                    signatures[f"{label}: {name}"] = parameters(method)
    return {
        "names": sorted(names),
        "signatures": signatures,
        "members": members,
        "flags": {command: flags(command) for command in COMMANDS},
    }


def trees():
    return {
        f"{shape} {seed!r}": str(gt.Tree.random(*shape, seed=seed))
        for shape in ((2, 4), (3, 2))
        for seed in (0, 1, 2026, "ada")
    }


def exercises():
    options = [
        {},
        {"branching": 3, "depth": 2, "pruned": 3},
        {"branching": 3, "depth": 3, "root": "min"},
        {"ties": True, "convention": "cs188"},
        {"traps": False, "low": -9, "high": 9},
        {"algorithm": "minimax", "depth": 3},
        {"convention": "fail-hard", "values": True, "windows": True},
    ]
    made = {f"{s!r} {o}": gt.Exercise.random(s, **o) for o in options for s in (0, 7, "ada")}
    return {label: [repr(it.tree), it.key] for label, it in made.items()}


def assignments():
    found = {}
    for options in ([], ["--branching", "3", "--depth", "2", "--convention", "cs188", "--values"]):
        with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
            roster, out = Path(folder, "roster.csv"), Path(folder, "out")
            roster.write_text("id,name\n001,Student One\n002,Student Two\n", encoding="utf-8")
            main(["assign", str(roster), str(out), "--no-pdf", "--seed", "week 3", *options])
            found[" ".join(options)] = json.loads((out / "assignment.json").read_bytes())
    return found


def learners():
    found = {}
    for game in (gt.Nim((1, 2, 3)), gt.TicTacToe(), gt.Mancala(), gt.Pig(goal=6, turns=2)):
        learner = gt.agents.learn(game, games=60, seed=3, progress=False)
        children = [game.result(game.initial, move) for move in game.actions(game.initial)]
        values = [round(learner.value(state), 6) for state in children]
        found[repr(game)] = [values, [[games, round(score, 6)] for games, score in learner.curve]]
    return found


def tournaments():
    players = {"random": gt.agents.Random(), "search": gt.agents.Search(depth=1)}
    found = {}
    for game in (gt.TicTacToe(), gt.Mancala(), gt.Othello(4), gt.Pig(goal=10, turns=3)):
        results = gt.tournament(game, players, games=4, seed=5, workers=1)
        found[repr(game)] = [[it.first, " ".join(map(str, it.moves))] for it in results.games]
    return found


def others():
    """The other things that take a seed."""
    book, fit = gt.agents.Book(gt.Othello(6)), gt.ProbCutFit
    book.self_play(gt.agents.Search(depth=1), games=4, seed=2)
    agent, game = gt.agents.Random(seed=4), gt.TicTacToe()
    with TemporaryDirectory() as folder:
        fit.learn(gt.Mancala(), pairs=[(1, 2)], positions=20, seed=6).save(Path(folder, "fit"))
        samples = json.loads(Path(folder, "fit").read_bytes())["samples"]
    growth = gt.compare([gt.alphabeta], gt.Mancala(), depth=range(1, 4))
    return {
        "book": repr(book.show()),
        "random agent": [agent(game, game.initial) for _ in range(8)],
        "ProbCut samples": samples,
        "estimated growth": repr(growth),
    }


SEEDED = (trees, exercises, assignments, learners, tournaments, others)


def as_json(data):
    """Two levels of keys, with each entry below them on a line of its own."""

    def section(entries):
        if not isinstance(entries, dict):
            return json.dumps(entries)
        lines = (f"  {json.dumps(key)}: {json.dumps(entry)}" for key, entry in entries.items())
        return "{\n" + ",\n".join(lines) + "\n }"

    return "{\n" + ",\n".join(f' "{key}": {section(it)}' for key, it in data.items()) + "\n}\n"


if __name__ == "__main__":
    seeded = {make.__name__: make() for make in SEEDED}
    for name, data in (("interface", interface()), ("seeded", seeded)):
        Path(sys.argv[1], f"{name}.json").write_text(as_json(data), encoding="utf-8")
