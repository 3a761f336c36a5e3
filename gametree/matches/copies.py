"""A fresh copy of an agent for each game, so that no game depends on where another was played."""

import io
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock
from typing import Any

import cloudpickle

one_game_at_a_time = RLock()  # a process has only one `random` module for its threads to share


class Packer:
    """Turns games and agents into bytes, with any code that a notebook defines for them."""

    def __init__(self) -> None:
        self._classes: dict[type, dict[str, Any]] = {}

    def pack(self, thing: object, name: str) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, self._classes).dump(thing)
        except Exception as error:
            raise TypeError(
                f"{name} cannot be copied, and each game needs a copy of its own: {error}. "
                "It must not hold, or use as a global, an open file, a lock or a widget."
            ) from error
        return file.getvalue()

    def __enter__(self) -> "Packer":
        return self

    def __exit__(self, *_: object) -> None:
        # Unpacking a notebook's class in the notebook's own process overwrites its members.
        for cls, members in self._classes.items():
            for name, member in members.items():
                if vars(cls).get(name) is not member:
                    with suppress(AttributeError, TypeError):
                        setattr(cls, name, member)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out random generators. A copy gets new ones, or every game would be the same."""

    def __init__(self, file: io.BytesIO, classes: dict[type, dict[str, Any]]) -> None:
        super().__init__(file)
        self.classes = classes

    def reducer_override(self, thing: Any) -> Any:
        kinds: list[type] = [random.Random]
        if numpy := sys.modules.get("numpy.random"):
            kinds += [numpy.Generator, numpy.RandomState]
        if type(thing) in kinds:
            return _new_generator, (type(thing),)
        recipe = super().reducer_override(thing)
        if isinstance(thing, type) and recipe is not NotImplemented:
            self.classes.setdefault(thing, dict(vars(thing)))
        return recipe


def _new_generator(kind: Any) -> Any:
    from numpy.random import Generator, default_rng

    return (default_rng if kind is Generator else kind)(random.getrandbits(32))


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    """For one game, seed `random` and `numpy.random`, and so the generators in each copy."""
    import numpy

    with one_game_at_a_time:
        ours, numpys = random.getstate(), numpy.random.get_state()
        random.seed(seed)
        numpy.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(ours)
            numpy.random.set_state(numpys)
