"""The rewards and the rule-based player, checked against the moves that the game really makes."""

import pickle
import random

import pytest

import gametree as gt
from gametree.agents import (
    Random,
    Rules,
    Search,
    learn,
    store_difference,
    stores_and_offers,
    stores_and_seeds,
    win_or_lose,
)
from gametree.agents.mancala import best_capture, extra_turns, rows

GAME = gt.Mancala()
REWARDS = [win_or_lose, store_difference, stores_and_seeds, stores_and_offers]


def random_game(game, seed):
    state, player = game.initial, Random(seed=seed)
    while not game.is_terminal(state):
        yield state
        state = game.result(state, player(game, state))
    yield state


def sow(mine, theirs, pit):
    """One sowing, a seed at a time: whether it ends in the store, and the seeds that it takes."""
    holes, size = [*mine, 0, *theirs], len(mine)
    seeds, holes[pit] = holes[pit], 0
    for _ in range(seeds):
        pit = (pit + 1) % len(holes)
        holes[pit] += 1
    return pit == size, holes[2 * size - pit] if pit < size and holes[pit] == 1 else 0


@pytest.mark.parametrize("size", [1, 2, 4, 6])
def test_offers_are_those_that_sowing_finds_even_after_whole_laps(size):
    dice, counts = random.Random(size), [0] * 12 + list(range(4 * size + 4))
    for _ in range(500):
        mine, theirs = dice.choices(counts, k=size), dice.choices(counts, k=size)
        sowings = [sow(mine, theirs, pit) for pit in range(size) if mine[pit]]
        assert extra_turns(mine) == sum(again for again, _ in sowings)
        assert best_capture(mine, theirs) == max((taken for _, taken in sowings), default=0)


def test_the_best_capture_is_one_that_the_game_allows():
    captures = 0
    for state in (state for seed in range(20) for state in random_game(GAME, seed)):
        if taken := best_capture(*rows(state)):
            captures += 1
            stores = [GAME.result(state, pit).store(state.mover) for pit in GAME.actions(state)]
            assert max(stores) >= state.store(state.mover) + taken + 1
    assert captures > 100


def test_each_reward_on_a_board_worked_out_by_hand():
    # North's pit 6 ends in its store, and its pit 1 takes the 7 opposite its empty pit 2.
    state = GAME.parse("1 0 0 0 7 0 9 / 1 0 0 2 0 1 4 N")
    assert [reward(state) for reward in REWARDS] == [0, 5, 5 + (8 - 4) / 4, 5 - 1 - 7]


@pytest.mark.parametrize("reward", REWARDS)
def test_a_reward_changes_sign_when_the_players_change_places(reward):
    for state in random_game(GAME, 1):
        south, north = repr(state)[1:-3].split(" / ")
        mirror = GAME.parse(f"{north} / {south} {'N' if state.mover == gt.MAX else 'S'}")
        assert reward(mirror) == -reward(state)


@pytest.mark.parametrize("reward", REWARDS[1:])
def test_a_finished_game_is_worth_its_margin(reward):
    for seed in range(5):
        *_, end = random_game(GAME, seed)
        assert reward(end) == GAME.utility(end)


@pytest.mark.parametrize(
    "game", [gt.Mancala(4, 3), gt.TicTacToe(), gt.Nim((2, 5)), gt.ConnectFour(), gt.Othello(4)]
)
def test_win_or_lose_is_the_sign_of_the_result_and_silent_before_it(game):
    for seed in range(8):
        *before, end = random_game(game, seed)
        assert not any(map(win_or_lose, before))
        assert win_or_lose(end) == max(-1, min(1, game.utility(end)))


@pytest.mark.parametrize("reward", REWARDS)
def test_each_reward_plugs_into_each_agent_and_survives_pickling(reward):
    trained = learn(gt.Mancala(6, 1), reward=reward, games=3)
    for agent in (Search(depth=2, reward=reward), Rules(reward=reward), trained):
        twin = pickle.loads(pickle.dumps(agent))
        assert repr(twin) == repr(agent)
        assert reward.__name__ in repr(agent) or repr(agent) == "Rules()"
        for state in list(random_game(GAME, 2))[:-1]:
            assert twin(GAME, state) == agent(GAME, state) in GAME.actions(state)


@pytest.mark.parametrize("reward", REWARDS)
def test_a_reward_for_another_game_says_so(reward):
    with pytest.raises(TypeError, match=f"{reward.__name__} .* Leave reward= out"):
        learn(gt.Tree([1, 2]), reward=reward)


@pytest.mark.parametrize(
    ("position", "pit"),
    [
        pytest.param("1 0 0 0 2 0 9 / 0 0 0 0 3 0 0 S", 1, id="a win before an extra turn"),
        pytest.param("1 0 0 0 0 9 0 / 0 0 0 0 1 0 20 S", 6, id="no capture that ends in a loss"),
        pytest.param("1 0 0 3 2 0 0 / 4 4 4 4 9 4 0 S", 5, id="the nearest extra turn"),
        pytest.param("1 0 1 1 1 2 0 / 4 4 4 4 9 4 0 S", 1, id="a capture"),
        pytest.param("0 9 1 1 0 0 0 / 1 1 0 1 0 1 0 S", 2, id="a pit under threat is emptied"),
        pytest.param("4 4 4 4 9 4 0 / 1 0 1 1 1 2 0 N", 1, id="a capture for North"),
    ],
)
def test_the_rules(position, pit):
    assert Rules()(GAME, position) == pit


def test_the_reward_steers_the_rules():
    position = "1 0 1 1 1 2 0 / 4 4 4 4 9 4 0 S"
    assert Rules(reward=lambda state: -store_difference(state))(GAME, position) != 1


def test_rules_look_only_at_the_boards_that_their_own_moves_leave():
    class Watched(gt.Mancala):
        def result(self, state, move):
            asked.append(state)
            return super().result(state, move)

    for agent in (Rules(reward=stores_and_offers), learn(GAME, games=0)):
        asked = []
        agent(Watched(), GAME.initial)
        assert asked == [GAME.initial] * 6


def test_rules_beat_random():
    agents = {"rules": Rules(), "random": Random()}
    assert gt.tournament(GAME, agents, games=100, opening=0, workers=1).score("rules").mean >= 0.95


def test_what_rules_refuse():
    with pytest.raises(TypeError, match=r"Rules needs a Mancala board.*Search"):
        Rules()(gt.TicTacToe())
    with pytest.raises(ValueError, match="game is over"):
        Rules()(GAME, "0 0 0 0 0 0 9 / 0 0 0 0 0 0 9 S")
    with pytest.raises(TypeError, match="must be a function of a state"):
        Rules(reward="store_difference")
    for amount in (None, float("nan"), float("inf"), "3"):
        with pytest.raises(ValueError, match="must give a finite number"):
            Rules(reward=lambda state, amount=amount: amount)(GAME)
