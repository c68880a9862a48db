"""Trains a network for nnue or zero. Run the same command again to resume."""

import argparse
import math
import os
import random
import shutil
import signal
import sys
from pathlib import Path

import filelock
import torch

from .command import Banqi
from .engines import ENGINES
from .error import TrainingError
from .history import History, Settings
from .loop import BEST, HISTORY, Training

MOST = 1_000_000
CORES = os.cpu_count() or 1


def count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST:
        raise argparse.ArgumentTypeError(f"write a whole number from 1 to {MOST}, not {text!r}")
    return int(text)


def even_count(text: str) -> int:
    if count(text) % 2:
        raise argparse.ArgumentTypeError("write an even number, since games come in pairs")
    return count(text)


def number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"write a number above 0, not {text!r}")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="banqi-train", description=__doc__)
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("folder", type=Path, help="where the games and the networks go")
    for flag, kind, default, meaning in [
        ("--generations", count, 20, "how many the folder is to hold in the end"),
        ("--games", count, 5000, "the games of self-play in a generation"),
        ("--window", count, 8, "learn from the games of this many generations"),
        ("--reuse", number, 2.5, "the samples to learn from, for each new position"),
        ("--rate", number, 0.008, "the learning rate"),
        ("--match-games", even_count, 200, "the games of each test"),
        ("--cores", count, CORES, "the cores to use"),
    ]:
        parser.add_argument(flag, type=kind, default=default, help=f"{meaning} [{default}]")

    usual = ", ".join(f"{engine.usual_nodes} for {name}" for name, engine in ENGINES.items())
    parser.add_argument("--nodes", type=count, help=f"the search for a move [{usual}]")
    parser.add_argument("--seed", type=int, help="for a new folder [a random one]")
    parser.add_argument("--banqi", default="banqi", help="the banqi command [on the PATH]")
    return parser.parse_args()


def best_device() -> str:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator.type if accelerator else "cpu"


def open_history(arguments: argparse.Namespace) -> History:
    path = arguments.folder / HISTORY
    if not path.exists():
        if (arguments.folder / "networks").exists():
            raise TrainingError(f"{path} is missing; restore it, or train in another folder")
        seed = random.getrandbits(32) if arguments.seed is None else arguments.seed
        return History(arguments.engine, seed, [])

    history = History.load(path)
    if history.engine != arguments.engine:
        raise TrainingError(f"{arguments.folder} trains {history.engine}; name another folder")
    return history


def train(arguments: argparse.Namespace) -> None:
    program = shutil.which(arguments.banqi)
    if program is None:
        raise TrainingError(f"cannot find {arguments.banqi}; install it, or give --banqi PATH")

    engine = ENGINES[arguments.engine]
    history = open_history(arguments)
    cores = min(arguments.cores, CORES)
    torch.set_num_threads(cores)
    banqi = Banqi(os.path.abspath(program), arguments.folder, cores)
    training = Training(engine, banqi, history, best_device())
    settings = Settings(
        games=arguments.games,
        nodes=arguments.nodes or engine.usual_nodes,
        window=arguments.window,
        reuse=arguments.reuse,
        rate=arguments.rate,
        match_games=arguments.match_games,
    )

    for generation in range(len(history.generations) + 1, arguments.generations + 1):
        print(
            f"Generation {generation} of {arguments.generations}, on {training.device}", flush=True
        )
        done = training.next_generation(settings)
        print(
            f"{done.positions:,} new positions, loss {done.loss:.4f}; "
            f"{done.against_best} against the best so far, "
            f"{done.against_yardstick} against {engine.yardstick}: "
            + ("kept" if done.is_kept else "not kept"),
            flush=True,
        )

    if history.best():
        training.copy_the_best()
        best = arguments.folder / BEST
        print(f"The best is generation {history.best()}. It plays as bot:{engine.name}:net={best}")
    else:
        print("No network has won its test yet; raise --generations to go on")


def main() -> None:
    # As an exception, a request to stop also ends the `banqi` that is playing.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments = parse_arguments()
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(arguments.folder / ".lock", blocking=False):
            train(arguments)
    except filelock.Timeout:
        sys.exit(f"error: another training is running in {arguments.folder}; name another folder")
    except (TrainingError, OSError) as cause:
        sys.exit(f"error: {cause}")
    except KeyboardInterrupt:
        sys.exit("Stopped; run the same command again to resume")


if __name__ == "__main__":
    main()
