"""The manual's links lead somewhere, and it names all that is public."""

import re
from pathlib import Path

import pytest
from manual import DOCS, PAGES, ROOT, name, prose

import gametree as gt
from gametree.cli import COMMANDS, main

OPTION = re.compile(r"(?<![\w-])--?[a-z][\w-]*")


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


def help_text(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return capsys.readouterr().out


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
    commands = re.findall(r"^    (\w+)\s", help_text(capsys), re.MULTILINE)
    assert sorted(usage.split()[1] for usage in listed("Commands")) == sorted(commands)


def test_the_reference_links_to_the_limits_of_every_page():
    reference = ROOT / "docs/reference.md"
    with_limits = {page for page in DOCS if "limits" in anchors(page)} - {reference}
    assert {file for file, anchor in links(reference) if anchor == "limits"} == with_limits


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_of_a_command_is_documented(command, capsys):
    documented = {it for page in DOCS for it in OPTION.findall(page.read_text("utf-8"))}
    # A line of the help begins with the spellings of one option, as in "-o FILE, --output FILE".
    lines = re.findall(r"^  (-.*?)(?:  |$)", help_text(capsys, command), re.MULTILINE)
    options = [OPTION.findall(line) for line in lines]
    assert len(options) > 1
    assert [spellings for spellings in options if documented.isdisjoint(spellings)] == []
