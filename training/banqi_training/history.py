"""What a training has done so far, which is all that it needs to resume."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .command import Score
from .error import TrainingError


@dataclass(frozen=True)
class Settings:
    """Those of one generation. They may change from one to the next."""

    games: int
    nodes: int
    window: int
    reuse: float
    rate: float
    match_games: int


@dataclass(frozen=True)
class Generation:
    settings: Settings
    positions: int
    loss: float
    against_best: Score
    against_yardstick: Score
    is_kept: bool


@dataclass
class History:
    engine: str
    seed: int
    generations: list[Generation]
    # The settings of a generation that has begun.
    begun: Settings | None = None

    def best(self) -> int:
        """The number of the last generation that was kept, or 0."""
        kept = (number for number, done in enumerate(self.generations, 1) if done.is_kept)
        return max(kept, default=0)

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self), indent=1).encode())

    @staticmethod
    def load(path: Path) -> "History":
        try:
            stored = json.loads(path.read_bytes())
            generations = [
                Generation(
                    Settings(**done["settings"]),
                    done["positions"],
                    done["loss"],
                    Score(**done["against_best"]),
                    Score(**done["against_yardstick"]),
                    done["is_kept"],
                )
                for done in stored["generations"]
            ]
            begun = stored["begun"] and Settings(**stored["begun"])
            return History(stored["engine"], stored["seed"], generations, begun)
        except (ValueError, KeyError, TypeError) as cause:
            message = f"{path} is damaged ({cause}); restore it, or train in another folder"
            raise TrainingError(message) from cause


def write_whole(path: Path, content: bytes) -> None:
    """A kill leaves the old file or the new one, and never a part."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
