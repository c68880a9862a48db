"""Takes the most valuable piece on offer. Run it with --connect HOST:PORT --name NAME."""

import random

from banqi_client import Turn, main

VALUES = {"k": 7, "g": 6, "c": 5, "m": 4, "r": 3, "n": 2, "p": 1}


def gain(turn: Turn, action: str) -> float:
    if "-" not in action:
        return 0.5  # A flip is worth more than a step, and less than any capture.
    victim = turn.board.get(action[-2:])
    return VALUES[victim.lower()] if victim else 0


def choose(turn: Turn) -> str:
    return max(turn.legal, key=lambda action: (gain(turn, action), random.random()))


if __name__ == "__main__":
    main(choose)
