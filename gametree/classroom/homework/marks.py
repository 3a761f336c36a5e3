"""What grading finds, whether of traces by hand or of code."""

import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Mark:
    """One student's result."""

    id: str
    name: str
    score: float  # from 0 to 1
    mistake: str | None  # a name in the catalogue
    status: str  # "graded", or a word for what went wrong, such as "missing" or "broken"
    feedback: str  # plain text; a blank line parts paragraphs, and an indented one keeps its shape
    picture: str = ""  # SVG of our own making, shown under the feedback


@dataclass(frozen=True)
class Problem:
    """Something for the instructor to look into."""

    kind: str  # "missing", "duplicate", "unknown", "broken"
    subject: str  # a student or a file
    detail: str = ""  # sentences


def shown(text: str) -> str:
    """Somebody's text without the characters that would steer a terminal or turn a line around."""

    def is_harmful(char: str) -> bool:
        turns = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
        return turns or unicodedata.category(char) in ("Cc", "Cs")

    return text if text.isprintable() else "".join("?" if is_harmful(c) else c for c in text)
