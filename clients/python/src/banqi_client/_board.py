"""Follows the board from ply to ply. Which plies are legal is left to the server."""

import re
from collections import Counter

from ._errors import ProtocolError
from ._wire import malformed

PIECES = "KGGMMRRNNCCPPPPPkggmmrrnnccppppp"
SQUARES = tuple(file + rank for rank in "12345678" for file in "abcd")
FLIP = re.compile(r"([a-d][1-8])\(([KGMRNCPkgmrncp])\)")
STEP = re.compile(r"([a-d][1-8])-([a-d][1-8])")
POSITION = re.compile(r"([KGMRNCPkgmrncpX1-4/]+) ([rb-]) ([KGMRNCPkgmrncp]+|-)")


class Board:
    def __init__(self, start: str | None = None) -> None:
        """`start` is the position before the first ply, unless that is the usual one."""
        self.squares = dict.fromkeys(SQUARES, "X")
        self.pool = Counter(PIECES)
        self.plies: list[str] = []
        self._first_side = "-"
        if start is not None:
            self._set_up(start)

    def _set_up(self, start: str) -> None:
        parts = POSITION.fullmatch(start)
        cells = re.sub("[1-4]", lambda gap: "." * int(gap[0]), parts[1]) if parts else ""
        ranks = cells.split("/")
        if not parts or [len(rank) for rank in ranks] != [4] * 8:
            raise malformed("start")

        by_square = zip(SQUARES, "".join(reversed(ranks)), strict=True)
        self.squares = {square: cell for square, cell in by_square if cell != "."}
        self.pool = Counter({piece: parts[3].count(piece) for piece in PIECES})
        self._first_side = parts[2]

    def play(self, ply: str) -> None:
        if (flip := FLIP.fullmatch(ply)) and self.squares.get(flip[1]) == "X":
            self.squares[flip[1]] = flip[2]
            self.pool[flip[2]] -= 1
            if self._first_side == "-":
                self._first_side = "r" if flip[2].isupper() else "b"
        elif (step := STEP.fullmatch(ply)) and self.squares.get(step[1], "X") != "X":
            self.squares[step[2]] = self.squares.pop(step[1])
        else:
            raise ProtocolError(f"it announced {ply[:20]!r}, which cannot be played")
        self.plies.append(ply)

    def side_to_move(self) -> str:
        if len(self.plies) % 2 == 0:
            return self._first_side
        return "b" if self._first_side == "r" else "r"

    def position(self) -> str:
        ranks = "/".join(
            "".join(self.squares.get(file + rank, ".") for file in "abcd") for rank in "87654321"
        )
        ranks = re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)
        return f"{ranks} {self.side_to_move()} {''.join(self.pool.elements()) or '-'}"
