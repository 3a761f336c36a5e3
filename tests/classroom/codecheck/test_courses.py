"""Programs for CS188 and for aima-python, checked and recorded as they were written."""

import re
import sys

import pytest
from classroom import aima_programs, pacman_programs
from classroom.pacman_programs import CLOSURES, EXPECTIMAX, HEAD, METHODS
from classroom.programs import build, edit

import gametree as gt
from gametree.usercode.courses import cs188

TEXTBOOK = gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
# With one round, the action is East. With two it would be West.
TEST_FILE = '''class: "GraphGameTreeTest"
alg: "AlphaBetaAgent"
depth: "1"
num_agents: "2"
start_state: "top"
win_states: "w"
lose_states: "e"
successors: """
top West g1
top East g2
g1 Down p1
g2 Down p2
p1 Down w
p2 Down e
"""
evaluation: """
p1 1.0
p2 2.0
w 9.0
e 0.0
"""
'''


@pytest.fixture
def hand_in(tmp_path):
    def write(source):
        (tmp_path / "multiAgents.py").write_text(HEAD + source, encoding="utf-8")
        return tmp_path / "multiAgents.py"

    return write


@pytest.mark.parametrize("style", pacman_programs.RIGHT)
def test_a_right_pacman_agent_passes(style, hand_in):
    source, algorithm = pacman_programs.RIGHT[style]
    report = gt.check_search(hand_in(source), algorithm)
    assert report and "with one ghost and with two" in report.message
    assert ("betterEvaluationFunction" in report.message) == (style == "its own evaluation")


@pytest.mark.slow
@pytest.mark.parametrize("what", pacman_programs.WRONG)
def test_a_wrong_pacman_agent_is_named_and_located(what, hand_in):
    source, algorithm, names, words = pacman_programs.WRONG[what]
    report = gt.check_search(hand_in(source), algorithm)
    assert list(report.mistakes) == names
    assert words in report.message
    assert re.search(r"\b[Aa]t [A-Z]\d?\b[^\n]*\bline \d+", report.message)


def test_a_wrong_cut_is_blamed_on_its_loop_and_not_on_a_function_that_passes_it_on(hand_in):
    source = edit(
        METHODS,
        "return self.ghost(state, agent, done, alpha, beta)",
        "return self.ghost(state, agent, done, alpha, beta)[0], None",
        "if low < alpha:\n                break",
        "if low <= alpha:\n                return low, 'cut'",
    )
    assert "| return low, 'cut'" in gt.check_search(hand_in(source)).message


def test_an_unwritten_agent_is_not_a_mistake(hand_in):
    report = gt.check_search(hand_in(METHODS), "minimax")
    assert report.mistake is None and "MinimaxAgent is not written yet" in report.message


def test_a_class_without_get_action_does_not_hide_the_other_agents(hand_in):
    path = hand_in(EXPECTIMAX + "class AlphaBetaAgent(MultiAgentSearchAgent):\n    pass\n")
    assert "AlphaBetaAgent has no getAction" in gt.check_search(path).message
    assert gt.check_search(path, "expectiminimax")


def test_an_agent_may_hand_its_turn_to_another(hand_in):
    source = edit(EXPECTIMAX, "ExpectimaxAgent", "Averager") + (
        "class ExpectimaxAgent(MultiAgentSearchAgent):\n"
        "    def getAction(self, state):\n"
        "        return Averager(self.evaluationFunction.__name__, self.depth).getAction(state)\n"
    )
    assert gt.check_search(hand_in(source), "expectiminimax")


@pytest.mark.parametrize(
    "call",
    ["self.evaluationFunction(currentGameState=state)", "betterEvaluationFunction(state=state)"],
)
def test_an_evaluation_takes_its_state_by_name(call, hand_in):
    assert gt.check_search(hand_in(edit(METHODS, "self.evaluationFunction(state)", call)))


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("pick()", "It calls something that is None"),
        ("(top, pick).append(1)", "raised an exception"),
        ("(top, pick) > top", "a pair as if it were a value"),
        ("top + (top, pick)", "a pair as if it were a value"),
        ("reduce(max, [top])", "functools.reduce"),
    ],
)
def test_an_error_is_explained_only_by_what_fits_it(slip, words, hand_in):
    start = 'top, pick = float("-inf"), None'
    assert words in gt.check_search(hand_in(edit(METHODS, start, f"{start}; {slip}"))).message


def test_a_search_is_checked_in_place_of_the_player_that_fixes_its_depth(tmp_path):
    source = "from math import inf\n" + edit(aima_programs.CUTOFF, "search", "alpha_beta_cutoff")
    source += "def alpha_beta_player(game, state):\n    return alpha_beta_cutoff(state, game, 2)\n"
    (path := tmp_path / "blobs.py").write_text(source, encoding="utf-8")
    assert gt.check_search(path).message.startswith("alpha_beta_cutoff passed")


def test_an_error_in_a_lambda_is_not_laid_to_its_caller():
    source = edit(
        aima_programs.PRUNING,
        "game.utility(position, me)", "worth(position)",
        "    me = game", "    worth = lambda it: game.eval(it)\n    me = game",
    )  # fmt: skip
    message = gt.check_search(build(source)).message
    assert "<lambda> raised" in message and "| worth = lambda" in message


def test_an_index_from_the_root_is_not_taken_for_its_value(hand_in):
    source = edit(
        pacman_programs.MINIMAX,
        "        actions = gameState",
        "        return gameState.getLegalActions(0)[self.top(gameState)]\n\n"
        "    def top(self, gameState):\n        actions = gameState",
        "random.choice([a for a, score in zip(actions, scores) if score == max(scores)])",
        "scores.index(max(scores))",
    )  # fmt: skip
    trace = gt.record(hand_in(source), TEXTBOOK, algorithm="minimax")
    assert trace.move == 0 and not any("But" in step.sentence for step in trace.steps)
    assert "found 0" not in trace.steps[-1].sentence


def test_a_class_an_instance_and_a_method_are_checked_as_what_they_are(hand_in, monkeypatch):
    for name, module in cs188.stand_ins().items():
        monkeypatch.setitem(sys.modules, name, module)
    scope = {}
    exec(compile(HEAD + EXPECTIMAX, hand_in(EXPECTIMAX), "exec"), scope)
    agent = scope["ExpectimaxAgent"]
    for given in (agent, agent(), agent().getAction, agent.getAction):
        assert "passed as expectimax" in gt.check_search(given).message


def test_an_agent_is_recorded_with_its_own_lines_and_windows(hand_in):
    path = hand_in(METHODS)
    trace = gt.record(path, TEXTBOOK)
    assert (trace.move, [node.name for node in trace.pruned]) == (0, ["C2", "C3"])
    assert "ghost starts at C, with α = 3 and β = +∞." in [step.sentence for step in trace.steps]
    theirs = {line.strip() for line in path.read_text("utf-8").splitlines()}
    assert {text.strip() for _, text in trace.timeline.source} <= theirs


@pytest.mark.parametrize("root", ["max min", "max min min", "max min min min"])
@pytest.mark.parametrize("source", [METHODS, CLOSURES])
def test_an_agent_searches_a_tree_with_any_number_of_ghosts_as_ours_does(source, root, hand_in):
    for seed in range(3):
        tree = gt.Tree.random(2, 5, seed=seed, root=root)
        theirs, ours = gt.record(hand_in(source), tree), gt.record(gt.alphabeta, tree)
        assert (theirs.error, theirs.move) == (None, ours.move)
        assert [leaf.name for leaf in theirs.leaves] == [leaf.name for leaf in ours.leaves]


def test_expectimax_takes_the_ghosts_of_any_tree_for_chance(hand_in):
    tree = gt.Tree({"safe": [4, 4], "bold": [0, 10]})
    trace = gt.record(hand_in(EXPECTIMAX), tree, algorithm="expectiminimax")
    assert (trace.move, trace.visited[1].player) == ("bold", gt.CHANCE)


def test_a_tree_that_pacman_cannot_play_is_refused(hand_in):
    with pytest.raises(TypeError, match="MAX moves first"):
        gt.record(hand_in(METHODS), gt.Tree([[1, 2], [3, 4]], root="min"))


def test_a_failed_test_file_shows_what_the_agent_did_past_its_limit(hand_in, tmp_path):
    (tmp_path / "depth.test").write_text(TEST_FILE, encoding="utf-8")
    tree = gt.Tree.load(tmp_path / "depth.test")
    assert gt.record(hand_in(METHODS), tree).move == "East"
    deep = gt.record(hand_in(pacman_programs.WRONG["depth counts from one"][0]), tree)
    assert (deep.move, [leaf.name for leaf in deep.leaves]) == ("West", ["w", "e"])


def test_the_moves_of_another_agent_are_refused_as_the_real_game_would(hand_in):
    source = edit(METHODS, "getLegalActions(agent)", "getLegalActions()")
    error = gt.record(hand_in(source), TEXTBOOK).error
    assert error.node == "B" and "from getLegalActions(0)" in str(error)


@pytest.mark.parametrize("style", aima_programs.RIGHT)
def test_a_right_aima_search_passes(style):
    source, options = aima_programs.RIGHT[style]
    assert gt.check_search(build(source), **options)


@pytest.mark.slow
@pytest.mark.parametrize("mistake", aima_programs.WRONG)
def test_a_wrong_aima_search_is_named(mistake):
    source, options = aima_programs.WRONG[mistake]
    assert gt.check_search(build(source), **options).mistakes == (mistake,)


def test_a_numbered_move_is_recorded_as_a_move_and_not_as_a_value():
    game = gt.TicTacToe()
    trace = gt.record(build(aima_programs.MINIMAX), game, "X.. XO. ...")
    assert trace.move == 7  # O must stop X's column
    assert trace.value != trace.value


@pytest.mark.slow
def test_a_course_file_is_stepped_through_in_a_browser(lab, hand_in):
    path = hand_in(pacman_programs.WRONG["the ghost starts low"][0])
    aima = "from math import inf\n" + aima_programs.PRUNING
    page = lab.open([
        f"import gametree as gt\ngt.check_search({str(path)!r})",
        f"{aima}\ngt.record(search, gt.Tree([[3, 12, 8], [2, 4, 6]]))",
    ])  # fmt: skip
    theirs, _, recorded = (page.locator(".gt-stepper").nth(n) for n in range(3))
    assert "99999" in theirs.locator('[data-node="B"]').text_content()
    assert "return u" in theirs.inner_text()
    assert page.locator(".jp-OutputArea pre", has_text="| return u").is_visible()
    recorded.click()
    page.keyboard.press("End")
    recorded.locator('[data-node="C2"][data-status="pruned"]').wait_for()
