"""Pig, with a limit on turns so that it ends. A move is "roll" or "hold", or a die's face."""

import re
from typing import NamedTuple

from gametree.games import pig_picture as pictures
from gametree.games.game import CHANCE, MAX, MIN, Game, Player
from gametree.games.positions import tidy
from gametree.options import whole_number

NAMES = {MAX: "Pink", MIN: "Blue"}
ROLL, HOLD, FACES = "roll", "hold", (1, 2, 3, 4, 5, 6)
MOST_POINTS, MOST_TURNS = 100, 10


class PigBoard(NamedTuple):
    """A position: the points that `pink` and `blue` have banked, and the `pot` at stake."""

    pink: int
    blue: int
    pot: int
    turns_left: int  # both players' together, this one included
    rolling: bool  # the die is in the air
    goal: int

    @property
    def player(self) -> Player:
        """Whose turn it is, also while the die is in the air."""
        return MIN if self.turns_left % 2 else MAX

    @property
    def over(self) -> bool:
        return not self.turns_left or self.pink >= self.goal or self.blue >= self.goal

    def score(self, player: Player) -> int:
        return {MAX: self.pink, MIN: self.blue}[player]

    def turns(self, player: Player) -> int:
        """How many turns a player has yet to finish."""
        return (self.turns_left + (player == MIN)) // 2

    def __str__(self) -> str:
        doing = f"{NAMES[self.player]} {'is rolling' if self.rolling else 'to move'}"
        return (
            f"Pink {self.pink}, Blue {self.blue}, pot {self.pot}, turns left {self.turns_left}\n"
            + ("The game is over" if self.over else doing)
        )

    def __repr__(self) -> str:
        return f"<{self.pink} {self.blue} {self.pot} {self.turns_left}{' rolling' * self.rolling}>"

    def _repr_svg_(self) -> str:
        return pictures.draw_board(self, None, ())


class Pig(Game[PigBoard, str | int]):
    """Roll a die as often as you dare. A 2 to 6 goes into the pot; a 1 loses the pot and the turn.

    Hold to bank the pot and end your turn. Reaching `goal`, pot included, wins at once. After
    `turns` turns each, the higher score wins. Pink moves first and is MAX.

    >>> game = Pig()
    >>> state = game.after("roll 6 roll 4 hold roll 5")
    >>> print(state)
    Pink 10, Blue 0, pot 5, turns left 3
    Blue to move
    >>> game.actions(state), game.to_move(game.result(state, "roll"))
    (('roll', 'hold'), CHANCE)
    """

    def __init__(self, goal: int = 40, turns: int = 2) -> None:
        self.goal = whole_number("goal", goal, 1, MOST_POINTS)
        self.turns = whole_number("turns", turns, 1, MOST_TURNS)
        self.initial = PigBoard(0, 0, 0, 2 * self.turns, False, self.goal)

    def __repr__(self) -> str:
        return f"Pig(goal={self.goal}, turns={self.turns})"

    def to_move(self, state: PigBoard) -> Player:
        return CHANCE if state.rolling else state.player

    def actions(self, state: PigBoard) -> tuple[str | int, ...]:
        if state.over:
            return ()
        if state.rolling:
            return FACES
        return (ROLL, HOLD) if state.pot else (ROLL,)

    def result(self, state: PigBoard, move: str | int) -> PigBoard:
        if move not in self.actions(state):
            raise self._illegal(state, move)
        pink, blue, pot, turns_left, _, goal = state
        if move == ROLL:
            return PigBoard(pink, blue, pot, turns_left, True, goal)
        if move != HOLD:
            pot = 0 if move == 1 else pot + int(move)
            if pot and state.score(state.player) + pot < goal:
                return PigBoard(pink, blue, pot, turns_left, False, goal)
        pink, blue = (pink + pot, blue) if state.player == MAX else (pink, blue + pot)
        return PigBoard(pink, blue, 0, turns_left - 1, False, goal)

    def is_terminal(self, state: PigBoard) -> bool:
        return state.over

    def utility(self, state: PigBoard) -> int:
        return (state.pink > state.blue) - (state.pink < state.blue)

    def evaluate(self, state: PigBoard) -> float:
        """Pink's lead with the pot, squeezed to lie between -1 and 1."""
        lead = state.pink - state.blue + state.player * state.pot
        return round(lead / (abs(lead) + 10), 2)

    def parse(self, text: str) -> PigBoard:
        """Read Pink's score, Blue's, the pot and the turns left, such as `"10 0 5 3"`."""
        text = tidy(text)
        shape = r"<?(?:PINK )?(\d+) (?:BLUE )?(\d+) (?:POT )?(\d+) (?:TURNS LEFT )?(\d+)"
        ending = r"(?: (?:(PINK|BLUE) (?:TO MOVE|IS ROLLING)|ROLLING|THE GAME IS OVER))?>?"
        if not (found := re.fullmatch(shape + ending, re.sub(r"[\s,/]+", " ", text))):
            raise ValueError(
                f"{text!r:.40} is not a position. Give Pink's score, Blue's, the pot, and the "
                "turns left for both together, like '10 0 5 3'."
            )
        pink, blue, pot, left = map(int, found.groups()[:4])
        whole_number("The turns left", left, 0, 2 * self.turns)
        state = PigBoard(pink, blue, pot, left, "ROLLING" in text, self.goal)
        name = NAMES[state.player]
        if found[5] and found[5] != name.upper():
            raise ValueError(f"With {left} turns left it is {name}'s turn.")
        if pot and state.score(state.player) + pot >= self.goal:
            raise ValueError(f"A pot of {pot} would already have won for {name}. Make it smaller.")
        if state.over and (pot or state.rolling):
            raise ValueError("That game is over, so it can have no pot and no die in the air.")
        return state

    def draw(self, state: PigBoard, last: str | int | None = None) -> str:
        return pictures.draw_board(state, last, self.actions(state))

    def _thumbnail(self, state: PigBoard, last: str | int | None = None) -> str:
        return pictures.draw_thumbnail(state)

    def _player_name(self, player: Player) -> str:
        return NAMES.get(player, "Chance")
