"""Values, bounds and counts, written as a student would write them."""

from math import inf, isinf

from gametree.trace.bounds import Bounds


def plain(number: float) -> float:
    """A stored float as the game gave it: 3, not 3.0."""
    number = float(number)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def show_number(number: float) -> str:
    """`3`, `−0.25` or `+∞`. A long fraction is rounded to six figures."""
    if isinf(number):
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


def show_count(count: int, one: str, many: str = "") -> str:
    """`1 leaf`, `7,330 leaves`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
