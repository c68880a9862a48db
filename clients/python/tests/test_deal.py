import unittest

from support import COMMITMENT, DEAL, SECRET

from banqi_client._deal import Promise, commitment, derive

SEEN = ["a1(M)", "d8(m)", "a1-a2"]


def check(*, seen=SEEN, own="a", announced=("a", "b"), is_independent=True, **changes):
    promise = Promise(
        commitment=COMMITMENT,
        is_independent=is_independent,
        seat="first",
        own_nonce=own,
        nonces=announced,
    )
    end = {"secret": SECRET, "nonces": ["a", "b"], "deal": DEAL, "plies": SEEN}
    return promise.check(seen, {**end, **changes})


class DealTest(unittest.TestCase):
    def test_the_vector_of_the_rules(self):
        self.assertEqual(commitment(SECRET), COMMITMENT)
        self.assertEqual(derive(SECRET, ("a", "b")), DEAL)

    def test_the_vector_of_the_rules_for_a_set_position(self):
        start = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp"
        self.assertEqual(derive(SECRET, ("a", "b"), start), "pRcgmmpPppCCPgpRGNkPMPrcrKMPNnnG")

    def test_forced_flips_that_fit_the_usual_deal_leave_it_as_it_is(self):
        self.assertEqual(derive(SECRET, ("a", "b"), None, SEEN), DEAL)
        self.assertEqual(derive(SECRET, ("a", "b"), None, ["a1(K)"])[0], "K")

    def test_an_honest_deal_passes(self):
        self.assertEqual(check(), ("passed", None))
        self.assertEqual(check(own=None), ("passed", None))
        self.assertEqual(check(own="ignored", is_independent=False), ("passed", None))

    def test_only_a_paired_unbegun_or_aborted_game_may_withhold_its_secret(self):
        self.assertEqual(check(secret=None, is_independent=False), ("withheld", None))
        self.assertEqual(check(seen=[], nonces=None), ("withheld", None))
        self.assertEqual(check(secret=None, reason="aborted", result="*"), ("withheld", None))
        self.assertEqual(check(secret=None, reason="aborted", result="0-1")[0], "failed")
        self.assertEqual(check(secret=None), ("failed", "the secret was not revealed"))

    def test_each_kind_of_dishonesty_is_named(self):
        for lie, fault in [
            ({"secret": "1" * 64}, "commitment"),
            ({"announced": ("a", "c")}, "nonces changed"),
            ({"seen": ["a1(K)"]}, "a flip"),
            ({"plies": ["a1(K)"]}, "a flip"),
            ({"deal": DEAL[::-1]}, "stated deal"),
            ({"own": "z"}, "nonce was not used"),
        ]:
            with self.subTest(lie):
                verdict, said = check(**lie)
                self.assertEqual(verdict, "failed")
                self.assertIn(fault, said)
