"""The checker, on programs whose mistakes are known because an edit put them there."""

import os
import random
import re
import subprocess
import sys
from functools import partial

import pytest
from classroom import common_programs
from classroom.programs import (
    CLOSURES,
    DEEP,
    FLAG,
    HARD,
    HARD_NEGAMAX,
    METHOD,
    MINIMAX,
    NEGAMAX,
    PAIRS,
    PRELUDE,
    RIGHT,
    RIGHT_MINIMAX,
    STACK,
    STRICT,
    UNKNOWN,
    WRONG,
    build,
    edit,
)

import gametree as gt
from gametree.classroom.codecheck import checker, rubric
from gametree.classroom.codecheck.trials import Shape, Trial, shrink, size_of, trials
from gametree.classroom.mistakes import IN_OTHER_KINDS, MISTAKES

ONE_SIDED = edit(FLAG, "if alpha >= beta", "if False")


def is_located(report):
    """Whether one paragraph names a node and a line."""
    return bool(re.search(r"\b[Aa]t [A-Z]+\d*\b[^\n]*\bline \d+", report.message))


def check(source, **options):
    return gt.check_search(build(source), **options)


@pytest.mark.parametrize("style", RIGHT)
def test_right_alpha_beta_passes(style, capsys):
    report = check(RIGHT[style])
    assert report
    assert (report.passed, report.score, report.mistake, report.tree) == (True, 1, None, None)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("style", RIGHT_MINIMAX)
def test_right_minimax_passes(style):
    assert check(RIGHT_MINIMAX[style], algorithm="minimax")


def test_a_memo_is_not_fooled_by_a_second_check():
    search = build(RIGHT_MINIMAX["a memo that outlives the call"])
    assert gt.check_search(search, "minimax") and gt.check_search(search, "minimax")


@pytest.mark.parametrize("convention", ["aima", "cs188", "cs61b", "fail-hard"])
def test_our_own_search_passes_under_its_convention(convention):
    search = partial(gt.alphabeta, convention=convention)
    assert gt.check_search(search, convention=convention, turns="any")


def test_the_report_says_which_tie_rule_it_saw():
    assert "In it, ties prune." in check(HARD).message
    assert "In it, ties do not prune." in check(STRICT).message


ASKING_NEGAMAX = edit(
    NEGAMAX,
    "score = -nega(game, game.result(state, move), -beta, -alpha, -sign)[1]",
    "child = game.result(state, move)\n"
    "        score = (nega(game, child, alpha, beta, sign)[1] if game.to_move(child) == sign\n"
    "                 else -nega(game, child, -beta, -alpha, -sign)[1])",
    "inf, 1)",
    "inf, game.to_move(state))",
)


@pytest.mark.parametrize("source", [METHOD, STACK, ASKING_NEGAMAX], ids=["method", "stack", "nega"])
def test_code_that_asks_whose_turn_it_is_passes_with_any_turns(source):
    assert check(source, turns="any")


def test_negamax_that_flips_the_sign_at_each_ply_assumes_alternation():
    assert check(HARD_NEGAMAX, turns="any").mistake == "assumes-alternation"


def test_every_mistake_has_two_programs():
    assert WRONG.keys() | {"unknown"} == MISTAKES.keys() - IN_OTHER_KINDS.keys()
    assert all(len({source for source, _ in programs}) >= 2 for programs in WRONG.values())


@pytest.mark.parametrize(
    ("mistake", "source", "options"),
    [
        pytest.param(mistake, *program, id=f"{mistake}-{n}", marks=pytest.mark.slow if n else ())
        for mistake, programs in WRONG.items()
        for n, program in enumerate(programs)
    ],
)
def test_a_mistake_is_named_and_shown_on_a_small_tree(mistake, source, options, monkeypatch):
    if mistake == "too-long":
        monkeypatch.setattr(rubric, "SECONDS", 0.2)
    report = check(source, **options)
    assert (report.passed, report.mistake, report.mistakes) == (False, mistake, (mistake,))
    assert is_located(report)
    assert 0 <= report.score < 1
    assert report.tree.initial.leaves <= 4
    assert MISTAKES[mistake].hint in report.message


@pytest.mark.slow
@pytest.mark.parametrize("what", UNKNOWN)
def test_a_mistake_outside_the_catalogue_is_located_and_gets_no_name(what):
    report = check(UNKNOWN[what])
    assert (report.passed, report.mistakes) == (False, ("unknown",))
    assert is_located(report)
    assert report.tree.initial.leaves <= 8


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS, ids=" and ".join)
def test_two_mistakes_are_both_named(pair):
    report = check(PAIRS[pair])
    assert (report.mistake, report.mistakes) == (pair[0], pair)
    assert all(MISTAKES[name].hint in report.message for name in pair)


@pytest.mark.parametrize(("function", "options"), common_programs.RIGHT)
def test_common_right_programs_pass_with_no_note(function, options):
    report = gt.check_search(function, **options)
    assert (report.passed, report.mistakes) == (True, ())
    assert "Note" not in report.message


@pytest.mark.slow
@pytest.mark.parametrize(("function", "options", "names"), common_programs.WRONG)
def test_common_wrong_programs_are_named_and_located(function, options, names):
    report = gt.check_search(function, **options)
    assert list(report.mistakes) == names
    assert is_located(report)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "sentence", "code"),
    [
        (
            edit(FLAG, "beta, False", "beta, True"),
            r"At B, MIN's children returned (\d) and (\d), and line 15 returned \d. The lowest is",
            "return best",
        ),
        (edit(FLAG, "best = inf", "best = -inf"), "At B, .* line 24 returned −∞", "return best"),
        (
            edit(FLAG, "move), alpha, beta", "move), beta, alpha"),
            "line 10 searches B with α = [+]∞ and β = −∞. It should have α = −∞ and β = [+]∞.",
            "value = search(game, game.result(state, move), beta, alpha, False)",
        ),
        (
            edit(FLAG, "        return best\n    else", "    else"),
            "At C, search ended after line 9 with no return",
            "for move in game.actions(state):",
        ),
        (edit(NEGAMAX, "sign * game", "game"), "At A1, .* from MIN's side. But line 6", "return"),
        (ONE_SIDED, "At B, .* MAX is already sure of .* line 19 goes on to B2", "value = search"),
    ],
)
def test_the_fault_is_told_with_its_node_its_numbers_and_its_line(source, sentence, code):
    report = check(source)
    assert re.search(sentence, report.message)
    assert f" | {code}" in report.message
    assert "negamax" not in report.message or "def nega" in source


def test_pruning_in_a_functions_own_order_is_still_judged():
    backwards = edit(ONE_SIDED, "game.actions(state)", "reversed(game.actions(state))")
    report = check(backwards)
    assert report.mistakes == ("one-sided-pruning",)
    _, (_, right, _) = report._views
    assert [node.name for node in right.pruned] == ["B1"]


@pytest.mark.slow
def test_the_verdict_on_a_set_of_moves_does_not_depend_on_the_hash_seed():
    script = (
        f"{PRELUDE}{RIGHT['a set of moves']}\nassert gt.check_search(search, convention='aima')"
    )
    for seed in "123":
        subprocess.run(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, check=True
        )


def test_a_check_leaves_the_random_numbers_as_they_were():
    before = random.getstate()
    assert check(RIGHT["shuffled moves"])
    assert random.getstate() == before


CHANCE = edit(
    MINIMAX,
    "    return max",
    "    if game.to_move(state) == gt.CHANCE:\n"
    "        return sum(p * v for (_, p), v in zip(game.chances(state), values))\n    return max",
)


@pytest.mark.slow
def test_expectiminimax_is_checked_on_trees_with_uneven_chances():
    assert check(CHANCE, algorithm="expectiminimax")
    assert gt.check_search(gt.expectiminimax, "expectiminimax")
    even = check(edit(CHANCE, "p * v", "v / len(values)"), algorithm="expectiminimax")
    assert "equally likely" in even.message and is_located(even)
    assert check(MINIMAX, algorithm="expectiminimax").mistakes == ("wrong-player",)


def test_the_small_tree_shows_the_mistake_to_our_own_search():
    search = build(ONE_SIDED)
    tree = gt.check_search(search).tree
    assert len(gt.record(search, tree).leaves) == tree.initial.leaves == 3
    assert len(gt.record(gt.alphabeta, tree).leaves) == 2


def test_both_searches_stop_where_they_part():
    report = check(ONE_SIDED)
    (_, theirs, their_step), (_, right, right_step) = report._views
    assert theirs.steps[their_step].node.name == right.pruned[0].name == "B2"
    assert all(step.node.name != "B2" for step in theirs.steps[:their_step])
    assert right.steps[right_step].node.name == "B"
    assert "line 19 goes on to B2" in report.message


def test_a_crash_is_told_with_its_line():
    message = check(edit(FLAG, "best = inf", "best = infinity")).message
    assert "at B, on line 17, search raised NameError: name 'infinity' is not defined" in message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "options", "clue"),
    [
        (FLAG, {"algorithm": "minimax"}, "It prunes, and minimax reads every leaf"),
        (RIGHT["fail-hard, ties do not prune"], {"convention": "cs188"}, "can only tie the bound"),
        (DEEP.replace("depth - 1", "depth"), {}, "past the depth limit"),
        (FLAG.replace("game.result(state, move)", "move"), {}, "where a state belongs"),
        (CLOSURES.replace("w, _ =", "w ="), {}, "It uses a pair as if"),
        (edit(CLOSURES, "utility(s), None", "utility(s)"), {}, "a single value as a pair"),
        (UNKNOWN["a constant"], {}, "asks the game nothing"),
        ("def search(game, state, width): ...", {}, "what to pass to search for 'width'"),
    ],
)
def test_a_failure_with_no_name_still_says_what_is_known(source, options, clue):
    report = check(source, **options)
    assert not report.passed and report.mistake in ("unknown", "crash")
    assert clue in report.message


def test_an_attribute_error_in_the_functions_own_line_is_not_put_down_to_a_wrong_state():
    message = check(FLAG.replace("False)", "False).value")).message
    assert "no attribute 'value'" in message and "where a state belongs" not in message


@pytest.mark.parametrize("body", ["pass", "...", "return ...", "raise NotImplementedError"])
def test_a_function_that_is_not_written_gets_a_note(body):
    report = check(f"def search(game, state):\n    {body}")
    assert (report.passed, report.score, report.mistake, report.tree) == (False, 0, None, None)
    assert "search is not written yet" in repr(report)


def test_a_function_that_returns_none_is_not_taken_for_unwritten():
    assert check(edit(MINIMAX, "return", "_ =")).mistake is not None


def test_a_function_that_is_slow_on_every_tree_is_given_up(monkeypatch):
    monkeypatch.setattr(checker, "MAX_SECONDS", 0.05)
    slow = edit(MINIMAX, "    values =", "    __import__('time').sleep(0.02)\n    values =")
    assert check(slow, algorithm="minimax").mistake == "too-long"


def test_right_answers_from_the_wrong_leaves_earn_half():
    assert 0.5 < check(MINIMAX).score < 0.7
    assert check(edit(DEEP, "game.utility(state)", "99")).score < 0.5
    assert check("def search(game, state):\n    return game.actions(state)[0]").score == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithm": "mtdf"}, "'minimax' or 'alphabeta' or 'expectiminimax'"),
        ({"turns": "all"}, "'alternate' or 'any'"),
        ({"convention": "mit"}, "Unknown convention"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        check(FLAG, **options)


def test_a_result_in_place_of_the_function_is_refused():
    with pytest.raises(TypeError, match="no brackets"):
        gt.check_search(3)


def test_a_students_text_stays_text_in_html():
    report = check("def search(game, state):\n    raise KeyError('<img src=x>')")
    html = report._repr_mimebundle_()[0]["text/html"]
    assert "&lt;img src=x&gt;" in html and "<img" not in html


def test_a_bare_assert_prints_the_whole_diagnosis_in_pytest(tmp_path):
    test = f"{PRELUDE}{ONE_SIDED}\ndef test_it():\n    assert gt.check_search(search)\n"
    (tmp_path / "test_mine.py").write_text(test, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "-q", "-p", "no:nbval"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert repr(check(ONE_SIDED)).replace("−", "-") in done.stdout


def test_the_trials_have_what_finds_mistakes():
    def leaves(shape, ply=0):
        below = [leaf for child in shape.children for leaf in leaves(child, ply + 1)]
        return below or [(shape.value, ply)]

    every = [leaves(trial.shape) for trial in trials(limited=False, alternate=True)]
    assert sum(len({value for value, _ in tree}) < len(tree) for tree in every) > 60  # ties
    assert sum(all(value < 0 for value, _ in tree) for tree in every) > 10
    assert sum(len({ply for _, ply in tree}) > 1 for tree in every) > 40  # uneven
    assert sum(max(ply for _, ply in tree) >= 4 for tree in every) > 60


def test_shrinking_keeps_only_what_fails():
    big = trials(limited=False, alternate=True)[-1]
    small = shrink(big, lambda trial: bool(gt.record(gt.alphabeta, trial.tree).pruned))
    assert size_of(small) == (3, 5)  # a bound, a value that passes it, and a leaf to skip
    lone = Trial(Shape(0, (Shape(1),)))
    assert shrink(lone, lambda trial: True) == lone


@pytest.mark.slow
def test_the_report_shows_both_steppers_in_a_notebook(lab):
    page = lab.open([PRELUDE + ONE_SIDED, "gt.check_search(search)"], width=1500)
    steppers = page.locator(".gt-stepper")
    steppers.nth(1).locator('[data-node="B2"][data-status="pruned"]').wait_for()
    theirs, right = steppers.all()
    assert theirs.locator('[data-node="B2"]').get_attribute("data-status") in ("open", "done")
    assert "if False" in theirs.inner_text()
    assert right.locator(".gt-code").is_hidden()
    assert theirs.bounding_box()["y"] == right.bounding_box()["y"]
    assert "one-sided-pruning" in page.locator(".jp-OutputArea").last.inner_text()
