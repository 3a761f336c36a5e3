"""The board to play on, and the one to replay on, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

import gametree as gt
from gametree.matches.board import Replay

SETUP = "import gametree as gt\n"

OWN_GAME = '''
class Count(gt.Game):
    initial = 0
    def to_move(self, state): return gt.MAX if state % 2 == 0 else gt.MIN
    def actions(self, state): return ["<b>up</b>", "spot"]
    def result(self, state, move): return state + 1
    def is_terminal(self, state): return state == 3
    def utility(self, state): return 1

class Drawn(Count):
    def draw(self, state, last=None):
        return """<svg viewBox="0 0 20 10" onload="window.ran = 1">
        <script>window.ran = 1</script><style>.gt-toolbar { display: none }</style>
        <g transform="translate(10)"><rect class="gt-spot" data-move="spot" width="10" height="10"
        onclick="window.ran = 1"/></g></svg>"""

def clumsy(game, state):
    return answers.pop()

answers = ["sideways"]
'''


def press(board, name):
    board.get_by_role("button", name=name, exact=True).click()


def has_moves(board, count):
    expect(board).to_have_attribute("data-moves", str(count), timeout=20_000)


def test_play_undo_hint_and_why(lab):
    page = lab.open([SETUP + "table = gt.play(gt.TicTacToe())\ntable"])
    board = page.locator(".gt-game")
    status = board.get_by_role("status")
    board.locator('.gt-spots [data-move="1"]').dblclick()
    has_moves(board, 2)
    expect(status).to_contain_text("X played 1. O played 5.")
    press(board, "Undo")
    has_moves(board, 0)
    assert lab.run("print(table.moves)") == "[]"

    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    has_moves(board, 2)
    page.keyboard.press("4")
    has_moves(board, 4)
    assert lab.run("print(table.moves)") == "[7, 5, 4, 1]"
    page.keyboard.press("h")
    expect(board.locator(".gt-hints .gt-hint")).to_have_text(["−1", "−1", "−1", "−1", "0"])
    expect(board.get_by_role("button", name="Play 9, worth 0, best")).to_be_visible()
    expect(status).to_contain_text("from X's side")

    press(board, "Why?")
    stepper = page.locator(".gt-stepper")
    expect(board).to_contain_text("Why O played 1 at move 4")
    expect(stepper).to_have_attribute("data-steps", lab.run("print(len(table.trace.steps))"))
    press(stepper, "First")
    expect(stepper).to_have_attribute("data-step", "0")
    press(board, "2. O 5")
    expect(board).to_contain_text("Why O played 5 at move 2")
    expect(stepper).to_have_count(1)
    press(board, "New game")
    has_moves(board, 0)
    expect(stepper).to_have_count(0)
    press(board, "Swap sides")
    has_moves(board, 1)


def test_a_programs_extra_turns_come_one_by_one_and_two_programs_can_be_paused(lab):
    sower = "lambda game, state: 3 if 3 in game.actions(state) else game.actions(state)[0]"
    page = lab.open([SETUP + f"table = gt.play(gt.Mancala(), opponent={sower})\ntable"])
    board = page.locator(".gt-game")
    board.evaluate("""(board) => {
        window.seen = new Set();
        const note = () => seen.add(board.dataset.moves);
        new MutationObserver(note).observe(board, {attributes: true});
    }""")
    press(board, "Play 1")
    expect(board.get_by_role("status")).to_contain_text("North played 3. North played 1.")
    assert {"1", "2", "3"} <= set(page.evaluate("[...seen]"))
    expect(board.get_by_role("button", name="Why?")).to_be_disabled()  # a function has no search

    board.get_by_role("combobox").first.select_option("easy")
    page.wait_for_function("seen.has('5')")
    press(board, "Pause")
    expect(board.get_by_role("button", name="Resume")).to_be_visible()
    made = int(lab.run("print(len(table.moves))"))
    press(board, "Undo")
    has_moves(board, made - 1)
    page.wait_for_timeout(900)
    has_moves(board, made - 1)


def test_a_students_game_and_agent(lab):
    cells = [SETUP + OWN_GAME, "gt.play(Count(), opponent=clumsy)", "gt.play(Drawn())"]
    page = lab.open(cells)
    plain, drawn = page.locator(".gt-game").nth(0), page.locator(".gt-game").nth(1)
    press(plain, "Play <b>up</b>")
    alert = plain.get_by_role("alert")
    expect(alert).to_contain_text("MIN could not move. 'sideways' is not a legal move")
    press(plain, "Resume")
    expect(alert).to_contain_text("IndexError: pop from empty list")
    expect(alert).to_contain_text("in clumsy")
    lab.run("answers.append('spot')")
    press(plain, "Resume")
    expect(plain.locator(".gt-board-text")).to_have_text("2")
    expect(alert).to_be_hidden()
    expect(plain.locator("b")).to_have_count(0)

    frame = drawn.locator(".gt-frame")
    size = frame.bounding_box()
    frame.click(position={"x": 0.75 * size["width"], "y": size["height"] / 2})
    has_moves(drawn, 2)
    expect(drawn.locator(".gt-toolbar")).to_be_visible()
    assert page.evaluate("window.ran") is None


def test_a_replay(lab):
    code = "from gametree.matches.board import Replay\nit = Replay(gt.Nim((1, 2)), None, moves)\nit"
    page = lab.open([SETUP + "moves = [(2, 1), (1, 1), (2, 1)]", code])
    replay = page.locator(".gt-replay")
    press(replay, "Forward")
    expect(replay.get_by_role("status")).to_contain_text("MAX played (2, 1).")
    page.keyboard.press("End")
    expect(replay.get_by_role("status")).to_contain_text("MAX wins.")
    lab.run("it.step = 2")
    expect(replay).to_have_attribute("data-step", "2")


def test_a_replay_names_an_illegal_move():
    with pytest.raises(ValueError, match="Move 2: 5 is not a legal move"):
        Replay(gt.TicTacToe(), None, [5, 5])


def test_nobody_moves_without_a_browser():
    table = gt.play(gt.Othello(), player="hard", opponent=gt.agents.Search())
    assert (table.moves, table.state, table.trace) == ([], gt.Othello().initial, None)
    assert "Black to move" in table._repr_mimebundle_()["text/plain"]
