"""`gt.tournament`: many games between some agents, to find out which is best."""

from __future__ import annotations

import random
import sys
from collections.abc import Generator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import closing
from itertools import accumulate, chain
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any

from gametree.agents.basic import Agent
from gametree.agents.opening_book import books_of, update_books
from gametree.agents.openings import random_openings
from gametree.games.game import AnyGame
from gametree.options import whole_number
from gametree.progress import progress_bar
from gametree.search.base import root_state

if TYPE_CHECKING:
    from gametree.matches.results import Results

MOST_GAMES = 1_000_000


def tournament(
    game: AnyGame,
    agents: Mapping[str, Agent],
    *,
    state: Any = None,
    games: int = 100,
    seed: int | str | None = 0,
    opening: int | None = None,
    seconds: float | None = None,
    executor: Any = None,
    workers: int | None = None,
) -> Results:
    """Every two agents play `games` games: each random opening twice, with the seats swapped.

    `opening` is the number of random plies from `state`; by default, enough to make them differ.
    An agent forfeits a game if it raises, plays an illegal move or takes more than `seconds`
    over a move. An interrupt ends the tournament, and the games finished so far are returned.

    Games are spread over all cores, or over `workers` processes, or over `executor`: a Dask client
    or any `concurrent.futures` executor. Each game has fresh copies of its agents, and `seed`
    decides every random choice, so the results do not depend on where the games are played.

    >>> from gametree import TicTacToe, agents
    >>> players = {"perfect": agents.Search(), "random": agents.Random()}
    >>> results = tournament(TicTacToe(), players, games=10, opening=1)
    >>> results.ranking, results.score("perfect").losses
    (['perfect', 'random'], 0)
    """
    from gametree.matches.referee import GamePickler, PickledAgents, Played, schedule
    from gametree.matches.results import Results
    from gametree.matches.workers import WorkerPool

    start = root_state(game, state)
    if game.is_terminal(start):
        raise ValueError("The game is over before it starts, so there is nothing to play.")
    _check_agents(agents)
    total = _count_games(games, len(agents))
    _check_options(opening, seconds, executor, workers)
    seed = random.SystemRandom().getrandbits(32) if seed is None else seed
    pool = WorkerPool(total, executor, workers)
    finished: list[Played] = []

    def play() -> Generator[Played, None, None]:
        rounds = schedule(list(agents), random_openings(game, start, games // 2, opening, seed))
        # An opening book learns after each round, so then each round must wait for the one before.
        # Without a book, all the games form one stage and can be played at the same time.
        for stage in rounds if books_of(agents.values()) else [list(chain(*rounds))]:
            before = len(finished)
            with GamePickler() as pickler:
                copies = {
                    name: pickler.dumps(agents[name], f"The agent {name!r}") for name in agents
                }
                pickled = PickledAgents(
                    pickler.dumps((game, start), "The game"), copies, seed, seconds
                )
                yield from pool.play(pickled, stage)
            for played in sorted(finished[before:], key=lambda played: played.number):
                players = agents[played.first], agents[played.second]
                if played.utility is not None and books_of(players):
                    positions = list(accumulate(played.moves, game.result, initial=start))
                    update_books(players, positions, played.utility)

    stopped = None
    try:
        bar = progress_bar(total=total, unit=" games", delay=1)
        with bar, closing(pool), closing(play()) as playing:
            for played in playing:
                finished.append(played)
                bar.update()
    except KeyboardInterrupt:
        stopped = f"Interrupted after {len(finished):,} of {total:,} games."
    except BrokenExecutor:
        stopped = (
            f"A worker process died after {len(finished):,} of {total:,} games. "
            "Give seconds=, and an agent that ends its process only forfeits that game."
        )
    if stopped:
        print(stopped, file=sys.stderr)
    return Results(game, start, list(agents), finished, seed, stopped)


def _check_agents(agents: Mapping[str, Agent]) -> None:
    example = "{'search': gt.agents.Search(depth=2), 'random': gt.agents.Random()}"
    if not isinstance(agents, Mapping):
        raise TypeError(f"Give the agents as a dict by name, such as {example}.")
    if len(agents) < 2:
        raise ValueError(f"A tournament needs two agents or more, such as {example}.")
    for name, agent in agents.items():
        if not isinstance(name, str) or not name.strip():
            raise TypeError(f"An agent's name must be some text, not {name!r}.")
        if isinstance(agent, type):
            raise TypeError(f"{name!r} is a class. Make an agent from it: {agent.__name__}().")
        if not callable(agent):
            raise TypeError(f"{name!r} must be a function agent(game, state), not {agent!r:.40}.")


def _count_games(games: int, agents: int) -> int:
    """Check `games`, and return the number of games in the whole tournament."""
    if whole_number("games", games, 2, MOST_GAMES) % 2:
        raise ValueError(
            f"games={games} must be even, since each opening is played from both seats. "
            f"Use {games + 1}."
        )
    if (total := int(games) * agents * (agents - 1) // 2) > MOST_GAMES:
        raise ValueError(
            f"{agents} agents with games={games} make {total:,} games, and the limit is "
            f"{MOST_GAMES:,}. Use fewer games, or play in groups."
        )
    return total


def _check_options(
    opening: int | None, seconds: float | None, executor: Any, workers: int | None
) -> None:
    if opening is not None:
        whole_number("opening", opening, 0, 1000)
    if workers is not None:
        whole_number("workers", workers, 1, 10_000)
    if seconds is not None and not (isinstance(seconds, Real) and 0 < float(seconds) < inf):
        raise ValueError(f"seconds={seconds!r} must be a number above 0, or None.")
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise TypeError(
            f"executor={executor!r:.60} must be a Dask Client or a concurrent.futures executor. "
            "For a number of processes, use workers=."
        )
