"""The exported stepper, with no kernel and no network."""

import re

import pytest
from playwright.sync_api import expect

import gametree as gt

AIMA = gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
HOSTILE = ["<b>", '"', "</script><script>throw 1</script>", "<!--", "{node}"]


@pytest.fixture
def show(page, tmp_path):
    def show(trace, **options):
        trace.save(tmp_path / "search.html", **options)
        page.goto((tmp_path / "search.html").as_uri())
        expect(page.locator("[data-node]").first).to_be_visible()
        return page.locator(".gt-stepper")

    return show


def test_every_step_is_told(page, show):
    trace = gt.record(gt.alphabeta, AIMA, convention="cs61b")
    stepper = show(trace)
    told = []
    for _ in trace.steps:
        told.append(stepper.get_by_role("status").text_content())
        page.keyboard.press("ArrowRight")
    assert told == [step.sentence for step in trace.steps]
    pruned = stepper.locator('[data-status="pruned"]')
    assert [node.get_attribute("data-node") for node in pruned.all()] == ["C2", "C3"]
    expect(stepper.locator(".gt-code")).to_contain_text(re.compile(r"α = max\(α, v\)\s+if α ≥ β"))


def test_over_out_and_play(page, show):
    page.clock.install()
    stepper = show(gt.record(gt.alphabeta, AIMA))
    sentence = stepper.get_by_role("status")
    stepper.get_by_role("button", name="Step over").click()
    expect(sentence).to_contain_text("Back at A, B gives 3")
    stepper.locator('[data-node="D"]').click()
    stepper.get_by_role("button", name="Step out").click()
    expect(sentence).to_contain_text("At D, 2 ≤ α = 3 would cause an α-cut")
    page.keyboard.press("Home")
    stepper.get_by_label("Speed").select_option("16")
    stepper.get_by_role("button", name="Play").click()
    page.clock.run_for(5000)
    expect(sentence).to_contain_text("The search is done")
    expect(stepper.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.slow
def test_fit_zoom_pan_fold_and_full_screen(page, show):
    page.set_viewport_size({"width": 724, "height": 900})
    stepper = show(gt.record(gt.alphabeta, gt.Tree([[[-10, 11, 12]] * 3] * 3)))
    nodes, stage = stepper.locator("[data-node]"), stepper.locator(".gt-stage").bounding_box()
    expect(nodes).to_have_count(40)
    for box in (node.bounding_box() for node in nodes.all()):
        assert stage["x"] <= box["x"] <= box["x"] + box["width"] <= stage["x"] + stage["width"]
        assert stage["y"] <= box["y"] <= box["y"] + box["height"] <= stage["y"] + stage["height"]

    page.emulate_media(reduced_motion="reduce")  # so each change is there at once
    root = stepper.locator('[data-node="A"] .gt-body')
    before = root.bounding_box()
    page.keyboard.press("+")
    assert root.bounding_box()["width"] > 1.2 * before["width"]
    page.keyboard.press("0")
    page.mouse.move(stage["x"] + 60, stage["y"] + 40)
    page.mouse.down()
    page.mouse.move(stage["x"] + 160, stage["y"] + 40, steps=3)
    page.mouse.up()
    assert root.bounding_box()["x"] == pytest.approx(before["x"] + 100, abs=2)

    stepper.locator('[data-node="B"] .gt-fold').click()
    expect(nodes).to_have_count(28)
    expect(stepper.locator('[data-node="B"] .gt-fold text')).to_have_text("12 more")
    page.keyboard.press("f")
    expect(page.locator(".gt-stepper:fullscreen")).to_be_visible()


@pytest.mark.slow
def test_a_limited_page_says_what_it_left_out(page, show):
    trace = gt.record(gt.alphabeta, gt.TicTacToe())
    stepper = show(trace, depth=2)
    deeper = sum(len(visit.path) > 2 for visit in trace.visited)
    expect(stepper).to_contain_text(f"Shown to depth 2: {deeper:,} deeper visits left out.")
    page.keyboard.press("n")
    first = next(cut for cut in trace.cutoffs if len(cut.node.path) <= 2)
    expect(stepper.get_by_role("status")).to_have_text(first.reason)
    expect(stepper.locator('[data-node="1"] image')).to_be_visible()
    stepper.locator('[data-node="1 2"] .gt-fold').click()
    expect(stepper.get_by_role("status")).to_contain_text("leaves that part of the search out")
    page.keyboard.press("End")
    expect(stepper.get_by_role("status")).to_have_text(trace.steps[-1].sentence)


class Labels(gt.Game):
    initial = "<i>start</i>"

    def to_move(self, state):
        return gt.MAX

    def actions(self, state):
        return HOSTILE

    def result(self, state, move):
        return move

    def is_terminal(self, state):
        return state != self.initial

    def utility(self, state):
        return len(state)


def test_labels_stay_text(page, show):
    stepper = show(gt.record(gt.minimax, Labels()), step=-1)
    assert stepper.locator(".gt-node .gt-move").all_text_contents() == HOSTILE
    expect(stepper.get_by_role("status")).to_contain_text(HOSTILE[2])
    expect(stepper.locator('[data-node="root"]')).to_contain_text("<i>start</i>")


def test_a_lone_leaf_has_one_step(show):
    stepper = show(gt.record(gt.alphabeta, gt.Tree(7)))
    expect(stepper).to_have_attribute("data-steps", "1")
    expect(stepper.locator('[data-node="A"]')).to_contain_text("7")


@pytest.fixture
def embed(page, tmp_path):
    """Puts a standalone stepper on a page, and gives the stepper."""

    def embed(shown, style=""):
        text = f'<!doctype html><meta charset="utf-8"><body style="{style}">{shown._repr_html_()}'
        (tmp_path / "outer.html").write_text(text, encoding="utf-8")
        page.goto((tmp_path / "outer.html").as_uri())
        return page.frame_locator("iframe").locator(".gt-stepper")

    return embed


def test_a_standalone_stepper_has_its_frames_height_at_every_width(page, embed):
    stepper = embed(gt.record(gt.alphabeta, AIMA).show(3, standalone=True))
    expect(stepper).to_have_attribute("data-step", "3")
    assert page.evaluate("document.activeElement === document.body")
    for width in (1280, 700, 390):
        page.set_viewport_size({"width": width, "height": 650})
        page.frames[1].wait_for_function(
            f"""() => {{
                const {{ bottom }} = document.querySelector(".gt").getBoundingClientRect();
                return innerWidth === {width - 16} && Math.ceil(bottom) === innerHeight;
            }}"""
        )
    stepper.press("ArrowRight")
    expect(stepper).to_have_attribute("data-step", "4")


@pytest.mark.parametrize(("ink", "scheme"), [("#111", "light"), ("#eee", "dark")])
def test_a_standalone_stepper_is_as_dark_as_the_page_around_it(page, embed, ink, scheme):
    page.emulate_media(color_scheme="dark" if scheme == "light" else "light")
    stepper = embed(gt.record(gt.alphabeta, AIMA).show(standalone=True), f"color:{ink}")
    expect(stepper).to_have_css("color-scheme", scheme)


def test_labels_stay_text_in_a_standalone_stepper(embed):
    tree = gt.Tree(dict.fromkeys([*HOSTILE, "&amp;", "</iframe>"], 1))
    stepper = embed(gt.record(gt.minimax, tree).show(-1, standalone=True))
    for label in ("<b>", "&amp;", "</iframe>"):
        expect(stepper).to_contain_text(label)


@pytest.mark.slow
def test_a_standalone_stepper_opens_at_an_iteration_of_a_long_search(embed):
    trace = gt.record(gt.mcts, gt.TicTacToe(), iterations=2000)
    stepper = embed(trace.show(iteration=1500, standalone=True))
    expect(stepper.locator(".gt-sentence")).to_contain_text("ln(1499)")  # the root's visits so far
