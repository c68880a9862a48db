"""Write a dark chess bot for a banqi server: one function, and a call of `main`.

    import banqi_client

    banqi_client.main(lambda turn: turn.legal[0])

Run it with `--connect HOST:PORT --name NAME`. The library logs in, reconnects after a lost
connection or a server restart, and checks each deal against the server's commitment. To run a bot
inside your own program, use `play`.
"""

from ._bot import Bot, Decision, Info, Resignation, Rules, Turn
from ._client import play
from ._errors import ClientError, ProtocolError, RefusedError, TlsError, UnreachableError
from ._launcher import main
from ._reports import Notice, Outcome, Standing

__all__ = [
    "Bot",
    "ClientError",
    "Decision",
    "Info",
    "Notice",
    "Outcome",
    "ProtocolError",
    "RefusedError",
    "Resignation",
    "Rules",
    "Standing",
    "TlsError",
    "Turn",
    "UnreachableError",
    "main",
    "play",
]
