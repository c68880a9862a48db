"""Checks that a finished game was dealt as the server promised."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, TypeAlias

from ._board import FLIP, PIECES, SQUARES, Board
from ._wire import Message, items, malformed, optional

Nonces: TypeAlias = tuple[str, str]
Verdict: TypeAlias = tuple[Literal["passed", "withheld", "failed"], str | None]


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="replace")).digest()


def commitment(secret: str) -> str:
    return _digest(secret).hex()


def _shuffled(pieces: str, prefix: str) -> list[str]:
    order = sorted(range(len(pieces)), key=lambda number: _digest(f"{prefix}{number}"))
    return [pieces[number] for number in order]


def derive(
    secret: str, nonces: Nonces, start: str | None = None, forced: Sequence[str] = ()
) -> str:
    """The deal of a game that starts from `start`, and whose first plies are `forced`."""
    prefix = f"{secret}:{nonces[0]}:{nonces[1]}:"
    usual = _shuffled(PIECES, prefix)

    # Only the flips are played, so that each piece stays on the square where it started.
    board = Board(start)
    for flip in filter(FLIP.fullmatch, forced):
        board.play(flip)
    layout = "".join(board.squares.get(square, "-") for square in SQUARES)
    if all(shown in ("X", dealt) for shown, dealt in zip(layout, usual, strict=True)):
        return "".join(usual)

    captured = Counter(PIECES) - Counter(layout) - board.pool
    groups = {
        mark: iter(_shuffled("".join(pieces.elements()), f"{prefix}{layout}:"))
        for mark, pieces in [("X", board.pool), ("-", captured)]
    }
    return "".join(next(groups[cell], "?") if cell in groups else cell for cell in layout)


def read_nonces(message: Message) -> Nonces | None:
    if message.get("nonces") is None:
        return None
    nonces = items(message, "nonces", str)
    if len(nonces) != 2:
        raise malformed("nonces")
    return nonces[0], nonces[1]


@dataclass(kw_only=True)
class Promise:
    """What the server has bound itself to in one game."""

    commitment: str
    is_independent: bool
    """Paired and seeded deals ignore nonces, and may withhold the secret."""
    seat: Literal["first", "second"]
    own_nonce: str | None
    """None if the game had begun before this client came to it."""
    nonces: Nonces | None
    """The nonces as they were first announced."""
    start: str | None = None
    opening_plies: int = 0

    def check(self, seen: Sequence[str], end: Message) -> Verdict:
        """`seen` are the plies that were told during the game, and `end` is its `game_end`."""
        secret = optional(end, "secret", str)
        nonces = read_nonces(end)
        if secret is None or nonces is None:
            # A restart under `durability = "game"` aborts a game without revealing its secret.
            is_void = end.get("reason") == "aborted" and end.get("result") == "*"
            if self.is_independent and seen[self.opening_plies :] and not is_void:
                return "failed", "the secret was not revealed"
            return "withheld", None

        if commitment(secret) != self.commitment:
            return "failed", "the secret does not match the commitment"
        if self.nonces not in (None, nonces):
            return "failed", "the nonces changed during the game"

        deal = derive(secret, nonces, self.start, seen[: self.opening_plies])
        flips = filter(None, map(FLIP.fullmatch, [*seen, *items(end, "plies", str)]))
        if any(deal[SQUARES.index(flip[1])] != flip[2] for flip in flips):
            return "failed", "a flip does not match the deal"
        if end.get("deal") not in (None, deal):
            return "failed", "the stated deal does not follow from the secret"

        used = nonces[0 if self.seat == "first" else 1]
        if self.is_independent and self.own_nonce not in (None, used):
            return "failed", (
                "this client's nonce was not used, which is right only if an earlier login sent one"
            )
        return "passed", None
