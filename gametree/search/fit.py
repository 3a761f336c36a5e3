"""How well a shallow search predicts a deep one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Line:
    """For the mover, deep value ≈ `slope` × shallow value + `offset`, give or take `sigma`."""

    shallow: int
    slope: float
    offset: float
    sigma: float

    def needed_for(self, deep: float) -> float:
        """The shallow value that predicts a deep one."""
        return (deep - self.offset) / self.slope


Fit = Callable[[Any, float], Sequence[Line]]
"""The lines to try for a state with some plies left, the cheapest first."""
