"""Passes messages between the open games, their bots and whichever connection is up."""

import time
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import NamedTuple

from ._bot import Bot
from ._bot_thread import BotThread
from ._game import Game
from ._reports import Notice, game_ended
from ._wire import Message, field

ABOUT_A_GAME = {"game_start", "game_begin", "moved", "your_turn", "paused", "resumed", "game_end"}


class _OpenGame(NamedTuple):
    game: Game
    thread: BotThread


class OpenGames:
    def __init__(self, new_bot: Callable[[], Bot]) -> None:
        self._new_bot = new_bot
        # A bot's thread sends its own answer, which saves a thread switch on its clock.
        self._lock = Lock()
        self._send: Callable[[Message], None] | None = None
        self._open: dict[int, _OpenGame] = {}
        self._stopping: list[BotThread] = []
        self.ended = 0

    def ids(self) -> list[int]:
        return list(self._open)

    def connect(self, send: Callable[[Message], None]) -> None:
        with self._lock:
            self._send = send

    def disconnect(self) -> None:
        with self._lock:
            self._send = None
            for game, _ in self._open.values():
                game.disconnect()

    def receive(self, message: Message) -> Notice | None:
        kind = message["type"]
        if kind not in ABOUT_A_GAME:
            return None
        with self._lock:
            entry = self._open.get(field(message, "game", int))
            if kind == "game_start" and not (entry and entry.game.rejoin(message)):
                entry = self._add(Game(message))
            if entry is None:
                return None

            game, thread = entry
            if kind == "game_begin":
                game.begin(message)
            elif kind == "moved":
                game.moved(message)
            elif kind == "your_turn" and (turn := game.prompt(message)):
                thread.ask(turn)
            elif kind == "game_end":
                self._remove(game.id)
                self.ended += 1
                return game_ended(game.end(message))
            self._send_due(game)

        # The server holds a move that comes in a pause, so the bot may think on.
        if kind == "paused" or (kind == "game_start" and message.get("paused")):
            return Notice(kind="paused", text=f"Game {game.id}: paused")
        if kind == "resumed":
            return Notice(kind="resumed", text=f"Game {game.id}: resumed")
        return None

    def close(self, *, grace: float) -> None:
        """Waits up to `grace` seconds in all for the bots to close."""
        with self._lock:
            for game in self.ids():
                self._remove(game)
        deadline = time.monotonic() + grace
        for thread in filter(BotThread.is_alive, self._stopping):
            thread.join(max(deadline - time.monotonic(), 0))

    def _add(self, game: Game) -> _OpenGame:
        self._remove(game.id)
        thread = BotThread(game.id, self._new_bot, partial(self._answer, game))
        self._open[game.id] = _OpenGame(game, thread)
        thread.start()
        return self._open[game.id]

    def _remove(self, game_id: int) -> None:
        if entry := self._open.pop(game_id, None):
            game, thread = entry
            game.disconnect()  # A late answer from the bot then goes nowhere.
            thread.stop()
            self._stopping = [*filter(BotThread.is_alive, self._stopping), thread]

    def _answer(self, game: Game, answer: Message) -> None:
        with self._lock:
            game.answer(answer)
            self._send_due(game)

    def _send_due(self, game: Game) -> None:
        while self._send and (message := game.due()):
            self._send(message)
