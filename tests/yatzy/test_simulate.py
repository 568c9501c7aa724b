import json

import numpy as np
import pytest

import dicecore
from dicecore import DiceError
from dicecore.yatzy import (
    Level,
    MatchResult,
    Rules,
    Simulation,
    computer,
    distribution,
    match,
    simulate,
)
from support import QUICK_PRESETS, finished_game


class InPython:
    def __init__(self, level):
        self.choose = computer(level).choose


@pytest.mark.parametrize(
    "rules", [*QUICK_PRESETS, Rules("yacht", rolls=1), Rules("yacht", rolls=10)], ids=repr
)
@pytest.mark.parametrize("level", list(Level)[:5])
def test_simulate_plays_the_games_that_game_would(level, rules):
    totals = [finished_game(level, rules=rules, seed=5, game=n).totals[0] for n in range(7, 19)]
    assert simulate(level, 12, rules, seed=5, start=7).totals.tolist() == totals


def test_jokers_are_played_alike_too():
    totals = simulate("expert", 5000, seed=1).totals
    for number in np.argsort(totals)[-15:].tolist():
        game = finished_game("expert", seed=1, game=number)
        assert game.position.card.extra_yatzys
        assert game.totals[0] == totals[number]


def test_threads_batches_and_instruction_sets_change_nothing(on_every_isa):
    totals = simulate("expert", 700_000, seed=2, threads=1).totals
    parts = on_every_isa(
        lambda: simulate("expert", 20_001, seed=2, start=340_003, threads=3).totals
    )
    assert all(np.array_equal(part, totals[340_003:360_004]) for part in parts)


@pytest.mark.parametrize("budget", ["4GB", "8MB"])
def test_kept_policies_change_no_result_and_stay_in_the_budget(budget, monkeypatch):
    def results():
        alone = [simulate(level, 300, "yacht", seed=2).totals.tolist() for level in list(Level)[:5]]
        return alone, match("hard", "hard", 300, "yacht", seed=2)

    def kept():
        return [table.bytes for table in dicecore.held_tables() if table.kind == "policies"]

    monkeypatch.setenv("DICECORE_MEMORY", budget)
    dicecore.free_tables()
    expected = results()
    assert kept() == []
    for level in list(Level)[:5] * 2:
        simulate(level, 50_000, "yacht", seed=1)
    assert (len(kept()), results()) == (5, expected)
    assert sum(table.bytes for table in dicecore.held_tables()) <= dicecore.memory_budget()


def test_the_last_games_of_a_seed():
    last = 2**64 - 1
    assert (
        simulate("easy", 1, seed=1, start=last).totals
        == finished_game("easy", seed=1, game=last).totals
    )
    assert match("easy", "hard", 3, seed=1, start=last - 2).games == 3


@pytest.mark.parametrize("start", [0, 1])
def test_a_match_is_the_games_that_game_would_play(start):
    numbers = range(start, start + 41)
    winners = [finished_game("easy", "hard", seed=4, game=n, first=n % 2).winners for n in numbers]
    result = match("easy", "hard", 41, seed=4, start=start)
    assert [result.wins, result.draws, result.losses] == [*map(winners.count, [(0,), (0, 1), (1,)])]
    assert match(InPython("easy"), "hard", 41, seed=4, start=start) == result


@pytest.mark.slow
def test_95_intervals_in_100_hold_the_exact_share():
    exact = distribution("hard", "yacht").versus(distribution("easy", "yacht")).share
    intervals = [match("hard", "easy", 10_000, "yacht", seed).interval for seed in range(200)]
    # 190 are expected to, with a standard deviation of 3.
    assert 181 <= sum(low < exact < high for low, high in intervals) <= 199
    low, high = intervals[0]
    assert high - low == pytest.approx(2 * 1.96 * (exact * (1 - exact) / 10_000) ** 0.5, rel=0.01)


@pytest.mark.parametrize(("level", "games"), [("expert", 10), ("easy", 10)])
def test_the_interval_of_a_few_games_holds_the_exact_mean_95_times_in_100(level, games):
    mean = {"expert": 254.5877, "easy": 217.30}[level]
    runs = simulate(level, 5000 * games, seed=3).totals.reshape(-1, games)
    intervals = [Simulation(totals, None, 3, 0).interval for totals in runs]
    # The share's standard deviation is 0.003.
    assert np.mean([low < mean < high for low, high in intervals]) == pytest.approx(0.95, abs=0.01)


def test_results_as_json_data():
    run = Simulation(np.array([100, 200, 600], np.int32), np.array([1.0, 2.0, 3.0]), 255, 4)
    assert json.loads(json.dumps(run.to_dict())) == {
        **{"games": 3, "seed": "0xff", "start": 4, "min": 100, "max": 600, "mean": 300},
        "sd": pytest.approx(70_000**0.5),
        "interval": list(run.interval),
        "luck_removed": {"mean": 2, "interval": list(run.adjusted_interval)},
    }
    one = simulate("easy", 1, "yacht").to_dict()
    assert (one["interval"], "luck_removed" in one) == (None, False)
    result = MatchResult(5, 2, 3, seed=16)
    tally = {"games": 10, "wins": 5, "draws": 2, "losses": 3, "share": 0.6, "seed": "0x10"}
    assert result.to_dict() == tally | {"interval": list(result.interval)}


def test_taking_the_luck_out_keeps_the_mean_and_cuts_the_noise():
    run = simulate("hard", 300, seed=1, remove_luck=True)
    (low, high), (plain_low, plain_high) = run.adjusted_interval, run.interval
    assert low < 241.216 < high
    assert high - low < (plain_high - plain_low) / 5
    in_python = simulate(InPython("hard"), 40, seed=1, remove_luck=True)
    assert in_python.totals.tolist() == run.totals[:40].tolist()
    assert in_python.adjusted == pytest.approx(run.adjusted[:40], abs=1e-9)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"games": 0}, "games"), ({"games": 10**18}, "games"), ({"start": 2**64 - 1}, "last game")],
)
def test_refusals(options, cause):
    for call in (lambda: simulate("easy", **options), lambda: match("easy", "easy", **options)):
        with pytest.raises(DiceError, match=cause):
            call()
