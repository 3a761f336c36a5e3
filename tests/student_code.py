"""Correct searches in the shapes that students write. All prune on ties, or not at all."""

from copy import deepcopy
from functools import partial, wraps
from math import inf

import gametree as gt


def flag(game, state, depth, alpha, beta, maximizingPlayer):
    if game.is_terminal(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    best = -inf if maximizingPlayer else inf
    for move in game.actions(state):
        child = game.result(state, move)
        value = flag(game, child, depth - 1, alpha, beta, game.to_move(child) == gt.MAX)
        if maximizingPlayer:
            best = max(best, value)
            alpha = max(alpha, best)
        else:
            best = min(best, value)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best


def mutual(game, state, depth=inf):
    return dispatch(game, state, depth, -inf, inf)


def dispatch(game, state, depth, a, b):
    if game.is_terminal(state):
        return game.utility(state), None
    if depth == 0:
        return game.evaluate(state), None
    return (max_value if game.to_move(state) == gt.MAX else min_value)(game, state, depth, a, b)


def max_value(game, state, depth, a, b):
    v, best = -inf, None
    for move in game.actions(state):
        v2, _ = dispatch(game, game.result(state, move), depth - 1, a, b)
        if v2 > v:
            v, best = v2, move
            a = max(a, v)
        if v >= b:
            return v, best
    return v, best


def min_value(game, state, depth, a, b):
    v, best = inf, None
    for move in game.actions(state):
        v2, _ = dispatch(game, game.result(state, move), depth - 1, a, b)
        if v2 < v:
            v, best = v2, move
            b = min(b, v)
        if v <= a:
            return v, best
    return v, best


def closure_move_first(state, game, max_depth=None):
    def search(node, ply, lo, hi):
        if game.is_terminal(node):
            return None, game.utility(node)
        if ply == max_depth:
            return None, game.evaluate(node)
        sign, choice, best = game.to_move(node), None, None
        for move in game.actions(node):
            score = search(game.result(node, move), ply + 1, lo, hi)[1]
            if best is None or sign * score > sign * best:
                choice, best = move, score
            lo, hi = (max(lo, best), hi) if sign > 0 else (lo, min(hi, best))
            if lo >= hi:
                break
        return choice, best

    return search(state, 0, -1e9, 1e9)


def negamax(game, state, depth, color, alpha=-inf, beta=inf):
    if game.is_terminal(state):
        return color * game.utility(state)
    if depth == 0:
        return color * game.evaluate(state)
    best = -inf
    for move in game.actions(state):
        child = game.result(state, move)
        if game.to_move(child) == game.to_move(state):
            best = max(best, negamax(game, child, depth - 1, color, alpha, beta))
        else:
            best = max(best, -negamax(game, child, depth - 1, -color, -beta, -alpha))
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best


class Agent:
    def __init__(self):
        self.calls = 0

    def eager(self, game, state=None, *, depth=99, alpha=-inf, beta=inf):
        self.calls += 1
        state = game.initial if state is None else state
        if game.is_terminal(state):
            return gt.Result(game.utility(state))
        if depth == 0:
            return gt.Result(game.evaluate(state))
        children = [(move, game.result(state, move)) for move in game.actions(state)]
        side, best = game.to_move(state), None
        for move, child in children:
            value = self.eager(game, child, depth=depth - 1, alpha=alpha, beta=beta).value
            if best is None or side * value > side * best.value:
                best = gt.Result(value, move)
            if side == gt.MAX:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if beta <= alpha:
                break
        return best


def logged(function):
    @wraps(function)
    def wrapper(*args):
        return function(*args)

    return wrapper


@logged
def decorated(game, state, depth):
    return mutual(game, state, depth)


def scaled(scale, game, state, depth):
    return scale * mutual(game, state, depth)[0]


def comprehension(game, state, depth):
    if game.is_terminal(state) or depth == 0:
        return game.utility(state) if game.is_terminal(state) else game.evaluate(state)
    pick = max if game.to_move(state) == gt.MAX else min
    return pick(
        comprehension(game, game.result(state, move), depth - 1) for move in game.actions(state)
    )


def successors(game, state):
    for move in game.actions(state):
        yield deepcopy(game.result(state, move))


def copying(game, state, depth):
    if game.is_terminal(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    values = [copying(game, child, depth - 1) for child in successors(game, state)]
    return max(values) if game.to_move(state) == gt.MAX else min(values)


def with_a_stack(game, state, depth):
    stack, value = [[state, iter(game.actions(state)), -inf, inf]], None
    while stack:
        top = node, moves, _, _ = stack[-1]
        side = 2 if game.to_move(node) == gt.MAX else 3
        if value is not None:
            top[side], value = (max if side == 2 else min)(top[side], value), None
        move = next(moves, None) if top[2] < top[3] else None
        if move is None:
            value = stack.pop()[side]
        elif game.is_terminal(child := game.result(node, move)):
            value = game.utility(child)
        elif len(stack) == depth:
            value = game.evaluate(child)
        else:
            stack.append([child, iter(game.actions(child)), top[2], top[3]])
    return value


PRUNING = {
    "flag": flag,
    "mutual": mutual,
    "closure": closure_move_first,
    "negamax": negamax,
    "method": Agent().eager,
    "decorated": decorated,
    "partial": partial(scaled, 1),
    "stack": with_a_stack,
}
PLAIN = {"comprehension": comprehension, "copying": copying}
WITH_MOVE = {"mutual", "closure", "method", "decorated"}
SHAPES = PRUNING | PLAIN

CASES = {
    "textbook": (gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]), None),
    "deep": (gt.Tree.random(2, 5, seed=3), None),
    "small numbers": (gt.Tree([[0, [1, 0]], [1, 2], [[1, 1], 0, 2]]), None),
    "tic-tac-toe": (gt.TicTacToe(), 3),
    "mancala": (gt.Mancala(), 3),
}


def reference(shape):
    return gt.alphabeta if shape in PRUNING else gt.minimax
