"""Checking the options that people give, with errors that name the option."""

from math import inf
from numbers import Integral, Real


def whole_number(name: str, given: object, least: int, most: float = inf) -> int:
    """`given` as an `int`. It must be a whole number from `least` to `most`."""
    if isinstance(given, Integral) and not isinstance(given, bool) and least <= int(given) <= most:
        return int(given)
    allowed = f"from {least}" if most == inf else f"from {least} to {most}"
    raise ValueError(f"{name} must be a whole number {allowed}, not {given!r:.40}.")


def check_flags(**flags: object) -> None:
    """Check that each option is `True` or `False`."""
    for name, given in flags.items():
        if given not in (True, False):
            raise ValueError(f"{name}={given!r} must be True or False.")


def check_limits(**limits: object) -> None:
    """Check that each limit on time or work is a number above 0, or `None` for no limit."""
    for name, given in limits.items():
        if given is not None and not (isinstance(given, Real) and float(given) > 0):
            raise ValueError(f"{name}={given!r} must be a number above 0, or None.")


def check_instance(given: object, kind: str) -> None:
    """Refuse a class where an instance is needed: `TicTacToe` in place of `TicTacToe()`."""
    if isinstance(given, type):
        raise TypeError(f"{given.__name__} is a class. Make {kind} from it: {given.__name__}().")
