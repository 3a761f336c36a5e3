"""The tree editor: its changes, then the widget in real JupyterLab."""

import random

import pytest
from playwright.sync_api import expect

import gametree as gt

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]  # Russell and Norvig, AIMA 3e, Fig. 5.2
DICE = {"player": "chance", "probabilities": [0.25, 0.75], "children": [4, [8, 2]]}


def ask(editor, action, node="r", *given):
    """Send what the browser would, and return the error, if any."""
    replies = []
    editor.send = replies.append
    request = {"id": "", "revision": editor._view["revision"], "node": node}
    editor._receive(editor, request | {"action": action, "given": given}, None)
    return replies[0].get("error")


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (("value", "r.1", " −2.5 "), [[1, 2], -2.5]),
        (("value", "r.1", "∞"), [[1, 2], float("inf")]),
        (("nudge", "r.1", -1), [[1, 2], 2]),
        (("child", "r.0"), [[1, 2, 0], 3]),
        (("child", "r.1"), [[1, 2], [3]]),
        (("sibling", "r.0.0"), [[1, 0, 2], 3]),
        (("remove", "r.0"), [3]),
        (("shift", "r.0", 1), [3, [1, 2]]),
        (("swap",), gt.Tree([[1, 2], 3], root="min")),
        (("text", "r", "((4 5) 6)"), [[4, 5], 6]),
    ],
)
def test_each_change_can_be_undone_and_redone(request_, expected):
    tree = gt.Tree([[1, 2], 3])
    editor = gt.edit(tree)
    for step, result in ((request_, expected), (["undo"], [[1, 2], 3]), (["redo"], expected)):
        assert ask(editor, *step) is None
        assert editor.tree == gt.Tree(result)
    assert str(tree) == "[[1, 2], 3]"


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        *((("value", "r.1", text), "is not a value") for text in ("", "x", "nan", "3,5", "[1]")),
        (("value", "r.0", "1"), "Select a leaf"),
        (("remove",), "cannot be removed"),
        (("shift", "r.0", -1), "already the first"),
        (("undo",), "nothing to undo"),
        (("text", "r", "[[1, 2]"), "line 1"),
        (("text", "r", str([0] * 1000)), "up to 1,000"),
    ],
)
def test_a_refused_change_changes_nothing(request_, message):
    editor = gt.edit([[1, 2], 3])
    before = editor._view
    assert message in ask(editor, *request_)
    assert (editor._view, editor.tree) == (before, gt.Tree([[1, 2], 3]))


def test_probabilities_keep_their_proportions():
    editor = gt.edit({"children": [DICE, 1]})
    assert editor.trace.value == 0.25 * 4 + 0.75 * 2
    ask(editor, "child", "r.0")
    assert editor.tree.after([0]).probabilities == pytest.approx((1 / 6, 1 / 2, 1 / 3))
    ask(editor, "remove", "r.0.2")
    assert editor.tree.after([0]).probabilities == pytest.approx((0.25, 0.75))


def test_the_convention_and_observers():
    editor, seen = gt.edit([[3], [3, 9]], convention=gt.Convention(prune_ties=False)), []
    editor.observe(lambda _: seen.append(len(editor.trace.pruned)), "convention")
    ask(editor, "convention", "r", "aima")
    ask(editor, "undo")
    assert seen == [1, 0]


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_changes_gives_a_tree_that_reads_back_and_undoes(seed):
    rng = random.Random(seed)
    start = gt.Tree({"children": [DICE, {"name": "x y", "move": "go", "children": [1, [2, 3]]}]})
    editor = gt.edit(start)
    actions = [["child"], ["sibling"], ["remove"], ["shift", 1], ["nudge", 1], ["swap"]]
    for _ in range(40):
        action, *given = rng.choice(actions)
        error = ask(editor, action, rng.choice(list(editor._view["nodes"])), *given)
        assert "Error" not in (error or "")
        assert gt.Tree(editor._view["text"]) == editor.tree
        assert editor._view["selected"] in editor._view["nodes"]
        assert editor.trace.value == pytest.approx(gt.expectiminimax(editor.tree).value)
    while not ask(editor, "undo"):
        pass
    assert editor.tree == start


@pytest.mark.slow
def test_editing_a_leaf_makes_a_cut_appear(lab):
    cell = f"import gametree as gt\neditor = gt.edit({AIMA})\neditor"
    page = lab.open([cell])
    editor, keys = page.locator(".gt-editor"), page.keyboard
    text = editor.get_by_label("The tree as text")
    expect(editor.locator(".gt-cut")).to_have_count(2)

    editor.locator('[data-node="D2"]').click()
    keys.type("-1\n")
    expect(editor.locator('[data-node="D3"]')).to_have_attribute("data-status", "pruned")
    expect(editor.locator(".gt-cut")).to_have_count(3)
    assert lab.run("print([node.name for node in editor.trace.pruned])") == "['C2', 'C3', 'D3']"

    keys.type("7x\n")
    expect(editor.get_by_role("status")).to_contain_text("“7x” is not a value")
    keys.type("99")
    keys.press("Escape")
    for key in ("ArrowLeft", "5", "Enter", "s", ">", "ArrowUp", "<"):  # faster than the kernel
        keys.press(key)
    expect(text).to_have_value("[[3, 12, 8], [5, -1, 0, 2], [2, 4, 6]]")
    keys.press("Control+z")
    editor.get_by_role("button", name="Remove").click()
    expect(text).to_have_value("[[3, 12, 8], [2, 4, 6]]")

    editor.get_by_label("Root").select_option("min")
    editor.get_by_label("Convention").select_option("cs188")
    expect(editor.locator(".gt-summary")).to_contain_text("Value 6")
    editor.get_by_role("button", name="Copy").click()
    expect(editor.get_by_role("status")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert gt.Tree(copied) == gt.Tree(AIMA[:2], root="min")
    assert lab.run("print(editor.tree, editor.convention.prune_ties)") == f"{copied} False"

    text.fill('{"<b>x</b>": {"z": 1}, "y": 3}')
    editor.get_by_role("button", name="Apply").click()
    expect(editor.locator(".gt-move").first).to_have_text("<b>x</b>")
    expect(page.locator(".jp-CodeCell .cm-content")).to_have_text([cell.replace("\n", "")])


@pytest.mark.slow
def test_copy_waits_for_a_value_that_was_just_typed(lab):
    slow_kernel = 'editor.observe(lambda _: time.sleep(0.5), "tree")'
    cell = f"import time, gametree as gt\neditor = gt.edit([1, 2])\n{slow_kernel}\neditor"
    page = lab.open([cell])
    editor = page.locator(".gt-editor")

    editor.locator('[data-node="A1"]').click()
    page.keyboard.type("7")
    editor.get_by_role("button", name="Copy").click()
    expect(editor.get_by_role("status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "[7, 2]"

    # Copy is how the reader keeps a tree after the kernel has gone.
    page.evaluate("navigator.clipboard.writeText('')")
    lab.shut_down_kernel()
    editor.get_by_role("button", name="Add sibling").click()
    editor.get_by_role("button", name="Copy").click()
    expect(editor.get_by_role("status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "[7, 2]"
