"""Messages as lines of JSON."""

import json
import re
from typing import Any, TypeAlias, TypeVar

from ._errors import ProtocolError

Message: TypeAlias = dict[str, Any]
T = TypeVar("T")

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def clean_text(text: str) -> str:
    """Cuts text as the server does, so that it can neither overflow a line nor steer a terminal."""
    return CONTROL.sub(" ", text.encode(errors="replace")[:256].decode(errors="ignore"))


def encode(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def decode(line: bytes) -> Message:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise ProtocolError(f"it sent {line[:60].strip()!r}, which is not a message")
    return message


def field(message: Message, name: str, kind: type[T]) -> T:
    value = message.get(name)
    if kind is float and isinstance(value, int):
        value = float(value)
    if not isinstance(value, kind):
        raise malformed(name)
    return value


def optional(message: Message, name: str, kind: type[T]) -> T | None:
    return None if message.get(name) is None else field(message, name, kind)


def items(message: Message, name: str, kind: type[T]) -> tuple[T, ...]:
    values = field(message, name, list)
    if not all(isinstance(value, kind) for value in values):
        raise malformed(name)
    return tuple(values)


def malformed(name: str) -> ProtocolError:
    return ProtocolError(f"the field `{name}` is missing or malformed")
