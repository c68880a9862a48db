"""A whole bot for a banqi server. Each message is one line of JSON, over TCP.

The board has files a to d and ranks 1 to 8. From high to low, the pieces are king, guard,
minister, rook, knight, cannon and pawn: KGMRNCP in red, and kgmrncp in black. The first
player takes the colour that it first turns up. A ply flips a face-down piece, or steps to
a neighbouring square that is empty or holds a face-up enemy of the same or a lower rank.
But a pawn takes the king, the king takes no pawn, and a cannon takes only by jumping along
a line over exactly one piece. You lose when you have no piece, no ply or no time left.
game_start["rules"] says when a lack of progress or a repetition draws.

Each ply is announced to both players as "moved". If your connection breaks, log in again:
a new "game_start" gives the plies so far, and the game goes on.
"""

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
    In a rank, X is face down, and a digit counts empty squares. turn["color"] is your colour,
    and turn["clock"] has the time left to each seat, as "first_ms" and "second_ms".
    """
    return str(random.choice(turn["legal"]))


def connect(address: str) -> socket.socket:
    host, _, port = address.removeprefix("tls://").rpartition(":")
    if not host or not port.isdigit():
        raise ValueError("give --connect the HOST:PORT that the ladder's page shows")
    host = host.strip("[]")
    # The server writes at least every 5 seconds.
    server = socket.create_connection((host, int(port)), timeout=30)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if address.startswith("tls://"):
        return ssl.create_default_context().wrap_socket(server, server_hostname=host)
    return server


def score(row: dict[str, Any]) -> str:
    if "rating" not in row:
        return f"has {row['points']} points"
    return f"is rated {row['rating']:.0f} +/- {row['rating_error']:.0f}"


def play(server: socket.socket, login: dict[str, Any]) -> None:
    def send(**message: object) -> None:
        server.sendall(json.dumps(message).encode() + b"\n")

    send(type="hello", protocol=1, legal=True, features=["start"], **login)
    is_logged_in = False
    for line in server.makefile("rb"):
        if not line.startswith(b"{"):
            raise ValueError(
                "this is not the players' port, which the ladder's page shows"
            )
        message = json.loads(line)
        kind, game = message["type"], message.get("game")
        if kind == "welcome":
            is_logged_in = True
            print(f"Logged in to {message['tournament']}", flush=True)
        elif kind == "game_start":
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
            if not is_logged_in:
                sys.exit(1)
        elif kind == "tournament_end":
            for row in message["standings"]:
                print(row["rank"], row["name"], score(row))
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
