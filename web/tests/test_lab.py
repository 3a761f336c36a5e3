"""The lessons in JupyterLite, and what gametree does there without threads or processes."""

from textwrap import dedent

import pytest
from lite import Notebook
from playwright.sync_api import expect


@pytest.fixture
def open_lesson(visit):
    def open_alone(name):
        # A workspace of its own leaves out the index, whose kernel would slow this one.
        return Notebook(visit(f"lab/lab/index.html?workspace=test&path={name}"), name)

    return open_alone


def run_in_full(notebook):
    cells = notebook.run_all()
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [
        it for it in outputs if it["output_type"] == "error" or it.get("name") == "stderr"
    ] == []


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


def test_the_index_opens_and_leads_to_lesson_1_which_runs(visit):
    page = visit("lab/")
    page.get_by_role("link", name="1. Minimax").click()
    notebook = Notebook(page, "01-minimax.ipynb")
    run_in_full(notebook)

    stepper = notebook.show_cell_with("gt.record(gt.minimax, tree)").locator(".gt-stepper")
    stepper.locator('[data-node="A"]').click()
    page.keyboard.press("End")
    expect(stepper.locator('[data-node="A"]')).to_contain_text("3")

    picture = notebook.show_cell_with("deeper = ").get_by_role("img", name="A game tree")
    assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 100

    # After X takes a corner and O the centre, X's 2 must be blocked at 3.
    board = notebook.show_cell_with("gt.play(").locator(".gt-game")
    expect(board.get_by_role("log")).to_contain_text("O played 5.")
    board.locator('.gt-spots [data-move="2"]').click()
    expect(board.get_by_role("log")).to_contain_text("O played 3.")
    press(board, "Why?")
    expect(board).to_contain_text("Why O played 3")


def test_lesson_2_runs_and_its_slider_redraws_a_figure(open_lesson):
    notebook = open_lesson("02-alpha-beta.ipynb")
    run_in_full(notebook)
    cell = notebook.show_cell_with("def my_view")
    picture = cell.get_by_role("img", name="A game tree")
    before = picture.get_attribute("src")
    cell.get_by_role("slider").press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)


def test_lesson_3_runs_marks_an_answer_and_keeps_it_after_a_reload(open_lesson):
    notebook = open_lesson("03-exercises.ipynb")
    run_in_full(notebook)
    sheet = notebook.show_cell_with("first = ")
    for name, value in {"B": 4, "C": 5, "D": 2, "A": 5}.items():
        sheet.get_by_label("Node", exact=True).select_option(label=name)
        sheet.get_by_role("textbox", name="Node's value").fill(str(value))
    sheet.get_by_label("Best move", exact=True).select_option(label="C")
    press(sheet, "Check")
    expect(sheet.get_by_role("status")).to_contain_text("All correct.")

    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook = Notebook(notebook.page, "03-exercises.ipynb")
    sheet = notebook.run_cell_with("first = ")
    expect(sheet.get_by_label("Value of A", exact=True)).to_have_value("5")
    press(sheet, "Check")
    expect(sheet.get_by_role("status")).to_contain_text("All correct.")


def test_lesson_4_runs_and_shows_the_checkers_report(open_lesson):
    notebook = open_lesson("04-write-your-own.ipynb")
    run_in_full(notebook)
    report = notebook.show_cell_with("report = ")
    expect(report).to_contain_text("no-deep-cutoff")
    expect(report.locator(".gt-stepper").first).to_be_visible()


LOOPS = {
    "one_line": "while True: pass",
    "comprehension": "return [n for n in itertools.count() if n < 0]",
    "catches_exception": "while True:\n  try:\n    while True: pass\n  except Exception: pass",
    "catches_all": "while True:\n  try:\n    while True: pass\n  except: pass",
    "recurses": "return max(map(lambda move: recurses(game, state), [0]))",
    "only_calls": "f = lambda n: n < 2 or f(n - 1) + f(n - 2)\nreturn f(100)",
}


def test_gametree_without_threads_processes_or_compiled_libraries(open_lesson):
    """This is one test, because each kernel takes long to start."""
    kernel = open_lesson("00-index.ipynb")

    def printed(code):
        return kernel.run(dedent(code))

    printed("""
        import itertools, sys
        import gametree as gt
        from gametree.classroom.codecheck import rubric
        from gametree.usercode import record
        rubric.SECONDS = record.SECONDS = 0.3
        tree, game = gt.Tree([[3, 12], [2, 4]]), gt.TicTacToe()
        players = {"perfect": gt.agents.Search(), "random": gt.agents.Random()}
    """)
    assert printed("print(all(hasattr(gt, name) for name in dir(gt)))") == "True"
    assert printed("import numpy.fft, numpy.polynomial, numpy.testing") == ""

    for name, loop in LOOPS.items():
        kernel.run(f"def {name}(game, state):\n  " + loop.replace("\n", "\n  "))
        outcome = f"print(gt.check_search({name}).mistake, gt.record({name}, tree).error.too_long)"
        assert printed(outcome) == "too-long True", name

    tournament = """
        results = gt.tournament(game, players, games=6, opening=1, workers=2)
        print(len(results.games), results.score("perfect").losses, "loky" in sys.modules)
        print(results.plot())
    """
    note, counts, plot = printed(tournament).splitlines()
    assert "cannot start workers" in note
    assert counts == "6 0 False"
    assert "needs matplotlib" in plot
    forfeit = """
        stuck = {"stuck": catches_all, "random": players["random"]}
        print({it.forfeit for it in gt.tournament(game, stuck, games=2, seconds=0.3).games})
    """
    assert printed(forfeit) == "{'took more than 0.3 s over a move'}"
    swiss = "four = {name: gt.agents.Random() for name in 'abcd'}\n"
    swiss += "print(len(gt.tournament(game, four, games=2, swiss=2).games))"
    assert printed(swiss) == "8"

    # Left to itself, this kernel would drop a key whose value is None.
    null = """
        from gametree.view.jupyterlite import from_browser, to_browser
        from pyodide.ffi import to_js
        from js import JSON
        sent = JSON.stringify(to_js(to_browser({"a": None, "b": [2**53]})))
        print(sent, from_browser(JSON.parse(sent).to_py())["a"])
    """
    assert printed(null) == '{"a":null,"b":[9007199254740992]} None'

    solutions = """
        import contextlib, io
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            %run -m gametree lab . --copy-only --solutions
    """
    with pytest.raises(AssertionError, match="SystemExit'>: 1"):
        printed(solutions)
    assert printed("print(errors.getvalue())").startswith("gametree lab: This site has no solution")

    figure = "gt.record(gt.alphabeta, tree).save('a.svg'); print('>C2<' in open('a.svg').read())"
    assert printed(figure) == "True"
    for code in ("gt.record(gt.alphabeta, tree).save('a.pdf')", "gt.agents.Engine()(gt.Othello())"):
        with pytest.raises(AssertionError, match="cannot run in a browser"):
            kernel.run(code)
