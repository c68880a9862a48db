import os
from collections.abc import Sequence
from typing import Final, Literal, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

__all__ = [
    "ACTIONS",
    "OBSERVATION_SHAPE",
    "Batch",
    "Game",
    "Position",
    "Reader",
    "__version__",
    "action_number",
]

_Color: TypeAlias = Literal["red", "black"]
_View: TypeAlias = tuple[NDArray[np.uint8], NDArray[np.int8], NDArray[np.int8]]

__version__: Final[str]
ACTIONS: Final[tuple[str, ...]]
"""The action that each number stands for."""
OBSERVATION_SHAPE: Final[tuple[int, int, int]]
"""The planes, ranks and files of an observation."""

def action_number(action: str) -> int:
    """The place of an action, such as "d1" or "d3-d4", in `ACTIONS` and in an action mask."""

@final
class Position:
    """The board, the side to move and the pool of face-down pieces: all that both players know."""

    def __new__(cls, text: str | None = None) -> Self:
        """Without `text`, it is the position before the first flip."""
    @property
    def side_to_move(self) -> _Color | None:
        """The colour on turn. It is `None` before the first flip."""
    @property
    def board(self) -> dict[str, str]:
        """The letter on each occupied square. Red is upper case, and "X" is face down."""
    @property
    def pool(self) -> dict[str, int]:
        """How many of each of the 14 pieces are face down."""
    @property
    def alive(self) -> dict[str, int]:
        """How many of each of the 14 pieces have not been captured, face up or down."""
    def piece_at(self, square: str) -> str | None:
        """The letter on a square such as "d3", or `None` if it is empty."""
    def legal_actions(self) -> list[str]:
        """The flips and moves of the side to move. If there are none, that side has lost."""
    def legal_captures(self) -> list[str]:
        """Those of the legal actions that capture a piece."""
    def play(self, ply: str) -> Position:
        """The position after a ply, such as "d3-d4", or "d1(g)" for a flip with what it shows."""
    def outcomes(self, action: str) -> list[tuple[str, float]]:
        """The plies that an action may become, each with its probability."""
    def diagram(self) -> str:
        """The board as nine lines of text."""
    def svg(self) -> str:
        """The board as a picture in SVG."""
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Game:
    """A game under the draw rules, which deals its own flips."""

    def __new__(
        cls,
        no_progress: int | None = 180,
        repetition: str | None = "position",
        seed: int | None = None,
        start: Position | None = None,
    ) -> Self:
        """`None` turns a draw rule off. Games with the same `seed` have the same deal."""
    @property
    def position(self) -> Position:
        """The position after the last ply."""
    @property
    def plies(self) -> list[str]:
        """The plies so far, as a new list."""
    @property
    def result(self) -> Literal["1-0", "0-1", "1/2-1/2"] | None:
        """The result, with the first player's points first. It is `None` until the game is over."""
    @property
    def reason(self) -> str | None:
        """Why the game has ended, such as "no_pieces". It is `None` until then."""
    @property
    def seat_to_move(self) -> Literal["first", "second"]:
        """The player on turn."""
    @property
    def quiet_plies(self) -> int:
        """The number of plies since the last flip or capture."""
    def color_of(self, seat: str) -> _Color | None:
        """The colour that the seat "first" or "second" plays, once a piece has been flipped."""
    def legal_actions(self) -> list[str]:
        """The actions of the player on turn. A game that is over has none."""
    def step(self, action: str) -> str:
        """Plays an action, and returns the ply. The flip "d1" is dealt, and becomes "d1(g)"."""
    def play(self, ply: str) -> None:
        """Plays a ply, whose flip says what it shows. The other face-down pieces are dealt anew."""
    def undo(self) -> str:
        """Takes the last ply back, and returns it."""
    def copy(self, seed: int | None = None) -> Game:
        """Another game with the same plies. It has the same deal too, unless it gets a `seed`."""
    def observation(self, seat: str | None = None) -> NDArray[np.uint8]:
        """The planes that a seat sees, by default that on turn."""
    def action_mask(self) -> NDArray[np.int8]:
        """For each of `ACTIONS`, 1 if it is legal and 0 if not."""
    def _repr_svg_(self) -> str: ...
    def __setstate__(self, state: tuple[list[str], int, list[int]]) -> None: ...

@final
class Batch:
    def __new__(
        cls, games: int, no_progress: int | None, repetition: str | None, seed: int | None
    ) -> Self: ...
    def reset(self, seed: int | None) -> None: ...
    def step(
        self, numbers: NDArray[np.int64]
    ) -> tuple[_View, NDArray[np.float64], NDArray[np.bool_]]: ...
    def view(self) -> _View: ...
    def positions(self) -> list[Position]: ...

@final
class Reader:
    def __new__(cls, paths: Sequence[str | os.PathLike[str]], encoding: str | None) -> Self: ...
    def next(self) -> tuple[Literal["record", "fault", "note"], str] | None: ...
