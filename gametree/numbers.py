"""Values, bounds and counts, written as a student would write them."""

from fractions import Fraction
from math import inf, nextafter
from sys import float_info

from gametree.trace.bounds import Bounds


def plain(number: float) -> float:
    """A stored float as the game gave it: 3, not 3.0."""
    number = float(number)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def show_number(number: float) -> str:
    """`3`, `−0.25` or `+∞`. A long fraction is rounded to six figures."""
    if abs(number) > float_info.max:
        return "+∞" if number > 0 else "−∞"
    number = plain(number)
    return (str(number) if isinstance(number, int) else f"{number:.6g}").replace("-", "−")


def show_bounds(bounds: Bounds) -> str:
    """`3`, `≤ 2`, `≥ 7` or `2…5`; nothing if nothing is known."""
    low, high = bounds
    if low == high:
        return show_number(low)
    if low == -inf:
        return "" if high == inf else f"≤ {show_number(high)}"
    return f"≥ {show_number(low)}" if high == inf else f"{show_number(low)}…{show_number(high)}"


def is_null(window: Bounds) -> bool:
    """Whether a window has no number inside it."""
    return window[0] < window[1] == nextafter(window[0], inf)


def show_window(window: Bounds) -> tuple[str, str]:
    """α and β. A null window reads `3` and `3+ε`, or `3−ε` and `3`."""
    alpha, beta = map(show_number, window)
    if not is_null(window):
        return alpha, beta
    alpha_is_round = len(repr(float(window[0]))) <= len(repr(float(window[1])))
    return (alpha, f"{alpha}+ε") if alpha_is_round else (f"{beta}−ε", beta)


def show_chance(probability: float) -> str:
    """`1/6` where a small fraction is right, else a decimal."""
    fraction = Fraction(probability).limit_denominator(36)
    return str(fraction) if abs(fraction - probability) < 1e-9 else f"{probability:.3g}"


def show_count(count: int, one: str, many: str = "") -> str:
    """`1 leaf`, `7,330 leaves`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
