"""The `banqi` command, which plays all games."""

import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .error import TrainingError

# A short limit spends less time on endings.
NO_PROGRESS = 50
# Under the short limit, three of four random games would be drawn and teach nothing.
NO_PROGRESS_AT_RANDOM = 180


@dataclass(frozen=True)
class Score:
    """A share of the points, and half the width of its 95% range."""

    share: float
    margin: float

    @staticmethod
    def of_pairs(pairs: list[int]) -> "Score":
        """`pairs` counts the pairs of games that brought 0, ½, 1, 1½ and 2 points."""
        total = sum(pairs)
        share = sum(count * index / 4 for index, count in enumerate(pairs)) / total
        squares = sum(count * (index / 4 - share) ** 2 for index, count in enumerate(pairs))
        return Score(share, 1.96 * math.sqrt(squares) / total)

    def __str__(self) -> str:
        # Pairs that all score alike say nothing about the range.
        return f"{self.share:.1%} ± {self.margin:.1%}" if self.margin else f"{self.share:.1%}"


@dataclass(frozen=True)
class Banqi:
    """It runs in the training's folder, so that the folder can move."""

    program: str
    folder: Path
    cores: int

    def selfplay(self, bot: str, games: int, seed: int, output: str, no_progress: int) -> None:
        self.run("selfplay", [bot, f"--output={output}"], games, seed, no_progress)

    def match(self, bot: str, opponent: str, games: int, seed: int, name: str) -> Score:
        """A match that was stopped goes on, since it has a name."""
        players = [f"bot:{bot}", f"bot:{opponent}", "--names=candidate,opponent"]
        stored = [f"--tournament={name}", "--db=matches.db", "--json"]
        output = self.run("match", players + stored, games, seed, NO_PROGRESS)
        result = json.loads(output)
        if not result["finished"]:
            raise KeyboardInterrupt
        return Score.of_pairs(result["pairs"])

    def run(self, verb: str, arguments: list[str], games: int, seed: int, no_progress: int) -> str:
        terms = [f"--games={games}", f"--seed={seed}", f"--no-progress={no_progress}"]
        command = [self.program, verb, *arguments, *terms, f"--concurrency={self.cores}"]
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, encoding="utf-8")
        if done.returncode != 0:
            raise TrainingError(f"`banqi {verb}` failed; its message above says why")
        return done.stdout
