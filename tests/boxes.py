"""Runs the functions of `boxes.js` on an element of a page."""

from pathlib import Path

SOURCE = Path(__file__).with_suffix(".js").read_text(encoding="utf-8").replace("export ", "")


def measure(locator, function):
    return locator.evaluate(f"(element) => {{ {SOURCE}; return {function}(element); }}")
