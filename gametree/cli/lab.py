"""`gametree lab`: copy the lessons to a folder and open them in JupyterLab."""

import json
import os
from argparse import ArgumentParser
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from gametree.cli.lessons import copy_notebooks
from gametree.environment import IN_BROWSER, require
from gametree.text import echo

PACKAGE = Path(str(files("gametree")))
FIRST_LESSON = "01-minimax.ipynb"
OUR_FLAGS = ("--copy-only", "--solutions", "--help")
LAB_DEFAULTS = {
    # Keep widgets in saved notebooks, and do not ask about Jupyter's news over the first stepper.
    "@jupyter-widgets/jupyterlab-manager:plugin": {"saveState": True},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
}


def run(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        default="gametree-lessons",
        help="where the lessons go (default: %(default)s); a file that you changed is kept",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--solutions", action="store_true", help="copy the solutions too, to FOLDER/solutions"
    )
    parser.epilog = "Other options, such as --port 9999 or --no-browser, go to JupyterLab."
    if not {"--copy-only", "--help", "-h"} & {*argv}:
        require("jupyterlab", "jupyterlab", "Opening the lessons")
    args, for_jupyter = parser.parse_known_args(_join_values(argv))
    if extra := [word for word in for_jupyter if not word.startswith("-")]:
        raise ValueError(
            f"Give one folder, not both {args.folder!r} and {extra[0]!r}. "
            "A name with a space needs quotes."
        )

    folder, lessons = Path(args.folder).expanduser().resolve(), find_lessons()
    copy_notebooks("Lessons", lessons, folder)
    if args.solutions:
        solutions = sorted(lessons[0].parent.glob("solutions/*.ipynb"))
        copy_notebooks("Solutions", solutions, folder / "solutions")
    if not args.copy_only:
        _start_jupyter(folder / FIRST_LESSON, for_jupyter)
    return 0


def find_lessons() -> list[Path]:
    """The notebooks, in order. A wheel has them inside the package, and a checkout beside it."""
    for home in (PACKAGE, PACKAGE.parent):
        if lessons := sorted(home.glob("notebooks/*.ipynb")):
            return lessons
    if IN_BROWSER:
        raise ValueError("This site has no solutions. They come with an installed gametree.")
    raise ValueError(f"The lessons are missing from {PACKAGE}. Install gametree again.")


def _join_values(argv: list[str]) -> list[str]:
    """Turn `--port 9999` into `--port=9999`, so that the value is not taken for the folder."""
    joined: list[str] = []
    for word in argv:
        if joined and not word.startswith("-") and _wants_value(joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _wants_value(word: str) -> bool:
    """Whether this is an option of JupyterLab's that is followed by a value."""
    if not word.startswith("--") or "=" in word or word in ("--", *OUR_FLAGS):
        return False
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    return word[2:] not in {*flags, *LabApp.flags}


def _start_jupyter(lesson: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # The lessons' kernel, "python3", must be this Python even if the user has registered another.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    place = [
        f"--ServerApp.root_dir={lesson.parent}",
        f"--LabApp.default_url=/lab/tree/{lesson.name}",
    ]
    if _is_root() and "--allow-root" not in options:
        echo("You are root, so JupyterLab is started with --allow-root.")
        options = [*options, "--allow-root"]
    with TemporaryDirectory(prefix="gametree-lab-") as config:
        _add_defaults(Path(config))
        LabApp.launch_instance([*place, *options])  # type: ignore[no-untyped-call]


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0  # Windows has no root


def _add_defaults(config: Path) -> None:
    """Give this run of JupyterLab our defaults, in a folder of configuration of its own.

    A user's setting counts above any default. A default that was already changed on this computer
    would count below ours, so ours is then left out.
    """
    from jupyterlab.commands import get_app_dir
    from jupyterlab_server.settings_utils import _get_overrides

    changed, _ = _get_overrides(str(Path(get_app_dir(), "settings")))
    defaults = {plugin: ours | changed.get(plugin, {}) for plugin, ours in LAB_DEFAULTS.items()}
    file = config / "labconfig" / "default_setting_overrides.json"
    file.parent.mkdir()
    file.write_text(json.dumps(defaults), encoding="utf-8")
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(config)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
