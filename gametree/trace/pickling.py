"""Helpers that let a trace be pickled and deep-copied whenever its game can be."""

import pickle
from dataclasses import dataclass
from functools import cached_property
from typing import Any


class PicklesWithoutCaches:
    """Leaves each `cached_property` out of a pickle. It is worked out again when it is needed."""

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }


def picklable(thing: object, otherwise: object) -> object:
    """What to pickle in place of one of the user's objects, such as a lambda or an exception.

    It is unpickled as a copy of `thing`, or as `otherwise` if no such copy can be made.
    """
    import cloudpickle

    try:
        data = cloudpickle.dumps(thing)
        pickle.loads(data)
    except Exception:
        return otherwise
    return _Pickled(data)


@dataclass
class _Pickled:
    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)
