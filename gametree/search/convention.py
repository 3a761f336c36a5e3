"""The points on which courses disagree about alpha-beta."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import ge, gt, le, lt
from typing import Any

from gametree.options import check_flags


@dataclass(frozen=True, kw_only=True)
class Convention:
    """One course's version of alpha-beta. Every version finds the same value and move.

    `prune_ties`: cut when a value equals the bound, and not only when it passes it.
    `fail_hard`: clamp an inner node's value to its window.
    `update_first`: move α or β before the test. The same leaves are read either way, but the
    pseudocode and the windows that a student writes down differ.

    Wherever a convention is wanted, the name of a preset will do: "aima", "cs188", "cs61b"
    or "fail-hard". Any of them can take "+update-first", so every convention has a name.

    >>> print(Convention(prune_ties=False))
    ties do not prune, fail-soft
    """

    prune_ties: bool = True
    fail_hard: bool = False
    update_first: bool = False

    def __post_init__(self) -> None:
        check_flags(**vars(self))
        if self.fail_hard and not self.prune_ties:
            raise ValueError(
                "fail_hard=True needs prune_ties=True. A clamped value can only tie the bound, "
                "so without pruning on ties the search would read different leaves."
            )

    def __str__(self) -> str:
        ties = "ties prune" if self.prune_ties else "ties do not prune"
        failure = "fail-hard" if self.fail_hard else "fail-soft"
        return f"{ties}, {failure}" + (", update first" if self.update_first else "")


PRESETS = {
    "aima": Convention(),
    "cs188": Convention(prune_ties=False),
    "cs61b": Convention(update_first=True),
    "fail-hard": Convention(fail_hard=True),
}
NAMES = f"{', '.join(map(repr, PRESETS))}; add +update-first to move the bound before the test"


Test = Callable[[Any, Any], Any]  # of two numbers, or of two numpy columns


def cut_tests(rule: Convention) -> tuple[Test, Test]:
    """MAX's test for a cut and MIN's: `≥` and `≤`, or `>` and `<` if ties do not prune."""
    return (ge, le) if rule.prune_ties else (gt, lt)


def as_convention(given: Convention | str) -> Convention:
    """The convention itself, or the one of that name."""
    if isinstance(given, Convention):
        return given
    name, *extras = re.split(r"\s*[+,]\s*", str(given).strip().lower().replace("_", "-"))
    if name not in PRESETS or extras not in ([], ["update-first"]):
        raise ValueError(f"Unknown convention {given!r}. Use one of {NAMES}.")
    return replace(PRESETS[name], update_first=True) if extras else PRESETS[name]


def name_of(convention: Convention) -> str:
    """The shortest name that `as_convention` reads as this convention."""
    names = [*PRESETS, *(f"{preset}+update-first" for preset in PRESETS)]
    return next(name for name in names if as_convention(name) == convention)
