"""One file, with the answers to one question or to several."""

import json

import pytest
from example_trees import AIMA, DEEP, TIED

import gametree as gt
from gametree.classroom.exercise.saved_work import METADATA_KEY, SavedWork, question_id
from gametree.classroom.homework.marked_file import mark_file
from gametree.classroom.homework.submission import read_submission

EXERCISES = [gt.Exercise(AIMA), gt.Exercise(TIED), gt.Exercise(TIED, convention="cs188")]
POINTS = [4, 2, 2]
FIRST = {"value": 3, "move": "B", "pruned": ["C2", "C3"]}
SECOND = {"value": 10, "move": "B", "pruned": ["C2"]}
THIRD = {"value": 10, "move": "B", "pruned": []}
BLANK = {"value": None, "move": None, "pruned": []}


def marked(data, exercises=EXERCISES, points=POINTS):
    text = data if isinstance(data, str) else json.dumps(data)
    return mark_file(exercises, points, read_submission(text.encode()))


def work(exercise, answer, time=1):
    saved = SavedWork(question_id(exercise.question), "", True, time, answer).to_json()
    return {"cell_type": "code", "source": "", "metadata": {METADATA_KEY: {"work": saved}}}


def heading(number):
    return {"cell_type": "markdown", "source": [f"## Question {number} (2 points)\n", "Search."]}


def notebook(*cells):
    cells = [it if isinstance(it, dict) else {"cell_type": "code", "source": it} for it in cells]
    labels = {"version": 2, "student": "001", "trees": [AIMA, TIED, TIED]}
    return {"cells": cells, "metadata": {"gametree": labels}}


@pytest.mark.parametrize(
    "data",
    [
        {"student": "001", "version": 2, "answers": [FIRST, SECOND, THIRD]},
        {"Answers": [FIRST, SECOND, THIRD, {}]},
        {"answers": {"3": THIRD, "Q1": FIRST, "question 2": SECOND}},
        {"student": "001", "answer_1": FIRST, "answer_2": SECOND, "answer_3": THIRD},
        [FIRST, SECOND, THIRD],
        f"answer_1 = {FIRST}\nanswer2 = {SECOND}\nAnswer_3 = {THIRD}",
        f"answer = {{'answers': {[FIRST, SECOND, THIRD]}}}",
        notebook(f"answer_3 = {THIRD}", f"answer_1 = {FIRST}", f"answer_2 = {SECOND}"),
        notebook(work(EXERCISES[2], THIRD), work(EXERCISES[1], SECOND), f"answer_1 = {FIRST}"),
    ],
)
def test_the_forms_that_several_answers_come_in(data):
    result = marked(data, points=[0.1, 0.2, 0.3])
    assert (result.score, result.mistake, result.notes) == (1, None, ())


def test_points_weigh_the_questions():
    result = marked({"answers": [FIRST | {"pruned": []}, SECOND, THIRD]})
    assert (result.points, result.score, result.mistake) == ((2, 2, 2), 0.75, "no-pruning")
    assert result.sections(reveal=False)[0].heading == "Question 1: 2 of 4 points"


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("None", "No answer"),
        ("{}", "No answer"),
        ("10", "not a dict"),
        ("{'value': 1, 'value': 2}", "twice"),
        ("{'value': min(10, 11)}", "never run"),
    ],
)
def test_a_missing_or_unreadable_answer_costs_only_its_question(second, words):
    for data in (
        f"{{'answers': [{FIRST}, {second}, {THIRD}]}}",
        notebook(f"answer_1 = {FIRST}", f"answer_2 = {second}", f"answer_3 = {THIRD}"),
    ):
        result = marked(data)
        assert result.points == (4, 0, 2)
        assert words in result.sections(reveal=False)[1].text


def test_a_syntax_error_costs_only_its_question():
    result = marked(f"answer_1 = {FIRST}\nanswer_2 = {{'value': \nanswer_3 = {THIRD}")
    assert result.points == (4, 0, 2)
    assert result.notes == ("Question 2: The cell with `answer_2 = ` is not valid Python.",)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"answers": [FIRST, THIRD]}, "2 answers, and this homework has 3 questions"),
        ({"answers": [FIRST, FIRST, SECOND, THIRD]}, "4 answers, and this homework has 3"),
        (FIRST, "does not say which it is for"),
        (f"answer_0 = {FIRST}\nanswer_1 = {SECOND}\nanswer_2 = {THIRD}", "numbered from 0"),
        ({"version": 2, "answers": "all"}, "a list with one answer for each"),
        ({"version": 3, "answers": [FIRST, SECOND, THIRD]}, "Upgrade gametree"),
    ],
)
def test_answers_that_cannot_be_placed_are_not_guessed_at(data, words):
    with pytest.raises(ValueError, match=words):
        marked(data)


def test_one_answer_to_one_question_is_read_in_either_version():
    for data in (FIRST, {"version": 2, "answers": [FIRST]}):
        assert marked(data, EXERCISES[:1], [5]).points == (5,)
        old = marked(data, EXERCISES[:1], [])
        assert (old.score, old.points) == (1, ())
    with pytest.raises(ValueError, match="2 answers, and this homework has 1 question,"):
        marked({"answers": [FIRST, SECOND]}, EXERCISES[:1], [])


def test_a_blank_file_has_no_mark():
    assert (
        marked({"student": "001", "saved": "2026-01-01T00:00:00Z", "answers": [BLANK] * 3}) is None
    )
    assert marked(notebook(*(f"answer_{number} = {BLANK}" for number in (1, 2, 3)))) is None


def test_work_on_two_questions_with_the_same_tree_and_rules_is_told_apart_by_its_place():
    twins = [gt.Exercise(AIMA), gt.Exercise(AIMA, values=True)]
    cells = [heading(1), work(twins[0], FIRST), heading(2)]
    assert marked(notebook(*cells), twins, [1, 1]).points == (1, 0)
    cells.append(work(twins[1], FIRST | {"values": {"B": 3, "C": 2, "D": 2}}))
    assert marked(notebook(*cells), twins, [1, 1]).points == (1, 1)
    with pytest.raises(ValueError, match="not clear which question"):
        marked(notebook(cells[1]), twins, [1, 1])


def test_the_widgets_line_counts_for_the_question_whose_cell_it_is_pasted_into():
    result = marked(
        notebook(
            *(heading(1), f"answer = {FIRST}"),
            *(heading(2), f"answer_2 = {BLANK}\nanswer = {SECOND}"),
            *(heading(3), f"answer_3 = {BLANK}", f"answer = {THIRD}"),
        )
    )
    assert result.points == (4, 2, 0)
    assert "An answer without a number is not marked" in result.notes[0]


def test_a_files_labels():
    answers = [FIRST | {"tree": AIMA}, SECOND]
    sheet = {"student": 7, "saved": "1970-01-01T00:01:00.000Z", "answers": answers}
    read = read_submission(json.dumps(sheet).encode())
    assert (read.student, read.trees, read.saved_at) == ("7", [AIMA, None], 60)
    cells = work(EXERCISES[0], FIRST, time=5000), work(EXERCISES[1], SECOND, time=2000)
    read = read_submission(json.dumps(notebook(*cells)).encode())
    assert (read.student, read.trees, read.saved_at) == ("001", [AIMA, TIED, TIED], 5)
    read = read_submission(json.dumps(FIRST | {"saved": "today"}).encode())
    assert (read.student, read.trees, read.saved_at) == (None, [None], None)


def alone(data, exercise=EXERCISES[0]):
    return marked(data, [exercise], [])


@pytest.mark.parametrize(
    "data",
    [
        '{"value": 3, "move": B, "pruned": [C2, C3]}',
        "{value: 6/2, move: 'B', pruned: 'C2' 'C3'}",
        {"student": "001", "answer": FIRST},
        notebook('answer = {"value": "=3", "move": B, "pruned": ["C2, C3"], "comment": "?"}'),
        notebook(f"answer = {FIRST}", "answer = 3", "answer = 'B'", "answer = 1 + 2"),
        notebook(f"answer = {FIRST}", f"answer = {BLANK | {'comment': 'see above'}}"),
        notebook(f"answer = {FIRST}", "answer_2 = 'scratch'"),
        notebook(f"answer = {FIRST}\nprint(answer"),
        notebook(f"answer = {FIRST},"),
    ],
)
def test_a_hurried_answer_scores_1(data):
    assert alone(data).score == 1


def test_a_variable_is_not_taken_for_a_name():
    for cell in ("B = 'C'", "v, B = search()"):
        with pytest.raises(ValueError, match="depends on `B`"):
            alone(notebook(cell, 'answer = {"value": 3, "move": B}'))


@pytest.mark.parametrize(
    ("change", "score", "words"),
    [
        ({"value": "3x"}, 0.75, "The value of A is '3x'"),
        ({"move": "Bb"}, 0.75, "\"move\" is 'Bb'"),
        ({"pruned": ["I2", "K", "L22", "M2", "G"]}, 0.9, "'L22', which is not a node"),
        ({"pruned": ["I2", "K", "L2", "M2", "G", "Z"]}, 0.5 + 0.5 * 5 / 6, "'Z', which is not"),
        ({"pruned": [], "prunned": ["I2", "K", "L2", "M2", "G"]}, 1, 'is read as "pruned"'),
        ({"pruned": [], "skipped": ["I2"]}, 0.5, "no part called 'skipped'"),
    ],
)
def test_a_mistyped_entry_costs_only_itself_and_is_reported(change, score, words):
    exercise = gt.Exercise(DEEP)
    result = alone(exercise.key | change, exercise)
    assert result.score == pytest.approx(score)
    assert words in result.notes[0] and result.mistake in (None, "unknown")
    assert result.sections(reveal=False)[0].text


@pytest.mark.parametrize(("pruned", "score"), [(["C2", "CC3"], 0.75), (["CC2", "CC3"], 0.5)])
def test_the_rest_of_a_cut_with_a_mistyped_name_earns_its_share(pruned, score):
    exercise = gt.Exercise([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    assert alone(exercise.key | {"pruned": pruned}, exercise).score == score


def test_saved_work_counts_only_if_it_completes_a_mistyped_answer():
    typed = f"answer = {FIRST | {'move': 'Z'}}"
    assert alone(notebook(work(EXERCISES[0], FIRST), typed)).score == 1
    assert alone(notebook(work(EXERCISES[0], {"value": 12}), typed)).score == 0.75


def test_the_key_is_kept_back_until_it_is_revealed():
    exercise = gt.Exercise([[31, 52], [77, 68]], values=True, windows=True)
    answer = {"value": 5, "move": "B", "values": {"B": 4, "C": 5}}
    answer["windows"] = {"A": [5, "inf"], "B": ["-inf", 4], "C": [4, 5]}
    [kept], [shown] = (alone(answer, exercise).sections(reveal=it) for it in (False, True))
    assert "First mistake, at B" in kept.text and "At C" in kept.text
    assert "31" not in kept.text and "68" not in kept.text
    assert "A is worth 68, and MAX moves to C. The search prunes nothing." in shown.text
    assert [it.count("<svg") for it in (*kept.pictures, *shown.pictures)] == [1, 1, 1]
    assert (kept.pictures[0].count(">68<"), shown.pictures[1].count(">68<") >= 3) == (1, True)
