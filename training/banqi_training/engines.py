"""How the training of the two engines differs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Engine:
    name: str
    has_policy: bool
    # The bot that plays until a network beats it. Without one, a blank network begins.
    teacher: str | None
    usual_nodes: int
    # Each network plays this bot with this many nodes, so that all of them are on one scale.
    yardstick: str
    yardstick_nodes: int


NNUE = Engine("nnue", False, "alphabeta", 400, "alphabeta:nodes=1000", 1000)
ZERO = Engine("zero", True, None, 60, "mcts:nodes=1000", 200)
ENGINES = {engine.name: engine for engine in (NNUE, ZERO)}
