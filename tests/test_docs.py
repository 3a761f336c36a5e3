"""The manual holds: its links lead somewhere, it names all that is public, and its examples run."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from classroom.programs import FLAG, PRELUDE

import gametree as gt
from gametree.cli import main

ROOT = Path(__file__).parent.parent
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", *DOCS]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# The week has a test of its own, the engine takes long to compile, and the rest are sketches.
NOT_RUN = ("teaching.md", "engine.md", "architecture.md")
# A block with one of these is slow, or needs one that is, and so is only compiled.
SLOW = ("dask.distributed", "ProbCutFit.learn", "learn(gt.TicTacToe())", "learner.save")
STUDENT = PRELUDE + FLAG.replace("search", "alphabeta")  # a right one, in which ties prune


def blocks(page, language):
    return [code for kind, code in FENCE.findall(page.read_text("utf-8")) if kind == language]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        file, _, anchor = target.partition("#")
        if file.startswith("../gametree/"):  # the source, which may be an installed copy
            yield Path(gt.__file__).parent / file.removeprefix("../gametree/"), anchor
        else:
            yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """The headings, as GitHub turns them into anchors."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def listed(heading):
    """What the first column of the reference's tables has in code, in one section."""
    section = prose(ROOT / "docs/reference.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"`([^`]+)`", " ".join(re.findall(r"^\| (.*?) \|", section, re.MULTILINE)))


def name(page):
    return page.name


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_a_file_and_a_heading(page):
    dead = [(f, a) for f, a in links(page) if not f.exists() or (a and a not in anchors(f))]
    assert dead == []


def test_the_readme_links_to_every_page():
    assert set(DOCS) - {file for file, _ in links(ROOT / "README.md")} == set()


def test_the_reference_lists_the_public_names_and_no_others():
    assert sorted(listed("`import gametree as gt`")) == sorted(gt.__all__)
    assert sorted(listed("`gt.agents`")) == sorted(gt.agents.__all__)


def test_the_reference_lists_every_command(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    commands = re.findall(r"^    (\w+)\s", capsys.readouterr().out, re.MULTILINE)
    assert sorted(usage.split()[1] for usage in listed("Commands")) == sorted(commands)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python") and p.name not in NOT_RUN], ids=name
)
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    if page.name == "code-lab.md":
        exec(STUDENT, names)
    for number, code in enumerate(blocks(page, "python"), 1):
        compiled = compile(code, f"<{page.name}, block {number}>", "exec")
        if not any(word in code for word in SLOW):
            exec(compiled, names)


@pytest.mark.slow
def test_the_week_of_teaching_runs(tmp_path, monkeypatch):
    page = ROOT / "docs/teaching.md"
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/classroom/homework/rosters/canvas.csv", "roster.csv")
    handed_in = {
        "answers/a.json": json.dumps({"student": "002", "answers": [{"value": 3}, {}]}),
        "lab/lee_003_search.py": STUDENT,
        "agents/001.py": next(code for code in blocks(page, "python") if "def agent" in code),
        "agents/002.py": "def agent(game, state)",
        "agents/baseline.py": "import gametree as gt\nagent = gt.agents.Search(depth=2)",
    }
    for file, text in handed_in.items():
        Path(file).parent.mkdir(exist_ok=True)
        Path(file).write_text(text, encoding="utf-8")

    names = {"__name__": "__main__"}
    for language, code in FENCE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(code, names)
            continue
        if language == "toml":
            Path("week3.toml").write_text(code, encoding="utf-8")
            continue
        for _, *words in (shlex.split(line, comments=True) for line in code.splitlines()):
            if words != ["lab"]:  # which would start a server
                assert main(words) == 0

    def column(file, heading):
        return [
            row[heading] for row in csv.DictReader(Path(file).read_text("utf-8-sig").splitlines())
        ]

    assert column("week3/grades.csv", "status") == ["missing", "graded", "missing"]
    assert column("lab-grades/grades.csv", "mistake") == ["", "", "tie-rule"]
    assert sorted(column("contest/standings.csv", "id")[:2]) == ["001", "baseline"]
    assert column("contest/standings.csv", "status") == ["played", "played", "broken", "missing"]
    for file in ("question.pdf", "solution.pdf", "week3/keys/solutions.pdf"):
        assert Path(file).read_bytes().startswith(b"%PDF")
    assert column("week3/upload.csv", "Week 3")[-3:] == [
        "",
        column("week3/grades.csv", "points")[1],
        "",
    ]
