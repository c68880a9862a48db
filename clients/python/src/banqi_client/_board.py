"""Follows the board from ply to ply. Which plies are legal is left to the server."""

import re
from collections import Counter

from ._errors import ProtocolError

PIECES = "KGGMMRRNNCCPPPPPkggmmrrnnccppppp"
SQUARES = tuple(file + rank for rank in "12345678" for file in "abcd")
FLIP = re.compile(r"([a-d][1-8])\(([KGMRNCPkgmrncp])\)")
STEP = re.compile(r"([a-d][1-8])-([a-d][1-8])")


class Board:
    def __init__(self) -> None:
        self.squares = dict.fromkeys(SQUARES, "X")
        self.pool = Counter(PIECES)
        self.plies: list[str] = []

    def play(self, ply: str) -> None:
        if (flip := FLIP.fullmatch(ply)) and self.squares.get(flip[1]) == "X":
            self.squares[flip[1]] = flip[2]
            self.pool[flip[2]] -= 1
        elif (step := STEP.fullmatch(ply)) and self.squares.get(step[1], "X") != "X":
            self.squares[step[2]] = self.squares.pop(step[1])
        else:
            raise ProtocolError(f"it announced {ply[:20]!r}, which cannot be played")
        self.plies.append(ply)

    def side_to_move(self) -> str:
        if not self.plies:
            return "-"
        first_piece = self.plies[0][3]  # The first ply is a flip, such as "d1(g)".
        first_is_on_turn = len(self.plies) % 2 == 0
        if first_piece.isupper():
            return "r" if first_is_on_turn else "b"
        return "b" if first_is_on_turn else "r"

    def position(self) -> str:
        ranks = "/".join(
            "".join(self.squares.get(file + rank, ".") for file in "abcd") for rank in "87654321"
        )
        ranks = re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)
        return f"{ranks} {self.side_to_move()} {''.join(self.pool.elements()) or '-'}"
