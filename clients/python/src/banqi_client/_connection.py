"""One socket to the server."""

import io
import re
import socket
import ssl
from contextlib import suppress

from ._errors import RefusedError
from ._tls import TlsStream
from ._wire import Message, clean_text, decode, encode, field

DEFAULT_PORT = 7733
TLS_PREFIX = "tls://"
TIME_TO_LOG_IN = 10.0
LONGEST_LINE = 16 * 1024 * 1024


def split_addresses(addresses: str) -> list[tuple[str, int]]:
    return [split_address(address.strip()) for address in addresses.split(",")]


def split_address(address: str) -> tuple[str, int]:
    address = address.removeprefix(TLS_PREFIX)
    found = re.fullmatch(r"(?:\[([^]]+)\]|([^]:[/\s]+))(?::([0-9]{1,5}))?", address)
    if found and 0 < (port := int(found[3] or DEFAULT_PORT)) < 65536:
        host = found[1] or found[2]
        with suppress(UnicodeError):
            host.encode("idna")
            return host, port
    elif re.fullmatch(r"[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(%\w+)?", address):
        return address, DEFAULT_PORT
    raise ValueError(f"{address!r} is not an address; write HOST or HOST:PORT")


def refusal(error: Message) -> RefusedError:
    refused = RefusedError(
        f"the server closed the connection: {clean_text(field(error, 'message', str))}"
    )
    refused.code = field(error, "code", str)
    return refused


class Connection:
    """Raises `OSError` where another connection may do better, and `ClientError` where not."""

    def __init__(self, address: tuple[str, int], tls: ssl.SSLContext | None) -> None:
        self._socket = socket.create_connection(address, timeout=TIME_TO_LOG_IN)
        self._tls = TlsStream(self._socket, tls, address[0]) if tls else None
        self._lines = io.BufferedReader(self._tls or self._socket.makefile("rb", buffering=0))

    def log_in(self, hello: Message) -> Message:
        # Without this a move may wait 40 ms for an acknowledgement, on the bot's clock.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._tls:
            self._tls.handshake()
        self.send(hello)
        while (message := self.receive())["type"] != "welcome":
            if message["type"] == "error":
                raise refusal(message)
        heartbeat_ms = min(max(field(message, "heartbeat_ms", int), 100), 3_600_000)
        self._socket.settimeout(3 * heartbeat_ms / 1000)
        return message

    def send(self, message: Message) -> None:
        """Never fails: the sender may be a bot's thread, so `receive` is left to find the loss."""
        try:
            (self._tls or self._socket).sendall(encode(message))
        except OSError:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def receive(self) -> Message:
        while not (line := self._read_line()).strip():
            pass
        message = decode(line)
        if message["type"] == "error" and message.get("retry") is True:
            raise ConnectionError(field(message, "message", str))
        if message["type"] == "error" and message.get("retry") is False:
            raise refusal(message)
        return message

    def _read_line(self) -> bytes:
        try:
            line = self._lines.readline(LONGEST_LINE + len(b"\r\n"))
        except TimeoutError:
            raise ConnectionError("the server went silent") from None
        if line.endswith(b"\n"):
            return line
        raise ConnectionError(
            "the server sent too long a line"
            if len(line) > LONGEST_LINE
            else "the server closed it"
        )

    def close(self) -> None:
        self._lines.close()
        self._socket.close()
