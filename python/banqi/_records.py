"""Records of games, from files or from a database."""

import codecs
import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ._native import Game, Position, Reader

_LABELS = {
    "big5hkscs": "big5",
    "cp932": "shift_jis",
    "cp950": "big5",
    "euc_jp": "euc-jp",
    "euc_kr": "euc-kr",
    "utf-16-be": "utf-16be",
    "utf-16-le": "utf-16le",
    "utf-8-sig": "utf-8",
}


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
        if "://" not in os.fspath(db):
            os.stat(db)  # A missing file fails here, and not at the first game.
        return _read_database(os.fspath(db), errors)
    for path in paths:
        if path != "-":
            os.stat(path)
    return _read_files(paths, encoding and _label_of(encoding), errors)


def _label_of(encoding: str) -> str:
    """The name by which the command knows an encoding that Python knows by this one."""
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"there is no encoding {encoding!r}; try utf-8, big5 or gbk") from None
    return _LABELS.get(name, name)


def _read_files(
    paths: Sequence[str | os.PathLike[str]], encoding: str | None, errors: str
) -> Iterator[Record]:
    # Reading begins with the first game, since its threads would not survive a fork.
    reader = Reader(paths, encoding)
    process = os.getpid()
    is_empty = True
    for kind, text in iter(reader.next, None):
        is_empty = False
        if kind == "record":
            yield _record(text)
        else:
            _complain(text, errors if kind == "fault" else "warn")
        if os.getpid() != process:
            raise RuntimeError("these records were begun in another process; call read again")
    if is_empty:
        names = ", ".join(os.fspath(path) for path in paths)
        _complain(f"there is no game in {names}", "warn")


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
    # The messages are those of the command.
    message = message.replace("--db", "db=").replace("--encoding", "encoding=")
    if errors == "raise":
        raise ValueError(message)
    warnings.warn(message.replace(": warning: ", ": ", 1), RecordWarning, stacklevel=3)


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
