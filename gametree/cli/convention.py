"""A course's convention as an option on the command line."""

import re
from dataclasses import asdict, replace

from gametree.search.convention import PRESETS

CHOICES = f"{', '.join(map(repr, PRESETS))}; add +update-first to move the bound before the test"


def typed_convention(text: str) -> str | dict[str, bool]:
    """A preset's name or, for a mix that no preset has, the fields of a `Convention`."""
    name, *extras = re.split(r"\s*[+,]\s*", text.strip().lower().replace("_", "-"))
    if name not in PRESETS or extras not in ([], ["update-first"]):
        raise ValueError(f"Unknown convention {text!r}. Use one of {CHOICES}.")
    mix = replace(PRESETS[name], update_first=True) if extras else PRESETS[name]
    return next((known for known, preset in PRESETS.items() if preset == mix), asdict(mix))
