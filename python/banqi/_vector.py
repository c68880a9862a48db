"""Many games at once, as a vector environment of Gymnasium."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._native import ACTIONS, OBSERVATION_SHAPE, Batch, Position

Observations = NDArray[np.uint8]


class VectorEnv(gymnasium.vector.VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Games in which the caller plays both sides.

    Each observation is what the player on turn sees. `info["action_mask"]` has its legal actions,
    and `info["seat"]` is 0 if it is the first player and 1 if it is the second. A reward goes to
    the player who has just acted: 1 if that has won the game, and otherwise 0. A game that has
    ended ignores its next action, and begins anew.
    """

    def __init__(
        self,
        num_envs: int,
        seed: int | None = None,
        *,
        no_progress: int | None = 180,
        repetition: str | None = "position",
    ) -> None:
        self._games = Batch(num_envs, no_progress, repetition, seed)
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.single_observation_space = gymnasium.spaces.Box(0, 255, OBSERVATION_SHAPE, np.uint8)
        self.single_action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def positions(self) -> list[Position]:
        """The position of each game."""
        return self._games.positions()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Begins every game anew. Returns the observations and `info`."""
        if options:
            raise ValueError(f"reset takes no options, but got {', '.join(options)}")
        self._games.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        observations, masks, seats = self._games.view()
        return observations, self._info(masks, seats)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Plays an action in each game, by its number. If any is illegal, no game changes.

        Returns the observations, the rewards, which games have ended, which were cut short, and
        `info`. None is ever cut short, since the draw rules end every game.
        """
        numbers = np.asarray(actions)
        if numbers.ndim != 1 or numbers.dtype.kind not in "iu":
            raise ValueError(
                f"the actions must be {self.num_envs} whole numbers, "
                f"not {numbers.dtype} of the shape {numbers.shape}"
            )
        # A column of a structured array may be neither contiguous nor aligned.
        numbers = np.require(numbers, np.int64, ["C", "A"])
        (observations, masks, seats), rewards, have_ended = self._games.step(numbers)
        info = self._info(masks, seats)
        return observations, rewards, have_ended, np.zeros_like(have_ended), info

    def _info(self, masks: NDArray[np.int8], seats: NDArray[np.int8]) -> dict[str, Any]:
        # Gymnasium pairs each key with one that says which environments have it.
        everywhere = np.ones(self.num_envs, dtype=bool)
        return {
            "action_mask": masks,
            "_action_mask": everywhere,
            "seat": seats,
            "_seat": everywhere,
        }
