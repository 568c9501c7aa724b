import os
import pickle
import subprocess
import sys
import textwrap
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from dicecore import Distribution, dropdead
from dicecore.dropdead import Game, Handicap, Rules, distribution, expected, win_chances

HOLD = Rules(hold=True)


def close(value):
    return pytest.approx(value, abs=5e-7)


def test_exact_means():
    means = ["7", "56/5", "1302/95", "3752/247", "837242/52117", "4319412/260585"]
    assert [expected(Rules(dice=dice)) for dice in range(1, 7)] == [*map(Fraction, means)]
    assert expected(Rules(killers=(1, 6))) == expected()
    assert float(expected(Rules(killers=(1,)))) == close(69.655146)
    assert expected(Rules(mud=True)) == 35


def test_throws():
    assert dropdead.clean_chance(dice_left=3) == Fraction(8, 27)
    assert float(dropdead.expected_throws()) == close(6.131416)
    assert float(dropdead.expected_clean_throws()) == close(2.677284)
    points = dropdead.points_by_dice()
    assert float((points[1] + points[2]) / expected()) == close(0.597746)


def test_a_turn():
    turn = distribution()
    assert turn.pmf[0] == pytest.approx(978853 / 4782969, abs=1e-15)
    assert (turn.median, turn.sd) == (12, close(15.975031))
    assert [*map(turn.at_least, (18, 30, 50))] == close([0.375791, 0.177074, 0.042457])


def test_a_match():
    match = distribution(turns=3)
    assert (match.mean, match.sd) == close((48.193987, 27.669566))
    assert (match.median, match.quantile(0.75)) == (44, 64)
    assert 2 * match.versus(Distribution([0] * 24 + [*match.pmf])).win == close(0.510734)
    assert win_chances(Game(["a", "b"]).position)[0].draw == close(0.010892)
    helped = Game(["a", "b"], handicaps={"b": Handicap(bonus=5)})
    assert win_chances(helped.position)[1].win == close(0.652503)
    assert dropdead.turns_to_reach(100).mean == close(7.188155)


def test_a_hold():
    assert float(expected(HOLD)) == close(9.066970)
    assert [dropdead.bank_from(HOLD, dice) for dice in range(1, 6)] == [7, 16, 25, 31, 35]
    # One die is thrown again at 0, 1, 3, 4 and 6 points, and at sums of those below 7.
    chances = {0: Fraction(1)}
    for score in range(1, 7):
        chances[score] = sum(chances.get(score - face, 0) for face in (1, 3, 4, 6)) / Fraction(6)
    assert dropdead.expected_throws(HOLD, 1) == sum(chances.values())


@pytest.mark.parametrize("options", [{"killers": (1,)}, {"killers": (3, 6), "mud": True}])
def test_the_banking_rule_is_as_good_as_a_full_search(options):
    rules = Rules(dice=2, hold=True, **options)

    @cache
    def throw_on(dice, score):
        total = 0
        for faces in product(range(1, 7), repeat=dice):
            alive = [face for face in faces if face not in rules.killers]
            if len(alive) == dice:
                banked = score + sum(alive)
                total += max(banked, throw_on(dice, banked) if banked < 200 else 0)
            elif alive:
                total += throw_on(len(alive), score + sum(alive) * rules.mud)
        return Fraction(total, 6**dice)

    assert expected(rules) == throw_on(2, 0)


@pytest.mark.parametrize("mud", [False, True])
def test_a_score_worth_banking_stays_so_as_dice_die(mud):
    for killers in (faces for size in range(1, 6) for faces in combinations(range(1, 7), size)):
        rules, lowest = Rules(killers=killers, mud=mud, hold=True), min({*range(1, 7)} - {*killers})
        limits = [dropdead.bank_from(rules, dice) for dice in range(1, 12)]
        for dice, limit in enumerate(limits, 1):
            # A clean throw has just scored at least this.
            assert max(limits[:dice]) <= max(limit, dice * lowest)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        HOLD,
        Rules(10, (1,)),
        Rules(1, (1, 6)),
        Rules(mud=True),
        Rules(7, (4, 5), True, True),
    ],
    ids=repr,
)
def test_simulation_follows_the_exact_distribution(rules):
    turn, scores = distribution(rules), dropdead.simulate(rules, 500_000, seed=1)
    seen = np.bincount(scores, minlength=len(turn.pmf)) / len(scores)
    # Kolmogorov's bound at one in a thousand.
    assert np.abs(np.cumsum(seen - turn.pmf)).max() < 1.95 / len(scores) ** 0.5
    assert turn.mean == pytest.approx(float(expected(rules)), rel=1e-12)
    long = distribution(rules, 1000)
    assert long.omitted < 1e-12
    assert long.pmf.sum() == pytest.approx(1, abs=1e-11)


def test_a_drawn_seed_can_be_learnt():
    scores = dropdead.simulate(turns=50)
    assert dropdead.simulate(turns=50, seed=scores.seed).tolist() == scores.tolist()
    copy = pickle.loads(pickle.dumps(scores))
    assert (copy.seed, copy.tolist()) == (scores.seed, scores.tolist())
    kinds = [type(value) for value in (scores.max(), scores.mean(), scores + 1)]
    assert kinds == [np.int32, np.float64, np.ndarray]
    assert repr(scores).startswith("array(")


def test_a_game_needs_no_numpy():
    program = """
        import sys
        from dicecore import dropdead
        game = dropdead.Game(["Ada"], dropdead.Rules(hold=True), seed=42)
        game.throw(), dropdead.should_bank(game.position), dropdead.expected()
        print("numpy" in sys.modules)
    """
    assert printed_by(program) == "False"


def test_odds_have_the_same_bits_under_any_blas_and_instruction_set():
    program = """
        from dicecore import dropdead
        match = dropdead.distribution(turns=20)
        print((match - match).pmf.tobytes().hex())
        for players, options in [(2, {"tie": "roll-off"}), (9, {}), (3, {"target": 60})]:
            game = dropdead.Game(map(str, range(players)), dropdead.Rules(hold=True, **options))
            print(dropdead.win_chances(game.position), dropdead.advise_win(game.position))
    """
    # On x86-64 this makes OpenBLAS use its oldest kernels.
    assert printed_by(program) == printed_by(
        program, OPENBLAS_CORETYPE="Prescott", DICECORE_ISA="portable"
    )


def printed_by(program, **environment):
    command = [sys.executable, "-c", textwrap.dedent(program)]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()
