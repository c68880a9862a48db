"""Dark chess as an AEC environment of PettingZoo."""

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils import wrappers  # type: ignore[import-untyped]

from ._native import ACTIONS, OBSERVATION_SHAPE, Game

__all__ = ["env", "raw_env"]

Observation = dict[str, NDArray[Any]]

_SEATS = {"player_0": "first", "player_1": "second"}
_REWARDS = {"1-0": (1.0, -1.0), "0-1": (-1.0, 1.0), "1/2-1/2": (0.0, 0.0)}


def env(
    *,
    no_progress: int | None = 180,
    repetition: str | None = "position",
    render_mode: str | None = None,
) -> AECEnv[str, Observation, int | None]:
    """Makes the environment, with a check that its methods are called in order."""
    unchecked = raw_env(no_progress=no_progress, repetition=repetition, render_mode=render_mode)
    return wrappers.OrderEnforcingWrapper(unchecked)


# PettingZoo's own environments have this name.
class raw_env(AECEnv[str, Observation, int | None]):  # type: ignore[misc, unused-ignore]
    """One game between "player_0", who moves first, and "player_1".

    An observation has the planes as "observation", and the legal actions as "action_mask". A win
    brings 1 and a loss -1. An illegal action raises a `ValueError`, and changes nothing.
    """

    game: Game
    """The game that is being played."""

    def __init__(
        self,
        *,
        no_progress: int | None = 180,
        repetition: str | None = "position",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        modes = ["ansi", "human"]
        if render_mode is not None and render_mode not in modes:
            raise ValueError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}')
        self.metadata = {"name": "banqi_v0", "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode

        self._rules = (no_progress, repetition)
        self._seeds = random.Random()
        self.game = Game(*self._rules)
        self.possible_agents = list(_SEATS)
        self.observation_spaces = {agent: _observation_space() for agent in _SEATS}
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in _SEATS}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a new game. A seed also fixes the deals of the games after it."""
        if seed is not None:
            self._seeds.seed(int(seed))
        self.game = Game(*self._rules, seed=self._seeds.getrandbits(64) if seed is None else seed)

        self.agents = list(_SEATS)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(_SEATS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_SEATS, 0.0)
        self.terminations = dict.fromkeys(_SEATS, False)
        self.truncations = dict.fromkeys(_SEATS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SEATS}

    def observe(self, agent: str) -> Observation:
        mask = self.game.action_mask()
        if _SEATS[agent] != self.game.seat_to_move:
            mask.fill(0)
        return {"observation": self.game.observation(_SEATS[agent]), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.game.result is not None:
            self._was_dead_step(action)
            return
        number = np.asarray(action)
        if number.shape or number.dtype.kind not in "iu" or not 0 <= int(number) < len(ACTIONS):
            raise ValueError(f"{action!r} is no action; they are 0 to {len(ACTIONS) - 1}")

        self.game.step(ACTIONS[int(number)])
        self.agent_selection = self.possible_agents[self.game.seat_to_move == "second"]
        if self.game.result is not None:
            self.rewards = dict(zip(_SEATS, _REWARDS[self.game.result], strict=True))
            self.terminations = dict.fromkeys(_SEATS, True)
            self.infos = {agent: {"reason": self.game.reason} for agent in _SEATS}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Prints the board in the mode "human", and otherwise returns it as text."""
        diagram = self.game.position.diagram()
        if self.render_mode != "human":
            return diagram
        print(diagram, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""


def _observation_space() -> spaces.Dict:
    planes = spaces.Box(0, 255, OBSERVATION_SHAPE, np.uint8)
    mask = spaces.Box(0, 1, (len(ACTIONS),), np.int8)
    return spaces.Dict({"observation": planes, "action_mask": mask})
