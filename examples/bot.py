"""A bot that plays random legal actions; docs/protocol.md explains the messages."""

import json
import os
import random
import socket
import sys


def play(host: str, port: int, name: str) -> None:
    """Play until the tournament ends."""
    with socket.create_connection((host, port), timeout=30) as sock:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def send(**message: object) -> None:
            sock.sendall(json.dumps(message).encode() + b"\n")

        token = os.environ.get("BANQI_TOKEN") or None
        send(
            type="hello",
            protocol=1,
            name=name,
            token=token,
            legal=True,
            features=["start"],
        )
        titles: dict[int, str] = {}
        for line in sock.makefile("rb"):
            msg = json.loads(line)
            kind, game = msg["type"], msg.get("game")
            if kind == "welcome":
                sock.settimeout(3 * msg["heartbeat_ms"] / 1000)
            elif kind == "game_start":
                titles[game] = f"Game {game}, {msg['seat']} against {msg['opponent']}:"
                send(type="ready", game=game, nonce=os.urandom(16).hex())
            elif kind == "your_turn":
                action = random.choice(msg["legal"])  # Your engine goes here.
                send(type="move", game=game, ply=msg["ply"], move=action)
            elif kind == "game_end" and game in titles:  # The message may repeat.
                print(titles.pop(game), msg["result"], msg["reason"], flush=True)
            elif kind == "tournament_end":
                return
            elif kind == "error":
                print(f"{msg['code']}: {msg['message']}", file=sys.stderr)
                if "retry" in msg:  # The server closes the connection.
                    sys.exit(1)
    raise ConnectionError("the server closed the connection")


if __name__ == "__main__":
    # banqi sets these variables when it starts the bot itself.
    arguments = sys.argv[1:] or [
        os.environ.get(key, "") for key in ("BANQI_CONNECT", "BANQI_NAME")
    ]
    host, _, port = (
        arguments[0].rpartition(":") if len(arguments) == 2 else ("", "", "")
    )
    if not (host and port.isdecimal() and int(port) < 65536):
        sys.exit("usage: python3 bot.py HOST:PORT NAME")
    try:
        play(host.strip("[]"), int(port), arguments[1])
    except (OSError, json.JSONDecodeError) as error:  # A line may be cut short.
        sys.exit(f"cannot play on {host}:{port}: {error}")
