import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.error import HTTPError

import pytest
from browser import NOTEBOOK, POP_UP, Lab, jupyter
from jupyter_core.paths import jupyter_path
from jupyterlab.labapp import LabApp
from jupyterlab_server.settings_utils import get_settings
from playwright.sync_api import expect

from gametree.cli import lab, main

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
WIDGETS = "@jupyter-widgets/jupyterlab-manager:plugin"
LESSONS = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))


@pytest.fixture(autouse=True)
def launches(monkeypatch, tmp_path):
    """Work in an empty folder, and note JupyterLab's arguments where it would have started."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(lab, "_is_root", lambda: False)
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    return calls


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_copy_only_fills_the_default_folder(launches):
    assert main(["lab", "--copy-only"]) == 0
    assert names("gametree-lessons") == LESSONS
    assert LESSONS[:2] == ["00-index.ipynb", "01-minimax.ipynb"]
    for name in LESSONS:
        assert Path("gametree-lessons", name).read_bytes() == (NOTEBOOKS / name).read_bytes()
    assert launches == []


def test_a_students_work_is_never_overwritten(capsys):
    work = Path("mine", LESSONS[1])
    work.parent.mkdir()
    work.write_bytes(b"my answers")
    main(["lab", "--copy-only", "mine"])
    assert work.read_bytes() == b"my answers"
    assert names("mine") == LESSONS
    assert f"{len(LESSONS) - 1} copied, 1 kept" in capsys.readouterr().out


def test_an_installed_package_gives_its_lessons_and_no_solutions(monkeypatch, tmp_path):
    solutions = tmp_path / "site/gametree/notebooks/solutions"
    solutions.mkdir(parents=True)
    (solutions / "01-answers.ipynb").touch()
    (solutions.parent / "01-lesson.ipynb").touch()
    monkeypatch.setattr(lab, "PACKAGE", tmp_path / "site/gametree")
    main(["lab", "out", "--copy-only"])
    assert names("out") == ["01-lesson.ipynb"]
    main(["lab", "--solutions", "out", "--copy-only"])
    assert names("out/solutions") == ["01-answers.ipynb"]


def test_solutions_come_when_asked_for_and_overwrite_nothing(launches, capsys):
    notes = Path("mine/solutions/03-exercises.ipynb")
    notes.parent.mkdir(parents=True)
    notes.write_bytes(b"my notes")
    assert main(["lab", "--solutions", "mine"]) == 0
    solutions = sorted(path.name for path in NOTEBOOKS.glob("solutions/*.ipynb"))
    assert names("mine/solutions") == solutions
    assert notes.read_bytes() == b"my notes"
    assert f"{len(solutions) - 1} copied, 1 kept" in capsys.readouterr().out.splitlines()[1]
    assert launches[0][1:] == ["--LabApp.default_url=/lab/tree/01-minimax.ipynb"]


@pytest.mark.parametrize(
    ("argv", "folder", "options"),
    [
        ([], "gametree-lessons", []),
        (["--port", "9999"], "gametree-lessons", ["--port=9999"]),
        (["--port", "9999", "week 1/é"], "week 1/é", ["--port=9999"]),
        (["--port=9999", "here"], "here", ["--port=9999"]),
        (["--no-browser", "here"], "here", ["--no-browser"]),
        (["here", "-y", "--browser", "open %s"], "here", ["-y", "--browser=open %s"]),
    ],
)
def test_other_options_go_to_jupyter_and_its_defaults_stay(argv, folder, options, launches):
    assert main(["lab", *argv]) == 0
    assert names(folder) == LESSONS
    root = f"--ServerApp.root_dir={Path(folder).resolve()}"
    assert launches == [[root, "--LabApp.default_url=/lab/tree/01-minimax.ipynb", *options]]


@pytest.mark.parametrize(
    ("argv", "message"),
    [(["file"], "file is a file"), (["file/below"], "file"), (["week", "1"], "needs quotes")],
)
def test_a_mistake_is_one_line(argv, message, capsys, launches):
    Path("file").touch()
    assert main(["lab", *argv]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("gametree lab: ") and message in line
    assert (names("."), launches) == (["file"], [])


@pytest.mark.parametrize("given", [[], ["--allow-root"]])
def test_root_gets_allow_root_and_is_told_so(given, launches, monkeypatch, capsys):
    monkeypatch.setattr(lab, "_is_root", lambda: True)
    assert main(["lab", *given]) == 0
    assert launches[0][2:] == ["--allow-root"]
    assert ("--allow-root" in capsys.readouterr().out) == (not given)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        (None, None),
        (f"user/{WIDGETS.replace(':', '/')}.jupyterlab-settings", {"saveState": False}),
        ("config/labconfig/default_setting_overrides.json", {WIDGETS: {"saveState": False}}),
        ("app/settings/overrides.json", {WIDGETS: {"saveState": False}}),
    ],
)
def test_widgets_are_saved_unless_somebody_chose_otherwise(file, content, monkeypatch, tmp_path):
    def launch(_options):
        found, _ = get_settings(
            "app/settings", "app/schemas", "user", WIDGETS, None, jupyter_path("labextensions")
        )
        default = found["schema"]["properties"]["saveState"]["default"]
        chosen.append(found["settings"].get("saveState", default))

    chosen = []
    monkeypatch.setattr(LabApp, "launch_instance", launch)
    os.environ.update(JUPYTER_CONFIG_DIR=str(tmp_path / "config"), JUPYTERLAB_DIR="app")
    if file:
        Path(file).parent.mkdir(parents=True)
        Path(file).write_text(json.dumps(content), encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert main(["lab"]) == 0
    assert chosen == [file is None]
    others = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".ipynb"]
    assert {path: path.read_bytes() for path in others} == before


def test_ctrl_c_leaves_no_traceback(monkeypatch, capsys):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(lab, "find_lessons", interrupt)
    assert main(["lab"]) == 130
    assert capsys.readouterr().err.strip() == ""


@pytest.mark.parametrize(("argv", "status"), [([], 0), (["lab", "--help"], 0), (["lba"], 2)])
def test_python_m_gametree_names_the_commands(argv, status):
    command = [sys.executable, "-m", "gametree", *argv]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == status
    assert "lab" in done.stdout + done.stderr
    assert names(".") == []


@pytest.mark.slow
def test_jupyterlab_opens_on_the_first_lesson_with_this_python(browser, tmp_path):
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "0"  # as outside a virtual environment
    command = [sys.executable, "-m", "gametree", "lab", "."]
    with jupyter(tmp_path, command=command) as server, Lab(browser, server) as lab:
        page = lab.page
        other = server.home / "data/kernels/python3/kernel.json"
        other.parent.mkdir(parents=True)
        spec = {"argv": ["another-python"], "display_name": "Another", "language": "python"}
        other.write_text(json.dumps(spec), encoding="utf-8")
        assert server.api("kernelspecs/python3")["spec"]["display_name"] != "Another"

        page.set_viewport_size({"width": 1366, "height": 650})
        page.goto(f"{server.url}/?token={server.token}")
        idle = f"() => {NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
        page.wait_for_function(idle, timeout=120_000)
        assert page.evaluate(f"{NOTEBOOK}.context.path") == "01-minimax.ipynb"
        assert Path(lab.run("import sys; print(sys.prefix)")).samefile(sys.prefix)

        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".gt-stepper")).to_be_in_viewport(ratio=1)
        assert page.locator(POP_UP).count() == 0
        (info,) = server.home.glob("runtime/jpserver-*.json")
        assert json.loads(info.read_bytes())["hostname"] in ("localhost", "127.0.0.1")
        with pytest.raises(HTTPError, match="403"):
            replace(server, token="").api("status")


def test_without_jupyterlab_the_lessons_can_only_be_copied(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    assert main(["lab", "--port", "9999"]) == 1
    assert "needs jupyterlab, which `pip install jupyterlab` adds" in capsys.readouterr().err
    assert main(["lab", "--copy-only"]) == 0
