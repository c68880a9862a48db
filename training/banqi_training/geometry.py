"""The board as one piece sees it. `clients/bots/src/network/geometry.rs` has the same tables."""

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.int64]

KING, CANNON, PAWN = 0, 5, 6
KINDS = 7
FACE_DOWN, EMPTY = 14, 15
# The seven kinds look at the board, and so does a face-down piece, for the policy's flips.
VIEWERS, FACE_DOWN_VIEWER = 8, 7
OCCUPANTS, OFFSETS = 15, 64
FILE_OFFSETS, RANK_OFFSETS = 5, 11
OTHER_SQUARES = FILE_OFFSETS * RANK_OFFSETS
STARTING_COUNTS = [1, 2, 2, 2, 2, 2, 5] * 2


def mirrored(viewer: int, square: int) -> tuple[int, int]:
    """The file and rank of `square`, once `viewer` is mirrored into the quarter of a1."""
    file_mirror = 0 if viewer % 4 < 2 else 3
    rank_mirror = 0 if viewer // 4 < 4 else 7
    return (square % 4) ^ file_mirror, (square // 4) ^ rank_mirror


def offset(viewer: int, square: int) -> int:
    file, rank = mirrored(viewer, viewer)
    if viewer == square:
        return OTHER_SQUARES + 2 * rank + file
    other_file, other_rank = mirrored(viewer, square)
    return FILE_OFFSETS * (other_rank + 3 - rank) + (other_file + 1 - file)


def direction(start: int, end: int) -> int:
    file, rank = mirrored(start, start)
    end_file, end_rank = mirrored(start, end)
    return int(end_file < file) if end_rank == rank else 2 + int(end_rank < rank)


def distance(offset: int) -> int:
    """A number that is the same for offsets that differ only in their signs."""
    if offset >= OTHER_SQUARES:
        return 32 + offset - OTHER_SQUARES
    ranks, files = divmod(offset, FILE_OFFSETS)
    return 4 * abs(ranks - 3) + abs(files - 1)


def captures_by_step(hunter: int, prey: int) -> bool:
    if {hunter, prey} == {KING, PAWN}:
        return hunter == PAWN
    return hunter != CANNON and hunter <= prey


def bond(viewer: int, occupant: int) -> int:
    """A number that is the same for pairs of pieces that the rules treat alike."""
    group = {CANNON: 1, FACE_DOWN_VIEWER: 2}.get(viewer, 0)
    enemy = occupant - KINDS
    if occupant == FACE_DOWN:
        role = 0
    elif enemy < 0:
        role = 1
    elif enemy == CANNON:
        role = 2
    else:
        role = 3 + captures_by_step(viewer, enemy) + 2 * captures_by_step(enemy, viewer)
    return 7 * group + role


OFFSET = np.array([[offset(viewer, square) for square in range(32)] for viewer in range(32)])
DIRECTION = np.array([[direction(start, end) for end in range(32)] for start in range(32)])
DISTANCE = np.array([distance(offset) for offset in range(OFFSETS)])
BOND = np.array([[bond(viewer, other) for other in range(OCCUPANTS)] for viewer in range(VIEWERS)])
# For the viewer's colour, each occupant with that colour first.
RELATIVE = np.array([range(16), [*range(7, 14), *range(7), FACE_DOWN, EMPTY]], dtype=np.uint8)
# A bit of the census says that more of this piece than this number are alive, or face down.
CENSUS_PIECE = np.repeat(np.arange(14), STARTING_COUNTS)
CENSUS_NUMBER = np.concatenate([np.arange(count) for count in STARTING_COUNTS])
