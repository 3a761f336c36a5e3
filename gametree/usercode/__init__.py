"""Recording a search that a student wrote, which has no hook.

`run.observe` is the quick way: it wraps the game, and logs what the function asks. `trace.py` also
follows the function's lines, and makes a timeline of them.
"""
