"""Each widget's scripts are joined into one module, which fails whole if a name is there twice."""

import re
from collections import Counter
from importlib.resources import files

from gametree.view.html import bundle

DECLARED = re.compile(
    r"^(?:export )?(?:async )?(?:const|let|class|function\*?) (\w+)", re.MULTILINE
)


def test_no_bundle_declares_a_name_twice():
    scripts = [it.name for it in (files("gametree.view") / "static").iterdir()]
    names = {it: Counter(DECLARED.findall(bundle(it))) for it in scripts if it.endswith(".js")}
    assert {"Stage", "svg", "knownChildren"} <= names["stepper-widget.js"].keys()
    assert [(it, name) for it in names for name, times in names[it].items() if times > 1] == []
