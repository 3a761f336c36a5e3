"""A match as the browser draws it. `static/board.js` and `static/move-list.js` have the fields."""

from gametree.matches.match import Match, Turn
from gametree.view.glyph import Json, as_image


def position(match: Match) -> Json:
    game, state = match.game, match.state
    svg = game.draw(state, match.turns[-1].move if match.turns else None)
    return {
        **(as_image(svg) if svg else {"picture": None, "aspect": 1}),
        "foreign": not str(game.draw.__module__).startswith("gametree."),
        "text": str(state),
    }


def played(match: Match, turn: Turn, link: str | None) -> Json:
    return {"player": match.name(turn.player), "move": str(turn.move), "link": link}
