"""The steps of `VectorEnv` in a second of CPU time, beside those of OpenSpiel's game `banqi`.

Each step makes an observation and an action mask. The actions are chosen beforehand, by
playing the same games at random, so that neither side is charged for a policy.
"""

import random
import statistics
import time

import numpy as np
import pyspiel  # type: ignore[import-not-found, unused-ignore]

import banqi

GAMES_AT_ONCE = 1024
STEPS = 1000
GAMES_OF_OPEN_SPIEL = 300
ROUNDS = 7


def choose_for_banqi() -> list[np.typing.NDArray[np.intp]]:
    envs = banqi.VectorEnv(GAMES_AT_ONCE, seed=1)
    dice = np.random.default_rng(1)
    _, info = envs.reset()
    script = []
    for _ in range(STEPS):
        mask = info["action_mask"]
        script.append((mask * (1 + dice.random(mask.shape, dtype=np.float32))).argmax(axis=1))
        *_, info = envs.step(script[-1])
    return script


def rate_of_banqi(script: list[np.typing.NDArray[np.intp]]) -> float:
    envs = banqi.VectorEnv(GAMES_AT_ONCE, seed=1)
    envs.reset()
    restarts = 0
    began = time.process_time()
    for actions in script:
        _, _, have_ended, _, _ = envs.step(actions)
        restarts += int(np.count_nonzero(have_ended))
    # The step that begins a new game plays no ply, and does not count.
    return (GAMES_AT_ONCE * STEPS - restarts) / (time.process_time() - began)


def choose_for_open_spiel() -> list[list[int]]:
    dice = random.Random(1)
    games = []
    for _ in range(GAMES_OF_OPEN_SPIEL):
        state = pyspiel.load_game("banqi").new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(dice.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.apply_action(dice.choice(state.legal_actions()))
        games.append(state.history())
    return games


def rate_of_open_spiel(games: list[list[int]], *, as_arrays: bool) -> float:
    game = pyspiel.load_game("banqi")
    steps = 0
    began = time.process_time()
    for actions in games:
        state = game.new_initial_state()
        for action in actions:
            if not state.is_chance_node():
                observation, mask = state.observation_tensor(), state.legal_actions_mask()
                if as_arrays:
                    np.array(observation, np.float32), np.array(mask, np.int8)
                steps += 1
            state.apply_action(action)
    return steps / (time.process_time() - began)


if __name__ == "__main__":
    script, games = choose_for_banqi(), choose_for_open_spiel()
    print("Steps a CPU second\n    banqi  OpenSpiel's lists  as arrays")
    ratios = []
    for _ in range(ROUNDS):
        own = rate_of_banqi(script)
        lists, arrays = (rate_of_open_spiel(games, as_arrays=each) for each in (False, True))
        print(f"{own:9.0f} {lists:18.0f} {arrays:10.0f}")
        ratios.append(own / lists)
    median = statistics.median(ratios)
    print(f"Times OpenSpiel's lists: {median:.1f} ({min(ratios):.1f} to {max(ratios):.1f})")
