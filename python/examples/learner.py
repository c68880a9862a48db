"""Learns what each piece is worth from games of random play, and then beats a random player."""

import random
from collections import Counter

import numpy as np
from numpy.typing import NDArray

import banqi

KINDS = "KGMRNCP"
GAMES_AT_ONCE = 512
STEPS = 1500
Floats = NDArray[np.float64]


def features(observations: NDArray[np.uint8]) -> Floats:
    """For each kind, how many more such pieces the observer has alive than its opponent."""
    face_up = observations[..., :14, :, :].sum(axis=(-2, -1), dtype=np.float64)
    alive = face_up + observations[..., 15:29, 0, 0]
    return np.asarray(alive[..., :7] - alive[..., 7:])


def learn() -> Floats:
    """Fits each game's result to the positions on its way, by least squares."""
    envs = banqi.VectorEnv(GAMES_AT_ONCE, seed=1)
    dice = np.random.default_rng(1)
    observations, info = envs.reset()
    seen, gains, ends = [], [], []
    for _ in range(STEPS):
        # All is counted from the first player's side.
        sign = 1 - 2 * info["seat"]
        seen.append(sign[:, None] * features(observations))
        mask = info["action_mask"]
        actions = (mask * (1 + dice.random(mask.shape, dtype=np.float32))).argmax(axis=1)
        observations, rewards, have_ended, _, info = envs.step(actions)
        gains.append(sign * rewards)
        ends.append(have_ended)

    # Going backwards gives each position the result of its game, if that has ended.
    results = np.full((STEPS + 1, GAMES_AT_ONCE), np.nan)
    for step in reversed(range(STEPS)):
        results[step] = np.where(ends[step], gains[step], results[step + 1])
        if step > 0:
            results[step, ends[step - 1]] = np.nan  # That step only began the next game.
    is_known = ~np.isnan(results[:-1])
    return np.asarray(np.linalg.lstsq(np.array(seen)[is_known], results[:-1][is_known], None)[0])


def choose(game: banqi.Game, values: Floats) -> str:
    def gain(action: str) -> float:
        victim = game.position.piece_at(action[-2:]) if "-" in action else None
        return float(values[KINDS.index(victim.upper())]) if victim else 0.0

    return max(game.legal_actions(), key=lambda action: (gain(action), random.random()))


def play_against_random(values: Floats, pairs: int) -> str:
    results: Counter[str] = Counter()
    for seed in range(pairs):
        for seat, win in [("first", "1-0"), ("second", "0-1")]:
            game = banqi.Game(seed=seed)
            while game.result is None:
                is_own = game.seat_to_move == seat
                game.step(choose(game, values) if is_own else random.choice(game.legal_actions()))
            results["W" if game.result == win else "D" if game.result == "1/2-1/2" else "L"] += 1
    return f"{results['W']}-{results['D']}-{results['L']}"


if __name__ == "__main__":
    random.seed(1)
    print("W-D-L before learning:", play_against_random(np.zeros(7), pairs=100))
    values = learn()
    print("Values:", *(f"{kind} {value:.3f}" for kind, value in zip(KINDS, values, strict=True)))
    print("W-D-L after learning:", play_against_random(values, pairs=100))
