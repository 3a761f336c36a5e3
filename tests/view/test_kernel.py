"""Every widget, when its kernel is busy or gone, when it starts slowly, and in a saved notebook."""

import json
import sys

import pytest
from browser import NOTEBOOK, Lab, jupyter
from playwright.sync_api import expect

START = """import gametree as gt
tree = gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
short = gt.record(gt.alphabeta, tree)
long = gt.record(gt.alphabeta, gt.TicTacToe(), depth=5)
def wrong(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    return max(wrong(game, game.result(state, move)) for move in game.actions(state))"""
SELF_CONTAINED = {
    "short": "short",
    "replay": "gt.solve(gt.Nim((1, 2))).replay()",
    "checker": "gt.check_search(wrong)",
}
NEED_A_KERNEL = {
    "long": "(stepper := long.show())",
    "editor": "gt.edit(tree)",
    "exercise": "gt.Exercise(tree)",
    "guide": "gt.Exercise([[1, 2], [0, 3]]).show(guided=True)",
    "side by side": "gt.side_by_side(gt.record(gt.minimax, tree), short)",
    "board": "gt.play(gt.TicTacToe())",
}
WIDGETS = SELF_CONTAINED | NEED_A_KERNEL
ADVICE = "run this cell again"
# The script blocks the page for longer than anywidget waits, and then lets the page's timers run.
SLOW_STEPPER = """from gametree.view.stepper import Stepper
class Slow(Stepper):
    _esm = '''for (const end = Date.now() + 2500; Date.now() < end; );
    await new Promise((resolve) => setTimeout(resolve, 200));''' + Stepper._esm
display(stepper := Slow(long.timeline))
stepper.step = 900"""
# A widget's request is the only message with "custom" in it.
LOSE_A_REQUEST = """() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
        const text = typeof data === "string" ? data : new TextDecoder().decode(data);
        if (text.includes('"custom"')) WebSocket.prototype.send = send;
        else send.call(this, data);
    };
}"""


def output(lab, cell):
    """The output of a cell, counted from 0, after scrolling to it."""
    lab.page.evaluate(f"{NOTEBOOK}.content.scrollToItem({cell}).then(() => {{}})")
    return lab.page.locator(".jp-Notebook .jp-CodeCell").nth(cell).locator(".jp-OutputArea")


def widget(lab, name):
    return output(lab, 1 + list(WIDGETS).index(name))


def expect_step(stepper, step):
    """The picture and the counter are both at this step."""
    expect(stepper).to_have_attribute("data-step", str(step))
    expect(stepper.locator(".gt-counter")).to_contain_text(f"{step:,} / ")
    expect(stepper.get_by_role("slider")).to_have_value(str(step))


def expect_to_work_without_a_kernel(lab):
    for name in NEED_A_KERNEL:
        expect(widget(lab, name).locator(".gt-kernel")).to_contain_text(ADVICE)
        expect(widget(lab, name).locator("[data-node], [data-move]").first).to_be_attached()
    for name in SELF_CONTAINED:
        stepper = widget(lab, name).locator("[data-step]").first
        stepper.get_by_role("button", name="Last").click()
        lab.page.keyboard.press("ArrowLeft")
        expect_step(stepper, int(stepper.get_attribute("data-steps")) - 2)
        expect(widget(lab, name)).not_to_contain_text(ADVICE)

    stepper = widget(lab, "long").locator(".gt-stepper")
    step = int(stepper.get_attribute("data-step"))
    stepper.get_by_role("button", name="Last").click()
    expect(stepper.get_by_role("status")).to_contain_text("and then this cell again")
    expect_step(stepper, step)
    widget(lab, "editor").get_by_role("button", name="Add child").click()
    widget(lab, "exercise").get_by_role("button", name="Hint").click()
    widget(lab, "board").get_by_role("button", name="Hint").click()
    for name in ("editor", "exercise", "board"):
        expect(widget(lab, name)).to_contain_text("This needs the kernel")


def expect_pictures(lab):
    for name in WIDGETS:
        still = widget(lab, name)
        expect(still).to_contain_text(ADVICE)
        if name == "checker":
            expect(still).to_contain_text("yours returned")
        else:
            expect(still.locator("img").first).not_to_have_js_property("naturalWidth", 0)


def saved_widgets(notebook):
    return next(iter(notebook.metadata.widgets.values()))["state"]


@pytest.mark.slow
def test_after_a_restart_and_in_a_notebook_saved_by_plain_jupyterlab(browser, tmp_path):
    with jupyter(tmp_path) as server, Lab(browser, server) as lab:
        lab.open([START, *WIDGETS.values()], width=1366, height=650)
        expect(widget(lab, "guide").locator(".gt-choices button").first).to_be_visible()
        expect(lab.page.locator(".gt-kernel", has_text=ADVICE)).to_have_count(0)
        lab.restart_kernel()
        expect_to_work_without_a_kernel(lab)

        # Jupyter's setting is off, so there is one picture for each widget, and no state.
        saved = saved_widgets(lab.save())
        assert len(saved) == len(WIDGETS) and "_opening" not in json.dumps(saved)
        lab.restart_server()
        expect_pictures(lab)
        assert lab.errors == []


@pytest.mark.slow
def test_a_notebook_saved_by_gametree_lab(browser, tmp_path):
    def change_the_file():
        text = lab.path.read_text(encoding="utf-8")
        lab.path.write_text(text.replace("def wrong", "def  wrong"), encoding="utf-8")

    command = [sys.executable, "-m", "gametree", "lab", "."]
    with jupyter(tmp_path, command=command) as server, Lab(browser, server) as lab:
        lab.open([START, *WIDGETS.values()], width=1366, height=650)
        stepper = widget(lab, "long").locator(".gt-stepper")
        stepper.get_by_role("slider").fill("2000")  # far from the steps that it opened with
        expect_step(stepper, 2000)
        count = len(saved_widgets(lab.save()))
        for cell in (1, 3, 1, 3, 1):
            lab.run_cell(cell)
        expect(widget(lab, "short").locator(".gt-stepper")).to_be_visible()
        lab.restart_kernel()  # Jupyter itself would now save no widget at all
        assert len(saved_widgets(lab.save())) == count

        lab.restart_server()
        expect_to_work_without_a_kernel(lab)
        assert len(saved_widgets(lab.save())) == count
        lab.restart_server(change_the_file)  # so that it is no longer trusted
        expect_pictures(lab)
        assert lab.errors == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "end", ["shutdown", "crash", "restart from another page", "restart that loses a request"]
)
def test_other_ends_of_a_kernel(lab, end):
    page = lab.open([START, "short", "long"])
    short, long = (output(lab, cell).locator(".gt-stepper") for cell in (1, 2))
    expect_step(long, 0)
    if end == "shutdown":
        lab.shut_down_kernel()
    elif end == "crash":
        kernel = f"{NOTEBOOK}.sessionContext.session.kernel"
        page.evaluate(f"void {kernel}.requestExecute({{ code: 'import os; os._exit(1)' }})")
        page.get_by_role("dialog").get_by_role("button", name="Ok").click()
    else:
        (session,) = lab.server.api("sessions")
        lab.server.api(f"kernels/{session['kernel']['id']}/restart", "POST")
    if end == "restart that loses a request":
        page.evaluate(LOSE_A_REQUEST)
    long.get_by_role("button", name="Last").click()
    expect(long.locator(".gt-kernel")).to_contain_text(ADVICE)
    expect_step(long, 0)
    short.get_by_role("button", name="Forward").click()
    expect_step(short, 1)


@pytest.mark.slow
def test_a_busy_kernel_is_not_called_stopped(lab, tmp_path):
    go_on = tmp_path / "go on"
    hold = f"""import os, time
def hold(change):
    while not os.path.exists({str(go_on)!r}):
        time.sleep(0.05)
stepper.observe(hold, "step")"""
    page = lab.open([START, NEED_A_KERNEL["long"], hold])
    stepper = output(lab, 1).locator(".gt-stepper")
    stepper.get_by_role("button", name="Forward").click()
    page.keyboard.press("End")
    notice = stepper.locator(".gt-kernel")
    expect(notice).to_have_text("Waiting for the kernel, which is busy.")
    expect(stepper).to_have_attribute("data-step", "1")
    expect(stepper.locator(".gt-counter")).to_contain_text("1 / ")
    go_on.touch()
    expect_step(stepper, int(stepper.get_attribute("data-steps")) - 1)
    expect(notice).to_be_empty()


@pytest.mark.slow
def test_a_widget_that_starts_slowly_still_hears_the_kernel(lab):
    stepper = lab.open([START, SLOW_STEPPER]).locator(".gt-stepper")
    expect_step(stepper, 900)
    lab.run("stepper.step = 5")
    expect_step(stepper, 5)
