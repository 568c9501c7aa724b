"""Explanations and comparisons of moves."""

import json
import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import dicecore
from dicecore import DiceError, IllegalMoveError, OverBudgetError, yatzy
from dicecore.yatzy import ALL_PRESETS, Card, Game, Keep, Position, Write
from support import finished_game, random_rules, small_rules


def position_with(open_rows, rules, seed):
    """A first roll on a card that seeded, aimless play has left with so many rows open."""
    rng, game = random.Random(seed), Game(["Ada"], rules, seed)
    game.roll()
    while len(game.position.card.open_rows) > open_rows:
        for _ in range(rng.choice([1, 2, 2]) if game.rules.rolls > 2 else 0):
            game.play(Keep(game.position.dice[:2]))
        game.write(rng.choice(list(game.position.options)))
        game.roll()
    return game.position


def decision(position):
    return position.card, position.dice, position.rolls_left


def assert_adds_up(why, advice, card):
    assert (why.move, why.expected) == advice[:2]
    assert math.fsum([*why.rows.values(), why.bonus, why.extra]) == pytest.approx(
        advice.expected, abs=1e-9, rel=0
    )
    assert math.fsum(why.endings.values()) == pytest.approx(1, abs=1e-12)
    assert why.endings.keys() <= set(card.open_rows)
    assert tuple(why.rows) == card.rules.rows
    assert card.points.items() <= why.rows.items()


@pytest.mark.parametrize("preset", ALL_PRESETS)
def test_the_parts_add_up_under_every_preset(preset):
    now = position_with(5, preset, seed=3)
    solver = yatzy.solve(card=now.card)
    for rolls_left in range(now.rolls_left, -1, -2):
        for advice in solver.advise(now.card, now.dice, rolls_left)[::7]:
            why = solver.explain(now.card, now.dice, rolls_left, advice.move)
            assert_adds_up(why, advice, now.card)


@pytest.mark.parametrize("seed", range(12))
def test_the_parts_add_up_under_random_rules(seed):
    now = position_with(5 - seed % 2, random_rules(random.Random(seed)), seed)
    solver = yatzy.solve(now.rules)
    for advice in solver.advise(*decision(now))[::5]:
        assert_adds_up(solver.explain(*decision(now), advice.move), advice, now.card)


def test_an_opening_move_adds_up_and_reports_progress():
    solver, told, opening = yatzy.solve(), [], (Card(), (1, 1, 6, 6, 6), 2)
    why = solver.explain(*opening, progress=told.append)
    assert_adds_up(why, solver.advise(*opening)[0], Card())
    assert why.bonus == pytest.approx(35 * why.bonus_chance, abs=1e-9)
    assert (sorted(told), told[-1]) == (told, 1)


def near_the_bonus(preset):
    """Fours, Sixes and one lower row are open, and Yatzy is too or else holds points."""
    rules = yatzy.Rules(preset)
    each = -(-rules.bonus_threshold // 21) if rules.bonus else 0
    upper = {"ones": each, "twos": 2 * each, "threes": 3 * each, "fives": 5 * each}
    points = {row: 0 for row in rules.rows[6:] if row != rules.rows[8]}
    sums = {row: 20 for row in points if row in ("chance", "choice")}
    paid = {"yatzy": 50} if rules.extra_yatzy else {}
    return Card(upper | points | sums | paid, rules, saved_rolls=2 * rules.saved_rolls)


@pytest.mark.parametrize("preset", ALL_PRESETS)
def test_the_parts_agree_with_seeded_play(preset):
    card = position_with(3, preset, 1).card if preset == "forced-order" else near_the_bonus(preset)
    rules, games = card.rules, 600
    start = Position((card,), 0, (6, 6, 4, 4, 1, 2)[: rules.dice], (), 2 + card.saved_rolls)
    solver = yatzy.solve(card=card)
    why = solver.explain(*decision(start), Keep((6, 6)))
    finals, endings = [], Counter()
    for number in range(games):
        game = Game(["Ada"], seed=1, game=number, start=start)
        game.play(why.move)
        endings[game.play_turn()[-1].row] += 1
        while not game.over:
            game.play_turn()
        final = game.position.card
        extra = final.extra_yatzys * rules.extra_yatzy
        finals.append([*final.points.values(), final.bonus, extra, final.bonus > 0])
    exact = [*why.rows.values(), why.bonus, why.extra, why.bonus_chance]
    # Four standard errors, and one game's worth of a rare payment that the sample may lack.
    allowed = 4 * np.std(finals, axis=0) / math.sqrt(games) + np.max(finals, axis=0) / games + 1e-9
    assert (np.abs(np.mean(finals, axis=0) - exact) <= allowed).all()
    assert endings.keys() <= why.endings.keys()
    for row, chance in why.endings.items():
        assert (
            abs(endings[row] - games * chance) <= 4 * math.sqrt(games * chance * (1 - chance)) + 1
        )


def test_a_last_turn_by_hand():
    card = Card({"ones": 3}, small_rules("ones", "sixes", bonus_threshold=27))
    why = yatzy.solve(card.rules).explain(card, (6, 6, 6, 1, 2), 1)
    assert (why.move, why.endings) == (Keep((6, 6, 6)), {"sixes": pytest.approx(1)})
    assert why.rows == pytest.approx({"ones": 3, "sixes": 20})
    assert (why.bonus_chance, why.bonus) == pytest.approx((11 / 36, 35 * 11 / 36))


def test_what_is_earned_already_counts():
    card = Card({"fours": 20, "fives": 25, "sixes": 30, "yatzy": 50, "chance": 20}, extra_yatzys=2)
    solver = yatzy.solve(card=card)
    why = solver.explain(card, (1,) * 5, 0)
    assert (why.bonus, why.bonus_chance, why.endings) == (35, 1, {"ones": 1})
    onward = yatzy.distribution(card=card.write("ones", (1,) * 5))
    assert why.extra == pytest.approx(onward.extra_mean, abs=1e-9)
    assert_adds_up(why, solver.advise(card, (1,) * 5, 0)[0], card)


def test_an_explanation_has_the_same_bits_everywhere(on_every_isa):
    now = position_with(7, "standard", seed=2)
    alone = yatzy.solve().explain(*decision(now), threads=1)
    assert set(on_every_isa(lambda: yatzy.solve().compare(*decision(now), threads=3).best)) == {
        alone
    }


@pytest.mark.parametrize("seed", range(4))
def test_differences_add_up_to_the_loss(seed):
    now, solver = position_with(6, "standard", seed), yatzy.solve()
    best, second, *others = solver.advise(*decision(now))
    assert solver.compare(*decision(now)) == solver.compare(*decision(now), best.move)
    for advice in (second, *others[::4]):
        why = solver.compare(*decision(now), advice.move)
        assert (why.best.move, why.other.move, why.loss) == (best.move, advice.move, advice.loss)
        for most in (1, 2, 4, 22):
            parts, points = zip(*why.differences(most), strict=True)
            assert len(set(parts)) == len(parts) <= most
            assert sum(points) == pytest.approx(advice.loss, abs=1e-8)
            for digits in (0, 1, 2):
                rounded = why.differences(most, digits=digits)
                assert sum(d.points for d in rounded) == pytest.approx(round(advice.loss, digits))
                exact = dict(why.differences(most))
                assert all(abs(d.points - exact[d.part]) < 10**-digits for d in rounded)


def test_the_rest_is_never_the_largest_part():
    games = (finished_game("easy", rules="yacht", seed=seed) for seed in range(8))
    reasons = [m.reason() for game in games for m in yatzy.judge(game).verdicts[0].mistakes]
    for reason in reasons:
        printed = [words.rsplit(" ", 1) for words in str(reason).split(", ") if words[-1] != "e"]
        for parts in (printed, reason.differences(), reason.differences(6)):
            sizes = {part: abs(float(points)) for part, points in parts}
            assert sizes.pop("the rest", -1) < max(sizes.values(), default=0)
    assert any("other lower rows" in str(reason) for reason in reasons)


def test_small_parts_are_summed_by_section():
    rows = dict.fromkeys(Card().open_rows, 0.0)
    ahead = dict.fromkeys(rows, 1.0) | {"sixes": 1.5, "chance": 1.25, "yatzy": 1.125}
    best, other = (yatzy.Explanation(Keep(), 0, points, 0, 0, 0, {}) for points in (ahead, rows))
    assert yatzy.Comparison(best, other, 13.875).differences() == [
        ("other lower rows", 6.125),
        ("other upper rows", 5),
        ("sixes", 1.5),
        ("chance", 1.25),
    ]


def test_a_reason_in_words():
    card = Card({"ones": 3}, small_rules("ones", "sixes", bonus_threshold=27))
    why = yatzy.solve(card.rules).compare(card, (6, 6, 6, 1, 2), 1, Write("sixes"))
    assert str(why) == "upper bonus +10.7, sixes +2.0"


def test_refusals():
    card, solver = Card({"ones": 3}), yatzy.solve()
    for rolls_left, move, code in [
        (2, Write("ones"), "row_filled"),
        (2, Write("sevens"), "unknown_row"),
        (2, Keep((6, 6)), "faces_not_there"),
        (2, Keep((1, 2, 3, 4, 5)), "all_dice_held"),
        (0, Keep((1,)), "no_rolls_left"),
    ]:
        for call in (solver.explain, solver.compare):
            with pytest.raises(IllegalMoveError) as refusal:
                call(card, (1, 2, 3, 4, 5), rolls_left, move)
            assert refusal.value.code == code
    with pytest.raises(TypeError, match="a Keep or a Write"):
        solver.explain(card, (1, 2, 3, 4, 5), 2, "chance")
    with pytest.raises(DiceError, match="other rules"):
        solver.explain(Card(rules="yacht"), (1, 2, 3, 4, 5), 2)
    with pytest.raises(DiceError, match="the only move is to write chance"):
        yatzy.solve(rules := small_rules("chance")).compare(Card(rules=rules), (1, 2, 3, 4, 5), 0)
    dicecore.set_memory_budget("1MB")
    try:
        with pytest.raises(OverBudgetError, match="an explanation"):
            solver.explain(card, (1, 2, 3, 4, 5), 2)
    finally:
        dicecore.set_memory_budget(None)


def test_they_are_values_that_draw_themselves():
    now = position_with(3, "standard", seed=1)
    comparison = yatzy.solve().compare(*decision(now))
    for value in (comparison, comparison.best):
        twin = pickle.loads(pickle.dumps(value))
        assert (twin, hash(twin)) == (value, hash(value))
        assert json.loads(json.dumps(value.to_dict())) == value.to_dict()
        assert str(comparison.best.move) in value._repr_html_()
        with pytest.raises(AttributeError):
            value.best = value.move = None
    comparison.best.rows.clear()
    assert len(comparison.best.rows) == 13


def test_advice_is_a_list_that_draws_itself():
    advice = yatzy.solve().advise(Card(), (1, 2, 3, 4, 6), 2)
    assert isinstance(advice, list)
    assert repr(advice) == repr(list(advice))
    assert type(pickle.loads(pickle.dumps(advice))) is list
    assert "keep 1 2 3 4<" in advice[0]._repr_html_()
    assert "The first 8 of 44 moves" in advice._repr_html_()
    advice.append("a note")
    assert advice._repr_html_() is None
