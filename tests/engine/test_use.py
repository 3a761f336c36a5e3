"""The engine as people meet it: options, progress, interrupts, installs and the top level."""

import _thread
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import gametree as gt
from gametree.matches.play import new_match
from gametree.matches.why import explain

pytest.importorskip("numba")

from gametree.engine import progress

SOLVE = (
    "import gametree as gt; from gametree.engine.search import search\n"
    "game = gt.Othello(6); state = game.after('c2 b4 c5 d2 e4 e3 d1 c1 b1 d5 d6 f4 b3 b2')\n"
    "print(gt.solve(game, state, progress=False).value, len(search.stats.cache_hits))"
)


def run(code, **options):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == 0, done.stderr
    return done


def match(game, level, state=None):
    return new_match(game, state, player="person", opponent=level, side="second", seed=0)


@pytest.mark.slow
def test_fresh_processes_load_the_compiled_code_and_do_not_crash():
    assert run(SOLVE).stdout.split()[0] == "-4"
    assert run(SOLVE).stdout.split() == ["-4", "1"]


def test_an_install_with_nowhere_to_keep_compiled_code(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(gt.__file__).parent, tmp_path / "gametree", ignore=ignore)
    blocked = tmp_path / "gametree" / "engine" / "__pycache__"
    blocked.touch()  # no folder can be made here, not even by an administrator
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    code = (
        "import gametree as gt; from gametree.engine import bitboards, patterns, solver\n"
        "position = bitboards.position(gt.Othello(4).initial)\n"
        "print(patterns.evaluate(*position, patterns.untrained(4)), patterns.__file__)"
    )
    value, path = run(code, cwd=tmp_path, env=os.environ | places).stdout.split(maxsplit=1)
    assert value == "0.0"
    assert Path(path.strip()).parent.samefile(blocked.parent)
    assert not list(tmp_path.rglob("*.nbi"))


def test_without_numba_python_solves_and_says_how_to_get_the_engine():
    done = run(
        "import sys; sys.modules['numba'] = None\n"
        "import gametree as gt\n"
        "game = gt.Othello(4); solution = gt.solve(game)\n"
        "print(solution.value, game.utility(game.after(solution.line)), solution.nodes)\n"
        "print('Small done.', file=sys.stderr)\n"
        "print(gt.solve(gt.Othello(6), 'XO' + '-' * 34 + ' X').value)\n"
        "try: gt.play(game, opponent='engine')\n"
        "except ValueError as error: print(error)"
    )
    small, big, refusal = done.stdout.splitlines()
    assert (small, big) == ("-10 -10 None", "36")
    assert "pip install numba" in refusal
    before, after = done.stderr.split("Small done.")
    assert "numba" not in before
    assert "pip install numba" in after


def test_an_interrupt_stops_every_thread_and_the_next_solve_works(monkeypatch, capsys):
    describe = progress.describe

    def interrupt_when_under_way(solver):
        if solver.threads.nodes > 3_000_000 and not timer.ident:
            timer.start()
        return describe(solver)

    timer = threading.Timer(0.2, _thread.interrupt_main)
    monkeypatch.setattr(progress, "describe", interrupt_when_under_way)
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with pytest.raises(KeyboardInterrupt):
        gt.solve(gt.Othello(8), threads=2, megabytes=8)
    for thread in threading.enumerate():
        if thread.name.startswith("gametree-engine"):
            thread.join(20)
            assert not thread.is_alive()
    *earlier, last = capsys.readouterr().err.split("\r")
    assert "Estimating" in "".join(earlier) and last.startswith("Interrupted: ")
    assert gt.solve(gt.Othello(4)).value == -10
    assert "Solved. Black's lead is -10" in capsys.readouterr().err
    gt.solve(gt.Othello(4), progress=False)
    assert capsys.readouterr().err == ""


def test_a_log_gets_a_few_whole_lines_however_long_the_solve(monkeypatch, capsys):
    seconds = [0.0]
    monkeypatch.setattr("gametree.progress.monotonic", lambda: seconds[0])
    monkeypatch.setattr("tqdm.std.time", lambda: seconds[0])

    def interrupt_after_an_hour(solver):
        seconds[0] += 2 if seconds[0] < 20 else 200
        if seconds[0] > 3600:
            raise KeyboardInterrupt
        return "Working"

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(progress, "describe", interrupt_after_an_hour)
        gt.solve(gt.Othello(8), threads=1, megabytes=8)
    *earlier, last, end = capsys.readouterr().err.split("\n")
    assert 3 <= len(earlier) <= 7
    assert all(re.fullmatch(r"Working: [\d,]+ nodes in [\d:]+", line) for line in earlier)
    assert last.startswith("Interrupted: ") and end == ""


def test_a_log_gets_the_result_unless_the_solve_is_quick_or_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 600)
    gt.solve(gt.Othello(4))
    monkeypatch.setattr(progress, "DELAY", 0)
    gt.solve(gt.Othello(4), progress=False)
    assert capsys.readouterr().err == ""
    gt.solve(gt.Othello(4))
    log = capsys.readouterr().err
    assert "\r" not in log
    assert log.splitlines()[-1].startswith("Solved. Black's lead is -10: ")


@pytest.mark.parametrize("option", ["threads", "megabytes"])
@pytest.mark.parametrize("given", [0, -1, 1.5, "2", True])
def test_a_bad_option_is_named(option, given):
    with pytest.raises(ValueError, match=f"{option} must be a whole number from 1, not"):
        gt.solve(gt.Othello(4), **{option: given})


def test_too_many_threads_are_refused():
    with pytest.raises(ValueError, match="limit of 256"):
        gt.solve(gt.Othello(4), threads=10**6)


def test_a_position_of_another_game_is_refused():
    for state in (gt.Othello(6).initial, gt.TicTacToe().initial, 7):
        with pytest.raises(ValueError, match="not a position of Othello"):
            gt.solve(gt.Othello(4), state)


def test_changed_rules_and_recordings_stay_in_python():
    class Misere(gt.Othello):
        def utility(self, state):
            return -super().utility(state)

    patched = gt.Othello(4)
    patched.utility = Misere(4).utility
    state = patched.after("b1 a1 a2")
    for game in (Misere(4), patched):
        solution = gt.solve(game, state)
        assert (solution.value, solution.nodes) == (gt.alphabeta(game, state).value, None)
    assert gt.record(gt.solve, gt.Othello(4), state).value == gt.solve(gt.Othello(4), state).value


def test_the_level_is_offered_for_othello_alone():
    assert "engine" in match(gt.Othello(6), "easy")[1]
    assert "engine" not in match(gt.Mancala(), "easy")[1]
    with pytest.raises(ValueError, match=r"plays only gt\.Othello"):
        match(gt.Mancala(), "engine")


def test_why_gives_a_summary_with_no_trace():
    played, _ = match(gt.Othello(4), gt.agents.Engine(seconds=60))
    played.advance()
    why = explain(played)
    assert why.record is None
    assert "to the end of the game" in why.note
    assert why.verdict == "Every move loses by 10 discs."


def test_a_time_limit_however_short_gives_a_move():
    game = gt.Othello()
    assert gt.agents.Engine(seconds=1e-6)(game) in game.actions(game.initial)
    with pytest.raises(ValueError, match="seconds=0"):
        gt.agents.Engine(seconds=0)


def test_the_engine_beats_the_python_search_of_the_same_depth():
    game, leads = gt.Othello(), []
    for opening in ("f5 d6", "f5 f6", "f5 f4"):
        state = game.after(opening)
        seats = {gt.MAX: gt.agents.Engine(depth=2, seconds=None), gt.MIN: gt.agents.Search(depth=2)}
        while not game.is_terminal(state):
            state = game.result(state, seats[state.mover](game, state))
        leads.append(game.utility(state))
    assert min(leads) > 0
