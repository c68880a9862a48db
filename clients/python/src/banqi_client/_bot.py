"""What a bot is told, and what it may answer."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    import banqi


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The draw rules in force."""

    no_progress: int
    """A draw after this many plies without a capture or a flip."""
    repetition: str
    """The reading of threefold repetition: "position" or "cycle"."""


@dataclass(frozen=True, kw_only=True)
class Turn:
    """All that a player may know on its turn. Times are in seconds."""

    legal: tuple[str, ...]
    """The legal actions, such as "d1" and "d3-d4". Never empty."""
    board: Mapping[str, str]
    """What is on each occupied square: "KGMRNCP" are red, "kgmrncp" black, "X" is face down."""
    pool: Mapping[str, int]
    """How many of each of the 14 pieces are face down."""
    color: Literal["red", "black"] | None
    """The bot's colour, or None before the game's first flip."""
    position: str
    """The board, the side to move and the pool as position text."""
    plies: tuple[str, ...]
    """The game so far, such as ("d1(g)", "d3(k)", "d1-d2")."""
    time_left: float
    """The bot's clock when the server sent the turn."""
    opponent_time_left: float
    increment: float
    """Added to the clock after each move."""
    lag: float
    """Free time for each move."""
    rules: Rules
    game: int
    """The game's id."""
    seat: Literal["first", "second"]
    opponent: str
    start: str | None = None
    """The position before the first of the `plies`, unless it is the usual one."""
    opening_plies: int = 0
    """How many of the `plies` were forced."""
    move_time: float | None = None
    """The limit for this move, if there is one. It holds even if `time_left` is more."""

    def as_position(self) -> "banqi.Position":
        """The position with its rules, for a search. It needs the package `banqi`."""
        import banqi

        return banqi.Position(self.position)

    def as_game(self) -> "banqi.Game":
        """The game so far, with its draw rules and a random deal. It needs the package `banqi`."""
        import banqi

        start = banqi.Position(self.start)
        game = banqi.Game(self.rules.no_progress, self.rules.repetition, start=start)
        for ply in self.plies:
            game.play(ply)
        return game


@dataclass(frozen=True, kw_only=True)
class Info:
    """What a bot thinks of its action. It goes into the record, hidden until the game ends."""

    win_rate: float | None = None
    """The bot's own, from 0 to 1."""
    depth: int | None = None
    nodes: int | None = None
    comment: str | None = None


@dataclass(frozen=True)
class Decision:
    """An action with what the bot thinks of it. An illegal action loses the game."""

    action: str
    _: KW_ONLY
    info: Info | None = None


@dataclass(frozen=True, kw_only=True)
class Resignation:
    """Gives the game up."""

    note: str | None = None
    """Text for the record."""


class Bot(Protocol):
    """A player that keeps state. Each game gets its own, on a thread where it may block.

    If it has a `close` method, that is called when its game is over or it has crashed.
    """

    def choose(self, turn: Turn, /) -> str | Decision | Resignation:
        """What to do on this turn. An exception loses this game, and no other."""
        ...
