"""A question inside a lesson, which responds to the reader's answer. It needs no kernel."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf, isnan
from numbers import Real
from typing import Any

from traitlets import Dict

from gametree.text import show_list, show_number
from gametree.view.html import bundle, tag
from gametree.view.nodes import Json
from gametree.view.widget import Widget


class Prediction(Widget):
    """`static/prediction-widget.js` describes the fields of the question and of the attempt."""

    _esm = bundle("prediction-widget.js")
    _css = bundle("prediction.css")
    _still_advice = "To answer this question, run the cells above and then run this cell again."

    _question = Dict().tag(sync=True)
    _attempt = Dict().tag(sync=True)

    def _still(self) -> Json:
        question = self._question
        choices = tag("ul", *(tag("li", choice) for choice in question["choices"]))
        answer = tag("p", tag("b", f"{question['shown']}. "), question["why"])
        folded = tag("details", tag("summary", "Show the answer"), answer)
        return {"text/html": tag("div", choices, folded)}

    def __repr__(self) -> str:
        return "<Widget for your answer>"


def predict(
    answer: float | str | Sequence[str],
    why: str = "",
    *,
    choices: Sequence[str] | None = None,
    wrong: Mapping[Any, str] | None = None,
    within: float = 0,
) -> Prediction:
    """A widget that takes the reader's answer to a question, and says whether it is right.

    Write the question in the markdown cell above, and fold this cell's code to hide the answer.
    It is for practice: nothing is marked, and anyone can unfold the code.

    `answer` is a number to type, one of the `choices`, or a list of all the choices to tick. A
    typed number may differ from it by `within`. `why` is shown with the answer. `wrong` gives a
    hint for a number or a choice that is a likely mistake. Text in backticks is shown as code.

    >>> predict(3, "MIN takes the lowest leaf.", wrong={12: "That is MAX's choice."})
    <Widget for your answer>
    >>> predict("Maybe", choices=["Yes", "No"])
    Traceback (most recent call last):
    ValueError: 'Maybe' is not one of the choices, which are 'Yes' and 'No'.
    """
    hints = dict(wrong or {})
    if choices is None:
        question = _number_question(answer, hints, within)
    else:
        question = _choice_question(answer, hints, choices)
    hint_texts = [str(hint) for hint in hints.values()]
    return Prediction(_question=question | {"why": str(why), "hints": hint_texts})


def _number_question(answer: Any, mistakes: Iterable[Any], within: float) -> Json:
    for number in (answer, *mistakes):
        if isinstance(number, bool) or not isinstance(number, Real) or isnan(number):
            raise ValueError(f"{number!r} is not a number. For other answers, give choices=[...].")
    if not (isinstance(within, Real) and 0 <= float(within) < inf):
        raise ValueError(f"within must be a finite number, 0 or more, and not {within!r}.")
    for mistake in mistakes:
        if mistake == answer or abs(mistake - answer) <= within:
            raise ValueError(f"{mistake!r} is listed as wrong, but it is a right answer.")
    return {
        "kind": "number",
        "choices": [],
        "right": [str(float(answer))],  # as text, because JSON has no infinity
        "mistakes": [str(float(mistake)) for mistake in mistakes],
        "within": float(within),
        "shown": show_number(answer),
    }


def _choice_question(answer: Any, mistakes: Iterable[Any], choices: Sequence[str]) -> Json:
    offered = [] if isinstance(choices, str) else [str(choice) for choice in choices]
    if len(offered) < 2 or len(set(offered)) < len(offered):
        raise ValueError(f"choices must be a list of two or more different texts, not {choices!r}.")
    has_several = isinstance(answer, list | tuple | set)
    right = [str(it) for it in (answer if has_several else [answer])]
    wrong = [str(mistake) for mistake in mistakes]
    for text in (*right, *wrong):
        if text not in offered:
            listed = show_list([repr(choice) for choice in offered])
            raise ValueError(f"{text!r} is not one of the choices, which are {listed}.")
        if text in right and text in wrong:
            raise ValueError(f"{text!r} is listed as wrong, but it is a right answer.")
    return {
        "kind": "several" if has_several else "one",
        "choices": offered,
        "right": right,
        "mistakes": wrong,
        "within": 0,
        "shown": ", ".join(it for it in offered if it in right).rstrip(".") or "None of them",
    }
