"""A finished game, to go through move by move."""

from collections.abc import Iterable
from typing import Any

from anywidget import AnyWidget
from traitlets import Int, List, validate

from gametree.games.game import AnyGame
from gametree.matches.match import Match
from gametree.matches.position import played, position
from gametree.view.glyph import Json
from gametree.view.html import bundle


class Replay(AnyWidget):
    """Shows `moves` played from `state`. `step` is how many of them have been made."""

    _esm = bundle("replay-widget.js")
    _css = bundle("board.css")

    step = Int(0).tag(sync=True)
    _frames = List[Json]().tag(sync=True)
    _moves = List[Json]().tag(sync=True)

    def __init__(self, game: AnyGame, state: Any, moves: Iterable[Any], **options: Any) -> None:
        match = Match(game, state)
        frames = [_frame(match)]
        for number, move in enumerate(moves, 1):
            try:
                match.play(move)
            except ValueError as error:
                raise ValueError(f"Move {number}: {error}") from None
            frames.append(_frame(match))
        self._length = len(frames)
        links = [played(match, turn, "Go to this move") for turn in match.turns]
        super().__init__(_frames=frames, _moves=links, **options)

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        step: int = proposal["value"]
        if not -self._length <= step < self._length:
            raise ValueError(f"There is no step {step}. They run from 0 to {self._length - 1}.")
        return step % self._length

    def __repr__(self) -> str:
        return f"<Replay at move {self.step} of {self._length - 1}>"


def _frame(match: Match) -> Json:
    news = match.tell(match.turns[-1]) if match.turns else ""
    return {"position": position(match), "news": news, "status": match.status}
