"""These need the `banqi` command, whose path BANQI gives."""

import contextlib
import io
import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import filelock
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch

from banqi_training import network_file
from banqi_training.__main__ import main
from banqi_training.batch import Batcher
from banqi_training.command import Banqi, Score
from banqi_training.fit import fit, loss
from banqi_training.model import Model
from banqi_training.positions import DISCOUNT, LAMBDA, positions_of, read_table, value_targets

BANQI = os.path.abspath(os.environ["BANQI"])
TINY = ["--games=6", "--nodes=40", "--match-games=2", "--cores=1", "--seed=1", f"--banqi={BANQI}"]


def train(engine, folder, generations, *flags):
    arguments = ["banqi-train", engine, str(folder), f"--generations={generations}", *TINY, *flags]
    with mock.patch("sys.argv", arguments), contextlib.redirect_stdout(io.StringIO()):
        main()


class InAFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)


class LoopTest(InAFolder):
    def test_a_round_of_nnue_is_recorded_and_drawn(self):
        train("nnue", self.folder, 1)
        [done] = json.loads((self.folder / "history.json").read_text())["generations"]
        self.assertGreater(done["positions"], 100)
        self.assertEqual((self.folder / "best.safetensors").exists(), done["is_kept"])
        self.assertIn("against alphabeta", (self.folder / "progress.svg").read_text())

        with self.assertRaisesRegex(SystemExit, "trains nnue; name another folder"):
            train("zero", self.folder, 2)
        (self.folder / "history.json").write_text("{")
        with self.assertRaisesRegex(SystemExit, "history.json is damaged"):
            train("nnue", self.folder, 2)

    def test_a_training_that_is_stopped_at_each_step_ends_as_an_unbroken_one(self):
        unbroken = self.folder / "unbroken"
        train("zero", unbroken, 2)

        broken = self.folder / "broken"
        train("zero", broken, 1)
        for step in ["selfplay", "fit", "match", "draw"]:
            owner = "command.Banqi" if hasattr(Banqi, step) else "loop"
            stop = mock.patch(f"banqi_training.{owner}.{step}", side_effect=KeyboardInterrupt)
            with stop, self.assertRaisesRegex(SystemExit, "again to resume"):
                train("zero", broken, 2)
        train("zero", broken, 2)

        for name in ["history.json", "progress.svg"]:
            self.assertEqual((broken / name).read_text(), (unbroken / name).read_text())

    def test_a_mistake_is_named_and_can_be_mended(self):
        def refused(cause, *flags):
            with self.assertRaisesRegex(SystemExit, cause):
                train("nnue", self.folder, 2, *flags)

        train("nnue", self.folder, 1)
        with filelock.FileLock(self.folder / ".lock"):
            refused("another training is running")
        with mock.patch("banqi_training.loop.fit", return_value=float("nan")):
            refused("lower --rate", "--rate=8")

        foreign = self.folder / "games/002/foreign.parquet"
        foreign.write_text("junk")
        refused("foreign.parquet is damaged")
        pq.write_table(pa.table({"id": [1]}), foreign)
        refused("not from `banqi selfplay`")
        foreign.rename(foreign.with_name("._foreign.parquet"))

        checkpoint = self.folder / "networks/001.pt"
        whole = checkpoint.read_bytes()
        checkpoint.write_bytes(whole[:500])
        refused("001.pt is damaged")
        checkpoint.write_bytes(whole)

        shutil.rmtree(self.folder / "games/001")
        train("nnue", self.folder, 2, "--rate=0.001", "--reuse=0.00001")
        history = json.loads((self.folder / "history.json").read_text())
        self.assertEqual(history["generations"][1]["settings"]["rate"], 0.001)


class NetworkTest(InAFolder):
    def played(self, bot, output):
        Banqi(BANQI, self.folder, 1).selfplay(bot, 8, 1, output, no_progress=50)
        table = read_table(self.folder / output)
        positions = positions_of(table, np.ones(len(table), bool))
        batch = Batcher(positions, torch.device("cpu")).batch(np.arange(len(positions)))
        return table, positions, batch

    def test_joined_games_count_once_and_blank_ones_teach_their_results(self):
        (self.folder / "blank").write_bytes(network_file.encode(Model(has_policy=True)))
        blank, _, _ = self.played("zero:nodes=1,net=blank", "all/a")
        shutil.copytree(self.folder / "all/a", self.folder / "all/copy")
        Banqi(BANQI, self.folder, 1).selfplay("zero:nodes=1", 2, 2, "all/other", no_progress=50)

        joined = read_table(self.folder / "all")
        targets = positions_of(joined, np.ones(len(joined), bool)).targets
        self.assertEqual(np.count_nonzero(joined["ply"].to_numpy() == 0), 10)
        self.assertTrue(blank["result"].to_numpy().any())
        np.testing.assert_array_equal(targets[: len(blank)], blank["result"].to_numpy())
        self.assertGreater(len(set(targets[len(blank) :])), 10)

    def test_a_network_learns_and_the_engine_judges_as_it_does(self):
        torch.manual_seed(1)
        model = Model(has_policy=True)
        _, positions, batch = self.played("zero:nodes=40", "teacher")
        with torch.no_grad():
            before = float(loss(model, batch))
        self.assertLess(fit(model, positions, 60_000, 0.01, seed=1), before / 2)

        (self.folder / "net.safetensors").write_bytes(network_file.encode(model))
        table, _, batch = self.played("zero:nodes=40,net=net.safetensors", "pupil")
        values = model(batch)[0].detach().numpy()
        differences = np.abs(values - table["estimate"].to_numpy())
        self.assertGreater(values.std(), 0.2)
        self.assertLess(differences.mean(), 0.005)
        self.assertLess(differences.max(), 0.05)


class ArithmeticTest(unittest.TestCase):
    def test_a_target_leaves_out_luck_and_stops_at_an_explored_ply(self):
        two_games = {
            "ply": [0, 1, 0, 1],
            "value": [0.1, 0.5, 0.2, -0.3],
            "luck": [-0.4, 0.0, 0.0, 0.0],
            "result": [-1, 1, 0, 0],
            "explored": [False, False, True, False],
        }
        winning = (1 - LAMBDA) * 0.5 + LAMBDA
        unlucky = (1 - LAMBDA) * 0.1 + LAMBDA * (0.4 - DISCOUNT * winning)
        expected = [unlucky, winning, 0.2, (1 - LAMBDA) * -0.3]
        np.testing.assert_allclose(value_targets(pa.table(two_games)), expected, rtol=1e-5)

    def test_a_score_takes_its_range_from_the_pairs(self):
        self.assertEqual(str(Score.of_pairs([0, 0, 50, 0, 50])), "75.0% ± 4.9%")
