import json
import pickle
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from dicecore import IllegalMoveError, dropdead
from dicecore.dropdead import Game, Handicap, Position, Rules, advise_win, should_bank, win_chances

HOLD = Rules(hold=True)
# Turns under these killers are short enough to search in full.
DEADLY = (2, 4, 5, 6)


def at(rules, totals, *, in_hand=0, handicaps=None, **fields):
    """A position at the start of a turn, or after a clean throw if there are points in hand."""
    if in_hand:
        fields |= {"turn_score": in_hand, "throws": 1, "can_bank": True}
    return Position(rules, handicaps or (Handicap(),) * len(totals), totals, **fields)


def shares(position, **options):
    return [chance.share for chance in win_chances(position, **options)]


def positions_in_play(rules, handicaps, players, games):
    """Those of seeded games in which everybody banks on a whim."""
    whim = np.random.default_rng(1)
    for number in range(games):
        game = Game(list(players), rules, 1, number, handicaps=handicaps)
        while not game.over:
            yield game.position
            game.bank() if game.position.can_bank and whim.random() < 0.6 else game.throw()


class Search:
    """Expectimax for two over every face of every throw. Figures are the first player's."""

    def __init__(self, rules, handicaps, tie=0.5):
        self.rules, self.handicaps, self.tie = rules, handicaps, tie
        self.throw, self.survivors = cache(self.throw), cache(self.survivors)

    def survivors(self, dice):
        throws = product(range(1, 7), repeat=dice)
        alive = ([face for face in faces if face not in self.rules.killers] for faces in throws)
        return Counter((len(faces), sum(faces)) for faces in alive).items()

    def opening(self, turn, lead):
        if turn == 2 * self.rules.rounds or abs(lead) > 60:
            return self.tie if lead == 0 else float(lead > 0)
        return self.throw(turn, lead, self.rules.dice + self.handicaps[turn % 2].extra_dice, 0)

    def bank(self, turn, lead, score):
        return self.opening(
            turn + 1, lead + (-1) ** turn * (score + self.handicaps[turn % 2].bonus)
        )

    def throw(self, turn, lead, dice, score):
        if not dice or score > 50:
            return self.bank(turn, lead, score if dice else 0)
        total = 0
        for (alive, points), ways in self.survivors(dice):
            after = score + points * (alive == dice or self.rules.mud)
            value = self.throw(turn, lead, alive, after)
            if alive == dice:
                value = (min if turn % 2 else max)(value, self.bank(turn, lead, after))
            total += ways * value
        return total / 6**dice


def test_the_starters_share():
    for rounds, share in [(1, 0.371823272), (3, 0.425534749)]:
        position = at(replace(HOLD, rounds=rounds), (0, 0))
        assert advise_win(position) == (pytest.approx(share, abs=1e-9), None, False, True)
        assert shares(position) == pytest.approx([share, 1 - share], abs=1e-9)


def test_the_last_turn_is_played_for_the_match_by_default():
    position = at(HOLD, (60, 0), round=3, player=1, in_hand=38)
    assert json.loads(json.dumps(advise_win(position).to_dict())) == {
        "throw": pytest.approx(0.277512111, abs=1e-9),
        "bank": 0,
        "should_bank": False,
        "exact": True,
    }
    assert (should_bank(position, to_win=False), should_bank(position)) == (True, False)
    assert shares(position)[1] == pytest.approx(0.277512111, abs=1e-9)
    assert win_chances(position, to_win=False)[1].to_dict() == {
        "win": 0,
        "draw": 0,
        "share": 0,
        "exact": True,
    }


@pytest.mark.parametrize(
    ("options", "handicaps"),
    [
        ({"dice": 2}, {"b": Handicap(bonus=1)}),
        ({"dice": 2, "mud": True}, {"a": Handicap(bonus=2), "b": Handicap(extra_dice=1)}),
        ({"dice": 1, "tie": "roll-off"}, {"a": Handicap(extra_dice=1)}),
    ],
)
def test_a_duel_agrees_with_a_full_search(options, handicaps):
    rules, even = Rules(killers=DEADLY, hold=True, rounds=2, **options), [Handicap()] * 2
    tie, roll_off = 0.5, None
    for _ in range(40 if rules.tie == "roll-off" else 0):
        roll_off = Search(replace(rules, rounds=1), even, tie)
        tie = roll_off.opening(0, 0)
    match = Search(rules, [handicaps.get(name, Handicap()) for name in "ab"], tie)
    roll_offs = 0
    for position in positions_in_play(rules, handicaps, "ab", games=15):
        search, totals, turn = match, position.totals, 2 * (position.round - 1) + position.player
        if position.roll_off:
            search, totals, turn = roll_off, dict(position.roll_off), position.player
            roll_offs += 1
        lead, advice = totals[0] - totals[1], advise_win(position)
        found = [search.throw(turn, lead, position.dice_left, position.turn_score)]
        found += [search.bank(turn, lead, position.turn_score)] * position.can_bank
        found = [1 - share if position.player else share for share in found]
        assert advice.exact
        assert [*advice[: len(found)]] == pytest.approx(found, abs=1e-9)
        assert shares(position)[position.player] == pytest.approx(max(found), abs=1e-9)
    assert bool(roll_offs) == (rules.tie == "roll-off")


@pytest.mark.parametrize(
    ("options", "players", "to_win"),
    [
        ({}, "abc", False),
        ({"hold": True}, "abc", False),
        ({"mud": True, "tie": "roll-off"}, "abc", False),
        ({"target": 5}, "abc", False),
        ({"target": 7, "hold": True, "tie": "roll-off"}, "bc", False),
        ({"hold": True}, "bc", True),
    ],
)
def test_win_chances_are_the_mean_of_those_after_the_next_throw(options, players, to_win):
    rules = Rules(dice=1, rounds=2, killers=DEADLY, **options)
    handicaps = {"b": Handicap(bonus=1), "c": Handicap(extra_dice=1)}
    # A roll-off has draws of its own.
    figures = slice(None) if rules.tie == "split" else slice(2, None)
    random = np.random.default_rng(3)
    for _ in range(3):
        game = Game(list(players), rules, handicaps=handicaps, real_dice=True)
        while not game.over:
            now = np.array(win_chances(game.position, to_win=to_win))
            banks, outcomes = should_bank(game.position, to_win=to_win), []
            for faces in product(range(1, 7), repeat=0 if banks else game.position.dice_left):
                outcomes.append(after := Game.from_json(game.to_json()))
                after.bank() if banks else after.throw(faces)
            later = np.mean([win_chances(it.position, to_win=to_win) for it in outcomes], axis=0)
            assert now[:, 2].sum() == pytest.approx(1, abs=1e-12)
            assert now[:, figures] == pytest.approx(later[:, figures], abs=1e-12)
            game = outcomes[random.integers(len(outcomes))]


@pytest.mark.parametrize(
    "options", [{}, {"hold": True}, {"target": 40}, {"target": 30, "hold": True}]
)
def test_advice_and_win_chances_agree_at_a_larger_table(options):
    handicaps = {"a": Handicap(extra_dice=1), "c": Handicap(bonus=3)}
    for position in positions_in_play(Rules(**options), handicaps, "abc", games=1):
        advice, chances = advise_win(position), shares(position)
        best = advice.bank if advice.should_bank else advice.throw
        assert (chances[position.player], sum(chances)) == pytest.approx((best, 1), abs=1e-10)
        assert advice.exact or position.rules.hold


@pytest.mark.parametrize("rules", [HOLD, replace(HOLD, target=100), replace(HOLD, tie="roll-off")])
@pytest.mark.parametrize("players", [2, 3, 30])
def test_it_never_banks_a_sure_loss_or_passes_up_a_sure_win(rules, players):
    for behind, in_hand in product([1, 37, 400, 9000], [38, 120]):
        totals = (100 + in_hand + behind, *[100] * (players - 1))
        for player in (1, players - 1):
            advice = advise_win(at(rules, totals, round=3, player=player, in_hand=in_hand))
            assert (advice.bank, advice.should_bank) == (0, False)
    for ahead in (1, 9000):
        totals = (*[99] * (players - 1), 94 + ahead)
        advice = advise_win(at(rules, totals, round=3, player=players - 1, in_hand=6))
        assert (advice.bank, advice.should_bank) == (1, True)


def test_should_bank_as_a_player_never_banks_into_a_certain_loss():
    banks = 0
    for seed in range(300):
        game = Game(["Ada", "Bo"], replace(HOLD, rounds=1), seed)
        game.play_turn(should_bank)
        if game.play_turn(should_bank)[-1].kind == "bank":
            banks += 1
            assert 1 in game.winners
    assert banks > 100


def test_one_long_turn_can_win_a_far_off_race():
    advice = advise_win(at(replace(HOLD, target=200), (0, 0), player=1, in_hand=200))
    assert (advice.bank, advice.should_bank) == (1, True)


def test_a_bonus_to_come_can_end_a_race():
    handicaps = (Handicap(), Handicap(bonus=900))
    position = at(replace(HOLD, target=500), (0, 0), in_hand=50, handicaps=handicaps)
    assert (advise_win(position).bank, should_bank(position)) == (0, False)


@pytest.mark.parametrize(("options", "players"), [({"rounds": 2}, 3), ({"target": 12}, 2)])
def test_estimates_beat_banking_for_the_mean(options, players):
    rules, games, won = Rules(dice=2, hold=True, **options), 300, 0
    # Each game is played twice with the same dice, which takes out much of the luck.
    for number, to_win in product(range(games), (True, False)):
        game, seat = Game(map(str, range(players)), rules, 5, number), number % players
        while not game.over:
            banks = should_bank(game.position, to_win=to_win and game.position.player == seat)
            game.bank() if banks else game.throw()
        won += (1 if to_win else -1) * (seat in game.winners) / len(game.winners)
    assert won / games > 0.02


def test_the_size_that_is_solved_exactly():
    assert advise_win(at(replace(HOLD, rounds=1000), (0, 0), round=976)).exact
    assert not advise_win(at(replace(HOLD, rounds=1000), (0, 0), round=975)).exact
    assert advise_win(at(Rules(target=1900), (0, 0))).exact
    assert not advise_win(at(Rules(target=2000), (0, 0))).exact


def test_a_far_off_race_is_estimated_closely():
    exact, estimate = (shares(at(Rules(target=target), (100, 0))) for target in (2020, 2040))
    assert estimate == pytest.approx(exact, abs=0.003)


def test_with_nothing_at_stake_it_banks_for_the_mean():
    for totals in [(0,), (9000, 0), (0, 9000)]:
        choices = [should_bank(at(HOLD, totals, in_hand=n)) for n in (34, 35)]
        assert choices == [False, True]


@pytest.mark.parametrize("rules", [HOLD, replace(HOLD, target=50)])
def test_players_who_are_out_do_not_count(rules):
    three, two = at(rules, (10, 500, 20), in_hand=12, out=(1,)), at(rules, (10, 20), in_hand=12)
    assert advise_win(three) == advise_win(two)
    for to_win in (False, True):
        first, last = win_chances(two, to_win=to_win)
        assert win_chances(three, to_win=to_win) == (first, (0, 0, 0), last)


def test_a_finished_match_has_chances_but_no_advice():
    position = at(HOLD, (9, 2, 9), round=3, player=2, winners=(0, 2))
    assert win_chances(position) == ((0, 1, 0.5), (0, 0, 0), (0, 1, 0.5))
    assert not dropdead.should_bank(position)
    with pytest.raises(IllegalMoveError, match="over"):
        advise_win(position)


@pytest.mark.parametrize("hold", [False, True])
@pytest.mark.parametrize("to_win", [False, True])
def test_the_moment_of_dropping_dead_has_the_chances_of_the_next_turn(hold, to_win):
    game = Game(["Ada", "Bo"], Rules(dice=2, killers=DEADLY, hold=hold), real_dice=True)
    game.throw((1, 3))
    game.throw((2, 4))
    dropped = game.history[-1].before_passing
    assert shares(dropped, to_win=to_win) == pytest.approx(shares(game.position, to_win=to_win))
    with pytest.raises(IllegalMoveError) as caught:
        advise_win(dropped)
    assert caught.value.code == "no_dice_left"


@pytest.mark.parametrize(
    ("rules", "players", "to_win", "exact"),
    [
        (HOLD, 2, True, True),
        (HOLD, 3, True, False),
        (HOLD, 3, False, True),
        (replace(HOLD, rounds=26), 2, True, False),
        (Rules(target=1900), 2, True, True),
        (Rules(target=2000), 2, False, False),
    ],
)
def test_win_chances_say_whether_they_are_estimates(rules, players, to_win, exact):
    for chance in win_chances(at(rules, (0,) * players), to_win=to_win):
        restored = pickle.loads(pickle.dumps(chance))
        assert (chance.exact, chance.to_dict()["exact"], restored.exact) == (exact,) * 3
        assert restored == (chance.win, chance.draw, chance.share)
        with pytest.raises(AttributeError):
            chance.exact = True
