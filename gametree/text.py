"""Plain text: numbers as a student writes them, tables, and printing on any console."""

import codecs
import os
import re
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from io import TextIOWrapper
from math import inf, nextafter

IN_ASCII = {
    "α": "alpha", "β": "beta", "∞": "inf", "≤": "<=", "≥": ">=", "≈": "~", "−": "-", "–": "-",
    "×": "x", "…": "..", "→": "->", "’": "'", "ⁿ": "^n", "ᵈ": "^d", "ε": "eps", "√": "sqrt",
    "≠": "!=", "≫": ">>", "≪": "<<", "●": "*", "○": "o", "│": "|", "├": "+", "└": "`",
}  # fmt: skip
SPELL_OUT = "gametree.spell_out"  # the name under which `_spell_out` is an error handler for codecs


def plain(number: float) -> float:
    """The number as an `int` if it is a whole number: 3, and not 3.0."""
    number = float(number)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def show_number(number: float) -> str:
    """`3`, `−0.25` or `+∞`. A long fraction is rounded to six figures."""
    if abs(number) > sys.float_info.max:
        return "+∞" if number > 0 else "−∞"
    number = plain(number)
    return (str(number) if isinstance(number, int) else f"{number:.6g}").replace("-", "−")


def show_signed(value: float) -> str:
    """`+3`, `0` or `−0.117`. A near win is not rounded to a win."""
    short = round(value, 3)
    text = show_number(short if short % 1 else value)
    return f"+{text}" if value > 0 and text[0] != "+" else text


def show_payoffs(payoffs: Iterable[float]) -> str:
    """One number for each player: `(1, −2)`."""
    return f"({', '.join(map(show_number, payoffs))})"


def show_turn(turn: int) -> str:
    """The player whose payoff has this place in a tuple: `player 1` for 0."""
    return f"player {turn + 1}"


def show_bounds(bounds: tuple[float, float]) -> str:
    """What is known of a value: `3`, `≤ 2`, `≥ 7` or `2…5`. It is empty if nothing is known."""
    low, high = bounds
    if low == high:
        return show_number(low)
    if low == -inf:
        return "" if high == inf else f"≤ {show_number(high)}"
    return f"≥ {show_number(low)}" if high == inf else f"{show_number(low)}…{show_number(high)}"


def is_null(window: tuple[float, float]) -> bool:
    """Whether this is a null window: no number lies strictly between its α and its β."""
    return window[0] < window[1] == nextafter(window[0], inf)


def show_window(window: tuple[float, float]) -> tuple[str, str]:
    """α and β as text. A null window reads `3` and `3+ε`, or `3−ε` and `3`."""
    alpha, beta = map(show_number, window)
    if not is_null(window):
        return alpha, beta
    alpha_is_round = len(repr(float(window[0]))) <= len(repr(float(window[1])))
    return (alpha, f"{alpha}+ε") if alpha_is_round else (f"{beta}−ε", beta)


def show_chance(probability: float) -> str:
    """A probability: as a fraction such as `1/6` if a simple one equals it, else as a decimal."""
    fraction = Fraction(probability).limit_denominator(36)
    return str(fraction) if abs(fraction - probability) < 1e-9 else f"{probability:.3g}"


def show_count(count: int, one: str, many: str = "") -> str:
    """A count with its noun: `1 leaf`, `7,330 leaves`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def show_list(words: Sequence[str], joint: str = "and") -> str:
    """The words as a phrase: `B`, `B and C` or `B, C and D`."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def clip(text: str, length: int) -> str:
    """The text, cut short with an ellipsis if it has more than `length` characters."""
    return text if len(text) <= length else text[: length - 1] + "…"


def table(rows: Sequence[Sequence[str]], *, numbers: bool = False, widest: int = 80) -> list[str]:
    """The rows as lines, with aligned columns. `numbers` right-aligns all columns but the first.

    A cell that is wider than `widest` shifts the rest of its own row, and no other row.
    """
    from wcwidth import wcswidth

    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(wcswidth, column)), widest) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - wcswidth(cell))
        return padding + cell if numbers and column else cell + padding

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def printable(text: str) -> str:
    """The text with each control character escaped, so that a terminal does not obey it."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def for_console(text: str) -> str:
    """The text with each character that the console cannot print spelled out: α as `alpha`."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, SPELL_OUT).decode(encoding, "backslashreplace")


def spell_out_when_printing() -> None:
    """Make `print` spell out a character that the console lacks, where it would raise an error.

    Users print our sentences and reports themselves, so `echo` alone cannot prevent that error.
    """
    console = sys.stdout
    if isinstance(console, TextIOWrapper) and not console.closed:
        is_unicode = codecs.lookup(console.encoding).name.startswith("utf")
        if not is_unicode and console.errors in ("strict", "surrogateescape"):
            console.reconfigure(errors=SPELL_OUT)


def _spell_out(error: UnicodeError) -> tuple[str | bytes, int]:
    """What to write for the first character that could not be encoded, and where to go on."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    char, after = error.object[error.start], error.start + 1
    if "\udc80" <= char <= "\udcff":  # Python's way to keep a byte of a file's name
        return char.encode("ascii", "surrogateescape"), after
    return IN_ASCII.get(char) or ascii(char)[1:-1], after


codecs.register_error(SPELL_OUT, _spell_out)


def echo(text: str) -> None:
    """Print the text on any console, and keep its tables aligned."""
    spelled = for_console(text)
    if len(spelled) != len(text):
        spelled = "\n\n".join(map(_realigned, spelled.split("\n\n")))
    try:
        print(spelled.rstrip("\n"), flush=True)
    except BrokenPipeError:
        # A reader such as `head` has closed the pipe. Python would write to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _realigned(paragraph: str) -> str:
    """Align the columns again if the paragraph is a table. Any other is left as it is."""
    rows = [re.split(r"(?<=\S) {2,}", line) for line in paragraph.splitlines()]
    return "\n".join(table(rows)) if len({len(row) for row in rows}) == 1 else paragraph
