"""One open game: what the server has said of it, and what it has yet to hear."""

import secrets
from dataclasses import dataclass
from typing import Literal

from ._board import Board
from ._bot import Rules, Turn
from ._deal import Promise, read_nonces
from ._errors import ProtocolError
from ._reports import Outcome
from ._wire import Message, field, items, malformed, optional

COLORS: dict[str, Literal["red", "black"]] = {"r": "red", "b": "black"}
SEATS: dict[str, Literal["first", "second"]] = {"first": "first", "second": "second"}


@dataclass
class _ConnectionState:
    """What has passed about a game on the current connection."""

    has_sent_ready: bool = False
    has_resigned: bool = False
    prompt: int | None = None
    """The ply that the server waits for."""


class Game:
    def __init__(self, start: Message) -> None:
        seat = SEATS.get(field(start, "seat", str))
        if seat is None:
            raise malformed("seat")
        rules = field(start, "rules", dict)
        nonces = read_nonces(start)

        self.id = field(start, "game", int)
        self._seat = seat
        self._opponent = field(start, "opponent", str)
        self._rules = Rules(
            no_progress=field(rules, "no_progress", int), repetition=field(rules, "repetition", str)
        )
        self._increment = field(start, "increment_ms", int) / 1000
        self._lag = field(start, "lag_ms", int) / 1000
        move_time_ms = optional(start, "move_time_ms", int)
        self._move_time = None if move_time_ms is None else move_time_ms / 1000
        self._promise = Promise(
            commitment=field(start, "commitment", str),
            is_independent=field(start, "deals", str) == "independent",
            seat=seat,
            own_nonce=None if nonces else secrets.token_hex(16),
            nonces=nonces,
            start=optional(start, "start", str),
            opening_plies=optional(start, "opening_plies", int) or 0,
        )

        self._board = Board(self._promise.start)
        self._last_prompted_ply = 0
        # The bot's latest answer of each type, kept to be sent again after a lost connection.
        self._answers: dict[str, Message] = {}
        self._connection: _ConnectionState | None = None
        self.rejoin(start)

    def disconnect(self) -> None:
        self._connection = None

    def rejoin(self, start: Message) -> bool:
        """Catches up with a `game_start`, unless it tells of another game with the same id."""
        plies = items(start, "plies", str)
        known = tuple(self._board.plies)
        if start.get("commitment") != self._promise.commitment or plies[: len(known)] != known:
            return False
        for ply in plies[len(known) :]:
            self._board.play(ply)
        self.begin(start)
        self._connection = _ConnectionState()
        return True

    def begin(self, message: Message) -> None:
        self._promise.nonces = self._promise.nonces or read_nonces(message)

    def moved(self, message: Message) -> None:
        self._board.play(field(message, "move", str))

    def prompt(self, message: Message) -> Turn | None:
        """Takes a `your_turn`, and returns the turn unless the bot has had it already."""
        board = self._board
        position = field(message, "position", str)
        ply = field(message, "ply", int)
        if position != board.position() or ply != len(board.plies) + 1:
            raise ProtocolError(f"the position of game {self.id} does not follow from its plies")

        if self._connection:
            self._connection.prompt = ply
        if ply == self._last_prompted_ply:
            return None
        self._last_prompted_ply = ply

        clock = field(message, "clock", dict)
        other = "second" if self._seat == "first" else "first"
        return Turn(
            legal=items(message, "legal", str),
            board=dict(board.squares),
            pool=dict(board.pool),
            color=COLORS.get(board.side_to_move()),
            position=position,
            plies=tuple(board.plies),
            time_left=field(clock, f"{self._seat}_ms", int) / 1000,
            opponent_time_left=field(clock, f"{other}_ms", int) / 1000,
            increment=self._increment,
            lag=self._lag,
            rules=self._rules,
            game=self.id,
            seat=self._seat,
            opponent=self._opponent,
            start=self._promise.start,
            opening_plies=self._promise.opening_plies,
            move_time=self._move_time,
        )

    def answer(self, answer: Message) -> None:
        """Keeps a `ready`, a `move` or a `resign` until it is due."""
        self._answers[answer["type"]] = {**answer, "game": self.id}

    def due(self) -> Message | None:
        """The answer that the bot has given and the server now waits for."""
        connection = self._connection
        answers = self._answers
        if connection is None or connection.has_resigned:
            return None
        if "resign" in answers:
            connection.has_resigned = True
            return answers["resign"]
        if "ready" in answers and not connection.has_sent_ready:
            connection.has_sent_ready = True
            return {**answers["ready"], "nonce": self._promise.own_nonce}
        if "move" in answers and answers["move"]["ply"] == connection.prompt:
            connection.prompt = None
            return answers["move"]
        return None

    def end(self, end: Message) -> Outcome:
        deal_check, deal_fault = self._promise.check(self._board.plies, end)
        return Outcome(
            game=self.id,
            seat=self._seat,
            opponent=self._opponent,
            result=field(end, "result", str),
            reason=field(end, "reason", str),
            note=optional(end, "note", str),
            plies=items(end, "plies", str),
            deal_check=deal_check,
            deal_fault=deal_fault,
        )
