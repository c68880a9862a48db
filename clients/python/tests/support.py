"""A real server, a proxy that can cut its sockets, and a scripted server, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import unittest
from contextlib import suppress
from pathlib import Path

from banqi_client import play

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "capture_bot.py"
# Reached only by a test that would otherwise hang.
TIMEOUT = 300

SECRET = "0" * 64
COMMITMENT = "60e05bd1b195af2f94112fa7197a5c88289058840ce7c6df9693756bc6250f55"
DEAL = "MpgCkNPrpgKCcpPcnnpPPGRpRPmMGrNm"


def banqi():
    path = os.environ.get("BANQI")
    if not path:
        raise RuntimeError("set BANQI to the path of the banqi binary")
    return str(Path(path).resolve())


def example(*arguments):
    return [sys.executable, str(EXAMPLE), *arguments]


def run_example(*arguments, token=""):
    environment = {**os.environ, "BANQI_TOKEN": token}
    return subprocess.run(
        example(*arguments), env=environment, capture_output=True, text=True, timeout=TIMEOUT
    )


def play_quietly(bot, address, **options):
    """Gives the notices, and the outcomes among them."""
    notices = []
    play(bot, name="mine", connect=address, patience=TIMEOUT, on_notice=notices.append, **options)
    return notices, [notice.outcome for notice in notices if notice.outcome]


def in_background(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def kill_if_it_hangs(test: unittest.TestCase, process: "subprocess.Popen[str]") -> None:
    """Gives a deadline to whoever reads the process's output."""
    watchdog = threading.Timer(TIMEOUT, process.kill)
    watchdog.start()
    test.addCleanup(watchdog.cancel)


def hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


class Server:
    """`banqi run` in a folder of its own, with the player "mine" and built-in opponents."""

    def __init__(self, test, *, settings="", player="", opponents=("random",)):
        folder = tempfile.TemporaryDirectory()
        test.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        text = f'name = "Test"\nconcurrency = 4\n{settings}\n[[player]]\nname = "mine"\n{player}\n'
        text += "".join(f'[[player]]\nname = "{bot}"\nbot = "{bot}"\n' for bot in opponents)
        (self.folder / "tournament.toml").write_text(text)
        self.start()
        test.addCleanup(self.kill)

    def start(self):
        self.process = subprocess.Popen(
            [banqi(), "run", "--db", "test.db", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.watchdog = threading.Timer(TIMEOUT, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        said = ""
        for line in self.process.stderr:
            said += line
            if line.startswith("Listening on "):
                self.address = line.split()[2]
                self.drain = in_background(self.process.stderr.read)
                return
        raise RuntimeError(f"the server did not start:\n{said}")

    def kill(self):
        self.watchdog.cancel()
        self.process.kill()
        self.process.wait()
        self.drain.join()
        self.process.stderr.close()

    def games(self):
        """The records of "mine", once the tournament is over."""
        self.process.wait(TIMEOUT)
        command = [banqi(), "games", "--db", "test.db", "--player", "mine", "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder, timeout=TIMEOUT))


class Listener:
    def __init__(self, test):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        test.addCleanup(hang_up, self.listener)
        in_background(self.accept)

    def accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.serve(client)


class Proxy(Listener):
    """Follows `server` to each new port. It cuts in place of the first message that `cut` picks."""

    def __init__(self, test, server, cut=lambda message: False):
        self.server, self.cut, self.has_cut = server, cut, False
        self.hellos = []
        self.gate = threading.Lock()
        """Held to keep the client out while the server has no port."""
        super().__init__(test)

    def serve(self, client):
        with self.gate:
            host, port = self.server.address.split(":")
            try:
                server = socket.create_connection((host, int(port)))
            except OSError:
                hang_up(client)
                return
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        in_background(self.pump, client, server)
        in_background(self.pump, server, client)

    def pump(self, source, sink):
        with suppress(OSError, ValueError), source.makefile("rb") as lines:
            for line in lines:
                message = json.loads(line)
                if message["type"] == "hello":
                    self.hellos.append(message)
                if not self.has_cut and self.cut(message):
                    self.has_cut = True
                    break
                sink.sendall(line)
        hang_up(source, sink)


class Scripted(Listener):
    """Plays one script on each connection.

    A step is a message or bytes to send, or the type of the message to wait for. When its script
    is over, the server stays silent until the client hangs up.
    """

    def __init__(self, test, *scripts):
        self.scripts, self.heard = list(scripts), []
        super().__init__(test)

    def serve(self, client):
        with suppress(OSError), client, client.makefile("rb") as lines:
            for step in self.scripts.pop(0):
                if isinstance(step, str):
                    self.heard.append(json.loads(lines.readline()))
                    assert self.heard[-1]["type"] == step, self.heard
                elif isinstance(step, bytes):
                    client.sendall(step)
                else:
                    client.sendall(json.dumps(step).encode() + b"\n")
            lines.read()
