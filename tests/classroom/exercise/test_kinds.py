"""The kinds of exercise beyond plain alpha-beta. The trees are from courses' own questions."""

import json
from hashlib import sha256
from itertools import pairwise, permutations, product
from math import inf
from random import Random

import pytest

import gametree as gt
from gametree.classroom.exercise.even_trees import even_exercise
from gametree.classroom.exercise.saved_work import question_id
from gametree.view.figure.diagram import Diagram

ROWS = [[10, 8, 3], [2, 15, 7], [6, 5, 4]]  # CS188, discussion 4
DICE = [
    {"player": "chance", "probabilities": [1 / 3, 2 / 3], "children": [4, 8]},
    {"player": "chance", "probabilities": [0.9, 0.1], "children": [5, 15]},
]
PAIRS = [[(1, 1), (-2, 0), (-1, 2)], [(0, -2), (0, 1), (-1, 3)]]
TRIPLES = "[[[(1,2,3),(4,2,1)],[(6,1,2),(7,4,-1)]],[[(5,-1,-1),(-1,5,2)],[(7,7,-1),(5,4,5)]]]"
BOUNDED = gt.Tree([[[2, 2], [1, 2]], [[0, 2], [-1, 0]]], root="max chance min")
UNKNOWN = "[[3, 12, 8], [x, 4, 6], [14, 5, 2]]"
COUNTS = ["37/100", "60/79", "1/10", "2/11"]  # Russell and Norvig, 4th edition, Fig. 5.10
KINDS = {
    "right to left": {"order": "right-to-left", "values": True, "windows": True},
    "known range": {"bounds": (0, 9), "values": True},
    "chance": {"algorithm": "expectiminimax", "values": True},
    "expectimax": {"algorithm": "expectimax", "root": "max chance"},
    "bounded chance": {"algorithm": "expectiminimax", "bounds": (0, 10), "values": True},
    "both ways": {"algorithm": "expectiminimax", "bounds": (0, 10), "order": "right-to-left"},
    "payoffs": {"algorithm": "maxn", "values": True},
    "three players": {"algorithm": "maxn", "players": 3},
    "reorder": {"reorder": True},
    "unknown": {"unknown": "C1", "when": "C2 pruned"},
    "unknown move": {"unknown": "C1", "when": "move C", "convention": "cs188"},
    "mcts": {"algorithm": "mcts", "winner": "min"},
}


def marks(exercise, **answer):
    grade = exercise.grade(answer)
    return round(grade.score, 3), grade.mistake


def test_right_to_left():
    exercise = gt.Exercise(ROWS, order="Right to left")
    key = exercise.key
    assert (key["value"], key["move"], set(key["pruned"])) == (4, "D", {"B1", "B2"})
    assert marks(exercise, **key | {"pruned": "B2-B1"}) == (1, None)
    assert "right to left" in exercise.question.task
    assert marks(exercise, **key | {"pruned": ["C2", "C3"]}) == (0.5, "wrong-direction")
    assert "rightmost leaf" in exercise.question.mark({}).check(wants_hint=True)[0]
    assert question_id(exercise.question) != question_id(gt.Exercise(ROWS).question)


@pytest.mark.parametrize(
    "read",
    ["B1 B2 B3 C1 D1 D2 D3", [3, 12, 8, 2, 14, 5, 2], "3, 12, 8, 2, 14, 5, 2", "3 12 8 C1 14 5 D3"],
)
def test_the_leaves_that_were_read_stand_for_the_cuts(read):
    exercise = gt.Exercise([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    assert exercise.grade({"value": 3, "move": "B", "leaves read": read}).score == 1
    with pytest.raises(ValueError, match="disagree about C2"):
        exercise.grade({"read": read, "pruned": ["C3"]})
    with pytest.raises(ValueError, match="could be C1 or D3"):
        exercise.grade({"read": [3, 12, 8, 2]})


def test_even_chance():
    exercise = gt.Exercise(gt.Tree(ROWS, root="max chance"), algorithm="expectimax", values=True)
    assert exercise.key == {
        "value": 8,
        "move": "C",
        "pruned": [],
        "values": {"B": 7, "C": 8, "D": 5},
    }
    wrong = {"value": 4, "move": "D", "values": {"B": 3, "C": 2, "D": 4}}
    assert marks(exercise, **wrong) == (0.5, "minimises-at-chance")
    assert "1/3 × 10 + 1/3 × 8 + 1/3 × 3, so B is worth 7. You have 3." in str(
        exercise.grade(wrong)
    )
    assert marks(exercise, value=9, move="B", values={"B": 9, "C": 8, "D": 5}) == (0.833, "unknown")
    assert marks(exercise, value=0, move="B", values=dict.fromkeys("BCD", 0))[0] == 0


@pytest.mark.parametrize(
    "value", ["20/3", "6 2/3", "6⅔", 6.67, "≈6.667", 6.66, "6.66...", 6.7, "20/3 = 6.67", "6+2/3"]
)
def test_fractions_and_sensible_rounding(value):
    assert marks(gt.Exercise(DICE, algorithm="expectiminimax"), value=value, move="B")[0] == 1


@pytest.mark.parametrize("value", [7, 6, 6.6, 6.65, 6.69, 6.665, "<= 6.67", "19/3"])
def test_a_near_miss_is_not_rounding(value):
    assert marks(gt.Exercise(DICE, algorithm="expectiminimax"), value=value, move="B")[0] == 0.5


def test_a_third_may_be_taken_for_two_decimals():
    exercise = gt.Exercise(gt.Tree(ROWS, root="max chance"), algorithm="expectimax")
    assert [marks(exercise, value=it, move="C")[0] for it in (7.92, 7.99, 7.9)] == [1, 1, 0.5]
    tree = gt.Tree([[100, 200, 300, 400, 500, 600], [352, 352]], root="max chance")
    assert marks(gt.Exercise(tree, algorithm="expectimax"), value=357, move="C")[0] == 0.5


@pytest.mark.parametrize("seed", range(40))
def test_the_key_scores_1_on_irregular_trees_with_ties(seed):
    draw = Random(seed)

    def subtree(depth, player):
        if depth == 0 or (depth < 3 and draw.random() < 0.2):
            return draw.choice([-1, 0, 0, 0.1, 1, 2])
        shares = [draw.randint(1, 3) for _ in range(draw.randint(1, 3))]
        below = [subtree(depth - 1, draw.choice(players)) for _ in shares]
        chances = (
            {"probabilities": [it / sum(shares) for it in shares]} if player == "chance" else {}
        )
        return {"player": player, "children": below, **chances}

    players = ["max", "min", *["chance"] * (seed % 4)]
    tree = [subtree(3, players[-1]), subtree(3, "min")]
    options = {
        "algorithm": "expectiminimax" if seed % 4 else "alphabeta",
        "convention": draw.choice(["aima", "cs188", "fail-hard"]),
        "order": draw.choice([None, "right-to-left"]),
        "bounds": draw.choice([None, (-1, 2), (-1, 2), (-inf, 2)]),
        "values": draw.random() < 0.7,
    }
    exercise = gt.Exercise(gt.Tree(tree, root=draw.choice(["max", "min"])), **options)
    assert exercise.grade(exercise.key).message == "All correct."


def test_ignoring_the_probabilities():
    exercise = gt.Exercise(DICE, algorithm="expectiminimax")
    assert marks(exercise, value=10, move="C") == (0, "ignores-probabilities")
    assert marks(exercise, value=20, move="C") == (0, "ignores-probabilities")
    assert marks(exercise, value=15, move="C") == (0, "maximises-at-chance")


def test_where_chance_moves_first_there_is_no_move_to_give():
    exercise = gt.Exercise(DICE[1], algorithm="expectiminimax")
    assert exercise.question.parts == ("value",) and marks(exercise, value=6) == (1, None)


def test_payoffs():
    exercise = gt.Exercise(PAIRS, algorithm="maxn")
    assert exercise.key == {"value": [-1, 2], "move": "B", "pruned": []}
    assert all(marks(exercise, value=it, move="B")[0] == 1 for it in ("(−1, 2)", "-1 2", (-1, 2)))
    assert marks(exercise, value=(-1, 3), move="C") == (0, "assumes-zero-sum")
    assert marks(exercise, value=(1, 1), move="B") == (0.5, "wrong-payoff")
    assert marks(exercise, value=(1, 3)) == (0, "mixes-payoffs")
    with pytest.raises(ValueError, match="a payoff for each of the 2 players"):
        exercise.grade({"value": -1})
    assert gt.Exercise(TRIPLES, algorithm="maxn").key["value"] == [1, 2, 3]


@pytest.mark.parametrize("first", [1, 2, 3])
def test_any_player_may_move_first(first):
    for seed in range(30):
        draw = Random(seed)
        leaves = [[[draw.randint(0, 3) for _ in range(3)] for _ in range(2)] for _ in range(3)]
        exercise = gt.Exercise(gt.Tree(leaves, players=3, root=first), algorithm="maxn")
        scores = {it: exercise.grade(exercise.key | {"move": it}).score for it in "BCD"}
        assert [it for it in scores if scores[it] == 1] == [exercise.key["move"]]


@pytest.mark.parametrize(
    ("game", "moves"),
    [(gt.TicTacToe(), [5, "5", "edge 5", "D"]), (gt.Nim((2, 1)), ["(1,1)", (1, 1), "B"])],
    ids=str,
)
def test_a_games_move_is_read_as_its_edge_shows_it(game, moves):
    depth = 2 if isinstance(game, gt.TicTacToe) else None
    exercise = gt.Exercise(gt.Tree.from_game(game, depth=depth, symmetry=True))
    assert {exercise.grade(exercise.key | {"move": it}).score for it in moves} == {1}


def test_the_guide_hides_the_unfinished_work_at_the_node_that_it_asks_about():
    widget, replies = gt.Exercise(DICE, algorithm="expectiminimax").show(), []
    widget.send = replies.append
    widget._receive(widget, {"id": "", "action": "guide", "index": 0}, None)
    due = replies[0]["next"]
    assert (
        "20/3" in due["choices"]
        and due["looks"]["r.0"].items() >= {"bounds": "?", "window": None}.items()
    )


def test_no_best_move_is_likelier_in_a_random_tree():
    moves = [even_exercise(seed, **KINDS["bounded chance"]).key["move"] for seed in range(100)]
    assert 40 <= moves.count("B") <= 60


def test_bounded_leaves():
    exercise = gt.Exercise(BOUNDED, algorithm="expectiminimax", bounds=(-2, 2), values=True)
    key = exercise.key
    assert (key["value"], key["move"], key["pruned"]) == (1.5, "B", ["F2", "G"])
    assert "no leaf is below −2 or above 2" in exercise.question.task
    values = {"B": "3/2", "D": 2, "E": 1, "C": "<= 1", "F": "<= 0"}
    assert marks(exercise, **key | {"values": values}) == (1, None)
    assert marks(exercise, **key | {"values": values | {"C": ">= 1"}})[0] < 1
    exact = values | {"C": -0.5, "F": 0, "G": -1}
    assert marks(exercise, **key | {"pruned": [], "values": exact}) == (0.667, "no-pruning")
    assert marks(exercise, **key | {"values": values | {"C": "[-2, 1]"}})[0] == 1
    said = exercise.grade(key | {"values": values | {"C": ">= -2"}}).message
    assert "the leaves that the search reads show that C is worth ≤ 1. You have ≥ −2." in said
    assert marks(exercise, **key | {"pruned": [], "read": "2 2 1 2 0"})[0] == 1
    assert "you pruned E2" in exercise.grade(key | {"pruned": ["E2", "F2", "G"]}).message


@pytest.mark.parametrize("convention", ["aima", "cs188"])
def test_alpha_beta_with_a_known_range(convention):
    tree = [[0, 5], [3, 4], [9, 9], [2, 1]]
    exercise = gt.Exercise(tree, bounds=(0, 9), convention=convention)
    assert exercise.key == {"value": 9, "move": "D", "pruned": ["B2", "E"]}
    assert marks(exercise, **gt.Exercise(tree).key)[1] == "range-ignored"


def every_order(tree):
    if not isinstance(tree, list):
        return [tree]
    return [list(it) for row in permutations(tree) for it in product(*map(every_order, row))]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_any_best_order_is_right_and_no_other(seed):
    draw = Random(seed)
    values = [draw.randint(1, 4) for _ in range(8)] if seed % 2 else draw.sample(range(20), 8)
    a, b, c, d, e, f, g, h = values
    tree = [[[a, b], [c, d]], [[e, f], [g, h]]] if seed % 2 else [[a, [b, c]], [d, e], [f, [g, h]]]
    rule = "cs188" if seed % 4 == 0 else "aima"
    tree = json.loads(str(gt.reorder(gt.Tree(tree), "worst")))
    exercise = gt.Exercise(tree, reorder=True, convention=rule)
    orders = draw.sample(everything := every_order(tree), 40)

    def count(order):
        return len(gt.record(gt.alphabeta, gt.Tree(order), convention=rule).leaves)

    fewest = min(map(count, everything))
    for order in (*orders, min(everything, key=count)):
        assert (exercise.grade({"order": order}).score == 1) == (count(order) == fewest), order


def test_feedback_on_an_order():
    exercise = gt.Exercise([[3, 12, 8], [2, 4, 6], [14, 5, 2]], reorder=True)
    assert marks(exercise, order="B1 B2 B3 D3 D1 D2 C1 C2 C3") == (1, None)
    grade = exercise.grade({"order": "3 12 8 2 4 6 5 2 14"})
    assert grade.score == 0.5 and "If MIN tried D3 first here, it would read 1 fewer" in str(grade)
    assert marks(exercise, order=[[6, 4, 2], [14, 5, 2], [12, 8, 3]]) == (0, "best-move-last")
    assert marks(exercise, order=[[2, 4, 6], [2, 5, 14], [3, 8, 12]])[1] == "one-order-for-both"
    for order, words in (("3 12", "has 2 leaves"), ("3 12 2 8 4 6 14 5 2", "keep the leaves")):
        with pytest.raises(ValueError, match=words):
            exercise.grade({"order": order})
    with pytest.raises(ValueError, match="in several ways"):
        gt.Exercise([[3, 2], 2], reorder=True).grade({"order": [2, 3, 2]})


@pytest.mark.parametrize(
    "text",
    [
        "x <= 3",
        "X ≤ 3",
        "3 >= x",
        "<=3",
        "C1 =< 3",
        "(-inf, 3]",
        "x is at most 3",
        "x is 3 or less",
        "any value <= 3",
        "x<3 or x=3",
    ],
)
def test_an_inequality(text):
    assert marks(gt.Exercise(UNKNOWN, when="C2 pruned"), x=text) == (1, None)


def test_feedback_on_an_inequality():
    exercise = gt.Exercise(UNKNOWN, when="C2 is pruned")
    assert marks(exercise, x="x < 3") == (0.5, "tie-rule")
    assert "try x = 3. Then C2 is pruned, but your answer, x < 3," in str(
        exercise.grade({"x": "x<3"})
    )
    assert [marks(exercise, x=it)[0] for it in ("x > 3", "x <= 4", "never", "always")] == [0] * 4
    with pytest.raises(ValueError, match="Give an inequality"):
        exercise.grade({"x": 3})
    keys = {"C2 not pruned": "x > 3", "move D": "never", "D3 not pruned": "always"}
    assert {it: gt.Exercise(UNKNOWN, when=it).key["x"] for it in keys} == keys


def test_the_question_does_not_show_the_leafs_value():
    question = gt.Exercise([[3, 12], [77, 4]], unknown="C1", when="C2 pruned").question
    assert "77" not in json.dumps(question.for_browser())
    assert [node.value for node in question.figure(solved=False).nodes][-2:] == ["x", "4"]


def test_wrong_selections():
    """The UCBs of B, C and D are 1.98, 2.09 and 2.05. To base 2, they are 2.18, 2.32 and 2.36."""
    exercise = gt.Exercise(["1/11", "5/5", "4/4", "1/2"], algorithm="mcts")
    named = [marks(exercise, selected=name)[1] for name in "BD"]
    assert named == ["no-exploration", "wrong-logarithm"] and exercise.key["selected"] == "C"


def test_counts():
    exercise = gt.Exercise(COUNTS, algorithm="mcts", exploration=1.4)
    assert exercise.key == {"selected": "B", "counts": {"A": "37/101", "B": "61/80"}}
    assert marks(exercise, selected="B", counts="A 37/101, B: 61/80") == (1, None)
    assert "B 1.098, C 1.050, D 1.088" in exercise.question.worked_answer()[1]
    assert marks(exercise, selected="A -> B", counts={"a": "38/101", "b": [61, 80]}) == (
        0.75,
        "wins-for-both",
    )
    assert (
        marks(exercise, selected="B", counts={"A": "38/101", "B": "60/80"})[1]
        == "wins-for-the-mover"
    )
    exercise = gt.Exercise(COUNTS, algorithm="mcts", exploration=1.5, winner="draw")
    assert exercise.key == {"selected": "D", "counts": {"A": "37.5/101", "D": "2.5/12"}}
    # The greedy choice is also that of a logarithm to base 10, so neither is named.
    assert marks(exercise, selected="B", counts={"A": "37.5/101", "B": "60.5/80"}) == (
        0.5,
        "unknown",
    )


@pytest.mark.parametrize(
    ("tree", "options", "words"),
    [
        (DICE, {}, 'pass algorithm="expectiminimax"'),
        (ROWS, {"algorithm": "expectimax"}, "no chance node"),
        (gt.Tree(PAIRS, players=2), {}, 'pass algorithm="maxn"'),
        (gt.Tree(ROWS), {"algorithm": "maxn"}, "has no payoffs"),
        (PAIRS, {"algorithm": "maxn", "order": "right-to-left"}, "payoffs has no order="),
        (ROWS, {"order": "backwards"}, "order must be"),
        (ROWS, {"bounds": (0, 9)}, "B1 is worth 10, which is outside"),
        (ROWS, {"bounds": (inf, 9)}, "must be two numbers"),
        (ROWS, {"bounds": (0, 20), "windows": True}, "Courses differ"),
        ([[1, 1], [1, 0]], {"reorder": True, "convention": "cs188"}, "Several leaves"),
        ([[3, 12, 8], [2, 4, 6]], {"reorder": True}, "in a best order already"),
        (UNKNOWN, {"when": "move C", "algorithm": "minimax"}, "a question about alpha-beta"),
        (UNKNOWN, {"unknown": "C1"}, 'such as when="C2 pruned"'),
        (UNKNOWN, {"when": "move C2"}, "not a child of the root"),
        (ROWS, {"algorithm": "mcts"}, "wins/visits"),
        (COUNTS[1:], {"algorithm": "mcts", "winner": "X"}, "winner must be"),
        (COUNTS[::-1], {"algorithm": "mcts"}, "starts with the node's own counts"),
    ],
)
def test_what_is_refused(tree, options, words):
    with pytest.raises(ValueError, match=words):
        gt.Exercise(tree, **options)


@pytest.mark.parametrize("kind", KINDS)
def test_every_key_scores_1_and_another_trees_key_gets_feedback(kind):
    exercises = [even_exercise(seed, **KINDS[kind]) for seed in range(12)]
    assert len({json.dumps(it.key) for it in exercises}) > 5
    for exercise, other in pairwise(exercises):
        question = exercise.question
        assert exercise.grade(json.loads(json.dumps(exercise.key))).score == 1
        again = gt.Exercise(json.loads(json.dumps(question.data)), **vars(question.rules))
        assert (again.key, question_id(again.question)) == (exercise.key, question_id(question))
        for answer in ({}, other.key):
            marked = question.mark(answer, strict=False)
            assert 0 <= marked.grade().score <= 1 and (marked.grade().score == 1) != bool(
                marked.slips
            )
            assert marked.paragraphs(reveal=True) and marked.check(wants_hint=True)[0]
            assert question.about_solution(marked)
            if marked.slips and (figure := question.answer_figure(marked)):
                assert Diagram(figure).draw().source
        for prompt in question.prompts() if question.has_guide else ():
            assert prompt.right in prompt.choices and len(prompt.choices) > 1


def test_a_question_and_its_solution_are_saved(tmp_path):
    exercise = gt.Exercise(COUNTS, algorithm="mcts", exploration=1.4)
    for suffix in ("tex", "svg"):
        exercise.save(question := tmp_path / f"q.{suffix}")
        exercise.save(solution := tmp_path / f"s.{suffix}", solution=True)
        question, solution = (it.read_text("utf-8") for it in (question, solution))
        assert "60/79" in question and "61/80" not in question and "Ties go to" in question
        assert "Selected node: B" in solution and "221A" not in question
    with pytest.raises(ValueError, match="End the name with"):
        exercise.save(tmp_path / "q.html")


@pytest.mark.parametrize("seed", range(10))
def test_random_chance_has_easy_arithmetic_and_catches_the_usual_slips(seed):
    exercise = gt.Exercise.random(seed, algorithm="expectiminimax", values=True)
    assert all(isinstance(value, int) for value in exercise.key["values"].values())
    assert exercise.key["value"] == pytest.approx(gt.expectiminimax(exercise.tree).value)

    def taken_for_min(node):
        below = [*map(taken_for_min, node.children.values())]
        return (max if node.player == gt.MAX else min)(below, default=node.value)

    assert exercise.key["value"] != taken_for_min(exercise.tree.initial)


def test_a_seed_keeps_its_tree():
    """The digest is that of the trees as they were first given out, and must never change."""
    trees = [even_exercise(seed, **it).question.data for it in KINDS.values() for seed in range(3)]
    assert sha256(json.dumps(trees).encode()).hexdigest().startswith("8e71ee061332")
