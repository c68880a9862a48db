"""Records of games, from files or from a database."""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ._native import Game, Position, Reader


class RecordWarning(UserWarning):
    """A file was skipped, a game was left out, or something had to be guessed."""


@dataclass(frozen=True, kw_only=True)
class Record:
    """One game. What the record does not say is `None`."""

    id: int | None
    tournament: str | None
    round: int | None
    first: str | None
    second: str | None
    result: str | None
    """One of "1-0", "0-1", "1/2-1/2" and "0-0", or `None` for an unfinished game."""
    reason: str | None
    start: Position
    """The position before the first ply."""
    plies: list[str] = field(repr=False)
    opening_plies: int = field(repr=False)
    """How many of the first plies were forced, and so were nobody's choice."""
    fields: Mapping[str, Any] = field(repr=False)
    """Every field of the JSON Lines format, such as "clocks_ms", "info" and "deal"."""

    def positions(self) -> Iterator[Position]:
        """The position before each ply, and then the last one."""
        position = self.start
        yield position
        for ply in self.plies:
            position = position.play(ply)
            yield position

    def game(self, plies: int | None = None) -> Game:
        """The game after so many plies, or all, under the draw rules that the record names."""
        if plies is not None and not 0 <= plies <= len(self.plies):
            raise ValueError(f"the game has {len(self.plies)} plies, not {plies}")
        rules = self.fields["rules"] or {}
        game = Game(rules.get("no_progress"), rules.get("repetition"), start=self.start)
        for ply in self.plies[:plies]:
            game.play(ply)
        return game


def read(
    *paths: str | os.PathLike[str],
    db: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    errors: Literal["raise", "warn"] = "raise",
) -> Iterator[Record]:
    """Reads the games in files, folders and archives one by one, and checks each against the rules.

    In place of paths, `db` names a SQLite file or a PostgreSQL URL, whose finished games are read.
    `encoding` is that of the files, such as "big5", if the detected one is wrong. A damaged game
    raises a `ValueError`. With `errors="warn"` it gives a `RecordWarning`, and the rest is read.
    """
    if errors not in ("raise", "warn"):
        raise ValueError(f'errors must be "raise" or "warn", not {errors!r}')
    if bool(paths) == (db is not None):
        raise ValueError("give either the paths of records, or a database as db=")
    if db is not None:
        return _read_database(os.fspath(db), errors)
    return _read_files(Reader(list(paths), encoding), errors)


def _read_files(reader: Reader, errors: str) -> Iterator[Record]:
    for kind, text in iter(reader.next, None):
        if kind == "record":
            yield _record(text)
        else:
            _complain(text, errors if kind == "fault" else "warn")


def _read_database(db: str, errors: str) -> Iterator[Record]:
    # Finding the command loads much that other users of the package do not need.
    from ._command import find_command

    command = [find_command(), "export", "--format", "jsonl"]
    # A URL may hold a password, which other users could see among the arguments.
    environment = {**os.environ, "BANQI_DB": db}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log) as export,
    ):
        yield from map(_record, export.stdout or [])
        if export.wait() != 0:
            log.seek(0)
            _complain(log.read().decode(errors="replace").strip().removeprefix("error: "), errors)


def _complain(message: str, errors: str) -> None:
    if errors == "raise":
        raise ValueError(message)
    warnings.warn(message, RecordWarning, stacklevel=3)


def _record(line: str | bytes) -> Record:
    fields = json.loads(line)
    return Record(
        id=fields["id"],
        tournament=fields["tournament"],
        round=fields["round"],
        first=fields["first"],
        second=fields["second"],
        result=None if fields["result"] == "*" else fields["result"],
        reason=fields["reason"],
        start=Position(fields["start"]),
        plies=fields["plies"],
        opening_plies=fields["opening_plies"],
        fields=fields,
    )
