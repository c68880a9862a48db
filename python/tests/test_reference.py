"""The rules against the reference data in ../shared, which these tests need."""

import csv
import lzma
import unittest
from pathlib import Path

from banqi import Game, Position, read

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def leaves(position, depth):
    plies = [ply for action in position.legal_actions() for ply, _ in position.outcomes(action)]
    if depth == 1:
        return len(plies)
    return sum(leaves(position.play(ply), depth - 1) for ply in plies)


class ReferenceTest(unittest.TestCase):
    def test_the_leaves_of_the_game_tree_are_those_of_an_independent_referee(self):
        with open(DATA / "rules" / "perft.tsv", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertEqual(len(rows), 19)
        for row in rows:
            for depth in (1, 2, 3):
                if (count := row[f"depth{depth}"]) != "-":
                    self.assertEqual(leaves(Position(row["position"]), depth), int(count), row)

    def test_each_game_of_the_platform_ends_as_it_did_there(self):
        path = DATA / "platform" / "games.tsv.xz"
        with lzma.open(path, "rt", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertEqual(len(rows), 2151)

        for row, record in zip(rows, read(path), strict=True):
            game = Game(no_progress=60, repetition="cycle")
            for ply in row["plies"].split():
                game.play(ply)
            ending = (row["result"], row["reason"])
            on_board = (None, None) if row["reason"] == "timeout" else ending
            self.assertEqual((game.result, game.reason), on_board)
            self.assertEqual((record.result, record.reason, record.plies), (*ending, game.plies))
