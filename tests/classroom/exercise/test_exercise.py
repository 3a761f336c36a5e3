"""Keys, marks and feedback."""

import json
from itertools import combinations

import pytest
from example_trees import AIMA, CONVENTIONS, DEEP, MIT, ROSEN, TIED, Fork, forks, true_value
from hypothesis import given
from hypothesis import strategies as st

import gametree as gt
from gametree.classroom.exercise.answer import leaves
from gametree.classroom.exercise.feedback import hint, step_of
from gametree.classroom.mistakes import BY_HAND, Fault, simulate

conventions = st.sampled_from(CONVENTIONS)


def as_tree(fork):
    def data(node):
        if not isinstance(node, Fork):
            return node
        player = "max" if node.player == gt.MAX else "min"
        return {"player": player, "children": [*map(data, node.children)]}

    return gt.Tree(data(fork))


def answer_of(tree, run):
    pruned = [leaf for leaf in leaves(tree.initial) if leaf not in run.leaves]
    move = tree.initial.children[run.move].name
    return {"value": run.value, "move": move, "pruned": pruned}


@pytest.mark.parametrize(
    ("data", "convention", "key"),
    [
        (AIMA, "aima", {"value": 3, "move": "B", "pruned": ["C2", "C3"]}),
        (TIED, "aima", {"value": 10, "move": "B", "pruned": ["C2"]}),
        (TIED, "cs188", {"value": 10, "move": "B", "pruned": []}),
        (DEEP, "aima", {"value": 6, "move": "B", "pruned": ["I2", "K", "L2", "M2", "G"]}),
    ],
)
def test_the_keys_of_textbook_trees(data, convention, key):
    assert gt.Exercise(data, convention=convention).key == key


@given(forks(), conventions, st.booleans(), st.booleans())
def test_a_key_is_json_and_scores_1(fork, convention, values, windows):
    tree = as_tree(fork)
    for exercise in (
        gt.Exercise(tree, convention=convention, values=values, windows=windows),
        gt.Exercise(tree, algorithm="minimax", values=values),
    ):
        key = json.loads(json.dumps(exercise.key, allow_nan=False))
        assert float(key["value"]) == true_value(fork)
        grade = exercise.grade(key)
        assert (grade.score, grade.mistake) == (1, None)


@given(forks(), conventions, st.booleans(), st.randoms(use_true_random=True))
def test_a_changed_set_of_pruned_leaves_never_scores_1(fork, convention, details, rng):
    tree = as_tree(fork)
    exercise = gt.Exercise(tree, convention=convention, values=details, windows=details)
    names, pruned = leaves(tree.initial), exercise.question.reader.read(exercise.key).pruned
    for count in (1, 1, 1, 2, 3, len(names)):
        changed = pruned ^ set(rng.sample(names, min(count, len(names))))
        grade = exercise.grade(exercise.key | {"pruned": sorted(changed)})
        assert 0 <= grade.score < 1
        assert grade.mistake and grade.message.startswith("First mistake")


@given(forks(), conventions, st.randoms(use_true_random=True))
def test_any_answer_gets_a_reason_a_hint_and_a_step(fork, convention, rng):
    exercise = gt.Exercise(as_tree(fork), convention=convention, values=True, windows=True)
    names = [node.name for node in exercise.question.reader.nodes.values()]
    for _ in range(8):
        answer = exercise.key
        name = rng.choice(names)
        answer["values"][rng.choice(names[1:])] = rng.choice([0, 1, "<= 1", ">= 0", None])
        answer["windows"][rng.choice(names)] = rng.choice([[0, 1], [None, 2], None])
        answer["pruned"] += [name] * rng.randrange(2)
        answer["move"] = rng.choice([answer["move"], name, None])
        grade = exercise.grade(answer)
        assert 0 <= grade.score <= 1 and (grade.score == 1) == (grade.mistake is None)
        assert hint(grade, True)
        assert 0 <= step_of(exercise.question.mark(answer)) < len(exercise.question.solution)


def test_pruning_in_a_minimax_exercise_is_a_slip():
    exercise = gt.Exercise(AIMA, algorithm="minimax")
    grade = exercise.grade(exercise.key | {"pruned": ["C2", "C3"]})
    assert grade.score < 1
    assert "minimax reads every leaf" in grade.message


def test_of_all_sets_of_pruned_leaves_only_one_is_right():
    exercise = gt.Exercise(AIMA)
    names = leaves(exercise.tree.initial)
    sets = (chosen for size in range(10) for chosen in combinations(names, size))
    right = [s for s in sets if exercise.grade(exercise.key | {"pruned": s}).score == 1]
    assert right == [("C2", "C3")]


@given(forks(), conventions)
def test_the_simulation_with_no_fault_is_the_real_search(fork, convention):
    tree = as_tree(fork)
    exercise = gt.Exercise(tree, convention=convention, values=True, windows=True)
    run, key = simulate(tree, Fault(), convention), exercise.key
    assert (run.value, run.move) == tuple(gt.alphabeta(tree, convention=convention))
    assert run.leaves == [leaf.name for leaf in exercise.question.trace.leaves]
    assert run.values == {n: float(v) for n, v in (key["values"] | {"A": key["value"]}).items()}
    assert run.windows == {n: tuple(map(float, w)) for n, w in key["windows"].items()}


@pytest.mark.parametrize(
    "answer",
    [
        {"value": "6", "move": " b", "pruned": ["i2", "k1", "K2", "L2", "M2", "N", "o1", "O2"]},
        {"Value": 6.0, "move": "B", "pruned": "I2, K, L2 M2; G", "student": "007", "version": 1},
        {
            "value": 6,
            "move": "B",
            "pruned": {"I2", "K", "K1", "L2", "M2", "G"},
            "values": {"B": "?"},
        },
    ],
)
def test_marks_compare_meaning(answer):
    assert gt.Exercise(DEEP).grade(answer).score == 1


@pytest.mark.parametrize(
    ("convention", "right", "wrong"),
    [
        ("aima", [2, "≤ 2", "<=2"], [3, ">= 2", "<= 3", None]),
        ("fail-hard", [3, "<= 3", "≤2"], [2, ">= 3"]),
    ],
)
def test_a_cut_node_has_its_value_in_any_form_that_the_convention_allows(convention, right, wrong):
    exercise = gt.Exercise(AIMA, convention=convention, values=True)
    for value in right + wrong:
        answer = exercise.key
        answer["values"]["C"] = value
        assert (exercise.grade(answer).score == 1) == (value in right), value


def test_only_a_move_that_is_proved_best_is_right():
    assert gt.Exercise([[3], [3]], algorithm="minimax").grade({"value": 3, "move": "C"}).score == 1
    tied = gt.Exercise(TIED)
    assert "C is worth at most 10" in tied.grade(tied.key | {"move": "C"}).message


def test_a_move_by_its_label_and_a_value_as_the_picture_rounds_it():
    exercise = gt.Exercise({"left": 1 / 3, "right": 0})
    assert exercise.grade({"value": 0.333333, "move": "Left"}).score == 1


def test_marking_nothing_or_everything_earns_nothing_for_pruning():
    exercise = gt.Exercise(DEEP)
    for pruned in ([], ["A"], ["B", "C"], leaves(exercise.tree.initial)[1:]):
        assert exercise.grade(exercise.key | {"pruned": pruned}).score == 0.5
    assert exercise.grade({}).score == gt.Exercise([1, 2]).grade({}).score == 0


def test_what_follows_from_a_false_cut_costs_nothing_more():
    exercise = gt.Exercise([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    slip = {"pruned": ["C2", "C3", "D3"]}  # D then looks worth 5
    kept = exercise.grade(slip | {"value": 3, "move": "B"})
    followed = exercise.grade(slip | {"value": 5, "move": "D"})
    assert 0.5 < followed.score == kept.score < 1
    assert exercise.grade(slip | {"value": 9, "move": "C"}).score < followed.score
    assert (
        "you pruned D3, but the search must visit it. After D2, v = 5 and α = 3" in followed.message
    )


def test_what_follows_from_a_wrong_value_costs_nothing_more():
    exercise = gt.Exercise(AIMA, values=True)
    answer = {"value": 12, "move": "B", "pruned": ["C2", "C3", "D3"]}
    answer["values"] = {"B": 12, "C": "<= 2", "D": "<= 5"}
    assert [(s.part, s.node.name) for s in exercise.question.mark(answer).slips] == [
        ("values", "B")
    ]
    assert "MIN takes the lowest" in exercise.grade(answer).message


def test_a_bound_that_is_not_passed_down_is_one_slip():
    exercise = gt.Exercise(MIT, windows=True)
    answer = exercise.key | {"pruned": []}
    answer["windows"] |= {"C": [2, 20], "D": [1, 2]}  # α = 10 is lost at C
    assert [(s.part, s.node.name) for s in exercise.question.mark(answer).slips] == [
        ("windows", "C")
    ]


def test_the_windows_follow_the_convention():
    windows = {
        c: gt.Exercise(AIMA, convention=c, windows=True).key["windows"] for c in ("aima", "cs61b")
    }
    assert (windows["aima"]["C"], windows["cs61b"]["C"]) == ([3, "inf"], [3, 2])


@pytest.mark.parametrize(
    ("data", "convention", "answer", "mistake", "words"),
    [
        (AIMA, "aima", (3, "B", []), "no-pruning", "C2 and C3 should be pruned. MIN can already"),
        (TIED, "cs188", (10, "B", ["C2"]), "tie-rule", "question, a tie does not cause a cut"),
        (TIED, "aima", (10, "B", []), "tie-rule", "this question, a tie causes a cut"),
        (DEEP, "aima", (6, "B", "I2 K M2 G"), "no-deep-cutoff", "First mistake, at L"),
        (DEEP, "aima", (6, "B", "I2 K2 L2 M2 G"), "one-sided-pruning", "First mistake, at E"),
        (AIMA, "aima", (6, "C", "D2 D3"), "players-swapped", "MAX and MIN are swapped"),
        (AIMA, "aima", (4, "B", "C2 C3"), "unknown", "so A is worth 3. You have 4"),
    ],
)
def test_feedback_has_the_place_the_reason_and_the_mistake(
    data, convention, answer, mistake, words
):
    answer = dict(zip(("value", "move", "pruned"), answer, strict=True))
    grade = gt.Exercise(data, convention=convention).grade(answer)
    assert grade.mistake == mistake
    assert words in grade.message


@pytest.mark.parametrize("name", BY_HAND)
def test_every_form_of_a_mistake_gets_its_name(name):
    exercise = gt.Exercise(ROSEN if name == "tie-rule" else DEEP)
    for form in BY_HAND[name].forms:
        run = simulate(exercise.tree, form, exercise.convention)
        assert exercise.grade(answer_of(exercise.tree, run)).mistake == name


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([3, "B"], "An answer is a dict"),
        ({"prunned": ["C2"]}, "no part called 'prunned'"),
        ({"pruned": ["Z9"]}, "'Z9', which is not a node"),
        ({"pruned": 2}, "2, which is not a node"),
        ({"pruned": [{"C2": 4}]}, "not a node"),
        ({"move": 0}, "name of the chosen child: B, C, D"),
        *(({"value": value}, "Give a number") for value in ("x", True, "nan", "3,5", 10**400)),
        ({"version": 2}, "Upgrade"),
        ({"value": 3, "values": {"A": 4}}, "disagree"),
        ({"values": {"B": 3, "b": 4}}, "two entries"),
        ({"windows": {"B": 3}}, "Give α and β"),
    ],
)
def test_an_answer_that_cannot_be_read_says_why(answer, message):
    with pytest.raises(ValueError, match=message):
        gt.Exercise(AIMA, values=True, windows=True).grade(answer)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([["x", 1], ["x", 2]], {}, "Two nodes are called"),
        (3, {}, "single leaf"),
        (gt.Tree(AIMA, root="max chance"), {}, "chance node"),
        ([0] * 1000, {}, "takes 1,000"),
        (AIMA, {"algorithm": "mtdf"}, "alphabeta"),
        (AIMA, {"algorithm": "minimax", "windows": True}, "no α and β"),
        (AIMA, {"convention": {"ties": True}}, "Unknown convention"),
        (AIMA, {"values": (1, 9)}, "True or False"),
    ],
)
def test_an_exercise_that_cannot_be_set_says_why(data, options, message):
    with pytest.raises(ValueError, match=message):
        gt.Exercise(data, **options)


def test_a_name_stays_text_in_a_displayed_grade():
    exercise = gt.Exercise({"name": "<img>", "children": [1, 2]})
    assert "&lt;img&gt;" in exercise.grade({"value": 1})._repr_html_()


BOTH_CUT = [[[4, 6], [7, 9]], [[1, 2], [8, 5]]]


@pytest.mark.parametrize(("node", "bound"), [("E", "<=7"), ("C", ">=2"), ("D", "<=6")])
def test_a_wrong_sign_is_not_taken_for_a_mistake_that_changes_nothing_here(node, bound):
    exercise = gt.Exercise(BOTH_CUT, values=True)
    answer = exercise.key | {"values": exercise.key["values"] | {node: bound}}
    grade = exercise.grade(answer)
    assert grade.mistake == "unknown" and "tie" not in grade.message
    assert ("The sign is the wrong way round." in grade.message) == (node != "D")


def test_a_mistake_that_shows_only_in_the_working_leaves_the_result_called_right():
    exercise = gt.Exercise([[[2, 6], [8, 1]], [[3, 4], [9, 7]]], convention="cs61b", windows=True)
    answer = exercise.key | {"windows": exercise.key["windows"] | {"F": (4, "inf")}}
    grade = exercise.grade(answer)
    assert grade.mistake == "no-deep-cutoff"
    assert "In this tree your result is still right" in grade.message
