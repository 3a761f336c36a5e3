"""Every convention can be given on the command line."""

import json

import pytest

from gametree.cli import main
from gametree.search.convention import as_convention, name_of

OURS = "ties do not prune, fail-soft, update first"


def test_a_mix_that_has_a_preset_goes_by_its_name():
    assert name_of(as_convention("AIMA + update_first")) == "cs61b"


@pytest.mark.parametrize("text", ["", "knuth", "aima+fail-hard", "update-first"])
def test_an_unknown_convention_gets_the_choices(text):
    with pytest.raises(ValueError, match=r"cs188.*\+update-first"):
        as_convention(text)


def test_show_takes_a_mix(capsys):
    assert main(["show", "[[3, 5], [3, 9]]", "--convention", "cs188+update-first"]) == 0
    assert OURS in capsys.readouterr().out


def test_homework_keeps_a_mix_from_the_handout_to_the_grade(tmp_path):
    roster, week, answer = tmp_path / "ids.txt", tmp_path / "week", tmp_path / "in" / "a.json"
    roster.write_text("001\n", encoding="utf-8")
    for _ in range(2):
        options = ["--no-pdf", "--windows", "--convention", "cs188+update-first"]
        assert main(["assign", str(roster), str(week), *options]) == 0
    assert OURS in (week / "handouts/notebooks/001.ipynb").read_text("utf-8")
    key = json.loads((week / "assignment.json").read_text("utf-8"))["students"]["001"]["key"]
    answer.parent.mkdir()
    answer.write_text(json.dumps(key | {"student": "001"}), encoding="utf-8")
    assert main(["grade", str(week), str(answer.parent)]) == 0
    assert "001,,1,,graded" in (week / "grades.csv").read_text("utf-8")
