"""What `banqi selfplay` wrote, as positions with the values to learn."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from .error import TrainingError
from .geometry import CENSUS_NUMBER, CENSUS_PIECE, FACE_DOWN, RELATIVE, Indexes

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

# TD(λ): how much of a target comes from the plies that follow, and not from the search.
LAMBDA = 0.93
# A win is worth this much less for each ply that it lies ahead, so that a network shows progress.
DISCOUNT = 0.997
# Beyond this many plies without progress, ever fewer positions are kept.
FULLY_KEPT_QUIET_PLIES = 10
# An action that is this much worse than another gets 1/e of its probability.
POLICY_TEMPERATURE = 0.04
# As in `clients/bots/src/evaluation.rs`, a lead loses this share by the no-progress limit.
FADING = 0.5

COLUMNS = [
    *("ply", "board", "pool", "side", "quiet", "no_progress", "action", "explored"),
    *("value", "estimate", "luck", "result", "actions", "action_values"),
]


@dataclass(frozen=True)
class Positions:
    """Each is seen from the side to move, whose pieces are 0 to 6."""

    boards: Bytes
    census: NDArray[np.bool_]
    fading: Floats
    targets: Floats
    # How many actions each position has in the two arrays that follow.
    action_counts: Indexes
    actions: NDArray[np.int16]
    action_shares: Floats

    def __len__(self) -> int:
        return len(self.boards)

    @staticmethod
    def join(parts: Sequence["Positions"]) -> "Positions":
        names = [field.name for field in fields(Positions)]
        return Positions(*(np.concatenate([getattr(p, name) for p in parts]) for name in names))


def files_under(folder: Path) -> list[Path]:
    """A file's name says which games it holds, so a second one of that name is a copy."""
    by_name = {file.name: file for file in sorted(folder.rglob("[!.]*.parquet"))}
    return list(by_name.values())


def read_table(folder: Path) -> pa.Table:
    return pa.concat_tables(map(read_file, files_under(folder))).combine_chunks()


def read_file(file: Path) -> pa.Table:
    try:
        return pq.read_table(file).select(COLUMNS)
    except (pa.ArrowException, KeyError, OSError) as cause:
        message = f"{file} is damaged, or not from `banqi selfplay` ({cause}); remove it"
        raise TrainingError(message) from cause


def worth_learning(table: pa.Table, has_quiescence: bool) -> NDArray[np.bool_]:
    """Thins out the shuffling of endings, and drops what the search never asks its network."""
    quiet = table["quiet"].to_numpy()
    odds = (FULLY_KEPT_QUIET_PLIES / np.maximum(quiet, 1)) ** 2
    kept: NDArray[np.bool_] = np.random.default_rng(0).random(len(quiet)) < odds
    if has_quiescence:
        ends = table["action"].to_numpy() % 32
        kept &= byte_rows(table, "board")[np.arange(len(ends)), ends] >= FACE_DOWN
    return kept


def positions_of(table: pa.Table, kept: NDArray[np.bool_]) -> Positions:
    # A blank network has no values to give, so only the results of its games can teach.
    games = np.cumsum(table["ply"].to_numpy() == 0)
    is_blank = np.bincount(games, np.abs(table["estimate"].to_numpy()))[games] == 0
    results = table["result"].to_numpy().astype(np.float32)
    targets = np.where(is_blank, results, value_targets(table))
    table = table.filter(pa.array(kept))
    sides = table["side"].to_numpy()[:, None]
    boards = RELATIVE[sides, byte_rows(table, "board")]
    pools = np.take_along_axis(byte_rows(table, "pool"), RELATIVE[sides[:, 0], :14], axis=1)
    spent = table["quiet"].to_numpy() / table["no_progress"].to_numpy()

    actions = table["actions"].combine_chunks()
    counts = actions.value_lengths().to_numpy().astype(np.int64)
    values = table["action_values"].combine_chunks().flatten().to_numpy()
    return Positions(
        boards=boards,
        census=census(boards, pools),
        fading=(1 - FADING * spent**2).astype(np.float32),
        targets=targets[kept],
        action_counts=counts,
        actions=actions.flatten().to_numpy().astype(np.int16),
        action_shares=policy_targets(values, counts, table["value"].to_numpy()),
    )


def byte_rows(table: pa.Table, name: str) -> Bytes:
    column = table[name].combine_chunks()
    rows = np.frombuffer(column.buffers()[1], np.uint8).reshape(-1, column.type.byte_width)
    return rows[column.offset : column.offset + len(column)]


def census(boards: Bytes, pools: Bytes) -> NDArray[np.bool_]:
    alive = pools + np.stack([(boards == piece).sum(axis=1) for piece in range(14)], axis=1)
    halves = [counts[:, CENSUS_PIECE] > CENSUS_NUMBER for counts in (alive, pools)]
    return np.concatenate(halves, axis=1)


def value_targets(table: pa.Table) -> Floats:
    """TD(λ), with the luck of each flip taken out. Nothing is learnt across an explored ply."""
    plies, values, luck, results, is_explored = (
        table[name].to_numpy() for name in ("ply", "value", "luck", "result", "explored")
    )
    targets = np.empty(len(plies), np.float32)

    # All games are walked back from their last plies at once.
    rows = np.flatnonzero(np.append(plies[1:], 0) == 0)
    ahead = results[rows].astype(np.float32)
    while len(rows):
        mixed = (1 - LAMBDA) * values[rows] + LAMBDA * (ahead - luck[rows])
        targets[rows] = np.where(is_explored[rows], values[rows], mixed)
        rows = rows[plies[rows] > 0]
        ahead = -DISCOUNT * targets[rows]
        rows = rows - 1
    return targets


def policy_targets(values: Floats, counts: Indexes, best: Floats) -> Floats:
    """A softmax of the actions' values, which says more than the visits of a short search."""
    owners = np.repeat(np.arange(len(counts)), counts)
    # In a game that is nearly decided, the values lie closer together.
    temperatures = POLICY_TEMPERATURE * (1.05 - best**2)
    weights = np.exp(np.clip((values - best[owners]) / temperatures[owners], -30, 1))
    shares: Floats = (weights / np.bincount(owners, weights)[owners]).astype(np.float32)
    return shares
