"""Why a client gave up before its tournament ended."""


class ClientError(Exception):
    """The client gave up before its tournament ended."""


class UnreachableError(ClientError):
    """No connection could be made within the client's patience."""


class RefusedError(ClientError):
    """The server closed the connection, and logging in again would not help."""

    code: str = ""
    """The protocol's error code, such as "unauthorized"."""


class ProtocolError(ClientError):
    """The server sent something that the protocol does not allow."""

    def __str__(self) -> str:
        return (
            f"the server does not follow the banqi protocol: {super().__str__()}; "
            "check that the address and port are those of a banqi server"
        )


class TlsError(ClientError):
    """The server could not be told from an impostor, or does not use TLS."""
