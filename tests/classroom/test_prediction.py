"""A lesson's question: what an author may give, and how it responds in a real notebook."""

from math import nan

import pytest
from playwright.sync_api import expect

import gametree as gt


@pytest.mark.parametrize(
    ("answer", "options", "message"),
    [
        ("B", {}, "'B' is not a number. For other answers, give choices"),
        (True, {}, "True is not a number"),
        (nan, {}, "nan is not a number"),
        (3, {"wrong": {"4": "hint"}}, "'4' is not a number"),
        (3, {"within": -1}, "within must be a finite number"),
        (3, {"within": 0.5, "wrong": {3.25: "hint"}}, "3.25 is listed as wrong"),
        ("B", {"choices": "BC"}, "two or more different texts"),
        ("B", {"choices": ["B", "B"]}, "two or more different texts"),
        (["B", "E"], {"choices": ["B", "C"]}, "'E' is not one of the choices, which are 'B' and"),
        ("B", {"choices": ["B", "C"], "wrong": {"c": "hint"}}, "'c' is not one of the choices"),
        ("B", {"choices": ["B", "C"], "wrong": {"B": "hint"}}, "'B' is listed as wrong"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(answer, options, message):
    with pytest.raises(ValueError, match=message):
        gt.predict(answer, **options)


def test_without_widgets_the_answer_is_folded_and_is_text():
    shown, _ = gt.predict("<b>", "1 < 2", choices=["<b>", "No"])._repr_mimebundle_()
    before, _, folded = shown["text/html"].partition("<details>")
    assert "<li>&lt;b&gt;</li><li>No</li>" in before and "1 &lt; 2" in folded
    assert "1 < 2" not in shown["text/plain"]


FULL_WIDTH = "\uff0d\uff11\uff0e\uff15"  # -1.5, as a Chinese keyboard types it
TYPED = {
    "-1.5": ["-1.5", " −1.5 ", "-3/2", "-1 1/2", "-1.50", FULL_WIDTH, "β = -1.5", "=-1.5"],
    "18_297": ["18297", "18,297", "18 297"],
    "float('-inf')": ["-inf", "−∞", "-Infinity"],
    "0.1 + 0.2": ["0.3", ".3", "3/10"],
    "1 / 3, within=0.01": ["0.33", "1/3", "⅓"],
}


@pytest.mark.slow
def test_a_number_is_read_as_people_type_it(lab):
    page = lab.open(["import gametree as gt", *(f"gt.predict({given})" for given in TYPED)])
    for place, spellings in enumerate(TYPED.values()):
        question = page.locator(".gt-prediction").nth(place)
        for text, verdict in [
            *((spelling, "right") for spelling in spellings),
            *((text, "wrong") for text in ("1.5", "inf", "0.32")),
            *((text, "unread") for text in ("", "seven", "-1,5", "v <= -1.5")),
        ]:
            question.get_by_label("Your answer").fill(text)
            page.keyboard.press("Enter")
            expect(question).to_have_attribute("data-verdict", verdict)


@pytest.mark.slow
def test_a_wrong_answer_gets_a_hint_and_only_a_right_one_gets_the_reason(lab):
    page = lab.open(
        [
            'import gametree as gt\ngt.predict(7, "Because `<i>`.", wrong={12: "Too high."})',
            'gt.predict("No", "It is safe.", choices=["Yes", "No"], wrong={"Yes": "Look at B."})',
            'gt.predict(["E2", "G"], "Two cuts.", choices=["D2", "E2", "G"])',
        ],
        width=1366,
        height=650,
    )
    number, one, several = (page.locator(".gt-prediction").nth(place) for place in range(3))
    box = number.get_by_label("Your answer")
    box.click()
    page.keyboard.type("12")
    page.keyboard.press("Shift+Enter")
    expect(number.get_by_role("status")).to_have_text("✗ Not yet. Too high.")
    expect(box).to_be_focused()
    box.fill("7")
    expect(number.get_by_role("status")).to_be_empty()
    page.keyboard.press("Shift+Enter")
    expect(number.get_by_role("status")).to_have_text("✓ Right. Because <i>.")
    expect(page.locator(".jp-Cell").nth(1)).to_be_focused()

    lab.restart_kernel()
    one.get_by_role("button", name="Yes").dblclick()
    expect(one.get_by_role("status")).to_have_text("✗ Not yet. Look at B.")
    one.get_by_role("button", name="Show the answer").click()
    expect(one.get_by_role("status")).to_have_text("Answer: No. It is safe.")

    for name, reply in [
        ("E2", "✗ Not yet. There is another right answer to tick."),
        ("D2", "✗ Not yet. You have ticked a wrong one."),
        ("G", "✗ Not yet. You have ticked a wrong one."),
        ("D2", "✓ Right. Two cuts."),
    ]:
        several.get_by_text(name, exact=True).click()
        several.get_by_role("button", name="Check").click()
        expect(several.get_by_role("status")).to_have_text(reply)
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    assert axe.run(page, context=".gt-prediction").response["violations"] == []
