"""Watching a student's own search, which has no hook.

`observe` is the cheap run: it wraps the game and notes what the function asks. `record` follows
the function's lines as well, and makes a `Trace` of them.
"""

from gametree.trace.watch.arguments import CannotCall, takes_depth
from gametree.trace.watch.failure import Failure
from gametree.trace.watch.observation import Observation, observe

__all__ = ["CannotCall", "Failure", "Observation", "observe", "takes_depth"]
