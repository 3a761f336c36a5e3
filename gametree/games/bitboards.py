"""Othello's moves, worked out on bitboards.

A bitboard is a set of squares held in an integer: a1 is bit 0, b1 is bit 1, a2 is bit 8. Smaller
boards use the top left corner of the same 8×8 grid. Shifting by 1, 8, 7 or 9 moves every square
of the set one step along a row, a column or a diagonal, all at once.
"""

SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
BIT = {square: 1 << place for place, square in enumerate(SQUARES)}
BOARD = {size: sum((1 << size) - 1 << 8 * row for row in range(size)) for size in (4, 6, 8)}
INNER = 0x7E7E7E7E7E7E7E7E  # columns b to g: a run kept to these cannot wrap round an edge


def squares(bitboard: int) -> list[str]:
    """The names of the squares in a set, row by row."""
    names = []
    while bitboard:
        lowest = bitboard & -bitboard
        names.append(SQUARES[lowest.bit_length() - 1])
        bitboard ^= lowest
    return names


def legal_moves(own: int, other: int, size: int) -> int:
    """The squares on which the owner of the discs `own` could play."""
    reached, inner = 0, other & INNER
    for step, between in ((1, inner), (8, other), (7, inner), (9, inner)):
        run = own
        while run := run << step & between:
            reached |= run << step
        run = own
        while run := run >> step & between:
            reached |= run >> step
    return reached & (BOARD[size] ^ own ^ other)


def anyone_can_move(black: int, white: int, size: int) -> bool:
    empty = BOARD[size] ^ black ^ white
    # Nearly always, some column has a disc of each colour and then a gap. That is a move.
    pairs = black << 8 & white | white << 8 & black
    if (pairs << 8 | pairs >> 16) & empty:
        return True
    return bool(legal_moves(black, white, size) or legal_moves(white, black, size))


def flips(own: int, other: int, square: int) -> int:
    """The discs that turn over when the owner of `own` plays on an empty square (a single bit)."""
    flipped = 0
    for neighbour, beyond in RAYS[square]:
        if neighbour & other:
            run = neighbour
            for bit in beyond:
                if not bit & other:
                    if bit & own:
                        flipped |= run
                    break
                run |= bit
    return flipped


def _rays(place: int) -> list[tuple[int, list[int]]]:
    """The lines out from a square that are long enough to flip: the first bit, and the rest."""
    row, column = divmod(place, 8)
    rays = []
    for down, right in ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)):
        line = [(row + n * down, column + n * right) for n in range(1, 8)]
        bits = [1 << 8 * r + c for r, c in line if 0 <= r < 8 and 0 <= c < 8]
        if len(bits) > 1:
            rays.append((bits[0], bits[1:]))
    return rays


RAYS = {1 << place: _rays(place) for place in range(64)}
