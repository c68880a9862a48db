import contextlib
import io
import unittest
import warnings

import gymnasium
import numpy as np
from pettingzoo.test import api_test, seed_test

import banqi


def random_actions(masks, dice):
    return (masks * (1 + dice.random(masks.shape))).argmax(axis=1)


def planes_as_documented(game, seat):
    position = game.position
    pieces = "kgmrncpKGMRNCP" if game.color_of(seat) == "black" else "KGMRNCPkgmrncp"
    planes = np.zeros((31, 8, 4), np.uint8)
    for square, letter in position.board.items():
        planes[(pieces + "X").index(letter), int(square[1]) - 1, "abcd".index(square[0])] = 1
    for plane, piece in enumerate(pieces, start=15):
        planes[plane] = position.pool[piece]
    planes[29] = 180 - game.quiet_plies
    return planes


class EncodingTest(unittest.TestCase):
    def test_the_actions_have_their_documented_numbers(self):
        self.assertEqual(len(banqi.ACTIONS), 352)
        b2 = "b2 b2-a2 b2-c2 b2-d2 b2-b1 b2-b3 b2-b4 b2-b5 b2-b6 b2-b7 b2-b8"
        self.assertEqual(" ".join(banqi.ACTIONS[55:66]), b2)
        self.assertEqual(list(map(banqi.action_number, banqi.ACTIONS)), list(range(352)))
        with self.assertRaisesRegex(ValueError, "rank"):
            banqi.action_number("a1-b2")

    def test_the_planes_and_the_mask_follow_from_public_facts(self):
        game = banqi.Game(seed=1)
        dice = np.random.default_rng(1)
        seen = []
        while game.result is None:
            for seat in ("first", "second"):
                expected = planes_as_documented(game, seat)
                expected[30] = seen.count(game.position)
                np.testing.assert_array_equal(game.observation(seat), expected)
            legal = [banqi.ACTIONS[number] for number in np.flatnonzero(game.action_mask())]
            self.assertCountEqual(legal, game.legal_actions())
            seen.append(game.position)
            # Always taking the first action soon repeats a position.
            game.step(dice.choice(legal) if len(seen) < 60 else legal[0])
        self.assertLess(len(set(seen)), len(seen))


class VectorEnvTest(unittest.TestCase):
    def test_each_game_is_one_that_the_rules_allow_and_judge_alike(self):
        envs = banqi.VectorEnv(8, seed=1)
        games = [banqi.Game() for _ in range(8)]
        dice = np.random.default_rng(1)
        observations, info = envs.reset()
        endings = []
        for _ in range(1500):
            actions = random_actions(info["action_mask"], dice)
            observations, rewards, have_ended, are_cut, info = envs.step(actions)
            self.assertIn(observations, envs.observation_space)
            self.assertFalse(are_cut.any())

            for slot, position in enumerate(envs.positions):
                game, action = games[slot], banqi.ACTIONS[actions[slot]]
                win = "1-0" if game.seat_to_move == "first" else "0-1"
                if game.result is not None:
                    endings.append(game.result)
                    game = games[slot] = banqi.Game()
                else:
                    game.play(action if "-" in action else f"{action}({position.piece_at(action)})")
                self.assertEqual(position, game.position)
                self.assertEqual(rewards[slot], game.result == win)
                self.assertEqual(have_ended[slot], game.result is not None)
                self.assertEqual(info["seat"][slot], len(game.plies) % 2)
                self.assertTrue((observations[slot] == game.observation()).all())
                self.assertTrue((info["action_mask"][slot] == game.action_mask()).all())
        self.assertEqual(set(endings), {"1-0", "0-1", "1/2-1/2"})

    def test_a_seed_repeats_the_deals_and_no_two_games_share_one(self):
        def deals(envs, **seed):
            envs.reset(**seed)
            for square in range(32):
                envs.step([11 * square] * envs.num_envs)
            return envs.positions

        envs = banqi.VectorEnv(4, seed=1)
        first, second = deals(envs), deals(envs)
        self.assertEqual(len({*first, *second}), 8)
        self.assertEqual(deals(envs, seed=1), first)

    def test_a_wrong_action_changes_no_game(self):
        envs = banqi.VectorEnv(2, seed=1)
        envs.reset()
        cases = {"environment 1.*a1-b1": [0, 1], "352 is no": [0, 352], "-1 is no": [0, -1]}
        cases |= {"give 2 actions": [0], "whole numbers": [0.0, 0.0]}
        for cause, actions in cases.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                envs.step(actions)
        self.assertEqual(envs.positions, [banqi.Position()] * 2)
        with self.assertRaisesRegex(ValueError, "num_envs"):
            banqi.VectorEnv(0)

    def test_the_actions_may_be_a_column_of_a_table(self):
        table = np.zeros(3, [("action", "i8"), ("reward", "f4")])
        table["action"] = [0, 11, 22]
        envs = banqi.VectorEnv(3, seed=1)
        envs.step(table["action"])
        for position, square in zip(envs.positions, ["a1", "b1", "c1"], strict=True):
            self.assertNotEqual(position.piece_at(square), "X")

    def test_the_wrappers_of_gymnasium_take_it(self):
        wrappers = gymnasium.wrappers.vector
        envs = wrappers.RecordEpisodeStatistics(banqi.VectorEnv(4, seed=1, no_progress=5))
        dice = np.random.default_rng(1)
        _, info = envs.reset()
        steps = 0
        while "episode" not in info:
            *_, info = envs.step(random_actions(info["action_mask"], dice))
            steps += 1
        self.assertEqual(info["episode"]["l"].max(), steps)


class PettingZooTest(unittest.TestCase):
    def test_it_passes_the_tests_of_pettingzoo(self):
        # They advise against observations that are dictionaries, except in their own board games.
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            api_test(banqi.pettingzoo.env(), num_cycles=2000)
            seed_test(banqi.pettingzoo.env, num_cycles=500)

    def test_each_player_is_told_its_own_result(self):
        env = banqi.pettingzoo.env()
        results = set()
        for seed in range(30):
            env.reset(seed=seed)
            dice = np.random.default_rng(seed)
            rewards = {}
            for agent in env.agent_iter():
                observation, rewards[agent], has_ended, _, _ = env.last()
                legal = np.flatnonzero(observation["action_mask"])
                env.step(None if has_ended else dice.choice(legal))
            results.add((env.unwrapped.game.result, rewards["player_0"], rewards["player_1"]))
        self.assertEqual(results, {("1-0", 1, -1), ("0-1", -1, 1), ("1/2-1/2", 0, 0)})
