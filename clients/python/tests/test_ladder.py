"""Joining a ladder on the real server."""

import unittest

from support import TIMEOUT, Proxy, Server, run_example

from banqi_client import play

LADDER = 'format = "ladder"\nregistration = "open"\njoin_code = "CS101"\nrules.no_progress = 20'
TOKEN = "a token of my own"


class LadderTest(unittest.TestCase):
    def test_the_example_registers_meets_one_opponent_and_stops(self):
        server = Server(self, settings=LADDER, opponents=("random", "greedy"))
        flags = ["--join-code", "CS101", "--opponent", "greedy", "--stop-after", "3"]
        bot = run_example("--connect", server.address, "--name", "new", *flags, token=TOKEN)
        self.assertEqual(bot.returncode, 0, bot.stderr)
        self.assertEqual(bot.stderr.count(" against "), 3)
        self.assertEqual(bot.stderr.count(" against greedy"), 3)
        self.assertRegex(bot.stderr, r"Rank \d, with a provisional rating of \d+ \+/- \d+")

    def test_a_lost_connection_does_not_change_the_number_of_games(self):
        server = Server(self, settings=LADDER)
        ends = []

        def is_second_end(message):
            if message["type"] == "game_end":
                ends.append(message)
            return len(ends) == 2

        proxy = Proxy(self, server, is_second_end)
        login = {"name": "mine", "connect": proxy.address, "patience": TIMEOUT}
        table = play(lambda turn: turn.legal[0], **login, stop_after=4, on_notice=lambda _: None)
        self.assertEqual([hello["stop_after"] for hello in proxy.hellos], [4, 3])
        own = next(row for row in table if row.name == "mine")
        self.assertEqual(own.wins + own.draws + own.losses, 4)
        self.assertIs(own.provisional, True)
