"""`check_search` on a CS50 `tictactoe.py`."""

import random
import re
from functools import cache

import pytest
from classroom.codecheck.cs50_files import (
    RIGHT,
    ROOT_LOOP,
    RULES,
    WRONG_SEARCHES,
    changed,
    line_of,
    module_of,
)
from playwright.sync_api import expect

import gametree as gt
from gametree.classroom.codecheck.checker import check_against
from gametree.classroom.codecheck.cs50 import attempts, check, helpers, positions
from gametree.classroom.codecheck.rubric import Rubric
from gametree.usercode.program import find_program

GAME = gt.TicTacToe()
PLAIN, PRUNING, CACHING = RIGHT["plain"], RIGHT["pruning"], RIGHT["caching"]
NO_DIAGONAL = ", falling, rising]", ", falling]"


@cache
def some_positions():
    """A few positions with five empty squares, and all that can follow from them."""
    every = positions.positions()
    reached = set([board for board in every if board.count(".") == 5][::90])
    reached.add(GAME.parse("XOX X.. O.."))  # few boards show a best value that starts at 0
    for board in reversed(every):
        if board in reached:
            reached.update(GAME.result(board, move) for move in GAME.actions(board))
    return [board for board in every if board in reached]


@pytest.fixture
def sample(monkeypatch):
    """Try only some of the positions, to keep these tests quick."""
    for module in (check, helpers):
        monkeypatch.setattr(module, "positions", some_positions)


def report_on(text):
    return gt.check_search(module_of(text))


def boards_in(report):
    """The boards that a report draws at its left edge."""
    rows = re.findall(r"(?m)^    [012]  (. . .)", report.message)
    return [GAME.parse("".join(rows[k : k + 3])) for k in range(0, len(rows), 3)]


@pytest.mark.slow
@pytest.mark.parametrize("mistake", WRONG_SEARCHES)
def test_a_fault_in_the_search_is_named_and_located(mistake, sample):
    report = report_on(RULES + WRONG_SEARCHES[mistake])
    assert report.mistakes == (mistake,)
    assert re.search(r"\nAt (the root|\[[1-9 ]+\]), [^\n]*line \d+", report.message)


@pytest.mark.slow
def test_a_fault_in_the_search_is_told_as_it_is_with_right_helpers():
    wrong_end = RULES + "\ndef terminal(board):\n    return len(board) == 3\n"
    report = report_on(wrong_end + WRONG_SEARCHES["move-not-tracked"])
    assert report.mistakes == ("move-not-tracked",)
    assert "a fault in terminal" in report.message
    assert "returned None" not in report.message.partition("Even with right helpers")[2]


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        *(
            ("board):\n        return None", f"board):\n        return {answer}", "terminal(board)")
            for answer in ("[-1, -1]", "(0, 0)", "utility(board)", "(utility(board), None)")
        ),
        ("return choice", "return lead", "the action alone"),
        ("return choice", "return lead, choice", "the action alone"),
        ("return choice", "return [choice]", "the action alone"),
        ("return choice", "return choice[0] + 1, choice[1] + 3", "from 0 to 2"),
        ("return choice", "return choice[::-1]", "(column, row)"),
    ],
)
def test_an_answer_in_the_wrong_form_is_not_laid_to_the_search(old, new, hint, sample):
    text = RULES + changed(ROOT_LOOP, old, new)
    report, line = report_on(text), new.split("\n")[-1].strip()
    assert report.mistakes == ("unknown",) and hint in report.message.partition("Hint:")[2]
    assert re.search(rf"comes from line (\d+)\.\s+\1 \| {re.escape(line)}\n", report.message)
    assert not re.search(r"Answer\(|At the root|the actions", report.message)


@pytest.mark.parametrize("placeholder", ["(-1, -1)", "()", "(None, None)"])
def test_a_placeholder_is_taken_for_no_move(placeholder, sample):
    report = report_on(RULES + changed(ROOT_LOOP, "-2, None", f"-1, {placeholder}"))
    assert report.mistakes == ("no-move-when-lost",)


def test_wrong_values_are_not_called_right(sample):
    untracked = changed(WRONG_SEARCHES["move-not-tracked"], "v = min(v, ", "v = (")
    report = report_on(RULES + untracked)
    assert set(report.mistakes) == {"move-not-tracked", "returns-last"}
    assert "get the right values" not in report.message


def test_the_heading_names_the_mistake_that_the_report_has(sample):
    crashes = changed(ROOT_LOOP, "board):\n        return None", "board):\n        return 1 / 0")
    report = report_on(RULES + changed(crashes, "return choice", "return min(actions(board))[:1]"))
    assert report.message.partition("\n")[0].endswith(f": {report.mistake}.")


def test_the_positions_and_their_values():
    every = positions.positions()
    assert (len(every), sum(map(GAME.is_terminal, every))) == (5478, 958)
    for board in every[1000::200]:
        assert positions.value(board) == gt.alphabeta(GAME, board).value


def test_a_file_is_tried_on_every_position_and_left_as_it_was(tmp_path):
    (path := tmp_path / "tictactoe.py").write_text(RIGHT["drawing lots"], encoding="utf-8")
    numbers = random.getstate()
    report = gt.check_search(path)
    assert (report.passed, report.score) == (True, 1)
    assert "all 5,478 positions" in report.message and "Note" not in report.message
    assert random.getstate() == numbers


@pytest.mark.parametrize("style", RIGHT)
def test_right_files_pass(style, sample):
    module = module_of(RIGHT[style])
    before = dict(vars(module))
    report = gt.check_search(module.minimax)
    assert report.passed, report
    assert ("writes on the board" in report.message) == (style == "result writes")
    assert vars(module) == before and not before.get("seen")


def test_a_helper_that_leaves_something_for_another_is_really_called(sample):
    remembers = "    global won\n    won = winner(board)\n    return won is not None or"
    text = changed(PRUNING, "    return winner(board) is not None or", remembers)
    assert report_on(changed(text, "[winner(board)]", "[won]")).passed


def test_a_helper_that_departs_from_the_course_passes_with_a_note(sample):
    lax = changed(PLAIN, 'raise ValueError("taken")', "pass", "X: 1, O: -1", "X: 10, O: -10")
    report = report_on(lax)
    assert report.passed
    assert "asks for an exception" in report.message
    assert "Note: utility does not do what the course asks" in report.message


@pytest.mark.parametrize(
    ("helper", "text", "line"),
    [
        ("winner", changed(PLAIN, *NO_DIAGONAL), "return None"),
        ("winner", changed(CACHING, "three != EMPTY", "three"), "return one"),
        ("result", changed(PLAIN, "copy.deepcopy(board)", "board.copy()"), "after[r][c] ="),
        ("result", changed(PRUNING, "after[r][c] =", "after[c][r] ="), "return after"),
        ("player", changed(PRUNING, "count(X) >", "count(X) >="), "return O if"),
        ("actions", changed(PLAIN, "c in range(3) if", "c in range(2) if"), "return {(r, c)"),
        ("terminal", changed(PLAIN, " or not actions(board)", ""), "return winner(board) is"),
        ("utility", changed(CACHING, "O: -1", "O: 0"), "return {X: 1"),
        ("utility", changed(PRUNING, ", None: 0}", "}"), "return {X: 1"),
    ],
    ids=lambda value: value[:12],
)
def test_the_helper_at_the_root_of_the_fault_is_named(helper, text, line, sample):
    report = report_on(text)
    assert not report.passed and report.score < 1
    assert f"The fault is in {helper}. " in report.message
    assert re.search(rf"On this board, {helper}\(.*on line {line_of(text, line)}\b", report.message)
    assert "Note" not in report.message and "of its own" not in report.message


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        changed(PLAIN, "v = min(v,", "v = max(v,"),
        changed(PLAIN, "v = -math.inf", "v = 0"),
        changed(PRUNING, "score > alpha", "score >= alpha"),
        changed(RIGHT["undoing"], "gain = -rate", "gain = rate"),
        # Its utility is unusual, but that is not why it errs.
        changed(PLAIN, "v = min(v,", "v = max(v,", "X: 1, O: -1", "X: 5, O: -5"),
    ],
    ids=["max twice", "starts at 0", "ties", "no sign", "and odd utility"],
)
def test_a_wrong_search_is_shown_on_the_smallest_board(text, sample):
    module = module_of(text)
    report, (view,) = check_against(
        Rubric.named("alphabeta", None, "alternate"), find_program(module)
    )
    assert not report.passed and "The fault is in" not in report.message

    def move_on(board):
        row, column = module.minimax(
            [[m.strip(".") or None for m in board[k : k + 3]] for k in (0, 3, 6)]
        )
        return 3 * row + column + 1

    def errs(board):
        after = GAME.result(board, move_on(board))
        return gt.alphabeta(GAME, after).value != gt.alphabeta(GAME, board).value

    board = boards_in(report)[0]
    assert board == next(b for b in some_positions() if not GAME.is_terminal(b) and errs(b))
    assert f"minimax returned {divmod(move_on(board) - 1, 3)}" in report.message
    assert (view.trace.visited[0].state, view.trace.move) == (board, move_on(board))


def test_a_helper_and_the_search_can_both_be_wrong(sample):
    message = report_on(changed(PLAIN, *NO_DIAGONAL, "v = min(v,", "v = max(v,")).message
    assert "The fault is in winner." in message and "a fault of its own too" in message


def test_a_helper_explains_the_smallest_errors_of_a_wrong_search(sample):
    text = changed(PLAIN, "c in range(3) if", "c in range(2) if", "v = min(v,", "v = max(v,")
    message = report_on(text).message
    assert "The fault is in actions." in message and "a fault of its own too" in message


def test_a_finished_board_needs_none(sample):
    text = changed(PLAIN, "    if terminal(board):\n        return None\n", "")
    report = report_on(text)
    assert report.mistake == "crash" and "it must return None" in report.message
    assert GAME.is_terminal(boards_in(report)[0])


def test_an_unlucky_opening_is_found_every_time(monkeypatch):
    """Only the centre answers a corner, and this picks an edge one time in five."""
    opening = """def minimax(board):
    if len(actions(board)) == 8 and board[0][0]:
        return random.choice([(1, 1)] * 4 + [(0, 1)])
"""
    text = "import random\n" + changed(PRUNING, "def minimax(board):\n", opening)
    big = [board for board in positions.positions() if board.count(".") == 8]
    monkeypatch.setattr(check, "positions", lambda: big)
    monkeypatch.setattr(check, "BIG_BOARDS_UNTIL", 0)  # there is no time to search them
    monkeypatch.setattr(helpers, "positions", some_positions)
    for _ in range(2):
        report = report_on(text)
        assert boards_in(report) == [GAME.parse("X.. ... ...")]
        assert "returned (0, 1). If both then play their best, X wins" in report.message


def test_data_that_is_kept_between_calls(sample):
    text = changed(
        CACHING,
        "def minimax(board):\n",
        "def minimax(board):\n    if calls > 50:\n        return None\n",
    )
    report = report_on(text)
    assert not report.passed and "from one call to the next" in report.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("v = math.inf", "while True: pass"),
        ("v = max(v, lowest(result(board, action)))", "highest(board)  #"),
    ],
    ids=["loop", "recursion"],
)
def test_a_search_that_never_ends(old, new, sample, monkeypatch):
    monkeypatch.setattr(attempts, "PATIENCE", 0.5)
    monkeypatch.setattr(attempts, "GROWTH", 1)
    text = changed(PLAIN, old, new)
    report = report_on(text)
    assert (report.mistake, report.score) == ("too-long", 0)
    assert f"On line {line_of(text, new)}, " in report.message


def test_a_slow_file_passes_on_what_there_is_time_for():
    slow = changed(
        PLAIN, "    if player(board) == X:\n", "    sum(range(10**6))\n    if player(board) == X:\n"
    )
    rubric = Rubric.named("alphabeta", None, "alternate")
    report, _ = check_against(rubric, find_program(module_of(slow)), seconds=2)
    assert report.passed and "that there was time to try, of 5,478" in report.message


def test_what_is_not_written_yet_is_named(sample):
    stub = 'def minimax(board):\n    """Find a move."""\n    raise NotImplementedError\n'
    utility = "return {X: 1, O: -1, None: 0}[winner(board)]", "raise NotImplementedError"
    for text, names in [
        (RULES + stub, "minimax is"),
        (changed(RULES, *utility) + stub, "utility and minimax are"),
        (changed(PLAIN, *utility), "utility is"),
    ]:
        report = report_on(text)
        assert (report.passed, report.mistake) == (False, None)
        assert report.message.startswith(f"{names} not written yet")
    left_at_the_end = changed(
        PLAIN, "return one\n    return None", "return one\n    raise NotImplementedError"
    )
    assert "The fault is in winner" in report_on(left_at_the_end).message


@pytest.mark.slow
def test_stepping_through_a_module_in_a_notebook(lab):
    (lab.server.folder / "cs50_player.py").write_text(PRUNING, encoding="utf-8")
    record = 'gt.record(cs50_player, gt.TicTacToe(), "XO. .X. ..O")'
    page = lab.open(["import gametree as gt\nimport cs50_player", record])
    stepper = page.locator(".gt-stepper")
    lit, sentence = stepper.locator("[aria-current]"), stepper.get_by_role("status")
    expect(lit).to_have_text("def minimax(board):")
    expect(stepper.locator(".gt-source")).not_to_contain_text("def winner")
    stepper.get_by_role("button", name="Forward").click()
    page.keyboard.press("ArrowRight")
    expect(sentence).to_contain_text("with α = −2 and β = 2")
    page.keyboard.press("n")
    expect(sentence).to_contain_text("never looked at")
    expect(stepper.locator(".gt-variables")).to_contain_text("alpha = ")
    page.keyboard.press("End")
    expect(sentence).to_contain_text("minimax returns (1, 0)")
