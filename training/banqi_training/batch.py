"""Positions as the sparse inputs of the network."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from .geometry import (
    DIRECTION,
    EMPTY,
    FACE_DOWN,
    FACE_DOWN_VIEWER,
    KINDS,
    OCCUPANTS,
    OFFSET,
    OFFSETS,
    RELATIVE,
    Indexes,
)
from .positions import Positions

POLICY_SLOTS = 8
# A policy costs more than a value and needs less, so it learns from one position in this many.
POSITIONS_PER_POLICY = 4
SHORT_OFFSET = OFFSET.astype(np.int16)


@dataclass(frozen=True)
class Batch:
    """The viewers are all face-up pieces, and then the face-down ones that the policy needs."""

    census: Tensor
    fading: Tensor
    targets: Tensor
    # The rows of the relations that the viewers add up, and where each viewer's begin.
    relations: Tensor
    starts: Tensor
    # For each viewer, twice its position's index plus 1 if it is an enemy's; and its kind.
    teams: Tensor
    kinds: Tensor
    face_up_viewers: int
    # For each action: its position, its viewer, its row of the policy, and its target.
    action_owners: Tensor
    actors: Tensor
    slots: Tensor
    action_shares: Tensor


class Batcher:
    def __init__(self, positions: Positions, device: torch.device) -> None:
        self.positions = positions
        self.device = device
        self.first_actions = np.cumsum(positions.action_counts) - positions.action_counts

    def batch(self, rows: Indexes) -> Batch:
        boards = self.positions.boards[rows]
        policy_rows = rows[: len(rows) // POSITIONS_PER_POLICY]
        counts = self.positions.action_counts[policy_rows]
        action_owners = np.repeat(np.arange(len(counts)), counts)
        shifts = self.first_actions[policy_rows] - (np.cumsum(counts) - counts)
        action_rows = np.arange(len(action_owners)) + shifts[action_owners]
        starts, ends = np.divmod(self.positions.actions[action_rows], 32)

        face_up_owners, face_up_squares = np.nonzero(boards < FACE_DOWN)
        is_flip = starts == ends
        owners = np.concatenate([face_up_owners, action_owners[is_flip]])
        squares = np.concatenate([face_up_squares, starts[is_flip]])
        pieces = boards[owners, squares]
        colors = pieces // KINDS % 2
        kinds = np.where(pieces == FACE_DOWN, FACE_DOWN_VIEWER, pieces % KINDS).astype(np.int16)

        both_views = np.stack([boards, RELATIVE[1][boards]], axis=1).astype(np.int16)
        occupants = both_views[owners, colors]
        relations = (OCCUPANTS * kinds[:, None] + occupants) * OFFSETS + SHORT_OFFSET[squares]
        sizes = (boards != EMPTY).sum(axis=1)[owners]

        viewer_at = np.zeros(boards.shape, np.int64)
        viewer_at[owners, squares] = np.arange(len(owners))
        actors = viewer_at[action_owners, starts]
        is_capture = boards[action_owners, ends] < FACE_DOWN
        slots = np.where(is_flip, 0, DIRECTION[starts, ends] + 4 * is_capture)

        return Batch(
            census=self.floats(self.positions.census[rows]),
            fading=self.floats(self.positions.fading[rows]),
            targets=self.floats(self.positions.targets[rows]),
            relations=self.indexes(relations[occupants != EMPTY]),
            starts=self.indexes(np.cumsum(sizes) - sizes),
            teams=self.indexes(2 * owners + colors),
            kinds=self.indexes(kinds),
            face_up_viewers=len(face_up_owners),
            action_owners=self.indexes(action_owners),
            actors=self.indexes(actors),
            slots=self.indexes(POLICY_SLOTS * kinds[actors] + slots),
            action_shares=self.floats(self.positions.action_shares[action_rows]),
        )

    def floats(self, values: ArrayLike) -> Tensor:
        return torch.from_numpy(np.asarray(values, np.float32)).to(self.device)

    def indexes(self, values: ArrayLike) -> Tensor:
        return torch.from_numpy(np.asarray(values, np.int64)).to(self.device)
