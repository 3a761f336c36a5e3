import subprocess
import sys

import gametree as gt

HEAVY = {"anywidget", "graphviz", "IPython", "ipywidgets", "matplotlib", "numba", "pygraphviz"}


def test_searching_and_recording_load_no_widget_or_drawing_library():
    code = (
        "import sys, gametree as gt\n"
        "gt.record(gt.alphabeta, gt.Tree([[3], [2, 4]])).cutoffs[0].reason\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "gametree" in loaded
    assert HEAVY.isdisjoint(loaded)
    assert {"chardet", "nbformat", "wcwidth"}.isdisjoint(loaded)


def test_every_public_class_and_function_has_an_example():
    public = {name: getattr(gt, name) for name in gt.__all__}
    assert [name for name, it in public.items() if callable(it) and ">>>" not in it.__doc__] == []
