"""The playground's trees, links and modes, in Chromium."""

import gzip
import re
import subprocess
from xml.etree import ElementTree

import pytest
from playground_page import (
    CLIPBOARD,
    drop,
    expect_pruned,
    link,
    mode_button,
    pane,
    paste,
    settings_of,
)
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def open_page(visit):
    """As `visit`, and an uncaught error fails the test."""
    pages = []

    def opened(*path, **options):
        pages.append(visit(*path, **CLIPBOARD | options))
        return pages[-1]

    yield opened
    assert [error for page in pages for error in page.errors] == []


def test_the_opening_tree_steps_before_python_is_ready(open_page, site, address):
    fetched, held = [], []

    def hold_python_back(page):
        page.context.on("request", lambda request: fetched.append(request.url))
        page.context.route("**/worker.js", lambda route: held.append(route))

    page = open_page(before=hold_python_back)
    stepper = page.locator(".gt-stepper")
    expect(page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
    page.keyboard.press("ArrowRight")  # with no click first
    expect(stepper).to_have_attribute("data-step", "1")
    stepper.get_by_role("button", name="Next cut").click()
    expect_pruned(stepper, ["C2", "C3"])
    expect(stepper.locator(".gt-sentence")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0

    def files():
        return [site / (url.removeprefix(address) or "index.html") for url in set(fetched)]

    assert sum(path.stat().st_size for path in files()) <= 300_000  # even if it is not compressed

    page.locator("#example").select_option(label="A deep cut")
    expect(stepper.locator("[data-node=L1]")).to_be_visible()
    paste(page, "#tree", "[[5, 6], [4, 9]]")
    expect(page.locator("[data-waiting]")).to_be_visible()
    held[0].continue_()
    expect(pane(page).locator("[data-node]")).to_have_count(7)
    expect(page.get_by_role("progressbar")).to_be_hidden()
    everything = [site / "index.html", *(site / "playground").rglob("*.*")]
    assert {*files()} <= {*everything}
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in everything) <= 10_000_000


def test_pasting_a_tree_and_choosing_how_to_search_it(open_page):
    page = open_page()
    page.locator("#example").select_option(label="Chance")
    paste(page, "#tree", "tree = [\r\n  [5, 7],\r\n  [5, 1, 9],  # a tie\r\n]\r\n")
    expect(pane(page).locator("[data-node]")).to_have_count(8)
    expect(page.locator("[name=search]")).to_have_value("alphabeta")  # the chance has gone too
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("End")
    expect_pruned(pane(page), ["C2", "C3"])
    page.locator("[name=convention]").select_option("cs188")
    expect_pruned(pane(page), ["C3"])
    page.locator("[name=order]").select_option("right-to-left")
    expect_pruned(pane(page), [])
    page.go_back()
    expect_pruned(pane(page), ["C3"])

    paste(page, "#tree", "[[3, 12], [2, 4]")
    expect(page.get_by_role("alert")).to_contain_text("never closed")
    page.keyboard.type("]\n")
    expect_pruned(pane(page), ["C2"])
    expect(page.get_by_role("alert")).to_be_empty()

    page.locator("#shape").select_option("2 4")
    page.get_by_role("button", name="Random").click()
    expect(pane(page).locator("[data-node]")).to_have_count(31)
    expect(pane(page).locator(".gt-stepper")).to_have_attribute("data-step", "0")
    drop(page, "week 3.txt", "((1 2) (0 4))\r\n".encode("utf-16"))
    expect(pane(page).locator("[data-node]")).to_have_count(7)


def test_a_copied_link_opens_on_what_was_seen(open_page, address):
    page = open_page("#tree=[[8,6],[1,9],[2,7]]&root=min&order=right-to-left&step=4")
    expect(pane(page).locator(".gt-stepper")).to_have_attribute("data-step", "4")
    page.keyboard.press("n")
    expect(pane(page).locator(".gt-stepper")).to_have_attribute("data-kind", "cut")
    sentence = pane(page).locator(".gt-sentence").inner_text()
    page.get_by_role("button", name="Copy link").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert not re.search(r"[][() ]", copied)  # Markdown and mail would end it there
    expect(page).to_have_url(re.compile(f"step={settings_of(copied)['step']}$"))
    assert settings_of(page.url) == settings_of(copied)
    other = open_page(copied.removeprefix(address))
    expect(pane(other).locator(".gt-sentence")).to_have_text(sentence)


# Links in slides outlive releases. Add to these, and never change one.
VERSION_1_LINKS = [
    ("#tree=[[3,12,8],[2,4,6],[14,5,2]]&step=end", ".gt-sentence", "A is worth 3"),
    ("#v=1&tree=%5B%5B1%2C+2%5D%2C+%5B3%2C+4%5D%5D&root=min&step=-1", ".gt-sentence", "worth 2"),
    ("#tree=4+5+2+9&branching=2&search=minimax&step=999", ".gt-sentence", "A is worth 4"),
    ("#tree=[[2,4],[0,2]]&root=max+chance&bounds=0,4&step=end", ".gt-sentence", "A is worth 3"),
    ("#tree=[[(1,2),(3,0)],[(0,5),(2,1)]]&players=2&step=end", ".gt-sentence", "(1, 2)"),
    ("#mode=practise&tree=[[1,2],[0,4]]&convention=cs188", ".gt-worksheet", "ties do not prune"),
    ("#mode=edit&tree=[[6,7],[0,4]]", ".gt-summary", "Value 6"),
    ("#mode=play&game=mancala", ".gt-game", "South to move"),
]


def test_links_of_version_1(open_page, address):
    page = open_page()
    for path, part, text in VERSION_1_LINKS:
        page.goto(address + path)
        expect(page.locator(".pane:visible").locator(part).first).to_contain_text(text)
        expect(page.get_by_role("alert")).to_be_empty()


def test_what_a_link_cannot_do(open_page, address):
    dialogs = []
    page = open_page(link(tree=f'{{"{MARKUP}": [1, 2], "</script>": [0, 3]}}', step="end"))
    page.on("dialog", dialogs.append)
    expect(pane(page).locator(".gt-sentence")).to_contain_text("A is worth 1")
    sample = page.locator("#code").input_value()
    for path, said in [
        (link(tree=MARKUP), "line 1"),
        (link(mode=MARKUP), "<img src=x"),
        (link(convention=MARKUP), MARKUP),
        (link(**{MARKUP: 1}), "is no setting"),
        (link(tree="__import__('js').postMessage(1)"), "line 1"),
        (link(mode="code", code="print(1)"), "A link cannot bring code"),
        (link(tree=str([1] * 40_000)), "120,000 characters"),
        (link(tree=str([1] * 12_000)), "12,001 nodes"),
        (link(tree="[" * 20_000 + "1" + "]" * 20_000), "deep"),
        (link(v=2, tree="[1, 2]"), "newer version"),
    ]:
        page.goto(address + path)
        expect(page.get_by_role("alert")).to_contain_text(said)
        assert page.locator("main img").count() == 0
    assert (dialogs, page.locator("#code").input_value()) == ([], sample)
    expect(page.locator("#code-result")).not_to_have_attribute("data-verdict", re.compile(""))


def test_the_embed_code_fits_a_stepper_in_another_page(open_page, address):
    page = open_page()
    page.get_by_role("button", name="Next cut").click()
    page.get_by_role("button", name="Copy embed code").click()
    code = page.evaluate("navigator.clipboard.readText()")
    slides = open_page("playground/licences.txt")
    slides.route("**/slides", lambda route: route.fulfill(body=code, content_type="text/html"))
    slides.goto(f"{address}slides")
    frame = slides.frame_locator("iframe")
    expect_pruned(frame, ["C2", "C3"])
    expect(frame.get_by_role("navigation")).to_be_hidden()
    inside = slides.frames[1]
    assert inside.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert not inside.evaluate("document.hasFocus()")
    pages_in_history = slides.evaluate("history.length")
    frame.get_by_role("button", name="Last").click()
    whole = frame.get_by_role("link", name="Open in gametree")
    expect(whole).to_have_attribute("href", re.compile(r"/#tree=.*&step=end$"))
    assert (slides.evaluate("history.length"), slides.workers) == (pages_in_history, [])


def test_an_edit_reaches_the_other_modes_and_practice_is_kept(open_page):
    page = open_page()
    mode_button(page, "Edit").click()
    editor = pane(page, "edit")
    editor.locator("[data-node=C1]").click()
    page.keyboard.type("9\n")
    expect(page.locator("#tree")).to_have_value("[[3, 12, 8], [9, 4, 6], [14, 5, 2]]")
    mode_button(page, "Practise").click()
    sheet = pane(page, "practise").locator(".gt-worksheet")
    sheet.get_by_label("Value of A", exact=True).fill("3")
    sheet.get_by_role("combobox", name="Best move").select_option(label="C")
    sheet.get_by_role("button", name="Check").click()
    expect(sheet.get_by_role("status")).to_contain_text("The value of A is not right yet")
    sheet.get_by_label("Value of A", exact=True).fill("4")
    mode_button(page, "Edit").click()
    expect(editor.get_by_role("button", name="Undo")).to_have_attribute("aria-disabled", "false")
    mode_button(page, "Practise").click()
    page.reload()
    expect(sheet.get_by_label("Value of A", exact=True)).to_have_value("4")
    expect(sheet).to_contain_text("Your work is kept in this browser.")
    sheet.get_by_role("button", name="Check").click()
    expect(sheet.get_by_role("status")).to_contain_text("100%")


def test_a_link_a_figure_and_another_mode_have_the_value_that_was_just_typed(open_page):
    page = open_page("#mode=edit&tree=[[1,2],[3,4]]")
    leaf = pane(page, "edit").locator("[data-node=B1]")
    leaf.click()
    page.keyboard.type("77")
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#share-status")).to_contain_text("Copied")
    copied = settings_of(page.evaluate("navigator.clipboard.readText()"))
    assert copied["tree"].replace(" ", "") == "[[77,2],[3,4]]"

    leaf.click()
    page.keyboard.type("88")
    with page.expect_download() as started:
        page.get_by_role("button", name="as SVG").click()
    words = ElementTree.parse(started.value.path()).getroot().itertext()
    assert "88" in map(str.strip, words)

    leaf.click()
    page.keyboard.type("99")
    mode_button(page, "Practise").click()
    expect(pane(page, "practise").locator("[data-node=B1]")).to_contain_text("99")


def test_playing_each_game_and_asking_why(open_page):
    page = open_page("#mode=play")
    board = pane(page, "play")
    board.get_by_role("button", name="Play 1").click()
    expect(board.locator(".gt-game")).to_have_attribute("data-moves", "2")
    board.get_by_role("button", name="Why?").click()
    expect(board).to_contain_text("5 draws; every other move loses")
    expect(board.locator(".gt-stepper")).to_be_visible()
    for game in ["connectfour", "mancala", "othello", "nim", "pig"]:
        page.locator("[name=game]").select_option(game)
        expect(board.locator(".gt-game")).to_have_attribute("data-moves", "0")
        board.get_by_role("button", name="Swap sides").click()
        expect(board.locator(".gt-game")).not_to_have_attribute("data-moves", "0")
    expect(page.locator("#about")).to_contain_text("A 1 loses the pot")
    page.locator("[name=game]").select_option("tictactoe")
    expect(board).to_contain_text("5 draws; every other move loses")  # that game is still there


def test_downloads_are_the_figure_on_the_screen(open_page, tmp_path):
    page = open_page(link(tree='{"a&b": [3, 12], "50%": [2, 77]}', step="end"))

    def download(button):
        with page.expect_download() as started:
            page.get_by_role("button", name=button).click()
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    # The first click comes while Python is still loading.
    words = [text.strip() for text in ElementTree.parse(download("as SVG")).getroot().itertext()]
    assert {"a&b", "77", "≤ 2"} <= {*words}
    page.locator("#shows").select_option("question")
    assert "≤ 2" not in download("as SVG").read_text(encoding="utf-8")
    page.locator("#shows").select_option("solution")
    tex = download("as LaTeX")
    subprocess.run(["pdflatex", "-halt-on-error", tex.name], cwd=tmp_path, check=True)
    pdf = subprocess.check_output(["pdftotext", tex.with_suffix(".pdf"), "-"], text=True)
    assert "50%" in pdf


def test_a_failed_download_of_python_is_told_and_tried_again(visit):
    def refuse_once(page):
        page.context.route("**/pyodide.asm.wasm", lambda route: route.abort(), times=1)

    page = visit(before=refuse_once)
    expect(page.get_by_role("alert")).to_contain_text("pyodide.asm.wasm could not be fetched")
    page.get_by_role("button", name="Next cut").click()
    expect_pruned(page, ["C2", "C3"])
    mode_button(page, "Edit").click()
    expect(pane(page, "edit").locator(".gt-summary")).to_contain_text("Value 3")
    expect(page.get_by_role("alert")).to_be_empty()
