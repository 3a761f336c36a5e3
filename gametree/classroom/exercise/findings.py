"""A marked answer whose slips come with their own words. Most kinds of question make one."""

from dataclasses import dataclass, field

from gametree.classroom.exercise.answer import Answer, Slip
from gametree.classroom.exercise.feedback import ALL_DONE, Grade, about_mistake, grade_with
from gametree.classroom.mistakes import MISTAKES
from gametree.trace.timeline import Timeline


@dataclass(frozen=True, kw_only=True)
class Finding(Slip):
    """A slip, and what to say about it. `rule` and `reason` go after "At B: "."""

    rule: str  # what is wrong, with none of the right answer
    reason: str  # the same, with the right answer
    hint: str  # a question to ask there
    is_blank: bool = False


@dataclass
class Findings:
    """It has the methods that `Marks` lists in `question.py`."""

    answer: Answer
    slips: list[Finding]
    score: float
    method: str  # how to go about the question, in words that fit every tree
    missing: list[str] = field(default_factory=list)  # what must be given before a check
    mistake: str = "unknown"
    search: tuple[Timeline, int] | None = None

    def __post_init__(self) -> None:
        if self.answer.unread:  # what could not be read may have been anything
            self.mistake = "unknown"

    def grade(self) -> Grade:
        first = self.slips[0].reason if self.slips else ""
        diagnosis = self.mistake, about_mistake(self.mistake)
        return grade_with(self.answer, self.slips, self.score, lambda: (first, *diagnosis))

    def check(self, *, wants_hint: bool) -> tuple[str, Slip | None, bool]:
        entered = [slip for slip in self.slips if not (self.missing and slip.is_blank)]
        if self.missing and not wants_hint:
            return f"Your work is not finished. Give {' and '.join(self.missing)}.", None, False
        if not wants_hint:
            return str(self.grade()), next(iter(entered), None), not entered
        if not entered:
            return (self.method, None, False) if self.missing else (ALL_DONE, None, True)
        known = MISTAKES[self.mistake].hint if self.mistake != "unknown" else entered[0].hint
        return f"Look at {entered[0].node.name}. {known}", entered[0], False

    def paragraphs(self, *, reveal: bool) -> list[str]:
        told = [
            f"{'At' if place else 'First mistake, at'} {it.node.name}: "
            f"{it.reason if reveal else it.rule}"
            for place, it in enumerate(self.slips)
        ]
        return [*told, *about_mistake(self.mistake)] if told else ["Everything is right."]

    def shown(self) -> tuple[Timeline, int] | None:
        return self.search
