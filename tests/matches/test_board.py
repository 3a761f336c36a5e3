"""The board to play on, and the one to replay on, in real JupyterLab."""

from urllib.parse import unquote

import pytest
from broken_games import BROKEN
from playwright.sync_api import expect

import gametree as gt
from gametree.matches.replay import Replay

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


def news(board):
    return board.get_by_role("log").locator("div")


def picture(board):
    return unquote(board.locator(".gt-frame img").get_attribute("src"))


def note_times(element, attribute):
    """Keep in the page's `times` each moment at which an attribute is set."""
    element.evaluate(
        """(element, name) => {
            window.times = [];
            const note = () => times.push(performance.now());
            new MutationObserver(note).observe(element, {attributeFilter: [name]});
        }""",
        attribute,
    )


def has_moves(board, count):
    expect(board).to_have_attribute("data-moves", str(count), timeout=20_000)


@pytest.mark.slow
def test_play_undo_hint_and_why(lab):
    page = lab.open([SETUP + "table = gt.play(gt.TicTacToe())\ntable"])
    board = page.locator(".gt-game")
    status = board.get_by_role("status")
    board.locator('.gt-spots [data-move="1"]').dblclick()
    has_moves(board, 2)
    expect(news(board)).to_have_text(["X played 1.", "O played 5."])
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


@pytest.mark.slow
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
    has_moves(board, 3)
    expect(news(board)).to_contain_text(
        ["South played 1.", "earns another turn", "North played 1."]
    )
    assert {"1", "2", "3"} <= set(page.evaluate("[...seen]"))
    cells = board.get_by_role("table", name="Moves").get_by_role("cell")
    assert [cell.get_by_role("button").all_inner_texts() for cell in cells.all()] == [
        ["1"],
        ["3", "1"],
    ]

    board.get_by_role("combobox").first.select_option("easy")
    page.wait_for_function("seen.has('5')")
    press(board, "Pause")
    expect(board.get_by_role("button", name="Resume")).to_be_visible()
    made = int(lab.run("print(len(table.moves))"))
    press(board, "Undo")
    has_moves(board, made - 1)
    page.wait_for_timeout(900)
    has_moves(board, made - 1)


@pytest.mark.slow
def test_the_words_for_a_capture_a_sweep_and_a_pass(lab):
    mancala = "gt.play(gt.Mancala(3), '1 0 0 0 / 0 11 1 2 S', opponent='easy')"
    line = "e6f6c4c5c6d6g7f4g4g6e7h8h6g5g8f8"
    othello = f"gt.play(gt.Othello(), gt.Othello().after('{line}'), opponent='easy')"
    page = lab.open([SETUP + mancala, othello], width=1366, height=650)
    board = page.locator(".gt-game").nth(0)
    press(board, "Play 1")
    expect(news(board)).to_contain_text(
        "South captured 12 seeds: that one, and 11 from North's pit 2"
    )
    expect(news(board)).to_contain_text("game is over, and North stores the 1 seed left")
    expect(board.get_by_role("status")).to_contain_text("You won. South wins by 9.")
    expect(board.get_by_role("status")).to_contain_text("South has 12 seeds, and North has 3.")
    assert "−11" in picture(board) and "<animateMotion" in picture(board)

    board = page.locator(".gt-game").nth(1)
    press(board, "Play pass")
    expect(news(board)).to_contain_text(["Black passed, because", "and flipped"], timeout=20_000)


@pytest.mark.slow
def test_a_move_is_animated_once_and_not_for_a_person_who_prefers_less_motion(lab):
    page = lab.open([SETUP + "gt.play(gt.Mancala(), opponent='person')"])
    board = page.locator(".gt-game")
    frame = board.locator(".gt-frame")
    press(board, "Play 3")
    has_moves(board, 1)
    assert "<animateMotion" in picture(board)
    press(board, "Hint")
    expect(frame.locator(".gt-hint")).to_have_count(5, timeout=20_000)
    assert ">+1<" not in picture(board)  # it would be taken for a hint
    page.keyboard.press("h")
    expect(frame.locator(".gt-hint")).to_have_count(0)
    assert ">+1<" in picture(board) and "<animateMotion" not in picture(board)
    press(board, "Undo")
    has_moves(board, 0)

    page.emulate_media(reduced_motion="reduce")
    press(board, "Play 3")
    has_moves(board, 1)
    assert "<animate" not in picture(board) and "<set" not in picture(board)
    assert picture(board).count(">+1<") == 4


@pytest.mark.slow
def test_the_program_waits_until_a_persons_move_has_been_seen(lab):
    page = lab.open([SETUP + "gt.play(gt.Mancala(), opponent='random', seed=0)"])
    board = page.locator(".gt-game")
    note_times(board, "data-moves")
    press(board, "Play 1")
    expect(news(board).nth(1)).to_be_visible()
    mine, reply, *_ = page.evaluate("times")
    assert reply - mine > 1500  # the four seeds land after about one second, and then it waits


@pytest.mark.slow
def test_why_compares_the_moves_and_shows_a_refutation(lab):
    page = lab.open([SETUP + "table = gt.play(gt.TicTacToe())\ntable"], width=1366, height=650)
    board = page.locator(".gt-game")
    press(board, "Play 1")
    has_moves(board, 2)
    press(board, "Why?")
    expect(board.locator(".gt-verdict")).to_have_text("5 draws; every other move loses.")
    options = board.get_by_role("group", name="The moves compared").get_by_role("button")
    losing = [f"{move} X wins" for move in (2, 3, 4, 6, 7, 8, 9)]
    expect(options).to_have_text(["5 a draw played", *losing])
    expect(board).to_be_in_viewport(ratio=0.99)

    options.nth(1).click()
    line = board.get_by_role("group", name="The line of play").get_by_role("button")
    expect(line).to_contain_text(["Start", "O 2", "X", "O", "X", "O", "X"])
    expect(line.nth(2)).to_have_attribute("aria-pressed", "true")  # it goes on by itself
    line.last.click()
    expect(board.locator(".gt-line-news")).to_contain_text("X wins. X has three in a row.")
    assert board.get_by_role("img").get_attribute("alt").count("X") == 4

    press(board, "See the search ↓")
    stepper = page.locator(".gt-stepper")
    expect(stepper).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Home")
    expect(stepper).to_have_attribute("data-step", "0")

    press(board, "1. X 1")
    expect(board.locator(".gt-verdict")).to_have_text("Every move draws.", timeout=20_000)
    expect(stepper).to_have_count(0)
    press(board, "Back to the game")
    press(board, "Play 9")
    has_moves(board, 4)
    assert lab.run("print(table.moves[:3])") == "[1, 5, 9]"


@pytest.mark.slow
def test_clicks_that_come_while_the_kernel_searches_are_not_lost(lab):
    page = lab.open([SETUP + "gt.play(gt.ConnectFour(), opponent='person')"])
    board = page.locator(".gt-game")
    press(board, "Hint")
    press(board, "Play 3")
    has_moves(board, 1)
    page.keyboard.press("w")
    page.keyboard.press("w")
    expect(board.get_by_role("status")).to_contain_text("Comparing the moves…")
    expect(board.locator(".gt-verdict")).to_be_visible()
    expect(board).not_to_have_attribute("aria-busy", "true")
    expect(board.locator(".gt-verdict")).to_be_visible()


@pytest.mark.slow
def test_the_board_names_the_method_at_fault(lab):
    broken = """
class Forgetful(Count):
    def result(self, state, move): state + 1
    def is_terminal(self, state): return state > 2
"""
    board = lab.open([SETUP + OWN_GAME + broken, "gt.play(Forgetful())"]).locator(".gt-game")
    press(board, "Play spot")
    expect(board.get_by_role("alert")).to_contain_text("gave None. It must return the next state")
    expect(board.get_by_role("alert")).to_contain_text("gt.check_game(game)")
    has_moves(board, 0)


def test_a_board_refuses_players_0_and_1():
    with pytest.raises(ValueError, match="to_move gives 0 and 1 for the players"):
        gt.play(BROKEN["players 0 and 1"][0]())


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_replay(lab):
    code = (
        "from gametree.matches.replay import Replay\nit = Replay(gt.Nim((1, 2)), None, moves)\nit"
    )
    page = lab.open([SETUP + "moves = [(2, 1), (1, 1), (2, 1)]", code])
    replay = page.locator(".gt-replay")
    press(replay, "Forward")
    expect(replay.get_by_role("status")).to_contain_text("MAX played (2, 1), and took 1 token")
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
    assert "Black to move" in table._repr_mimebundle_()[0]["text/plain"]
