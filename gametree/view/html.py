"""The JavaScript and CSS in `static/`, joined into single texts for a widget or a page."""

import re
from functools import cache
from html import escape
from importlib.resources import files

IMPORT = re.compile(r'^@?import (?:\{[^}]*\} from )?"\./([\w.-]+)";\n', re.MULTILINE)
HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
"""


def document(title: str, style: str, body: str) -> str:
    """A whole HTML file, from a title as text, a style sheet's name and a `<body>` element."""
    return HEAD.format(title=escape(title), style=bundle(style)) + f"{body}\n</html>\n"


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
