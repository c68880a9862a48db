"""Cut sockets and restarts of the real server."""

import socket
import unittest

from support import Proxy, Server, play_quietly

from banqi_client import Resignation

LAST_PLY = 20


class ReconnectingTest(unittest.TestCase):
    def play_through(self, proxy, on_turn=lambda turn: None):
        """Plays short games, checks that no bot saw the one outage, and gives their reasons."""
        bots = []

        class Bot:
            def __init__(self):
                self.asked = []
                bots.append(self)

            def choose(self, turn):
                self.asked.append(len(turn.plies) + 1)
                on_turn(turn)
                # With flips only, no game ends early.
                flip = next(action for action in turn.legal if "-" not in action)
                return flip if len(turn.plies) < LAST_PLY else Resignation()

        notices, outcomes = play_quietly(Bot, proxy.address)
        self.assertEqual([notice.kind for notice in notices].count("connected"), 2)
        self.assertEqual(proxy.hellos[-1]["open"], [outcomes[0].game])
        self.assertEqual(len(bots), len(outcomes))
        for bot, outcome in zip(bots, outcomes, strict=True):
            if outcome.reason == "aborted":
                self.assertNotEqual(outcome.deal_check, "failed", outcome)
                continue
            self.assertEqual(outcome.deal_check, "passed", outcome)
            first = 1 if outcome.seat == "first" else 2
            self.assertEqual(bot.asked, list(range(first, len(outcome.plies) + 2, 2)))
        return [outcome.reason for outcome in outcomes]

    def test_a_cut_in_place_of_any_message(self):
        for lost in ["ready", "game_begin", "your_turn", "move", "moved", "resign", "game_end"]:
            with self.subTest(lost):

                def cut(message, lost=lost):
                    return message["type"] == lost and message.get("ply", LAST_PLY) > 6

                proxy = Proxy(self, Server(self), cut)
                self.assertEqual(self.play_through(proxy), ["resignation"] * 2)

    def play_through_a_restart(self, settings):
        server = Server(self, settings=settings)
        proxy, killed = Proxy(self, server), []

        def restart(turn):
            if len(turn.plies) >= 6 and not killed:
                killed.append(turn)
                with proxy.gate:
                    server.kill()
                    server.start()

        return self.play_through(proxy, restart)

    def test_a_game_goes_on_after_the_server_is_killed(self):
        self.assertEqual(self.play_through_a_restart(""), ["resignation"] * 2)

    def test_a_game_that_the_restart_aborts_is_played_anew(self):
        reasons = self.play_through_a_restart('durability = "game"')
        self.assertEqual(reasons, ["aborted", "resignation", "resignation"])

    def test_the_next_address_is_tried_when_one_does_not_answer(self):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            addresses = f"127.0.0.1:{deaf.getsockname()[1]}, {Server(self).address}"
            notices, outcomes = play_quietly(lambda turn: Resignation(), addresses)
        self.assertEqual([notice.kind for notice in notices[:2]], ["retrying", "connected"])
        self.assertEqual(len(outcomes), 2)
