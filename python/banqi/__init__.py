"""Chinese dark chess: its rules, its records, and environments for learning.

    >>> import banqi
    >>> game = banqi.Game(seed=1)
    >>> while game.result is None:
    ...     ply = game.step(game.legal_actions()[0])

Actions are strings such as "d1" and "d3-d4". A ply also says what a flip has shown: "d1(g)".
"""

import importlib
from typing import TYPE_CHECKING

from ._native import ACTIONS, OBSERVATION_SHAPE, Game, Position, __version__, action_number
from ._records import Record, RecordWarning, read

if TYPE_CHECKING:
    from . import pettingzoo
    from ._vector import VectorEnv

__all__ = [
    "ACTIONS",
    "OBSERVATION_SHAPE",
    "Game",
    "Position",
    "Record",
    "RecordWarning",
    "VectorEnv",
    "__version__",
    "action_number",
    "pettingzoo",
    "read",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # These load numpy and Gymnasium, which a bot that starts for each game should not wait for.
        if name == "pettingzoo":
            return importlib.import_module(".pettingzoo", __name__)
        if name == "VectorEnv":
            return importlib.import_module("._vector", __name__).VectorEnv
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
