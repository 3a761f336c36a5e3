"""Checking the numbers that a game is made with."""

from numbers import Integral


def whole_number(name: str, given: object, least: int, most: int) -> int:
    """`given` as an `int`, if it is a whole number in the range."""
    if (
        isinstance(given, bool)
        or not isinstance(given, Integral)
        or not least <= int(given) <= most
    ):
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {given!r}.")
    return int(given)
