"""Add the lessons as they are now to the list of editions that `gametree lab` can renew.

    python tests/release/record_lessons.py [FOLDER]

`FOLDER` is a `notebooks` folder. By default it is this checkout's.
"""

import json
import sys
from pathlib import Path

from gametree.cli.lessons import EDITIONS, cells_of, edition_of, key_of


def record(folder):
    listed = json.loads(EDITIONS.read_bytes())
    for notebook in [*folder.glob("*.ipynb"), *folder.glob("solutions/*.ipynb")]:
        editions = listed.setdefault(key_of(notebook), [])
        if (edition := " ".join(edition_of(cells_of(notebook)))) not in editions:
            editions.append(edition)
    EDITIONS.write_text(json.dumps(listed, indent=2, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "notebooks")
