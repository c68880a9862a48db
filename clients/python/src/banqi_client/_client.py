"""Keeps one player connected until its tournament ends."""

import os
import ssl
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing

from ._bot_thread import Player, bot_maker
from ._connection import TLS_PREFIX, Connection, split_addresses
from ._errors import UnreachableError
from ._open_games import OpenGames
from ._reports import Notice, Standing, say
from ._tls import tls_context
from ._wire import Message, clean_text, field, items, optional

DEFAULT_ADDRESS = "127.0.0.1:7733"
# A wrong address should fail soon, but a server in mid-tournament is worth waiting for.
FIRST_PATIENCE = 10.0
LATER_PATIENCE = 30 * 60.0
# The delays are short, since the bot's clock may be running.
FIRST_DELAY = 0.05
LONGEST_DELAY = 1.0
TIME_TO_CLOSE = 2.0


def play(
    bot: Player,
    /,
    *,
    name: str,
    connect: str = DEFAULT_ADDRESS,
    tls_ca: str | os.PathLike[str] | None = None,
    token: str | None = None,
    tournament: str | None = None,
    join_code: str | None = None,
    opponent: str | None = None,
    stop_after: int | None = None,
    games: int = 1,
    patience: float | None = None,
    on_notice: Callable[[Notice], object] | None = None,
) -> list[Standing]:
    """Plays a whole tournament, and returns the final table, best first.

    Args:
        bot: A function of the `Turn`; or a class, or a function without arguments, that makes a
            `Bot` for each game.
        name: The player's name in the tournament.
        connect: The server, as "HOST:PORT", or "HOST" for port 7733. With "tls://" before it,
            the client uses TLS and trusts the authorities that the system does. Several, with
            commas between them, are tried in turn; if one asks for TLS, all get it.
        tls_ca: Use TLS, and trust only the certificate or authority in this PEM file.
        token: The player's token.
        tournament: The tournament, if the name is entered in several.
        join_code: The code that a ladder may ask of a player that registers.
        opponent: On a ladder, meet only this player.
        stop_after: On a ladder, leave after this many games. The table then has the first ten
            rows, and the player's own.
        games: How many games to play at once.
        patience: For how many seconds to keep trying to reach the server. By default that is 10
            at first, and 1800 once the client has been logged in.
        on_notice: Called with each piece of news, on the caller's thread; it must not block. By
            default the news goes to stderr.

    Raises:
        ClientError: The client gave up before the tournament ended.
    """
    if games < 1:
        raise ValueError(f"games is {games}; it must be 1 or more")
    if stop_after is not None and stop_after < 0:
        raise ValueError(f"stop_after is {stop_after}; it must be 0 or more")
    hello = {
        "type": "hello",
        "protocol": 1,
        "name": name,
        "token": token,
        "tournament": tournament,
        "join_code": join_code,
        "opponent": opponent,
        "stop_after": stop_after,
        "legal": True,
        "features": ["start"],
        "max_games": games,
    }

    tls = tls_context(tls_ca) if tls_ca or TLS_PREFIX in connect else None
    open_games = OpenGames(bot_maker(bot))
    try:
        # The listener runs out here, so that its own `OSError` is not taken for a lost connection.
        with closing(_play_with_reconnects(connect, tls, hello, open_games, patience)) as news:
            while isinstance(item := next(news), Notice):
                (on_notice or say)(item)
            return item
    finally:
        open_games.close(grace=TIME_TO_CLOSE)


def _play_with_reconnects(
    address: str,
    tls: ssl.SSLContext | None,
    hello: Message,
    open_games: OpenGames,
    patience: float | None,
) -> Generator[Notice | list[Standing], None, None]:
    """Yields notices from one connection after another, and at last the final table."""
    servers = deque(split_addresses(address))
    default_patience = FIRST_PATIENCE
    delay = FIRST_DELAY
    lost_at = None

    while True:
        try:
            with closing(Connection(servers[0], tls)) as connection:
                welcome = connection.log_in(_hello_for_the_rest(hello, open_games))
                default_patience = LATER_PATIENCE
                delay = FIRST_DELAY
                lost_at = None

                # By the next login, the player may be entered in a second tournament too.
                hello = {**hello, "tournament": field(welcome, "tournament", str)}
                tournament = clean_text(field(welcome, "tournament", str))
                yield Notice(kind="connected", text=f"Logged in to {tournament}")
                yield from _exchange_messages(connection, open_games)
                return
        except OSError as error:
            cause = clean_text(error.strerror or str(error))

        if lost_at is None:
            lost_at = time.monotonic()
            yield Notice(kind="retrying", text=f"No connection ({cause}); trying again")
        if time.monotonic() - lost_at >= (default_patience if patience is None else patience):
            raise UnreachableError(
                f"cannot reach {address}: {cause}; "
                "check the address, and that the server is running"
            )

        servers.rotate(-1)
        time.sleep(delay / len(servers))
        delay = min(delay * 2, LONGEST_DELAY)


def _hello_for_the_rest(hello: Message, open_games: OpenGames) -> Message:
    wanted = hello["stop_after"]
    games_left = None if wanted is None else max(wanted - open_games.ended, 0)
    return {**hello, "open": open_games.ids(), "stop_after": games_left}


def _exchange_messages(
    connection: Connection, open_games: OpenGames
) -> Generator[Notice | list[Standing], None, None]:
    open_games.connect(connection.send)
    try:
        while (message := connection.receive())["type"] != "tournament_end":
            if notice := _refusal_notice(message) or open_games.receive(message):
                yield notice
    finally:
        open_games.disconnect()
    yield [_standing(row) for row in items(message, "standings", dict)]


def _refusal_notice(message: Message) -> Notice | None:
    # The game's end tells of an illegal or a late move.
    if message["type"] != "error" or message.get("code") in ("illegal_move", "not_your_turn"):
        return None
    text = clean_text(field(message, "message", str))
    return Notice(kind="refused", text=f"The server says: {text}")


def _standing(row: Message) -> Standing:
    against = field(row, "against", dict)
    return Standing(
        rank=field(row, "rank", int),
        name=field(row, "name", str),
        points=field(row, "points", float),
        wins=field(row, "wins", int),
        draws=field(row, "draws", int),
        losses=field(row, "losses", int),
        against={name: field(against, name, float) for name in against},
        rating=optional(row, "rating", float),
        rating_error=optional(row, "rating_error", float),
        provisional=optional(row, "provisional", bool),
    )
