"""Imports run one way, as docs/architecture.md describes."""

import ast
from pathlib import Path

import pytest

import gametree

PACKAGE = Path(gametree.__file__).parent
BASE = {"files", "options", "text", "timeouts"}
CORE = BASE | {"games", "trees", "search", "trace", "usercode"}
PLAYERS = {"agents", "othello", "matches", "engine"}
MAY_IMPORT = dict.fromkeys(BASE, BASE) | {
    "games": BASE,
    "trees": BASE | {"games"},
    "search": BASE | {"games"},
    "trace": CORE,
    "usercode": CORE,
    "engine": BASE | {"games"},
    "view": CORE,
    **{part: CORE | PLAYERS | {"view"} for part in PLAYERS - {"engine"}},
    "comparison": CORE | {"view"},
    "classroom": CORE | {"view"},
}
ENTRY_POINTS = {"__init__", "__main__", "cli", "solver"}


def imports(part):
    """Each module of ours that a part imports, from which file, and whether on loading."""
    for path in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        module = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                if name.startswith("gametree."):
                    yield name.split(".")[1:], path.name, node in module.body


def test_every_part_has_a_place():
    parts = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert {part.removesuffix(".py") for part in parts} == MAY_IMPORT.keys() | ENTRY_POINTS


@pytest.mark.parametrize("part", sorted(MAY_IMPORT))
def test_a_part_imports_only_those_below_it(part):
    """A display hook may hand off to `view`, but only once it is called."""
    allowed = MAY_IMPORT[part] | {part}
    upward = [
        (file, name)
        for name, file, on_loading in imports(part)
        if name[0] not in allowed and (on_loading or name[0] != "view")
    ]
    assert upward == []


def test_search_knows_no_game_but_the_interface():
    assert {name[1] for name, _, _ in imports("search") if name[0] == "games"} == {"game"}
