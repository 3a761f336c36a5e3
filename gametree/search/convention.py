"""The points on which courses disagree about alpha-beta."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from operator import ge, gt


@dataclass(frozen=True, kw_only=True)
class Convention:
    """One course's version of alpha-beta. Every version finds the same value and move.

    `prune_ties`: cut when a value equals the bound, and not only when it passes it.
    `fail_hard`: clamp an inner node's value to its window.
    `update_first`: move α or β before the test. The same leaves are read either way, but the
    pseudocode and the windows that a student writes down differ.

    Wherever a convention is wanted, the name of a preset will do: "aima", "cs188", "cs61b"
    or "fail-hard".

    >>> print(Convention(prune_ties=False))
    ties do not prune, fail-soft
    """

    prune_ties: bool = True
    fail_hard: bool = False
    update_first: bool = False

    def __post_init__(self) -> None:
        for option in fields(self):
            if (given := getattr(self, option.name)) not in (True, False):
                raise ValueError(f"{option.name}={given!r} must be True or False.")
        if self.fail_hard and not self.prune_ties:
            raise ValueError(
                "fail_hard=True needs prune_ties=True. A clamped value can only tie the bound, "
                "so without pruning on ties the search would read different leaves."
            )

    @property
    def _reaches(self) -> Callable[[float, float], bool]:
        """The test for a cut: `≥`, or `>` if ties do not prune."""
        return ge if self.prune_ties else gt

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


def as_convention(given: Convention | str) -> Convention:
    """The convention itself, or the preset of that name."""
    if isinstance(given, Convention):
        return given
    name = str(given).strip().lower().replace("_", "-")
    if name not in PRESETS:
        known = ", ".join(map(repr, PRESETS))
        raise ValueError(f"Unknown convention {given!r}. Use one of {known}, or a gt.Convention.")
    return PRESETS[name]
