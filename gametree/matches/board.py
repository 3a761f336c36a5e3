"""The widgets that show a match: a board to play on, and the replay of a finished game.

An agent moves only when the browser asks it to, one move at a time. So each move is on the
screen before the next one is made, and nothing runs if there is no browser.
"""

from collections.abc import Callable, Iterable
from importlib.resources import files
from traceback import extract_tb
from typing import Any

from ipywidgets import VBox
from traitlets import Dict, Int, List, validate

from gametree.games.game import CHANCE, MAX, MIN, AnyGame
from gametree.matches.match import Hint, Match, Opponents, Turn, hint
from gametree.text import show_signed
from gametree.trace.trace import Trace
from gametree.view.html import Html, bundle, image, tag
from gametree.view.nodes import Json, as_image
from gametree.view.still import still_html
from gametree.view.widget import Widget

SIDES = (MAX, MIN)
STILL_HEIGHT = 240  # pixels


class Playing(VBox):  # type: ignore[misc]
    """A game being played. It has the current `state`, the `moves` so far and the open `trace`."""

    def __init__(self, match: Match, opponents: Opponents) -> None:
        self._match, self._opponents = match, opponents
        self._version = 0
        self._paused = False
        self._hint: Hint | None = None
        self._why: tuple[int, Trace | None, str] | None = None
        self._board = Board(self._describe(), self._on_request)
        super().__init__([self._board])

    @property
    def state(self) -> Any:
        return self._match.state

    @property
    def moves(self) -> list[Any]:
        return [turn.move for turn in self._match.turns]

    @property
    def trace(self) -> Trace | None:
        """The search that "Why?" is showing."""
        return self._why[1] if self._why else None

    def _on_request(self, request: Json) -> None:
        """Carry out a request from the browser, and send back the new situation."""
        # A move for an older version of the board is ignored. Otherwise a double click, or a
        # second view of this board, would move twice.
        if request["do"] not in ("play", "advance") or request["version"] == self._version:
            self._version += 1
            try:
                self._handle(request)
                situation = self._describe()
            except (Exception, KeyboardInterrupt, SystemExit) as error:
                situation = self._after_failure(error, request["do"] == "advance")
            self._board._situation = situation

    def _handle(self, request: Json) -> None:
        match, action = self._match, request["do"]
        old_hint, self._hint = self._hint, None
        if action == "hint":
            self._hint = None if old_hint or not match.choices else hint(match.game, match.state)
        elif action == "why":
            self._hint, turn = old_hint, request.get("turn")
            close = self._why and turn in (None, self._why[0])
            self._show_why(None if close else match.why(turn))
            self._paused = match.automatic and (self._paused or not close)
        elif action == "pause":
            self._paused = not self._paused
        else:
            self._show_why(None)
            self._paused = action == "undo" and match.watching
            self._change_match(action, request)

    def _change_match(self, action: str, request: Json) -> None:
        match = self._match
        match action:
            case "play":
                match.play(match.choices[request["move"]])
            case "advance":
                match.advance()
            case "undo":
                match.undo()
            case "restart":
                match.rewind()
            case "swap":
                match.seats = {MAX: match.seats[MIN], MIN: match.seats[MAX]}
            case "seat":
                match.seats[SIDES[request["side"]]] = self._opponents[request["seat"]]

    def _show_why(self, why: tuple[int, Trace | None, str] | None) -> None:
        """Show the stepper for an explanation. `None` closes the one that is open."""
        old = self.children[1:]
        trace = why[1] if why else None
        steppers = [] if trace is None else [trace.show(step=-1)]  # the end has all the values
        self.children: tuple[Widget, ...] = (self._board, *steppers)
        self._why = why
        for stepper in old:
            stepper.close()

    def _after_failure(self, error: BaseException, automatic: bool) -> Json:
        """The situation with an error message. Jupyter shows no error from a widget's callback."""
        match, message = self._match, _error_message(error)
        if automatic:
            self._paused = True
            message = f"{self._board._situation['mover']} could not move. {message}"
        try:
            return self._describe() | {"error": message}
        except Exception:  # the game cannot show this position, so take back the last move
            match.rewind(len(self._board._situation["moves"]))
            shown: Json = self._board._situation
            return shown | {"version": self._version, "paused": self._paused, "error": message}

    def _describe(self) -> Json:
        """The whole situation, as the browser needs it."""
        match = self._match
        names = {id(agent): name for name, agent in self._opponents.items()}
        choices: list[Json] = [{"name": str(move)} for move in match.choices]
        if self._hint:
            for choice, value in zip(choices, self._hint.values, strict=True):
                choice |= {"value": show_signed(value), "best": value == self._hint.best}
        mover, status = match.game.to_move(match.state), match.status
        if match.automatic and mover != CHANCE and not self._paused:
            status = f"{status[:-1]}: thinking…"
        return {
            "version": self._version,
            "position": position_data(match),
            "choices": choices,
            "moves": [
                turn_data(match, t, "Why this move?" if t.has_reason else None) for t in match.turns
            ],
            "sides": [{"name": match.name(s), "seat": names[id(match.seats[s])]} for s in SIDES],
            "seats": list(self._opponents),
            "mover": match.name(mover),
            "news": match.news,
            "status": status,
            "hint": self._hint.meaning if self._hint else "",
            "error": "",
            "why": self._why[2] if self._why else "",
            "explained": self._why[0] if self._why else None,
            "automatic": match.automatic,
            "paused": self._paused,
            "watching": match.watching,
            "canUndo": match.undo_point is not None,
        }

    def _repr_mimebundle_(self, **options: Any) -> Any:
        still = still_html(_board_picture(self._board._situation["position"]))
        return super()._repr_mimebundle_(**options) | {"text/plain": repr(self), "text/html": still}

    def __repr__(self) -> str:
        return f"{self.state}\n{self._match.status}"


class Board(Widget):
    """The board and its buttons. `Playing` puts a stepper below it to answer "Why?"."""

    _esm = bundle("play-widget.js")
    _css = bundle("board.css")

    _situation = Dict().tag(sync=True)  # `static/play-widget.js` has the fields

    def __init__(self, situation: Json, on_request: Callable[[Json], None]) -> None:
        self._on_request = on_request
        super().__init__(_situation=situation)

    def _answer(self, request: Json) -> Json:
        self._on_request(request)
        return {}


class Replay(Widget):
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
        links = [turn_data(match, turn, "Go to this move") for turn in match.turns]
        super().__init__(_frames=frames, _moves=links, **options)

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        step: int = proposal["value"]
        if not -self._length <= step < self._length:
            raise ValueError(f"There is no step {step}. They run from 0 to {self._length - 1}.")
        return step % self._length

    def _still(self) -> Json:
        """The end of the game, which says more than its start."""
        last = self._frames[-1]
        picture = tag("div", _board_picture(last["position"]), tag("p", last["status"]))
        return {"text/html": str(picture)}

    def __repr__(self) -> str:
        return f"<Replay at move {self.step} of {self._length - 1}>"


def position_data(match: Match) -> Json:
    """What the browser needs to draw the current position."""
    game, state = match.game, match.state
    svg = game.draw(state, match.turns[-1].move if match.turns else None)
    return {
        **(as_image(svg) if svg else {"picture": None, "aspect": 1}),
        "foreign": not str(game.draw.__module__).startswith("gametree."),
        "text": str(state),
    }


def _board_picture(position: Json) -> Html:
    """A still picture of what `position_data` gave, or its text if the game draws none."""
    if position["picture"] is None:
        return tag("pre", position["text"])
    width = str(round(STILL_HEIGHT * position["aspect"]))
    return image(position["picture"].encode(), "image/svg+xml", alt=position["text"], width=width)


def turn_data(match: Match, turn: Turn, link: str | None) -> Json:
    """What the browser needs to list a move. `link` is the tooltip, if it can be clicked."""
    return {"player": match.name(turn.player), "move": str(turn.move), "link": link}


def _frame(match: Match) -> Json:
    """What a replay shows at one step."""
    news = match.describe(match.turns[-1]) if match.turns else ""
    return {"position": position_data(match), "news": news, "status": match.status}


def _error_message(error: BaseException) -> str:
    """An error's message, with the lines of the user's own code that it came from, if any."""
    package_folder = str(files("gametree"))
    frames = [
        f for f in extract_tb(error.__traceback__) if not f.filename.startswith(package_folder)
    ]
    if not frames and isinstance(error, ValueError):
        return str(error)
    places = [f"\n  in {f.name}, line {f.lineno}: {f.line}" for f in frames[-3:]]
    return f"{type(error).__name__}: {error}".removesuffix(": ") + "".join(places)
