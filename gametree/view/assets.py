"""The JavaScript and CSS in `static/`, joined into the single texts that a widget takes."""

import re
from functools import cache
from importlib.resources import files

IMPORT = re.compile(r'^@?import (?:\{[^}]*\} from )?"\./([\w.-]+)";\n', re.MULTILINE)


@cache
def bundle(entry: str) -> str:
    """A script or style sheet, preceded by everything that it imports.

    Scripts end up in one module, so their top-level names must differ.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            text = (files("gametree.view") / "static" / name).read_text(encoding="utf-8")
            for imported in IMPORT.findall(text):
                add(imported)
            sources[name] = IMPORT.sub("", text)

    add(entry)
    return "\n".join(sources.values())
