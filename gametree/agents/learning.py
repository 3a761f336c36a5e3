"""Temporal-difference learning from self-play.

A state should be worth what its best move leads to. The learner plays itself, notes where that
is not yet so, and moves each value a little towards the one that followed it. See Sutton,
"Learning to predict by the methods of temporal differences" (1988).
"""

import random
import sys
from copy import copy
from typing import Any, NamedTuple

from gametree.agents.basic import choices, play_agent
from gametree.agents.learner import Learner
from gametree.agents.openings import Opening, random_openings
from gametree.agents.rewards import Reward
from gametree.games.game import CHANCE, MAX, MIN, AnyGame
from gametree.options import whole_number

MOST_GAMES = 10_000_000
LONGEST_GAME = 1000  # plies, for a game that can go round in circles
FIRST_TEST = 125  # games of training; the curve gets another point at each doubling
TEST_OPENINGS = 50
PATIENCE = 1  # seconds before the progress bar appears


def learn(
    game: AnyGame,
    *,
    reward: Reward | None = None,
    games: int = 10_000,
    seed: int | str | None = 0,
    progress: bool = True,
) -> Learner:
    """An agent that has played `games` games against itself, starting with every weight at 0.

    It is paid the change in `reward(state)` from move to move. The default is `store_difference`
    in Mancala, and elsewhere the `utility` at the end. Any game but Mancala must be small enough
    for a table of its positions. An interrupt returns the learner as it then is.

    >>> from gametree import Nim
    >>> game = Nim((1, 2, 4))
    >>> learn(game, games=300)(game, game.initial)  # it leaves 1, 2 and 3, whose XOR is 0
    (3, 1)
    """
    from tqdm.auto import tqdm

    games = whole_number("games", games, 0, MOST_GAMES)
    learner = Learner(game, reward=reward)
    if not games:
        return learner
    untrained = copy(learner)
    untrained._weights = learner._weights.copy()
    dice = random.Random(None if seed is None else str(seed))
    pace, next_test = learner._features.pace, FIRST_TEST
    quiet = None if progress else True  # `None` is quiet too, unless somebody is watching
    try:
        with tqdm(total=games, unit=" games", delay=PATIENCE, leave=False, disable=quiet) as bar:
            tests = random_openings(game, game.initial, TEST_OPENINGS, None, dice.getrandbits(32))
            learner.curve.append((0, score(learner, untrained, tests)))
            while learner.games < games:
                step = pace.first_step + (pace.last_step - pace.first_step) * learner.games / games
                review(learner, self_play(learner, dice, pace.explore), step, pace.carry)
                learner.games += 1
                bar.update()
                if learner.games in (next_test, games):
                    learner.curve.append((learner.games, score(learner, untrained, tests)))
                    bar.set_postfix_str(f"{learner.curve[-1][1]:.0%} v untrained", refresh=False)
                    next_test *= 2
    except KeyboardInterrupt:
        print(f"Interrupted after {learner.games:,} of {games:,} games.", file=sys.stderr)
    return learner


class Moment(NamedTuple):
    state: Any
    best: float  # the value of its best move, or the average where chance moves
    chosen: float  # the value of the move that was made


def self_play(learner: Learner, dice: random.Random, explore: float) -> list[Moment]:
    """One game. A share `explore` of the moves try something new; the rest are its best."""
    game, state = learner.game, learner.game.initial
    moments: list[Moment] = []
    while not game.is_terminal(state) and len(moments) < LONGEST_GAME:
        player = game.to_move(state)
        if player == CHANCE:
            moves, odds = zip(*game.chances(state), strict=True)
        else:
            moves, odds = tuple(choices(game, state)), ()
        children = [game.result(state, move) for move in moves]
        values = [learner._value(child) for child in children]
        if player == CHANCE:
            best = sum(chance * value for chance, value in zip(odds, values, strict=True))
            pick = dice.choices(range(len(moves)), odds)[0]
        else:
            best = max(values) if player == MAX else min(values)
            curious = dice.random() < explore
            pick = least_known(learner, children, dice) if curious else values.index(best)
        moments.append(Moment(state, best, values[pick]))
        state = children[pick]
    return moments


def least_known(learner: Learner, states: list[Any], dice: random.Random) -> int:
    """Which state it has studied least. Of equals, any."""
    return min(range(len(states)), key=lambda i: (learner._studied(states[i]), dice.random()))


def review(learner: Learner, moments: list[Moment], step: float, carry: float) -> None:
    """Go back over a game from its end, and correct each value by what came after it."""
    later = None  # what the next state turned out to be worth
    for state, best, chosen in reversed(moments):
        surprise = 0 if later is None else later - chosen
        later = best + carry * surprise
        learner._correct(state, later, step)


def score(learner: Learner, rival: Learner, tests: list[Opening]) -> float:
    """The learner's share of the points, when it plays each opening once from each side."""
    points = 0.0
    for seed, opening in enumerate(tests):
        for side in (MAX, MIN):
            margin = side * play_rival(learner, side, rival, opening, seed)
            points += 1 if margin > 0 else 0.5 if margin == 0 else 0
    return points / (2 * len(tests))


def play_rival(learner: Learner, side: int, rival: Learner, opening: Opening, seed: int) -> float:
    """The utility of one game with the learner on `side`. A game that does not end is a draw."""

    def mover(game: AnyGame, state: Any) -> Any:
        return (learner if game.to_move(state) == side else rival)(game, state)

    game = learner.game
    _, end = play_agent(game, game.after(opening), mover, random.Random(seed), LONGEST_GAME)
    return game.utility(end) if game.is_terminal(end) else 0
