"""Runs one game's bot on a thread of its own."""

import inspect
import math
import traceback
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from types import SimpleNamespace
from typing import TypeAlias, cast

from ._bot import Bot, Decision, Info, Resignation, Turn
from ._reports import say
from ._wire import Message, clean_text

Player: TypeAlias = Callable[[Turn], str | Decision | Resignation] | Callable[[], Bot]


def bot_maker(player: Player) -> Callable[[], Bot]:
    """Tells a function of the turn from a maker of bots by whether it needs an argument."""
    is_class = isinstance(player, type)
    if not callable(player) or (is_class and _needs_argument(player)):
        raise TypeError(
            "a bot is a function of the turn, or a class made without arguments; "
            "pass `MyBot` or `lambda: MyBot(...)`, so that each game gets its own"
        )
    if is_class or not _needs_argument(player, or_takes_any=True):
        return cast("Callable[[], Bot]", player)
    return lambda: cast("Bot", SimpleNamespace(choose=player))


def _needs_argument(function: Callable[..., object], *, or_takes_any: bool = False) -> bool:
    """Whether it has a required parameter. With `or_takes_any`, `*args` counts as one."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Extension modules may give no signature.
        return or_takes_any

    for parameter in parameters:
        if parameter.kind is parameter.VAR_POSITIONAL:
            if or_takes_any:
                return True
        elif parameter.kind is not parameter.VAR_KEYWORD and parameter.default is parameter.empty:
            return True
    return False


class BotThread(Thread):
    def __init__(
        self, game: int, new_bot: Callable[[], Bot], answer: Callable[[Message], None]
    ) -> None:
        # It is a daemon, since a bot may still be thinking about a game that it has lost on time.
        super().__init__(name=f"banqi game {game}", daemon=True)
        self._game = game
        self._new_bot = new_bot
        self._answer = answer
        self._turns: SimpleQueue[Turn | None] = SimpleQueue()

    def ask(self, turn: Turn) -> None:
        self._turns.put(turn)

    def stop(self) -> None:
        self._turns.put(None)

    def run(self) -> None:
        bot = None
        try:
            # The bot is made before `ready`, so that a slow start costs no time on the clock.
            bot = self._new_bot()
            self._answer({"type": "ready"})
            while (turn := self._turns.get()) is not None:
                self._answer(_message(bot.choose(turn), ply=len(turn.plies) + 1))
        except BaseException as error:  # `sys.exit` too, which would leave the clock to run out.
            say(f"The bot crashed in game {self._game}:\n{traceback.format_exc().rstrip()}")
            note = "".join(traceback.format_exception_only(error)).strip()
            self._answer({"type": "resign", "crashed": True, "note": clean_text(note)})
        if callable(close := getattr(bot, "close", None)):
            close()


def _message(choice: object, *, ply: int) -> Message:
    if isinstance(choice, Resignation):
        return {"type": "resign", "note": clean_text(choice.note) if choice.note else None}

    action = choice.action if isinstance(choice, Decision) else choice
    info = choice.info if isinstance(choice, Decision) else None
    if not isinstance(action, str):
        raise TypeError(f"the bot chose {choice!r}; return one of `turn.legal`")
    move = {"type": "move", "ply": ply, "move": clean_text(action)}
    return move if info is None else {**move, "info": _info(info)}


def _info(info: Info) -> Message:
    # JSON holds neither NumPy's numbers nor NaN, and a bad line would leave the clock to run out.
    fields: Message = {}
    for name, kind in (("win_rate", float), ("depth", int), ("nodes", int)):
        if (value := getattr(info, name)) is not None and math.isfinite(value):
            fields[name] = kind(value)
    if info.comment is not None:
        fields["comment"] = clean_text(str(info.comment))
    return fields
