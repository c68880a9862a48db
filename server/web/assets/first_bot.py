"""A whole bot for a banqi server. Each message is one line of JSON, over TCP."""

import argparse
import json
import random
import secrets
import socket
import ssl
import sys
from typing import Any


def choose(turn: dict[str, Any]) -> str:
    """Your engine goes here.

    turn["legal"] lists the actions: "b2" flips, and "b2-b3" moves or captures. turn["position"]
    has the ranks from 8 to 1, the side to move ("r" or "b"), and the pieces that are face down.
    KGMRNCP are red, kgmrncp black, X is face down, and a digit counts empty squares.
    """
    return str(random.choice(turn["legal"]))


def connect(address: str) -> socket.socket:
    host, _, port = address.removeprefix("tls://").rpartition(":")
    host = host.strip("[]")
    # The server writes at least every 5 seconds.
    server = socket.create_connection((host, int(port)), timeout=30)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if address.startswith("tls://"):
        return ssl.create_default_context().wrap_socket(server, server_hostname=host)
    return server


def play(server: socket.socket, login: dict[str, Any]) -> None:
    def send(**message: object) -> None:
        server.sendall(json.dumps(message).encode() + b"\n")

    send(type="hello", protocol=1, legal=True, features=["start"], **login)
    for line in server.makefile("rb"):
        message = json.loads(line)
        kind, game = message["type"], message.get("game")
        if kind == "game_start":
            print(
                f"Game {game}, {message['seat']} against {message['opponent']}",
                flush=True,
            )
            send(type="ready", game=game, nonce=secrets.token_hex(16))
        elif kind == "your_turn":
            send(type="move", game=game, ply=message["ply"], move=choose(message))
        elif kind == "game_end":
            print(f"Game {game}: {message['result']} ({message['reason']})", flush=True)
        elif kind == "error":
            print(f"The server says: {message['message']}", file=sys.stderr)
        elif kind == "tournament_end":
            for row in message["standings"]:
                print(row["rank"], row["name"], row.get("rating", row["points"]))
            return
    sys.exit("The server has closed the connection.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connect", required=True, metavar="[tls://]HOST:PORT")
    parser.add_argument("--name", required=True)
    parser.add_argument("--token")
    parser.add_argument("--tournament")
    parser.add_argument("--join-code")
    parser.add_argument("--opponent")
    parser.add_argument("--stop-after", type=int)
    options = vars(parser.parse_args())
    try:
        play(connect(options.pop("connect")), options)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot play: {error}")
    except KeyboardInterrupt:
        pass
