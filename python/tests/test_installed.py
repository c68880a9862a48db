"""The command, the records and the examples, as a user meets them after `pip install`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import banqi

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
GOOD = '[First "甲"]\n[Second "B"]\n\n1. d1(g) d2(P) 2. d1-d2 1-0\n\n'
BAD = '[First "C"]\n\n1. d1(g) d1(P) 1-0\n\n'


class InstalledTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_python(self, *arguments):
        command = [sys.executable, *arguments]
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(ran.returncode, 0, ran.stderr)
        return ran.stdout

    def run_banqi(self, *arguments):
        return self.run_python("-m", "banqi", *arguments)

    def test_the_command_is_beside_python_and_has_the_version_of_the_module(self):
        self.assertIsNotNone(shutil.which("banqi", path=Path(sys.executable).parent))
        self.assertEqual(self.run_banqi("--version").split()[1], banqi.__version__)

    def test_a_database_and_its_export_give_the_same_records(self):
        self.run_banqi("match", "bot:greedy", "bot:random", "--games", "4")
        self.run_banqi("export", "--output", "games.cdc")
        stored = list(banqi.read(db=self.folder / "banqi.db"))
        exported = list(banqi.read(self.folder / "games.cdc"))

        self.assertEqual(len(stored), 4)
        for record, other in zip(stored, exported, strict=True):
            self.assertEqual((record.id, record.plies), (other.id, other.plies))
            game = record.game()
            self.assertEqual((game.result, game.reason), (record.result, record.reason))
            self.assertEqual(list(record.positions())[5], record.game(5).position)
            self.assertEqual(len(record.fields["clocks_ms"]), len(record.plies))
        with self.assertRaisesRegex(FileNotFoundError, "none.db"):
            banqi.read(db=self.folder / "none.db")

    def test_finding_no_game_gives_a_warning(self):
        with self.assertWarnsRegex(banqi.RecordWarning, "^there is no game in "):
            self.assertEqual(list(banqi.read(self.folder)), [])
        (self.folder / "empty.cdc").touch()
        with self.assertWarnsRegex(banqi.RecordWarning, "empty.cdc: there is no game in this"):
            self.assertEqual(list(banqi.read(self.folder / "empty.cdc")), [])

    def test_an_archive_is_read_up_to_a_damaged_game_or_past_it(self):
        with zipfile.ZipFile(self.folder / "cup.zip", "w") as archive:
            archive.writestr("games.cdc", (GOOD + BAD + GOOD).replace("\n", "\r\n"))

        records = banqi.read(self.folder)
        self.assertEqual(next(records).first, "甲")
        with self.assertRaisesRegex(ValueError, r"games\.cdc:\d+.*d1"):
            next(records)
        with self.assertWarnsRegex(banqi.RecordWarning, "d1"):
            self.assertEqual(len(list(banqi.read(self.folder, errors="warn"))), 2)

    def test_the_encoding_can_be_named_and_a_missing_file_fails_at_once(self):
        path = self.folder / "big5.cdc"
        path.write_bytes(GOOD.encode("big5"))
        self.assertEqual(next(banqi.read(path, encoding="cp950")).first, "甲")
        with self.assertRaisesRegex(FileNotFoundError, "none"):
            banqi.read(self.folder / "none")

    @unittest.skipIf(sys.platform == "win32", "Windows cannot fork")
    def test_a_forked_process_reads_records_that_were_not_begun_and_refuses_others(self):
        (self.folder / "games.cdc").write_text(GOOD * 2, encoding="utf-8")
        script = """
import banqi, contextlib, os
fresh, begun = banqi.read("games.cdc"), banqi.read("games.cdc")
next(begun)
if os.fork() == 0:
    print(len(list(fresh)), flush=True)
    with contextlib.suppress(RuntimeError):
        print(list(begun), flush=True)
    os._exit(0)
os.wait()
"""
        self.assertEqual(self.run_python("-c", script), "2\n")

    def test_the_searching_bot_beats_the_random_one(self):
        bot = "banqi:" + shlex.join([sys.executable, str(EXAMPLES / "search_bot.py")])
        text = self.run_banqi("match", bot, "bot:random", "--games", "10", "--json")
        score = sum(halves * pairs for halves, pairs in enumerate(json.loads(text)["pairs"])) / 2
        self.assertGreater(score, 5)

    def test_a_turn_gives_its_game(self):
        (self.folder / "bot.py").write_text(
            "import banqi_client\n"
            "def choose(turn):\n"
            "    assert turn.as_game().position == turn.as_position()\n"
            "    return turn.as_game().legal_actions()[0]\n"
            "banqi_client.main(choose)\n"
        )
        bot = "banqi:" + shlex.join([sys.executable, str(self.folder / "bot.py")])
        self.run_banqi("match", bot, "bot:greedy", "--games", "2")
        reasons = {record.reason for record in banqi.read(db=self.folder / "banqi.db")}
        self.assertTrue(reasons <= {"no_pieces", "no_moves", "no_progress", "repetition"}, reasons)

    def test_the_learner_beats_the_random_player(self):
        text = self.run_python(str(EXAMPLES / "learner.py"))
        wins, draws, losses = map(int, re.search(r"after.* (\d+)-(\d+)-(\d+)", text).groups())
        self.assertGreater(wins, draws + losses)
