"""TLS that one thread may read while others write, which `ssl.SSLSocket` does not allow."""

import io
import os
import socket
import ssl
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import TlsError

T = TypeVar("T")


def tls_context(file: str | os.PathLike[str] | None) -> ssl.SSLContext:
    """Trusts only the certificates in `file`, or without one, the system's authorities."""
    try:
        context = ssl.create_default_context(cafile=file)
    except OSError as error:
        raise TlsError(f"{file}: {error}; give a PEM file with BEGIN CERTIFICATE") from None
    # Strictness, the default since Python 3.13, refuses many a self-made certificate.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


class TlsStream(io.RawIOBase):
    def __init__(self, plain: socket.socket, context: ssl.SSLContext, host: str) -> None:
        self._plain = plain
        self._incoming = ssl.MemoryBIO()
        self._outgoing = ssl.MemoryBIO()
        self._session = context.wrap_bio(self._incoming, self._outgoing, server_hostname=host)
        self._lock = threading.Lock()

    def handshake(self) -> None:
        try:
            self._drive(self._session.do_handshake)
        except ssl.SSLCertVerificationError as error:
            raise TlsError(
                f"TLS failed: {error.verify_message}; if the organizer has given you "
                "the server's certificate, name it with --tls-ca"
            ) from None
        except ssl.SSLEOFError:
            raise
        except ssl.SSLError as error:
            raise TlsError(f"TLS failed: {error.reason}; check that the server uses TLS") from None

    def sendall(self, data: bytes) -> None:
        self._drive(lambda: self._session.write(data))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._drive(lambda: self._session.read(len(buffer)))
        buffer[: len(data)] = data
        return len(data)

    def _drive(self, step: Callable[[], T]) -> T:
        """Repeats `step`, moving bytes between the socket and the session, until it succeeds."""
        while True:
            with self._lock:
                try:
                    return step()
                except ssl.SSLWantReadError:
                    pass
                finally:
                    if self._outgoing.pending:
                        self._plain.sendall(self._outgoing.read())
            received = self._plain.recv(65536)
            with self._lock:
                if received:
                    self._incoming.write(received)
                else:
                    self._incoming.write_eof()
