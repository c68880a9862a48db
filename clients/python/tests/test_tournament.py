"""Whole tournaments on the real server."""

import io
import signal
import socket
import subprocess
import sys
import threading
import unittest
from contextlib import redirect_stderr
from fractions import Fraction

from support import EXAMPLE, TIMEOUT, Server, example, kill_if_it_hangs, play_quietly, run_example

from banqi_client import Decision, Info, Resignation, Rules


class ExampleTest(unittest.TestCase):
    def test_it_has_under_30_lines(self):
        self.assertLess(len(EXAMPLE.read_text().splitlines()), 30)

    def test_it_plays_a_tournament_and_beats_random(self):
        server = Server(
            self, settings="cycles = 10", player='token = "sesame"', opponents=("random", "greedy")
        )
        bot = run_example(
            "--connect", server.address, "--name", "mine", "--games", "4", token="sesame"
        )
        self.assertEqual(bot.returncode, 0, bot.stderr)
        self.assertRegex(bot.stderr, r"Rank [12] of 3")
        self.assertNotIn("FAILED", bot.stderr)
        self.assertGreater(*(bot.stderr.count(f"{end} against random") for end in ("won", "lost")))
        reasons = [game["reason"] for game in server.games()]
        self.assertEqual(len(reasons), 40)
        self.assertLessEqual(set(reasons), {"no_pieces", "no_moves", "no_progress", "repetition"})

    def test_it_checks_the_deal_of_each_kind_of_opening(self):
        openings = '["b2 b3", "b2(p) b3(K) a1(c)", "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp"]'
        server = Server(self, settings=f"cycles = 3\nopenings = {openings}")
        bot = run_example("--connect", server.address, "--name", "mine")
        self.assertEqual(bot.returncode, 0, bot.stderr)
        self.assertNotIn("FAILED", bot.stderr)
        reasons = [game["reason"] for game in server.games()]
        self.assertEqual(len(reasons), 6)
        self.assertLessEqual(set(reasons), {"no_pieces", "no_moves", "no_progress", "repetition"})

    def assert_fails(self, bot, status, said):
        self.assertEqual(bot.returncode, status, bot.stderr)
        self.assertIn(said, bot.stderr)
        self.assertNotIn("Traceback", bot.stderr)

    def test_a_wrong_token(self):
        server = Server(self, player='token = "sesame"')
        bot = run_example("--connect", server.address, "--name", "mine", "--token", "barley")
        self.assert_fails(bot, 1, "token")

    def test_a_port_where_nobody_listens(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{unused.getsockname()[1]}"
            bot = run_example("--connect", address, "--name", "mine", "--patience", "0")
        self.assert_fails(bot, 1, f"cannot reach {address}")

    def test_a_malformed_address(self):
        bot = run_example("--connect", "127.0.0.1:port", "--name", "mine")
        self.assert_fails(bot, 2, "write HOST or HOST:PORT")

    @unittest.skipIf(sys.platform == "win32", "Windows cannot send SIGINT to one process")
    def test_ctrl_c_is_quiet(self):
        server = Server(self, player='[[player]]\nname = "absent"')
        # A test run in the background would hand down an ignored SIGINT.
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        command = example("--connect", server.address, "--name", "mine")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bot:
            kill_if_it_hangs(self, bot)
            self.assertEqual(bot.stderr.readline(), "Logged in to Test\n")
            bot.send_signal(signal.SIGINT)
            self.assertEqual((bot.wait(TIMEOUT), bot.stderr.read()), (130, ""))


class BotTest(unittest.TestCase):
    def test_a_turn_tells_what_a_player_knows(self):
        turns = []

        def choose(turn):
            turns.append(turn)
            return Resignation(note="enough") if len(turn.plies) >= 2 else turn.legal[0]

        server = Server(self, settings='clock = "10m+2s"\nlag = "0.5s"\n[rules]\nno_progress = 60')
        _, outcomes = play_quietly(choose, server.address)
        self.assertEqual([(o.reason, o.note) for o in outcomes], [("resignation", "enough")] * 2)
        opening, third = (turn for turn in turns if turn.seat == "first")
        self.assertEqual((opening.color, opening.plies, len(opening.legal)), (None, (), 32))
        self.assertEqual((opening.opponent_time_left, opening.increment), (600, 2))
        self.assertEqual((opening.lag, opening.opponent), (0.5, "random"))
        self.assertEqual(opening.rules, Rules(no_progress=60, repetition="position"))
        self.assertEqual((opening.pool["p"], sum(opening.pool.values())), (5, 32))
        shown = {square: piece for square, piece in third.board.items() if piece != "X"}
        self.assertEqual(shown, {ply[:2]: ply[3] for ply in third.plies})
        self.assertEqual(third.color, "red" if third.plies[0][3].isupper() else "black")
        self.assertEqual(sum(third.pool.values()), 30)

    def test_info_is_recorded_even_if_json_could_not_hold_it(self):
        def choose(turn):
            if len(turn.plies) >= 2:
                return Resignation()
            info = Info(win_rate=Fraction(1, 4), depth=3, nodes=float("nan"), comment="x" * 99_999)
            return Decision(turn.legal[0], info=info)

        server = Server(self)
        play_quietly(choose, server.address)
        info = next(game for game in server.games() if game["first"] == "mine")["info"][0]
        self.assertEqual(info, {"win_rate": 0.25, "depth": 3, "comment": "x" * 256})

    def test_each_game_has_its_own_bot_and_they_think_at_once(self):
        both_think, closed = threading.Barrier(2), []

        class Bot:
            def choose(self, turn):
                self.game = turn.game
                both_think.wait(TIMEOUT)
                return Resignation()

            def close(self):
                closed.append(self.game)

        _, outcomes = play_quietly(Bot, Server(self).address, games=2)
        self.assertEqual([outcome.reason for outcome in outcomes], ["resignation"] * 2)
        self.assertCountEqual(closed, [outcome.game for outcome in outcomes])

    def test_a_crash_costs_that_game_only(self):
        class Bot:
            def __init__(self, choose):
                self.choose = choose

        makers = [
            lambda: Bot(lambda turn: 1 / 0),
            lambda: Bot(lambda turn: sys.exit("bye")),
            lambda: Bot(lambda turn: None),
            lambda: {}["weights"],
            lambda: Bot(lambda turn: "z9"),
            lambda: Bot(lambda turn: Resignation()),
        ]
        server = Server(self, settings="cycles = 3")
        with redirect_stderr(io.StringIO()) as stderr:
            _, outcomes = play_quietly(lambda: makers.pop(0)(), server.address)
        self.assertEqual(
            [outcome.reason for outcome in outcomes],
            ["crash"] * 4 + ["illegal_move", "resignation"],
        )
        self.assertEqual(
            [outcome.note.split(":")[0] for outcome in outcomes[:4]],
            ["ZeroDivisionError", "SystemExit", "TypeError", "KeyError"],
        )
        self.assertEqual(stderr.getvalue().count("Traceback"), 4)
