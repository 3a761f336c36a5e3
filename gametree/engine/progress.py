"""Solving a position while a line on the screen shows the progress."""

from contextlib import closing

from loky import cpu_count

from gametree.engine.bitboards import MAX_SCORE
from gametree.engine.solver import Solver
from gametree.games.othello import OthelloBoard, count_empty
from gametree.progress import in_notebook, progress_bar

DELAY = 1.0  # seconds. A quicker solve shows nothing.
LAYOUT = "{desc}: {n:,} nodes in {elapsed}"


def solve_with_progress(
    state: OthelloBoard, threads: int | None, megabytes: int, progress: bool
) -> tuple[int, list[str], int]:
    """Black's lead with perfect play, the moves of that play, and the nodes visited."""
    bar = progress_bar(
        bar_format=LAYOUT,
        delay=DELAY,
        mininterval=0.25,
        miniters=0,
        leave=not in_notebook(),
        disable=not progress,
    )

    def poll(solver: Solver) -> None:
        bar.set_description_str(describe(solver), refresh=False)
        bar.update(solver.threads.nodes - bar.n)

    solver = Solver(state, threads=threads or cpu_count(), megabytes=megabytes, poll=poll)
    with closing(bar), closing(solver.threads):
        try:
            *_, outcome = solver.deepen()
            line = solver.line(outcome)
        except KeyboardInterrupt:
            bar.set_description_str(f"Interrupted{proved(solver)}", refresh=False)
            bar.leave = True  # the bounds are all that an interrupted solve gives
            raise
        poll(solver)
    return outcome.score * state.mover, line, solver.threads.nodes


def describe(solver: Solver) -> str:
    """What the solver is doing now."""
    if not solver.threads.nodes:
        return "Loading the engine (its first use compiles it)"
    if solver.depth < count_empty(solver.state):
        return f"Estimating at depth {solver.depth}"
    return ("Solved" if solver.low == solver.high else "Solving") + proved(solver)


def proved(solver: Solver) -> str:
    """A sentence with the bounds proved so far on the final score, or an empty string."""
    low, high = sorted(bound * solver.state.mover for bound in (solver.low, solver.high))
    bounds = [f"at least {low}"] * (low > -MAX_SCORE) + [f"at most {high}"] * (high < MAX_SCORE)
    if solver.depth < count_empty(solver.state) or not bounds:
        return ""
    return f". Black's lead is {low if low == high else ' and '.join(bounds)}"
