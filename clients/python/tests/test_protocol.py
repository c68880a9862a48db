"""What the real server never does, from a scripted one."""

import unittest

from support import COMMITMENT, SECRET, Scripted, play_quietly, run_example

from banqi_client import ProtocolError, RefusedError, play
from banqi_client._connection import LONGEST_LINE, split_address

CLOCK = {"first_ms": 9000, "second_ms": 7000}
WELCOME = {"type": "welcome", "tournament": "Test", "heartbeat_ms": 20_000}
START = {
    "type": "game_start",
    "game": 7,
    "seat": "first",
    "opponent": "other",
    "rules": {"no_progress": 180, "repetition": "position"},
    "increment_ms": 0,
    "lag_ms": 0,
    "deals": "independent",
    "commitment": COMMITMENT,
    "plies": [],
}
TURN = {
    "type": "your_turn",
    "game": 7,
    "ply": 1,
    "position": "/".join(["XXXX"] * 8) + " - KGGMMRRNNCCPPPPPkggmmrrnnccppppp",
    "clock": CLOCK,
    "legal": ["a1"],
}
OVER = {"type": "tournament_end", "standings": []}


def first_action(turn):
    return turn.legal[0]


class ProtocolTest(unittest.TestCase):
    def test_news_pauses_and_repeats_do_not_disturb_a_bot(self):
        asked = []

        def choose(turn):
            asked.append((turn.time_left, turn.opponent_time_left))
            return "a1"

        opening = ["hello", {**WELCOME, "new": 1}, {"type": "new"}, b"\r\n", {"type": "ping"}]
        paused, resumed = ({"type": kind, "game": 7} for kind in ("paused", "resumed"))
        game = [{**START, "new": 1}, "ready", TURN, paused, "move", resumed, TURN, "move"]
        notices, _ = play_quietly(choose, Scripted(self, [*opening, *game, OVER]).address)
        self.assertEqual([notice.kind for notice in notices], ["connected", "paused", "resumed"])
        self.assertEqual(asked, [(9, 7)])

    def test_it_comes_back_after_silence_an_endless_line_or_busy(self):
        for script, cause in [
            ([{**WELCOME, "heartbeat_ms": 100}], "went silent"),
            ([WELCOME, b"x" * (LONGEST_LINE + 2)], "too long a line"),
            ([{"type": "error", "code": "busy", "message": "full", "retry": True}], "full"),
        ]:
            with self.subTest(cause):
                server = Scripted(self, ["hello", *script], ["hello", WELCOME, OVER])
                notices, _ = play_quietly(first_action, server.address)
                self.assertIn(cause, notices[-2].text)
                self.assertEqual(notices[-1].kind, "connected")

    def test_it_does_not_fight_a_newer_login(self):
        replaced = {"type": "error", "code": "replaced", "message": "again", "retry": False}
        with self.assertRaises(RefusedError) as raised:
            play_quietly(first_action, Scripted(self, ["hello", WELCOME, replaced]).address)
        self.assertEqual(raised.exception.code, "replaced")

    def test_a_broken_protocol_is_an_error(self):
        false_turn = {**TURN, "position": TURN["position"].replace("X", "K", 1)}
        for script, said in [
            ([b"HTTP/1.1 400 Bad Request\r\n"], "not a message"),
            ([WELCOME, {**START, "rules": 3}], "`rules`"),
            ([WELCOME, {**START, "plies": ["a1-a2"]}], "cannot be played"),
            ([WELCOME, START, "ready", false_turn], "does not follow from its plies"),
        ]:
            with self.subTest(said), self.assertRaisesRegex(ProtocolError, said):
                play_quietly(first_action, Scripted(self, ["hello", *script]).address)

    def test_a_dishonest_deal_is_told_loudly(self):
        nonces = {"game": 7, "nonces": ["a", "b"]}
        lie = {"type": "moved", "game": 7, "ply": 1, "move": "a1(K)"}
        end = {"type": "game_end", "result": "0-1", "reason": "timeout", "plies": ["a1(M)"]}
        game = [START, "ready", {"type": "game_begin", **nonces}, TURN, "move", lie]
        server = Scripted(
            self, ["hello", WELCOME, *game, {**end, **nonces, "secret": SECRET}, OVER]
        )
        said = run_example("--connect", server.address, "--name", "mine").stderr
        self.assertIn("THE DEAL CHECK FAILED: a flip does not match the deal", said)
        self.assertIn("THE DEAL CHECK FAILED in game 7", said.splitlines()[-1])
        self.assertRegex(server.heard[1]["nonce"], "^[0-9a-f]{32}$")

    def test_an_error_in_the_listener_is_not_taken_for_a_lost_connection(self):
        def listen(notice):
            if notice.kind == "connected":
                raise PermissionError

        address = Scripted(self, ["hello", WELCOME]).address
        with self.assertRaises(PermissionError):
            play(first_action, name="mine", connect=address, patience=0, on_notice=listen)

    def test_one_bot_for_all_games_is_refused_with_a_mend(self):
        class Bot:
            choose = staticmethod(first_action)

        with self.assertRaisesRegex(TypeError, "each game gets its own"):
            play_quietly(Bot(), Scripted(self, ["hello", WELCOME, OVER]).address)

    def test_addresses(self):
        for address, expected in [
            ("localhost", ("localhost", 7733)),
            ("127.0.0.1:80", ("127.0.0.1", 80)),
            ("::1", ("::1", 7733)),
            ("[::1]", ("::1", 7733)),
            ("[::1]:80", ("::1", 80)),
        ]:
            self.assertEqual(split_address(address), expected)
        for address in ["", ":80", "localhost:", "localhost:65536", "a..b", "tcp://localhost:80"]:
            with self.subTest(address), self.assertRaises(ValueError):
                split_address(address)
