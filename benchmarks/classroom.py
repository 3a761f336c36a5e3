"""Homework for 3,000 students costs about ten times what it does for 300.

    python benchmarks/classroom.py

CPU time of `gametree assign`, with its PDF, and of `gametree grade` on a zip in which every other
answer is wrong. The small class runs before and after the large one, and its times are averaged.
"""

import json
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from zipfile import ZipFile

from gametree.cli import main


def seconds(*words):
    start = process_time()
    with redirect_stdout(StringIO()):
        assert main([*map(str, words)]) == 0
    return process_time() - start


def homework(size):
    with TemporaryDirectory() as home:
        roster, folder, answers = (Path(home, name) for name in ("class.csv", "hw", "all.zip"))
        rows = (f"{number:05},Student {number}\n" for number in range(size))
        roster.write_text("id,name\n" + "".join(rows), encoding="utf-8")
        assign = seconds("assign", roster, folder, "--seed", "benchmark")
        students = json.loads((folder / "assignment.json").read_text(encoding="utf-8"))["students"]
        with ZipFile(answers, "w") as archive:
            for number, (student, entry) in enumerate(students.items()):
                answer = (
                    entry["key"] | {"student": student} | ({"pruned": []} if number % 2 else {})
                )
                archive.writestr(f"{number}.json", json.dumps(answer))
        return {"assign": assign, "grade": seconds("grade", folder, answers)}


if __name__ == "__main__":
    homework(3)  # loads the libraries and the fonts
    before, large, after = homework(300), homework(3000), homework(300)
    for name, cost in large.items():
        small = (before[name] + after[name]) / 2
        print(f"{name:7} 300: {small:5.1f} s   3,000: {cost:6.1f} s   ratio {cost / small:.1f}")
