"""A program that was written against a release keeps working, and a seed keeps its result."""

import json
from pathlib import Path

import pytest
from release import snapshot

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_bytes())


@pytest.fixture(scope="module")
def today():
    return snapshot.interface()


def accepts_every_call(new, old):
    """Whether each old parameter is as it was, in its place, and each new one is optional."""
    by_position = [parameter for parameter in old if "POSITIONAL" in parameter[1]]
    added = [parameter for parameter in new if parameter not in old]
    return (
        all(parameter in new for parameter in old)
        and new[: len(by_position)] == by_position
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


def test_a_signature_may_only_gain_optional_parameters():
    game, depth = ["game", "POSITIONAL_OR_KEYWORD", None], ["depth", "POSITIONAL_OR_KEYWORD", "4"]
    assert accepts_every_call([game, depth], [game])
    assert not accepts_every_call([depth, game], [game])
    assert not accepts_every_call([game], [game, depth])
    assert not accepts_every_call([game, ["order", "KEYWORD_ONLY", None]], [game])


@each_release
def test_every_name_member_and_flag_is_still_there(release, today):
    promised = recorded(release, "interface")
    assert set(promised["names"]) - set(today["names"]) == set()
    for part in ("members", "flags"):
        lost = {key: set(names) - set(today[part][key]) for key, names in promised[part].items()}
        assert {key: names for key, names in lost.items() if names} == {}


@each_release
def test_every_call_is_still_accepted(release, today):
    promised, now = recorded(release, "interface")["signatures"], today["signatures"]
    assert [name for name, old in promised.items() if not accepts_every_call(now[name], old)] == []


@each_release
@pytest.mark.parametrize("make", snapshot.SEEDED, ids=lambda make: make.__name__)
def test_a_seed_gives_what_it_gave(release, make):
    assert json.loads(json.dumps(make())) == recorded(release, "seeded")[make.__name__]
