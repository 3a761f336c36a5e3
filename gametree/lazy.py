"""Public names whose modules are loaded only when the name is first used."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def load_on_first_use(
    package: str, modules: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and the `__dir__` for a package, given the module that has each name.

    Python calls a module's `__getattr__` for a name that the module does not have yet. `__dir__`
    lets completion and `help` see the name before that.
    """
    known = vars(sys.modules[package])

    def __getattr__(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(modules[name])
        is_subpackage = modules[name] == f"{package}.{name}"
        known[name] = module if is_subpackage else getattr(module, name)
        return known[name]

    def __dir__() -> list[str]:
        return sorted({*known, *modules})

    return __getattr__, __dir__
