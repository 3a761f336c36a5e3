"""An exercise's work comes back, for its own user and in its own notebook only."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import nbformat
import pytest
from browser import NOTEBOOK, OPEN
from example_trees import AIMA, TIED
from playwright.sync_api import expect

import gametree as gt
from gametree.classroom.exercise.saved_work import METADATA_KEY
from gametree.cli import main

# A cell's metadata, as JupyterLab saved it after some work on the AIMA tree as homework.
SAMPLE = json.loads((Path(__file__).parent / "samples" / "saved-work-v1.json").read_text("utf-8"))
WORK = {"value": 3, "pruned": ["C2"]}


class Kernel:
    """Runs cells without a browser, with the requests and the variables that Jupyter would give."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.shell = SimpleNamespace(parent_header={})
        monkeypatch.setattr("IPython.get_ipython", lambda: self.shell)

    def run(self, *, cell="1", notebook="/a/lesson", home="ann", hub="", metadata=(), **options):
        self.monkeypatch.setenv("JUPYTER_DATA_DIR", str(self.folder / home))
        self.monkeypatch.setenv("JPY_SESSION_NAME", notebook)
        self.monkeypatch.setenv("JUPYTERHUB_USER", hub)
        sent = dict(metadata) | ({"cellId": cell} if cell else {})
        self.shell.parent_header = {"header": {"msg_id": uuid4().hex}, "metadata": sent}
        return gt.Exercise(**{"tree": AIMA} | options).show()


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    return Kernel(tmp_path, monkeypatch)


def enter(widget, answer):
    """Do what the browser does after a change. This gives the cell's metadata, and the reply."""
    work = widget._work | {"time": widget._work["time"] + 1, "answer": answer, "sheet": answer}
    reply = widget._answer({"action": "keep", "work": work})
    return {METADATA_KEY: {widget._place.get("name"): work}}, reply


@pytest.mark.parametrize(
    "other",
    [
        {"cell": "2"},
        {"cell": None},
        {"notebook": "/b/lesson"},
        {"home": "bob"},
        {"hub": "bob"},
        {"tree": TIED},
        {"tree": gt.Tree(AIMA, root="min")},
        {"convention": "cs188"},
        {"algorithm": "minimax"},
    ],
    ids=str,
)
def test_unsaved_work_comes_back_in_its_own_place_only(kernel, other):
    enter(first := kernel.run(), WORK)
    elsewhere = kernel.run(**other)
    assert (elsewhere.answer, elsewhere._offered) == ({}, {})
    assert elsewhere._place.get("key") != first._place["key"]  # for the browser's storage
    assert kernel.run().answer == kernel.run(values=True).answer == WORK


@pytest.mark.parametrize("other", [{"home": "bob"}, {"hub": "bob"}, {"cell": "copy"}], ids=str)
def test_the_notebooks_work_is_only_offered_to_another_user_unless_it_is_homework(kernel, other):
    saved, _ = enter(kernel.run(), WORK)
    practice = kernel.run(metadata=saved, **other)
    assert (practice.answer, practice._offered) == ({}, WORK)
    assert kernel.run(metadata=saved, homework=True, **other).answer == WORK
    assert kernel.run(metadata=saved, notebook="/a/renamed").answer == WORK


def test_the_newest_work_counts_wherever_it_is(kernel):
    widget = kernel.run()
    older, _ = enter(widget, {"value": 1})
    enter(widget, WORK)
    widget._answer({"action": "keep", "work": older[METADATA_KEY][widget._place["name"]]})
    assert widget.answer == kernel.run(metadata=older).answer == WORK
    newer, _ = enter(kernel.run(metadata=older, notebook="/elsewhere"), {"value": 2})
    newer[METADATA_KEY][widget._place["name"]]["time"] += 10
    assert kernel.run(metadata=newer).answer == {"value": 2}


def test_a_run_with_no_browser_leaves_nothing(kernel):
    widget = kernel.run(cell=None)
    widget.answer = WORK
    assert widget._work["answer"] == WORK
    assert enter(widget, WORK)[1] == {"written": False}
    assert list(kernel.folder.iterdir()) == []


def test_a_folder_that_cannot_be_written_leaves_the_work_to_the_notebook(kernel):
    (kernel.folder / "ann").write_text("This is a file.", "utf-8")
    widget = kernel.run()
    saved, reply = enter(widget, WORK)
    assert reply == {"written": False}
    assert widget.answer == kernel.run(metadata=saved).answer == WORK


@pytest.mark.parametrize("damage", [None, [], "x", {"version": 2}, {"version": 1, "time": "x"}])
def test_damaged_work_does_not_break_the_exercise(kernel, damage):
    enter(widget := kernel.run(), WORK)
    for metadata in ({METADATA_KEY: damage}, {METADATA_KEY: {widget._place["name"]: damage}}):
        assert kernel.run(metadata=metadata).answer == WORK
    [file] = kernel.folder.rglob("*.json")
    file.write_text(json.dumps(damage), "utf-8")
    assert kernel.run().answer == {}


def test_work_of_version_1_still_comes_back(kernel):
    assert kernel.run(metadata=SAMPLE, homework=True).answer == {
        "value": 3,
        "move": "B",
        "pruned": ["C2", "C3"],
        "windows": {"C": [3, "inf"]},
    }


def sheets(lab):
    return lab.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .gt-worksheet")


def click(sheet, name):
    body = sheet.locator(f'[data-node="{name}"] > .gt-body')
    body.scroll_into_view_if_needed()
    box = body.bounding_box()
    sheet.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def expect_pruned(lab, *names_on_each_sheet):
    expect(sheets(lab)).to_have_count(len(names_on_each_sheet))
    for sheet, names in zip(sheets(lab).all(), names_on_each_sheet, strict=True):
        expect(sheet.locator('[data-status="pruned"]')).to_have_count(len(names.split()))
        for name in names.split():
            expect(sheet.locator(f'[data-node="{name}"][data-status="pruned"]')).to_have_count(1)


def set_source(lab, index, source):
    cell = f"({NOTEBOOK}).model.cells.get({index})"
    lab.page.evaluate(f"(source) => {cell}.sharedModel.setSource(source)", source)


@pytest.mark.slow
def test_work_comes_back_in_jupyterlab(lab):
    cells = [
        f"import gametree as gt, ipywidgets\ngt.Exercise({AIMA})",
        f"one, two = (gt.Exercise({AIMA}).show() for _ in 'ab')\nipywidgets.VBox([one, two])",
        "seen = [one.answer, two.answer]",
        "gt.Exercise([[3, 5], [2, 9]]).show(guided=True)",
    ]
    page = lab.open(cells, width=1366, height=650, reduced_motion="reduce")
    first, one, two = (sheets(lab).nth(place) for place in range(3))
    guide = page.locator(".gt-guide").last
    click(first, "C")
    page.keyboard.type("<2\na3\n")
    click(first, "C2")
    click(one, "B2")
    click(two, "D3")
    guide.get_by_role("button", name="Lower β").click()
    expect(guide).to_have_attribute("data-question", "1")
    first.get_by_label("Value of A", exact=True).press_sequentially("3")  # and no Enter

    def expect_all_work(on_one):
        expect_pruned(lab, "C2", on_one, "D3", "")
        expect(first.get_by_label("Value of A", exact=True)).to_have_value("3")
        click(first, "C")
        expect(first.get_by_label("Node's value")).to_have_value("<=2")
        expect(first.get_by_label("α, alpha")).to_have_value("3")
        expect(guide).to_have_attribute("data-question", "1")
        wanted = [{"pruned": on_one.split()}, {"pruned": ["D3"]}]
        assert lab.run("print(seen)") == str(wanted)

    # The cell is run again, also with another tree in between.
    set_source(lab, 0, cells[0].replace("12", "13"))
    lab.run_cell(0)
    expect_pruned(lab, "", "B2", "D3", "")
    set_source(lab, 0, cells[0])
    lab.run_all()
    expect_all_work("B2")

    # The work goes on after a restart, before the cell is run again.
    lab.restart_kernel()
    click(one, "B3")
    lab.run_all()
    expect_all_work("B2 B3")

    # The notebook has never been saved, and the server is restarted.
    lab.restart_server()
    assert METADATA_KEY not in lab.path.read_text("utf-8")
    lab.run_all()
    expect_all_work("B2 B3")

    # With no kernel and no saving, only the browser has the last change.
    lab.shut_down_kernel()
    click(two, "D2")
    lab.reload()
    lab.run_all()
    expect_pruned(lab, "C2", "B2 B3", "D2 D3", "")

    # Starting afresh lasts, and can be undone.
    for sheet in (one, two):
        sheet.get_by_role("button", name="Start again").click()
    expect_pruned(lab, "C2", "", "", "")
    one.get_by_role("button", name="Undo").click()
    lab.run_all()
    expect_pruned(lab, "C2", "B2 B3", "", "")
    lab.run("two.answer = {'pruned': ['D1']}")
    expect_pruned(lab, "C2", "B2 B3", "D1", "")

    # A copy of the lesson in another folder has the same cells, and another user's work in one.
    copy, original = nbformat.read(lab.path, as_version=4), lab.name
    copy.cells[0].metadata = lab.save().cells[0].metadata
    for work in copy.cells[0].metadata[METADATA_KEY].values():
        work["owner"] = "another user"
    assert lab.errors == []
    lab.clear()
    lab.name = f"other-{original[:-6]}/{original}"
    lab.path.parent.mkdir()
    nbformat.write(copy, lab.path)
    page.evaluate(OPEN, lab.name)
    page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
    lab.run_all()
    expect_pruned(lab, "", "", "", "")
    assert lab.save().cells[0].metadata[METADATA_KEY] == copy.cells[0].metadata[METADATA_KEY]
    page.get_by_role("button", name="Load that work").click()
    expect_pruned(lab, "C2", "", "", "")

    # Where the widget cannot reach its cell, homework says so, and gives the line to paste.
    lab.run(f"made_in_no_cell = gt.Exercise({AIMA}, homework=True).show()")
    set_source(lab, 0, "made_in_no_cell")
    lab.run_cell(0)
    expect(first).to_contain_text("cannot be saved with the notebook here")
    click(first, "C3")
    expect(first.get_by_role("textbox", name="Your answer as Python")).to_have_value(
        'answer = {"pruned": ["C3"]}'
    )


@pytest.mark.slow
def test_a_saved_homework_notebook_is_graded_with_no_pasting(lab, tmp_path):
    folder, inbox = tmp_path / "homework", tmp_path / "inbox"
    inbox.mkdir()
    (tmp_path / "class.csv").write_text("001", "utf-8")
    options = ["--branching", "3", "--depth", "2", "--seed", "tests", "--no-pdf"]
    assert main(["assign", str(tmp_path / "class.csv"), str(folder), *options]) == 0
    key = json.loads((folder / "assignment.json").read_text("utf-8"))["students"]["001"]["key"]

    def hand_in(save=lab.save):
        save()
        shutil.copyfile(lab.path, inbox / "mine.ipynb")
        assert main(["grade", str(folder), str(inbox)]) == 0
        _, _, score, _, status = (folder / "grades.csv").read_text("utf-8").split()[1].split(",")
        return float(score), status

    page = lab.open(folder / "handouts" / "notebooks" / "001.ipynb", width=1366, height=650)
    sheet = sheets(lab)
    expect(sheet).to_contain_text("Save the notebook")
    assert hand_in() == (0, "blank")
    for name in key["pruned"]:
        click(sheet, name)
    assert hand_in() == (0.5, "graded")

    # After a reload the widget is alive, though its cell has not run again. The kernel is busy.
    lab.reload()
    expect_pruned(lab, " ".join(key["pruned"]))
    page.evaluate(
        f"void ({NOTEBOOK}).sessionContext.session.kernel"
        ".requestExecute({ code: 'import time; time.sleep(600)' })"
    )
    sheet.get_by_role("combobox", name="Best move").select_option(label=key["move"])
    assert hand_in() == (0.75, "graded")

    def save_by_key():
        with page.expect_response(lambda it: it.request.method == "PUT" and "/contents/" in it.url):
            page.keyboard.press("Control+s")

    lab.restart_kernel()
    click(sheet, "A")
    page.keyboard.type(str(key["value"]))  # and no Enter
    assert hand_in(save_by_key) == (1, "graded")
    lab.run_all()
    assert hand_in() == (1, "graded")

    # On another computer, the notebook has another name, and nothing but the notebook is there.
    def move_notebook():
        shutil.rmtree(lab.server.home / "data" / "gametree")
        lab.name = lab.path.rename(lab.path.with_stem(uuid4().hex)).name

    lab.restart_server(move_notebook)
    lab.run_all()
    expect_pruned(lab, " ".join(key["pruned"]))
    assert hand_in() == (1, "graded")
    # Jupyter itself said this of the saved output, before the cell was run.
    lab.errors = [error for error in lab.errors if "widget model not found" not in error]
