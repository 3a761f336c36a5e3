"""Games as people write them down: PGN, or transcripts with one game to a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gametree.games.game import override
from gametree.games.notation import replay
from gametree.games.othello import Othello, OthelloBoard

TAG = re.compile(r'\[\s*(\w+)\s+["“”]+(.*?)["“”]+\s*\]')
COMMENT = re.compile(r"\{[^{}]*\}")
VARIATION = re.compile(r"\([^()]*\)")
MARKS = re.compile(r"\$\d+|[!?]+")
RESULT = re.compile(
    r"""(?<![^\s,;"(])(\*|\d\d? ?[-–:] ?\d\d?|1/2[-–]1/2|½[-–]½)[\s,;")]*\Z""",
)
FIRST_MOVE = re.compile(r"\W*(?:0?1\s*[.):]\s*)?[a-h][1-8]", re.IGNORECASE)
LATER_MOVE = re.compile(r"\W*(?!0?1\D)\d+\s*[.):]\s*[a-hp.-]", re.IGNORECASE)
LONGEST = 20_000  # characters in a record, and in a line


@dataclass
class Record:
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
        text, result = MARKS.sub(" ", text), self.tags.get("result", "*")
        if written := RESULT.search(text):
            text, result = text[: written.start()], result if written[1] == "*" else written[1]
        return positions_and_winner(game, text, result)


def records(text: str) -> Iterator[Record]:
    """Split a file into its games. A fault in one of them stays in that one."""
    text = COMMENT.sub(_blank, text)
    record: Record | None = None
    gap = False
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()[: LONGEST + 1]
        tags = {}
        while tag := TAG.match(line := line.lstrip('" \t') if "[" in line[:3] else line):
            tags[tag[1].lower()], line = tag[2].strip(), line[tag.end() :].lstrip('" \t')
        if tags or (record and record.tags):
            line = line.partition(";")[0]
        line = line.partition("#")[0]
        if not tags and (not line.strip(' \t,;"') or line.startswith(("%", "//"))):
            gap = True
            continue
        if record is None or not _continues(record, tags, line, gap):
            if record:
                yield record
            record = Record(number)
        record.tags |= tags
        record.moves += [line] if line.strip(" \t,") and not _is_broken_tag(line) else []
        gap = False
    if record:
        yield record


def positions_and_winner(
    game: Othello, moves: str | Iterable[str], result: str | None
) -> tuple[list[OthelloBoard], int]:
    """Replay a game. `result`, such as `"34-30"`, is needed only if the moves stop early."""
    positions: list[OthelloBoard] = []

    def step(state: OthelloBoard, move: str) -> OthelloBoard:
        positions.append(game.result(state, move))
        return positions[-1]

    end = replay(override(game, result=step), moves)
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
        said = f"{result} does not say which colour won" if score else "has no result"
        raise ValueError(
            f"It stops after {len(positions)} plies, and {said}. "
            "Give Black's discs and White's, such as 34-30."
        )
    return positions, stated


def _continues(record: Record, tags: dict[str, str], line: str, gap: bool) -> bool:
    """Whether a line belongs to the record before it."""
    if tags or _is_broken_tag(line):
        return not record.moves and not tags.keys() & record.tags.keys()
    if not record.moves or LATER_MOVE.match(line) or RESULT.match(line):
        return True
    ended = RESULT.search(record.moves[-1]) or (gap and FIRST_MOVE.match(line))
    return bool(record.tags) and not ended


def _is_broken_tag(line: str) -> bool:
    """A tag that is not well formed, such as `[Date 1977]`, holds no moves."""
    return re.match(r"\[[A-Za-z]{3}", line) is not None


def _blank(comment: re.Match[str]) -> str:
    """Keep the line numbers. A brace that is never closed must not swallow the next game."""
    spans_games = re.search(r'^\[\w+ "', comment[0], re.MULTILINE)
    return comment[0] if spans_games else " " + "\n" * comment[0].count("\n")


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
