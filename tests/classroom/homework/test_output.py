"""A folder that is written to again tells its own files from the instructor's edits."""

import subprocess
import sys
import time

import pytest

from gametree.classroom.homework.output import JOURNAL, OutputFolder
from gametree.cli import main

COMMAND = "import sys; from gametree.cli import main; main(sys.argv[1:])"


@pytest.mark.slow
def test_the_run_after_a_killed_one_knows_its_own_files(tmp_path, capsys):
    roster, folder = tmp_path / "class.csv", tmp_path / "hw"
    roster.write_text("\n".join(f"s{number}" for number in range(60)), "utf-8")
    words = ["assign", str(roster), str(folder), "--branching", "3", "--depth", "2", "--title"]
    sheets = folder / "handouts" / "sheets"
    for title in ("First title", "Second title"):
        # The PDF comes after the sheets and takes seconds, so the run is killed before its end.
        with subprocess.Popen([sys.executable, "-c", COMMAND, *words, title]) as process:
            sheet = sheets / "s5.html"
            while not (sheet.exists() and title in sheet.read_text("utf-8")):
                assert process.poll() is None
                time.sleep(0.005)
            process.kill()
        assert (folder / JOURNAL).exists()
    (sheets / "s1.html").write_text("mine", "utf-8")
    roster.write_text("s1\ns2\ns3", "utf-8")

    assert main([*words, "Last title", "--no-pdf"]) == 0
    assert capsys.readouterr().out.count("was edited") == 1
    assert {path.name for path in sheets.iterdir()} == {
        "s1.html",
        "s1.new.html",
        "s2.html",
        "s3.html",
    }
    assert (sheets / "s1.html").read_text("utf-8") == "mine"
    assert "Last title" in (sheets / "s2.html").read_text("utf-8")
    assert not (folder / JOURNAL).exists()


def test_a_journal_of_version_1_with_a_line_that_was_cut_short(tmp_path):
    abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # SHA-256 of abc
    journal = f'\n{{"version": 1, "files": {{"a.txt": "{abc}"}}}}\n{{"version": 1, "files": {{"b.t'
    files = {JOURNAL: journal, "a.txt": "abc", "b.txt": "abc", f".{'0' * 32}.tmp": "a"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    with OutputFolder(tmp_path) as output:
        assert [output.write(name, "new").name for name in ("a.txt", "b.txt")] == [
            "a.txt",
            "b.new.txt",
        ]
    assert not list(tmp_path.glob(".*.tmp"))


def test_a_file_that_is_kept_is_not_stale(tmp_path):
    with OutputFolder(tmp_path) as output:
        output.write("a.txt", "kept")
        output.write("b.txt", "stale")
    with OutputFolder(tmp_path) as output:
        assert (output.keep("a.txt"), output.keep("c.txt")) == (b"kept", None)
        output.remove_stale("*.txt")
    assert [path.name for path in tmp_path.glob("*.txt")] == ["a.txt"]
