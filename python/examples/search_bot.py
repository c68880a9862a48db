"""Looks a few plies ahead, and averages over what a flip may show.

Try it with: banqi match "banqi:python search_bot.py" bot:greedy --games 10
"""

import random

import banqi_client
from banqi import Position

VALUES = {"k": 30, "g": 27, "c": 18, "m": 9, "r": 4, "n": 2, "p": 3}
DEPTH = 3
LOST = -1000.0


def material(position: Position) -> float:
    """The lead of the side to move."""
    alive = position.alive
    red = sum(value * (alive[kind.upper()] - alive[kind]) for kind, value in VALUES.items())
    return red if position.side_to_move == "red" else -red


def search(position: Position, depth: int, alpha: float, beta: float) -> float:
    """Alpha-beta, in which a flip is taken to change nothing. Past `depth` only captures count."""
    actions = position.legal_actions()
    moves = [action for action in actions if "-" in action]
    if depth <= 0:
        moves = position.legal_captures()
    best = material(position) if len(moves) < len(actions) else LOST - depth
    for move in moves:
        if best >= beta:
            break
        best = max(best, -search(position.play(move), depth - 1, -beta, -max(alpha, best)))
    return best


def expected_value(position: Position, action: str) -> float:
    depth = DEPTH - 1 if "-" in action else 0
    return sum(
        -chance * search(position.play(ply), depth, 2 * LOST, -2 * LOST)
        for ply, chance in position.outcomes(action)
    )


def choose(turn: banqi_client.Turn) -> str:
    position = turn.as_position()
    return max(turn.legal, key=lambda action: (expected_value(position, action), random.random()))


if __name__ == "__main__":
    banqi_client.main(choose)
