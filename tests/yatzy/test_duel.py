"""The exact game for two, against reference values and a brute force."""

import pickle
import random
from dataclasses import replace
from functools import cache

import pytest

import dicecore
from dicecore import yatzy
from dicecore.yatzy import Card, Keep, Position, Write
from naive import Naive
from support import dice, random_rules, small_rules

HEAD = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18, "chance": 22}
TAIL = {"three_of_a_kind": 20, "four_of_a_kind": 20, "full_house": 25, "yatzy": 50}
FULL = HEAD | TAIL | {"small_straight": 30, "large_straight": 40}


def leaving(*rows, **changes):
    return Card({row: points for row, points in (FULL | changes).items() if row not in rows})


def before_rolling(*cards, player=0, out=()):
    return Position(
        cards, player, (), (), cards[0].rules.rolls + cards[player].saved_rolls, out=out
    )


def rolled(position, faces, rolls_left):
    return replace(position, dice=dice(faces), rolls_left=rolls_left)


def share(position):
    return yatzy.solve_duel(position).share(position)


@pytest.fixture(autouse=True)
def no_tables_before_or_budget_after():
    dicecore.free_tables()
    yield
    dicecore.set_memory_budget(None)


# From a solver that was written apart from this one. The points are in the order of the rows.
@pytest.mark.parametrize(
    ("rules", "mover", "rival", "expected", "faces", "rolls_left", "moves"),
    [
        (
            "standard",
            "3 6 0 4 0 24 10 22 25 30 - - 17",
            "0 0 9 12 20 6 23 25 0 - 40 0 24",
            0.19390646,
            "24555",
            2,
            {Write("yatzy"): 0.101875695, Keep(dice("245")): 0.188112948},
        ),
        (
            "scandinavian",
            "3 6 9 - - 18 10 18 3 8 - 0 0 12 50",
            "0 6 - 12 15 18 8 12 9 20 0 - 11 10 -",
            0.823843181,
            "22235",
            2,
            {Write("small_straight"): 0.764730776, Keep(dice("5")): 0.811868741},
        ),
        (
            "yacht",
            "4 2 12 4 5 24 24 4 0 - 14 -",
            "3 6 3 16 20 - 9 24 0 0 10 0",
            0.400421597,
            "22335",
            2,
            {Write("yacht"): 0.248959267, Keep(dice("235")): 0.371814696},
        ),
    ],
)
def test_reference_values(rules, mover, rival, expected, faces, rolls_left, moves):
    def card(points):
        written = zip(yatzy.Rules(rules).rows, points.split(), strict=True)
        return Card({row: int(points) for row, points in written if points != "-"}, rules)

    position = before_rolling(card(mover), card(rival))
    duel = yatzy.solve_duel(position)
    assert duel.share(position) == pytest.approx(expected, abs=1e-9)
    advice = dict(duel.advise(rolled(position, faces, rolls_left)))
    assert {move: advice[move] for move in moves} == pytest.approx(moves, abs=1e-9)


class BruteForce(Naive):
    """One turn against `rival`, each write worth what the rival's best play then leaves."""

    def __init__(self, rival):
        self.value = lambda card: 1 - brute_force(rival, card)


@cache
def brute_force(mover, rival):
    if mover.open_rows:
        return BruteForce(rival)._value(mover)
    if rival.open_rows:
        return 1 - brute_force(rival, mover)
    return (mover.total >= rival.total) / 2 + (mover.total > rival.total) / 2


SMALL = small_rules("twos", "threes", "yatzy", bonus_steps={12: 7}, extra_yatzy=5)


@pytest.mark.parametrize(
    ("mover", "rival"),
    [
        ({"yatzy": 50}, {"yatzy": 50, "twos": 6}),
        ({"yatzy": 0, "threes": 9}, {"yatzy": 0}),
        ({"twos": 4}, {"yatzy": 0, "twos": 6, "threes": 6}),
    ],
)
def test_against_a_brute_force(mover, rival):
    mover, rival = Card(mover, SMALL), Card(rival, SMALL)
    position = before_rolling(rival, mover, player=1)
    duel = yatzy.solve_duel(position)
    assert 0.01 < duel.share(position) == pytest.approx(brute_force(mover, rival), abs=1e-12)
    for faces, rolls_left in [("22335", 2), ("33333", 1), ("12346", 0)]:
        expected = BruteForce(rival).moves(mover, dice(faces), rolls_left)
        now = rolled(position, faces, rolls_left)
        assert dict(duel.advise(now)) == pytest.approx(expected, abs=1e-12)
        assert duel.share(now) == pytest.approx(max(expected.values()), abs=1e-12)


def test_saved_rolls_against_a_brute_force():
    rules = yatzy.Rules(SMALL, saved_rolls=True, rolls=2)
    mover = Card({"yatzy": 0}, rules, saved_rolls=1)
    rival = Card({"yatzy": 0, "twos": 6}, rules, saved_rolls=2)
    position = before_rolling(mover, rival)
    assert 0.01 < share(position) == pytest.approx(brute_force(mover, rival), abs=1e-12)
    advice = yatzy.solve_duel(position).advise(rolled(position, "22335", 2))
    expected = BruteForce(rival).moves(mover, dice("22335"), 2)
    assert dict(advice) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_one_duel_serves_the_rest_of_any_game(seed):
    rng = random.Random(seed)
    game, duel = yatzy.Game(["Ann", "Bo"], random_rules(rng), seed), None
    while not game.over:
        if not game.position.dice:
            game.roll()
        now = game.position
        if len(now.card.open_rows) > 3:
            game.play(rng.choice(now.moves))
            continue
        duel = duel or yatzy.solve_duel(now)
        advice = duel.advise(now)
        dicecore.free_tables()
        assert advice == yatzy.solve_duel(now).advise(now)
        assert {move for move, _ in advice} == set(now.moves)
        move, promised = rng.choice(advice)
        game.play(move)
        if isinstance(move, Write):
            assert 1 - duel.share(game.position) == pytest.approx(promised, abs=1e-11)


def test_the_same_bits_on_any_instruction_set_and_threads(on_every_isa):
    position = rolled(before_rolling(*[leaving("fives", "sixes", "chance")] * 2), "14556", 2)

    def advice(threads):
        dicecore.free_tables()
        return tuple(yatzy.solve_duel(position, threads=threads).advise(position))

    assert len({advice(1), *on_every_isa(lambda: advice(3))}) == 1


@pytest.mark.parametrize("certain", [0.0, 1.0])
def test_a_decided_game_is_played_for_the_mean(certain):
    zeros = dict.fromkeys(TAIL, 0)
    mover = leaving("fives", "chance", **({} if certain else zeros))
    rival = leaving("ones", **(zeros if certain else {}))
    position = rolled(before_rolling(mover, rival), "12556", 2)
    advice = yatzy.solve_duel(position).advise(position)
    assert advice == [(a.move, certain) for a in yatzy.solve().advise(mover, position.dice, 2)]


def test_full_cards_and_players_who_are_out():
    full, behind, last = leaving(), leaving(chance=21), leaving("chance")
    assert [share(before_rolling(full, rival)) for rival in (full, behind)] == [0.5, 1]
    assert share(before_rolling(behind, full)) == 0
    assert share(before_rolling(Card(), full, out=(1,))) == 1
    expected = share(before_rolling(last, full))
    assert share(before_rolling(full, last)) == 1 - expected
    assert share(before_rolling(full, Card(), last, player=2, out=(1,))) == expected


def test_a_duel_is_cached_and_pickles():
    position = before_rolling(*[leaving("sixes", "chance")] * 2)
    shares = []
    duel = yatzy.solve_duel(position, progress=shares.append)
    assert shares[-1] == 1
    yatzy.solve_duel(before_rolling(leaving("sixes", "chance"), leaving("sixes")))
    assert [table.kind for table in dicecore.held_tables()] == ["duel"]
    copy = pickle.loads(pickle.dumps(duel))
    assert (copy.position, copy.share(position)) == (position, duel.share(position))


def test_a_duel_past_the_budget_is_refused_with_its_size():
    position = before_rolling(*[leaving("fives", "sixes", "yatzy")] * 2)
    dicecore.set_memory_budget(1000)
    with pytest.raises(dicecore.OverBudgetError) as refusal:
        yatzy.solve_duel(position, threads=1)
    dicecore.set_memory_budget(refusal.value.needed)
    yatzy.solve_duel(position)
    assert dicecore.held_tables()[0].bytes == pytest.approx(refusal.value.needed, rel=0.02)


@pytest.mark.parametrize("rules", ["standard", "maxi", "yacht"])
def test_whole_games_are_past_the_default_budget(rules):
    with pytest.raises(dicecore.OverBudgetError):
        yatzy.solve_duel(before_rolling(*[Card(rules=rules)] * 2))


def test_an_interruption_leaves_no_table():
    def interrupt(share):
        assert share < 1
        raise KeyboardInterrupt

    position = before_rolling(*[Card(rules="generala")] * 2)
    with pytest.raises(KeyboardInterrupt):
        yatzy.solve_duel(position, progress=interrupt)
    assert dicecore.held_tables() == ()


def test_refusals():
    early, late = leaving("sixes", "chance"), leaving("sixes")
    # This table covers more than the duel below, which must make no difference.
    yatzy.solve_duel(before_rolling(early, early))
    duel = yatzy.solve_duel(before_rolling(early, late))
    for call, position, code in [
        (yatzy.solve_duel, before_rolling(late), "player_count"),
        (yatzy.solve_duel, before_rolling(late, late, late), "player_count"),
        (yatzy.solve_duel, before_rolling(*[Card(rules="maxi-saved")] * 2), "over_budget"),
        (duel.share, before_rolling(early, early), "position_not_covered"),
        (duel.share, before_rolling(late, leaving("ones")), "position_not_covered"),
        (duel.share, before_rolling(late, leaving("sixes", full_house=0)), "position_not_covered"),
        (duel.share, before_rolling(*[Card(rules="yacht")] * 2), "other_rules"),
        (duel.advise, before_rolling(early, late), "not_rolled"),
        (duel.advise, before_rolling(leaving(), leaving()), "game_over"),
    ]:
        with pytest.raises(dicecore.DiceError) as refusal:
            call(position)
        assert refusal.value.code == code
    with pytest.raises(TypeError, match="Position"):
        yatzy.solve_duel(late)
