"""Reading files of Othello games: PGN, or transcripts with one game on each line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gametree.games.game import override
from gametree.games.notation import replay
from gametree.games.othello import Othello, OthelloBoard

TAG = re.compile(r'\[\s*(\w+)\s+["“”]+(.*?)["“”]+\s*\]')
COMMENT = re.compile(r"\{[^{}]*\}")
VARIATION = re.compile(r"\([^()]*\)")
ANNOTATION = re.compile(r"\$\d+|[!?]+")
RESULT = re.compile(
    r"""(?<![^\s,;"(])(\*|\d\d? ?[-–:] ?\d\d?|1/2[-–]1/2|½[-–]½)[\s,;")]*\Z""",
)
FIRST_MOVE = re.compile(r"\W*(?:0?1\s*[.):]\s*)?[a-h][1-8]", re.IGNORECASE)
LATER_MOVE = re.compile(r"\W*(?!0?1\D)\d+\s*[.):]\s*[a-hp.-]", re.IGNORECASE)
LONGEST = 20_000  # characters in a record, and in a line


@dataclass
class Record:
    """One game as it is written in a file. Its moves have not been checked yet."""

    line: int  # where it starts in the file
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)

    def play(self, game: Othello) -> tuple[list[OthelloBoard], int]:
        """Its positions after each ply, and who won: 1 for Black, -1 for White, 0 for neither."""
        if sum(map(len, self.moves)) > LONGEST:
            raise ValueError(f"It has over {LONGEST:,} characters. Put each game on its own line.")
        if "fen" in self.tags:
            raise ValueError("It starts from a set-up position, and a book holds whole games.")
        text = "\n".join(self.moves)
        if self.tags:
            removed = 1
            while removed:
                text, removed = VARIATION.subn(" ", text)
        text, result = ANNOTATION.sub(" ", text), self.tags.get("result", "*")
        if written := RESULT.search(text):
            text, result = text[: written.start()], result if written[1] == "*" else written[1]
        return positions_and_winner(game, text, result)


def records(text: str) -> Iterator[Record]:
    """Split a file into its games. A mistake in one game does not affect the others."""
    text = COMMENT.sub(_remove_comment, text)
    record: Record | None = None
    after_blank = False
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()[: LONGEST + 1]
        tags = {}
        while tag := TAG.match(line := line.lstrip('" \t') if "[" in line[:3] else line):
            tags[tag[1].lower()], line = tag[2].strip(), line[tag.end() :].lstrip('" \t')
        if tags or (record and record.tags):
            line = line.partition(";")[0]
        line = line.partition("#")[0]
        if not tags and (not line.strip(' \t,;"') or line.startswith(("%", "//"))):
            after_blank = True
            continue
        if record is None or not _continues(record, tags, line, after_blank):
            if record:
                yield record
            record = Record(number)
        record.tags |= tags
        record.moves += [line] if line.strip(" \t,") and not _is_broken_tag(line) else []
        after_blank = False
    if record:
        yield record


def positions_and_winner(
    game: Othello, moves: str | Iterable[str], result: str | None
) -> tuple[list[OthelloBoard], int]:
    """Replay a game. `result`, such as `"34-30"`, is needed only if the moves stop early."""
    positions: list[OthelloBoard] = []

    def logged_result(state: OthelloBoard, move: str) -> OthelloBoard:
        positions.append(game.result(state, move))
        return positions[-1]

    end = replay(override(game, result=logged_result), moves)
    if not positions:
        raise ValueError("It has no moves.")
    # In chess, 1-0 is a win for White. Othello programs use it for either colour.
    score = re.fullmatch(r"\s*(\d\d?)\s*[-–:]\s*(\d\d?)\s*", result or "")
    stated = None
    if score and int(score[1]) + int(score[2]) > 1:
        stated = _sign(int(score[1]) - int(score[2]))
    elif result and result.startswith(("1/2", "½")):
        stated = 0
    if game.is_terminal(end):
        if stated not in (None, winner := _sign(game.utility(end))):
            found = f"{end.black.bit_count()}-{end.white.bit_count()}"
            raise ValueError(f"Its result is {result}, but its moves end {found}, Black first.")
        return positions, winner
    if stated is None:
        problem = f"{result} does not say which colour won" if score else "has no result"
        raise ValueError(
            f"It stops after {len(positions)} plies, and {problem}. "
            "Give Black's discs and White's, such as 34-30."
        )
    return positions, stated


def _continues(record: Record, tags: dict[str, str], line: str, after_blank: bool) -> bool:
    """Whether a line belongs to the record before it."""
    if tags or _is_broken_tag(line):
        return not record.moves and not tags.keys() & record.tags.keys()
    if not record.moves or LATER_MOVE.match(line) or RESULT.match(line):
        return True
    ended = RESULT.search(record.moves[-1]) or (after_blank and FIRST_MOVE.match(line))
    return bool(record.tags) and not ended


def _is_broken_tag(line: str) -> bool:
    """Whether a line is a badly written tag, such as `[Date 1977]`, and so holds no moves."""
    return re.match(r"\[[A-Za-z]{3}", line) is not None


def _remove_comment(comment: re.Match[str]) -> str:
    """What replaces a comment: its line breaks, so that the line numbers stay right.

    If it holds another game's tags, its brace was never closed. Then the text is kept.
    """
    spans_games = re.search(r'^\[\w+ "', comment[0], re.MULTILINE)
    return comment[0] if spans_games else " " + "\n" * comment[0].count("\n")


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
