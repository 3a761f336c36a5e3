"""A whole solve, with a line on the screen that says how far it has got."""

from contextlib import closing

from loky import cpu_count
from tqdm.auto import tqdm

from gametree.engine.bitboards import BEYOND
from gametree.engine.solver import Solver
from gametree.games.othello import OthelloBoard, count_empty

DELAY = 1.0  # seconds. A quicker solve shows nothing.
LAYOUT = "{desc}: {n:,} nodes in {elapsed}"


def solve_with_progress(
    state: OthelloBoard, threads: int | None, megabytes: int, progress: bool
) -> tuple[int, list[str], int]:
    """Black's lead with perfect play, the moves of that play, and the nodes visited."""
    meter = tqdm(bar_format=LAYOUT, delay=DELAY, mininterval=0.25, miniters=0, disable=not progress)

    def watch(solver: Solver) -> None:
        meter.set_description_str(describe(solver), refresh=False)
        meter.update(solver.team.nodes - meter.n)

    solver = Solver(state, threads=threads or cpu_count(), megabytes=megabytes, watch=watch)
    with closing(meter), closing(solver.team):
        try:
            *_, verdict = solver.deepen()
            line = solver.line(verdict)
        except KeyboardInterrupt:
            meter.set_description_str(f"Interrupted{proved(solver)}", refresh=False)
            raise
        watch(solver)
    return verdict.score * state.mover, line, solver.team.nodes


def describe(solver: Solver) -> str:
    if not solver.team.nodes:
        return "Loading the engine (its first use compiles it)"
    if solver.depth < count_empty(solver.state):
        return f"Estimating at depth {solver.depth}"
    return ("Solved" if solver.low == solver.high else "Solving") + proved(solver)


def proved(solver: Solver) -> str:
    """What is known so far of the final score, as a sentence to add; or nothing."""
    low, high = sorted(bound * solver.state.mover for bound in (solver.low, solver.high))
    bounds = [f"at least {low}"] * (low > -BEYOND) + [f"at most {high}"] * (high < BEYOND)
    if solver.depth < count_empty(solver.state) or not bounds:
        return ""
    return f". Black's lead is {low if low == high else ' and '.join(bounds)}"
