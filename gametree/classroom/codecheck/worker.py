"""The process that checks one submission. It is run with `python -m`, and given a folder.

It reads `job.json` in that folder, and writes `mark.json` beside it.
"""

import faulthandler
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from gametree.classroom.codecheck.checker import check_search
from gametree.classroom.codecheck.program import Unusable, load
from gametree.files import write_atomically

JOB, MARK = "job.json", "mark.json"
LIMITS_MEMORY = sys.platform == "linux"  # macOS takes the limit and ignores it; Windows has none
GRACE = 10  # seconds past its time, after which a worker that has lost its parent ends itself


def main(folder: Path) -> None:
    job = json.loads((folder / JOB).read_text(encoding="utf-8"))
    faulthandler.dump_traceback_later(job["seconds"] + GRACE, exit=True)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_AS, (job["megabytes"] * 2**20,) * 2)
    sys.path.append(str(Path.cwd()))  # the student's other modules; last, so that they hide none
    sys.argv = [job["name"]]
    write_atomically(folder / MARK, json.dumps(_mark(job)))
    os._exit(0)  # without waiting for any thread that the submission started


def _mark(job: dict[str, Any]) -> dict[str, Any]:
    try:
        function, notes = load(job["name"], job["text"], job["function"])
    except Unusable as error:
        return {"score": 0, "mistake": None, "status": error.status, "feedback": str(error)}
    report = check_search(function, job["algorithm"], job["convention"], job["turns"])
    if picture := report._example.picture() if report._example else "":
        notes = [*notes, "This is the right search of that tree:"]
    return {
        "score": report.score,
        "mistake": report.mistake,
        "status": "graded" if report.passed or report.mistake else "blank",
        "feedback": "\n\n".join([report.message, *notes]),
        "picture": picture,
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
