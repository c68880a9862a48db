"""One generation after another: play, learn, test, and keep the better network."""

import io
import math
import pickle
import zlib
from dataclasses import replace

import torch

from . import network_file
from .command import NO_PROGRESS, NO_PROGRESS_AT_RANDOM, Banqi, Score
from .engines import Engine
from .error import TrainingError
from .fit import fit
from .history import Generation, History, Settings, write_whole
from .model import Model
from .plot import draw
from .positions import Positions, files_under, positions_of, read_table, worth_learning

HISTORY = "history.json"
BEST = "best.safetensors"


class Training:
    """Each step either resumes or gives the same again, so it may be stopped anywhere."""

    def __init__(self, engine: Engine, banqi: Banqi, history: History, device: str) -> None:
        self.engine = engine
        self.banqi = banqi
        self.folder = banqi.folder
        self.history = history
        self.device = device
        self.window: dict[int, Positions] = {}

    def next_generation(self, settings: Settings) -> Generation:
        number = len(self.history.generations) + 1
        settings = self.history.begun = self.settings_for(number, settings)
        self.history.save(self.folder / HISTORY)
        if not self.has_model(0):
            torch.manual_seed(self.history.seed)
            self.save_model(0, Model(self.engine.has_policy), loss=0.0)

        self.play_games(number, settings)
        self.read_window(number, settings.window)
        loss = self.learn(number, settings)

        def play(bot: str, opponent: str, name: str) -> Score:
            seed = self.seed(name, number)
            return self.banqi.match(bot, opponent, settings.match_games, seed, f"{name} {number}")

        best = self.bot(self.history.best(), settings.nodes)
        against_best = play(self.bot(number, settings.nodes), best, "gate")
        measured = self.bot(number, self.engine.yardstick_nodes)
        against_yardstick = play(measured, self.engine.yardstick, "yardstick")
        generation = Generation(
            settings,
            len(self.window[number]),
            loss,
            against_best,
            against_yardstick,
            is_kept=against_best.share >= 0.5,
        )
        self.record(generation)
        return generation

    def settings_for(self, number: int, given: Settings) -> Settings:
        """The given ones, but for those that a stopped run of this generation has already used."""
        begun = self.history.begun
        if begun and self.has_model(number):
            return replace(begun, match_games=given.match_games)
        if begun and (self.folder / games_of(number)).exists():
            return replace(given, nodes=begun.nodes)
        return given

    def play_games(self, number: int, settings: Settings) -> None:
        best = self.history.best()
        # A blank network gains nothing from a search.
        is_blank = best == 0 and not self.engine.teacher
        bot = self.bot(best, 1 if is_blank else settings.nodes)
        no_progress = NO_PROGRESS_AT_RANDOM if is_blank else NO_PROGRESS
        seed = self.seed("games", number)
        self.banqi.selfplay(bot, settings.games, seed, games_of(number), no_progress)

    def record(self, generation: Generation) -> None:
        self.history.generations.append(generation)
        self.history.begun = None
        write_whole(self.folder / "progress.svg", draw(self.engine, self.history.generations))
        self.history.save(self.folder / HISTORY)
        self.copy_the_best()

    def copy_the_best(self) -> None:
        if best := self.history.best():
            write_whole(self.folder / BEST, (self.folder / network_of(best)).read_bytes())

    def read_window(self, number: int, size: int) -> None:
        latest = range(max(1, number - size + 1), number + 1)
        numbers = [old for old in latest if files_under(self.folder / games_of(old))]
        self.window = {old: self.window.get(old) or self.read_games(old) for old in numbers}

    def read_games(self, number: int) -> Positions:
        table = read_table(self.folder / games_of(number))
        return positions_of(table, worth_learning(table, not self.engine.has_policy))

    def learn(self, number: int, settings: Settings) -> float:
        """It goes on from the last network even if that lost, since it has learnt all the same."""
        if self.has_model(number):
            return self.load_model(number)[1]

        model, _ = self.load_model(number - 1)
        positions = Positions.join(list(self.window.values()))
        samples = round(settings.reuse * len(self.window[number]))
        loss = fit(model, positions, samples, settings.rate, self.seed("fit", number))
        if not math.isfinite(loss):
            raise TrainingError("the learning has diverged; run it again with a lower --rate")
        self.save_model(number, model, loss)
        return loss

    def bot(self, number: int, nodes: int) -> str:
        if number == 0 and self.engine.teacher:
            return f"{self.engine.teacher}:nodes={nodes}"
        return f"{self.engine.name}:nodes={nodes},net={network_of(number)}"

    def seed(self, purpose: str, number: int) -> int:
        return zlib.crc32(f"{self.history.seed} {purpose} {number}".encode())

    def has_model(self, number: int) -> bool:
        return (self.folder / checkpoint_of(number)).exists()

    def save_model(self, number: int, model: Model, loss: float) -> None:
        (self.folder / "networks").mkdir(exist_ok=True)
        write_whole(self.folder / network_of(number), network_file.encode(model))
        checkpoint = io.BytesIO()
        torch.save({"weights": model.state_dict(), "loss": loss}, checkpoint)
        write_whole(self.folder / checkpoint_of(number), checkpoint.getvalue())

    def load_model(self, number: int) -> tuple[Model, float]:
        path = self.folder / checkpoint_of(number)
        model = Model(self.engine.has_policy)
        try:
            checkpoint = torch.load(path, map_location="cpu")
            model.load_state_dict(checkpoint["weights"])
        except (RuntimeError, EOFError, KeyError, pickle.UnpicklingError) as cause:
            raise TrainingError(f"{path} is damaged; restore it from a copy") from cause
        return model.to(self.device), checkpoint["loss"]


def games_of(number: int) -> str:
    return f"games/{number:03}"


def network_of(number: int) -> str:
    return f"networks/{number:03}.safetensors"


def checkpoint_of(number: int) -> str:
    return f"networks/{number:03}.pt"
