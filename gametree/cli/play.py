"""`gametree play`: a game in the terminal."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable

from gametree import ConnectFour, Mancala, Nim, Othello, Pig, TicTacToe
from gametree.agents.hint import hint, signed
from gametree.agents.levels import DEFAULT_LEVEL, LEVELS, PERSON
from gametree.agents.match import Match
from gametree.agents.seating import seat
from gametree.games.game import AnyGame
from gametree.games.notation import list_moves, read_move

GAMES: dict[str, Callable[[], AnyGame]] = {
    "tictactoe": TicTacToe,
    "mancala": Mancala,
    "othello": Othello,
    "connectfour": ConnectFour,
    "nim": Nim,
    "pig": Pig,
}
HELP = "Type a move, or one of: hint, why, undo, new, quit."


def run(parser: ArgumentParser, argv: list[str]) -> int:
    who = list_moves([PERSON, *LEVELS])
    parser.add_argument("game", metavar="GAME", help=list_moves(list(GAMES)))
    parser.add_argument(
        "--opponent", "--level", default=DEFAULT_LEVEL, help=f"{who} (default: %(default)s)"
    )
    parser.add_argument("--player", default=PERSON, help="a level, to watch two programs play")
    parser.add_argument("--side", help="your side: first (default), second, or a name such as O")
    parser.add_argument("--position", help="where to start, such as 'XO. .X. ...'")
    parser.add_argument("--seed", type=int, help="fixes the dice and the random level")
    parser.epilog = HELP
    args = parser.parse_args(argv)
    game = _game(args.game)
    match, _ = seat(
        game, args.position, player=args.player, opponent=args.opponent, side=args.side,
        seed=args.seed,
    )  # fmt: skip
    if not match.watching:
        _say(HELP)
    try:
        while _take_turn(match):
            pass
    except EOFError:
        _say("")
    return 0


def _game(name: str) -> AnyGame:
    key = re.sub(r"[\s_-]", "", name).lower().replace("4", "four")
    if key not in GAMES:
        raise ValueError(f"There is no game {name!r}. Choose {list_moves(list(GAMES))}.")
    return GAMES[key]()


def _take_turn(match: Match) -> bool:
    """Show the board and get it changed. Say whether to go on."""
    board = str(match.state)
    _say(f"\n{board}" if match.status[:-1] in board else f"\n{board}\n{match.status}")
    if match.automatic:
        match.advance()
        _say(match.tell(match.turns[-1]))
        return True
    if match.watching:
        return False
    while True:
        prompt = list_moves(match.choices or ["why", "undo", "new", "quit"])
        line = input(f"{prompt}> ").strip("\ufeff \t\r")
        if line.lower() in ("quit", "q", "exit"):
            return False
        try:
            if _obey(match, line):
                return True
        except ValueError as error:
            _say(str(error))


def _obey(match: Match, line: str) -> bool:
    """Carry out what a person typed, and say whether the board changed."""
    match line.lower():
        case "" | "help" | "?":
            _say(HELP)
        case "hint" | "h":
            advice = hint(match.game, match.state)
            _say(advice.meaning)
            for move, value in zip(match.choices, advice.values, strict=True):
                _say(f"{move!s:>8}  {signed(value):>5}{'  best' if value == advice.best else ''}")
        case "why" | "why?" | "w":
            _say(match.why()[2])
        case "undo" | "u":
            match.undo()
            return True
        case "new":
            match.rewind()
            return True
        case _:
            match.play(read_move(match.game, match.state, line))
            return True
    return False


def _say(text: str) -> None:
    """Print, even to a console or a file that lacks some of the characters."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.replace("−", "-").encode(encoding, "replace").decode(encoding), flush=True)
