"""Matches: by seat, from a card, and with the luck removed."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import dicecore
from dicecore._checks import job
from dicecore.yatzy import Card, MatchResult, Rules, computer, distribution, match
from dicecore.yatzy._bulk.match import _Match, _play_match

SHORT = Rules("yacht", drop=["ones", "twos", "threes", "fours", "fives", "small_straight"])
SMALL_MAXI = Rules("maxi", drop=list(Rules("maxi").rows[6:-4]), bonus=0)
LATE = Card(dict.fromkeys(Rules().rows[:5], 0) | {"yatzy": 50, "full_house": 25, "chance": 9})


class Own:
    """A level that Rust does not know to be one."""

    def __init__(self, level):
        self.level = level

    def choose(self, position):
        return computer(self.level).choose(position)


@pytest.mark.parametrize(
    "card",
    [LATE, *(Card(rules=rules) for rules in ["standard", "generala", "forced-order", SMALL_MAXI])],
)
def test_rust_plays_champions_own_games_to_the_point(card):
    for number in range(6):
        native, own = (
            _play_match(
                _Match([player, computer()], card, 1, False), job(), range(number, number + 1)
            )
            for player in (computer("champion"), Own("champion"))
        )
        assert native == own
        assert native[number % 2].points > card.total


@pytest.mark.parametrize("player", ["champion", Own("hard")])
def test_the_seats_hold_the_even_games_and_the_odd(player):
    def play(games, start):
        return match(player, "easy", games, SHORT, seed=1, start=start)

    result = play(21, 3)
    for seat, first in [(result.starting, 4), (result.second, 3)]:
        games = [play(1, number) for number in range(first, 24, 2)]
        assert seat.games == len(games)
        assert (seat.wins, seat.draws) == (sum(g.wins for g in games), sum(g.draws for g in games))
    assert play(1, 3).starting is None


@pytest.mark.parametrize(
    ("player", "games", "margin"), [("medium", 20_000, 0.002), (Own("medium"), 400, 0.02)]
)
def test_removing_luck_finds_the_exact_share_with_far_less_noise(player, games, margin):
    exact = distribution("medium", SHORT).versus(distribution("expert", SHORT)).share
    result = match(player, "expert", games, SHORT, seed=1, remove_luck=True)
    low, high = result.adjusted_interval
    assert low < exact < high < low + 2 * margin


def test_champion_takes_more_than_half_from_expert():
    result = match("champion", "expert", 5000, seed=2026, remove_luck=True)
    assert 0.516 < result.adjusted_interval[0] < result.adjusted_interval[1] < 0.52


def test_champions_luck_is_the_same_by_rolls_as_by_turns():
    options = {"games": 20, "card": LATE, "seed": 1, "remove_luck": True}
    by_rolls = match(Own("champion"), "champion", **options).adjusted_share
    assert match("champion", "champion", **options).adjusted_share == pytest.approx(by_rolls)


@pytest.mark.parametrize(("player", "games"), [("champion", 3001), (Own("hard"), 41)])
def test_threads_and_executors_change_nothing(player, games):
    options = {"games": games, "rules": SHORT, "seed": 1, "start": 5, "remove_luck": True}
    expected = match(player, "easy", threads=1, **options).to_dict()
    assert match(player, "easy", threads=3, **options).to_dict() == expected
    with ThreadPoolExecutor(2) as pool:
        assert match(player, "easy", executor=pool, **options).to_dict() == expected


def test_a_result_is_a_value():
    result = match("hard", "easy", 3, SHORT, seed=1, remove_luck=True)
    data = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert data["luck_removed"]["interval"] == list(result.adjusted_interval)
    assert data["second"]["luck_removed"] == {
        "share": result.second.adjusted_share,
        "interval": None,
    }
    assert pickle.loads(pickle.dumps(result)).to_dict() == data
    plain = match("hard", "easy", 3, SHORT, seed=1)
    assert {plain} == {MatchResult(result.wins, result.draws, result.losses, 1)}
    assert plain.adjusted_share is plain.adjusted_interval is None


@pytest.mark.parametrize("player", ["champion", Own("expert")])
def test_a_full_card_is_a_draw(player):
    card = Card(dict.fromkeys(Rules("generala").rows, 0), "generala")
    result = match(player, "easy", 4, card=card, remove_luck=True)
    assert (result.draws, result.adjusted_share) == (4, 0.5)


def test_progress_covers_the_tables():
    dicecore.free_tables()
    shares = []
    match("champion", "easy", 10, SHORT, progress=shares.append)
    assert shares == sorted(shares)
    assert (0.5 in shares, shares[-1]) == (True, 1)
