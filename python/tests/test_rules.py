import copy
import doctest
import os
import pickle
import random
import unittest
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from banqi import Game, Position

MIDDLE = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp"


def played_out(game, dice):
    while game.result is None:
        game.step(dice.choice(game.legal_actions()))
    return game


def all_flips(game):
    return [game.step(square) for square, piece in game.position.board.items() if piece == "X"]


class PositionTest(unittest.TestCase):
    def test_it_is_a_value(self):
        position = Position(MIDDLE)
        self.assertEqual(str(position), MIDDLE)
        self.assertEqual(eval(repr(position)), position)
        self.assertEqual(pickle.loads(pickle.dumps(position)), position)
        self.assertEqual(len({position, Position(MIDDLE), Position()}), 2)
        position.play("a7(K)")
        self.assertEqual(str(position), MIDDLE)

    def test_it_tells_what_is_where(self):
        position = Position(MIDDLE)
        self.assertEqual([position.piece_at(at) for at in ("a8", "b8", "a7")], [None, "n", "X"])
        self.assertEqual(position.board["c5"], "k")
        self.assertEqual(+Counter(position.pool), Counter("Krp"))
        self.assertEqual(position.alive["p"], 4)
        self.assertEqual(position.side_to_move, "red")
        self.assertEqual(position.legal_captures(), ["b1-a1"])

    def test_a_flip_shows_each_piece_as_often_as_it_is_face_down(self):
        outcomes = dict(Position().outcomes("d1"))
        self.assertEqual((outcomes["d1(K)"], outcomes["d1(p)"]), (1 / 32, 5 / 32))
        self.assertEqual(sum(outcomes.values()), 1)
        self.assertEqual(Position(MIDDLE).outcomes("b1-a1"), [("b1-a1", 1)])

    def test_it_draws_itself(self):
        picture = ElementTree.fromstring(Position(MIDDLE)._repr_svg_())
        self.assertEqual(len(picture.findall("{*}circle")), len(Position(MIDDLE).board))
        self.assertEqual(Position(MIDDLE).diagram().splitlines()[1], "7 X X M .")


class GameTest(unittest.TestCase):
    def test_a_seed_fixes_the_deal_whatever_the_order_of_the_flips(self):
        deal = set(all_flips(Game(seed=1)))
        backwards = Game(seed=1)
        self.assertEqual({backwards.step(ply[:2]) for ply in sorted(deal, reverse=True)}, deal)
        self.assertNotEqual(set(all_flips(Game(seed=2))), deal)
        self.assertNotEqual(all_flips(Game()), all_flips(Game()))

    def test_given_flips_and_a_set_position_leave_the_rest_to_be_dealt(self):
        for seed in range(20):
            game = Game(seed=seed, start=Position(MIDDLE))
            game.play("a7(r)")
            self.assertEqual(sorted(ply[3] for ply in all_flips(game)), ["K", "p"])

    def test_a_copy_goes_on_alike_unless_it_gets_a_seed(self):
        game = Game(no_progress=20, repetition="cycle", seed=3)
        game.play("a1(K)")
        game.step("b1")
        copies = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
        dealt_anew = game.copy(seed=4)

        plies = played_out(game, random.Random(1)).plies
        for other in copies:
            self.assertEqual(played_out(other, random.Random(1)).plies, plies)
        self.assertEqual(dealt_anew.plies, plies[:2])
        self.assertNotEqual(played_out(dealt_anew, random.Random(1)).plies, plies)

    def test_a_copy_with_the_games_own_seed_has_another_deal_and_keeps_it(self):
        other = Game(seed=1).copy(seed=1)
        deals = [all_flips(game) for game in (pickle.loads(pickle.dumps(other)), other.copy(1))]
        self.assertEqual(all_flips(other), deals[0])
        self.assertNotIn(all_flips(Game(seed=1)), deals)
        self.assertNotEqual(*deals)

    def test_undo_opens_an_ended_game_again(self):
        game = played_out(Game(seed=5), random.Random(1))
        ending = (game.plies, game.result, game.reason)
        self.assertEqual(game.legal_actions(), [])

        last = game.undo()
        self.assertEqual((game.result, game.reason), (None, None))
        game.play(last)
        self.assertEqual((game.plies, game.result, game.reason), ending)


class BadInputTest(unittest.TestCase):
    def test_it_raises_a_value_error_that_names_the_cause(self):
        ended = played_out(Game(seed=5), random.Random(1))
        cases = {
            "three parts": lambda: Position("XXXX"),
            "must say what it shows": lambda: Position().play("d1"),
            "no g is left face down": lambda: Position(MIDDLE).play("a7(g)"),
            "a8 holds no face-down piece": lambda: Position(MIDDLE).outcomes("a8"),
            "e9": lambda: Position().piece_at("e9"),
            "no_progress must be": lambda: Game(no_progress=0),
            "not -5": lambda: Game(no_progress=-5),
            "position, cycle": lambda: Game(repetition="often"),
            "seed must be": lambda: Game(seed=-1),
            "a1-a2 is illegal": lambda: Game().step("a1-a2"),
            "already over": lambda: ended.step("a1-a2"),
            "no ply to undo": lambda: Game().undo(),
            "first, second": lambda: Game().color_of("red"),
        }
        for cause, call in cases.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                call()


class ManualTest(unittest.TestCase):
    def test_its_examples_print_what_it_says(self):
        root = Path(__file__).resolve().parents[2]
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(root)
        ran = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
        self.assertEqual((ran.failed, ran.attempted > 10), (0, True))
