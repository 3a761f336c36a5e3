"""An equal state with an identity of its own, to tell apart two paths to one position."""

from contextlib import suppress
from copy import copy
from typing import Any

# Python shares small numbers, short strings and the empty tuple, but never those of a subclass.
SUBCLASSES = {
    kind: type(kind.__name__, (kind,), {"__slots__": ()})
    for kind in (int, float, str, bytes, tuple, frozenset)
}


def distinct_copy(state: Any) -> Any:
    """A new object that equals `state`; or `state` itself if there can be none, as for `None`."""
    kind = type(state)
    if kind is tuple and state:
        return (*state,)
    if kind in SUBCLASSES:
        return SUBCLASSES[kind](state)
    with suppress(Exception):
        if isinstance(state, tuple) and not hasattr(state, "__dict__"):
            return tuple.__new__(kind, state)  # whatever arguments its own constructor takes
        if (other := copy(state)) == state:
            return other
    return state
