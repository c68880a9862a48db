"""A bot's command line."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from ._bot_thread import Player
from ._client import DEFAULT_ADDRESS, play
from ._connection import split_addresses
from ._errors import ClientError
from ._reports import Notice, Standing, say

INTERRUPTED = 130


def main(bot: Player, /, *, argv: Sequence[str] | None = None) -> NoReturn:
    """A whole program: reads the command line (try `--help`), plays the tournament, and exits.

    `bot` is as for `play`, and `argv` replaces `sys.argv[1:]`. Each result is told on stderr. The
    exit status is 0 once the tournament has ended, 1 for failure, 2 for wrong usage and 130 after
    Ctrl-C.
    """
    arguments = _parse(argv)
    misdealt: list[str] = []

    def on_notice(notice: Notice) -> None:
        say(notice)
        if notice.outcome and notice.outcome.deal_check == "failed":
            misdealt.append(str(notice.outcome.game))

    try:
        standings = play(bot, **vars(arguments), on_notice=on_notice)
    except ClientError as error:
        say(f"error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        # The warning is repeated, since the first one may have scrolled away.
        if misdealt:
            say(f"THE DEAL CHECK FAILED in game {', '.join(misdealt)}; tell the organizer")
    for row in standings:
        if row.name == arguments.name:
            say(_summary(row, len(standings)))
    sys.exit(0)


def _summary(row: Standing, rows: int) -> str:
    if row.rating is None:
        points = str(row.points).removesuffix(".0")
        return f"Rank {row.rank} of {rows}, with {points} points"
    kind = "provisional rating" if row.provisional else "rating"
    return f"Rank {row.rank}, with a {kind} of {row.rating:.0f} +/- {row.rating_error or 0:.0f}"


def _parse(argv: Sequence[str] | None) -> Namespace:
    # Without abbreviations, a later flag cannot break anyone's command line.
    parser = ArgumentParser(
        description="Plays Chinese dark chess on a banqi server.", allow_abbrev=False
    )
    parser.add_argument(
        "--connect",
        metavar="ADDR",
        default=os.environ.get("BANQI_CONNECT") or DEFAULT_ADDRESS,
        help="the server, as [tls://]HOST[:PORT]; standbys after commas (default: %(default)s)",
    )
    parser.add_argument(
        "--tls-ca",
        metavar="FILE",
        default=os.environ.get("BANQI_TLS_CA") or None,
        help="use TLS, and trust only the certificate or authority in this PEM file",
    )
    name = os.environ.get("BANQI_NAME") or None
    parser.add_argument(
        "--name",
        default=name,
        required=name is None,
        help="the player's name in the tournament (default: BANQI_NAME from the environment)",
    )
    parser.add_argument(
        "--token",
        default=os.environ.get("BANQI_TOKEN") or None,
        help="the player's token (default: BANQI_TOKEN from the environment)",
    )
    parser.add_argument("--tournament", help="the tournament, if the name is entered in several")
    parser.add_argument(
        "--join-code", metavar="CODE", help="the code that a ladder may ask of a new player"
    )
    parser.add_argument("--opponent", metavar="NAME", help="on a ladder, meet only this player")
    parser.add_argument(
        "--stop-after", metavar="N", type=int, help="on a ladder, leave after this many games"
    )
    parser.add_argument(
        "--games", metavar="N", type=int, default=1, help="how many games to play at once"
    )
    parser.add_argument(
        "--patience",
        metavar="SECONDS",
        type=float,
        help="how long to keep trying to reach the server (default: 10 at first, then 1800)",
    )

    arguments = parser.parse_args(argv)
    if not 1 <= arguments.games < 2**32:
        parser.error("--games takes a number of games, 1 or more")
    if not 0 <= (arguments.stop_after or 0) < 2**32:
        parser.error("--stop-after takes a number of games")
    try:
        split_addresses(arguments.connect)
    except ValueError as error:
        parser.error(f"--connect: {error}")
    return arguments
