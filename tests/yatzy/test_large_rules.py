"""Rules whose exact table is too large to wait for: estimated early, and exact late."""

import pickle
import sys
from collections import Counter
from functools import cache
from itertools import product

import pytest

import dicecore
from dicecore import InvalidSaveError, yatzy
from dicecore.yatzy import Card, Game, Position, Rules, computer, match, simulate, solve
from support import finished_game, late_card, play_out, run_python

LIMIT = 16 * 2**20
# Saved rolls make these rules large, and five dice keep them quick to test.
SAVING = Rules("scandinavian", saved_rolls=True, drop=["one_pair", "four_of_a_kind"])
LARGE = pytest.mark.parametrize("rules", ["maxi", SAVING], ids=["maxi", "saving"])


class OneMoveAtATime:
    def __init__(self, player):
        self.choose = (computer(player) if isinstance(player, str) else player).choose


@cache
def positions_of(rules, players):
    """The start of each turn and its first roll, in a game between Easy players."""
    game = play_out(Game(list("ABCDE")[:players], rules, seed=1), *[computer("easy")] * players)
    seen = [event.position for event in game.history if event.kind != "hold"]
    return [now for now in seen if now.rolls_left >= now.rules.rolls + now.card.saved_rolls - 1]


def test_only_the_maxi_presets_are_large():
    large = [rules for rules in yatzy.ALL_PRESETS if yatzy.table_bytes(rules) > LIMIT]
    assert (large, yatzy.table_bytes(SAVING) > LIMIT) == (["maxi", "maxi-saved"], True)
    for rules in large:
        assert all(yatzy.table_bytes(rules, level=level) < 40 * 2**20 for level in yatzy.Level)
    assert solve("yacht", exact=False).exact


@LARGE
def test_a_solver_is_exact_just_when_its_table_is_small(rules):
    for card in (Card(rules=rules), Card({"ones": 0}, rules), late_card(rules, 6)):
        solver = solve(card=card, exact=False)
        assert solver.exact == (yatzy.table_bytes(card=card) <= LIMIT)
        assert ("exact=False" in repr(solver)) != solver.exact
        copy = pickle.loads(pickle.dumps(solver))
        assert (copy.exact, copy.card, copy.expected()) == (solver.exact, card, solver.expected())
    assert solver.exact


def test_an_estimate_serves_every_card_and_is_close():
    estimate = solve(card=Card({"ones": 3}, "maxi"), exact=False)
    assert estimate.expected(Card(rules="maxi")) == solve("maxi", exact=False).expected()
    card = late_card("maxi", 9)
    assert estimate.expected(card) == pytest.approx(solve(card=card).expected(), abs=1)


def test_an_exact_table_in_memory_changes_no_answer():
    def answers():
        solver = solve(SAVING, exact=False)
        return solver.exact, solver.expected(), simulate("expert", 300, SAVING, seed=1).mean

    dicecore.free_tables()
    before, exact = answers(), solve(SAVING)
    assert answers() == before
    assert exact.exact
    assert 0 < abs(before[1] - exact.expected()) < 1


@LARGE
@pytest.mark.parametrize("level", list(yatzy.Level)[:5])
def test_a_level_makes_the_same_moves_singly_and_in_bulk(level, rules):
    games = [finished_game(level, rules=rules, seed=5, game=number) for number in range(8)]
    assert simulate(level, 8, rules, seed=5).totals.tolist() == [game.totals[0] for game in games]
    in_lockstep = yatzy.labelled_positions(40, level, rules, seed=5)
    choices = (in_lockstep.move(n, action) for n, action in enumerate(in_lockstep.played[:9]))
    replayed = Game([level], rules, seed=5)
    for move in choices:
        if not replayed.position.dice:
            replayed.roll()
        assert move == computer(level).choose(replayed.position)
        replayed.play(move)
    assert not in_lockstep.exact


@LARGE
def test_champion_makes_the_same_moves_singly_and_in_bulk(rules):
    options = {"games": 4, "rules": rules, "seed": 2, "remove_luck": True}
    in_rust = match("champion", "expert", **options)
    in_lockstep = match("champion", OneMoveAtATime("expert"), **options)
    singly = match(OneMoveAtATime("champion"), "expert", **options)
    assert len({(each.wins, each.draws) for each in (in_rust, in_lockstep, singly)}) == 1
    # Equal luck means that the games were alike roll for roll.
    assert in_lockstep.adjusted_share == pytest.approx(singly.adjusted_share, abs=1e-9)


@LARGE
def test_champion_starts_as_expert_and_later_departs_from_it(rules):
    champion, expert = computer("champion"), computer("expert")
    rolled = [now for now in positions_of(rules, 2) if now.dice]
    assert all(champion.choose(now) == expert.choose(now) for now in rolled[:6])
    late = [Position((late_card(rules, 2),) * 2, 0, now.dice, (), 1) for now in rolled]
    assert any(champion.choose(now) != expert.choose(now) for now in late)


@LARGE
def test_removing_luck_gives_the_same_figures_in_rust_and_in_python(rules):
    options = {"games": 6, "rules": rules, "seed": 3, "remove_luck": True}
    for level in ("easy", "expert"):
        in_rust, in_python = (simulate(p, **options) for p in (level, OneMoveAtATime(level)))
        assert in_python.adjusted == pytest.approx(in_rust.adjusted, abs=1e-8)


def test_the_luck_that_an_estimate_removes_averages_exactly_zero():
    """Each roll's luck is its value less the mean over all rolls, so the rest is unbiased."""
    solver, rolls = solve(SAVING, exact=False), list(product(range(1, 7), repeat=5))
    ways = Counter(tuple(sorted(roll)) for roll in rolls)
    for number, adjusted in enumerate(simulate(solver, 2, seed=4, remove_luck=True).adjusted):
        game, luck = Game(["a"], SAVING, seed=4, game=number), 0
        while not game.over:
            card, left = game.position.card, game.position.rolls_left - 1
            mean = sum(n * solver.advise(card, roll, left)[0].expected for roll, n in ways.items())
            before = mean / len(rolls)
            game.roll()
            while game.position.dice:
                best = solver.advise(game.position)[0]
                luck, before = luck + best.expected - before, best.expected
                game.play(best.move)
        assert adjusted == pytest.approx(game.totals[0] - luck, abs=1e-8)
        assert adjusted != pytest.approx(solver.expected(), abs=1e-3)


@LARGE
@pytest.mark.parametrize("players", [2, 5])
def test_the_chance_of_winning_is_known_on_every_turn(rules, players):
    outlooks = [yatzy.win_outlook(now) for now in positions_of(rules, players)]
    assert outlooks[0].shares[1] == pytest.approx(outlooks[0].shares[-1])
    for now, (shares, moves, _) in zip(positions_of(rules, players), outlooks, strict=True):
        assert (sum(shares), min(shares) >= 0) == (pytest.approx(1), True)
        assert {move for move, _ in moves} == set(now.moves)
    exact = [outlook.exact for outlook in outlooks[:-1]]
    assert (exact[0], exact[-1]) == (False, players == 2)


def test_chances_do_not_depend_on_what_is_in_memory():
    game = positions_of("maxi", 2)[::7]
    forwards = [yatzy.win_outlook(now) for now in game]
    dicecore.free_tables()
    assert [yatzy.win_outlook(now) for now in reversed(game)] == forwards[::-1]


def test_a_rival_who_has_already_finished_needs_no_large_table():
    position = Position((Card(rules="maxi"), late_card("maxi", 0)), 0, (1, 2, 3, 4, 6, 6), (), 2)
    shares, _, exact = yatzy.win_outlook(position)
    assert (shares[0] > 0.99, exact) == (True, False)


def test_an_estimate_can_be_saved_and_then_serves_the_levels(tmp_path):
    solver, path = solve("maxi", exact=False), tmp_path / "maxi.table"
    solver.save(path)
    dicecore.free_tables()
    loaded = yatzy.load_solver(path)
    assert (loaded.exact, loaded.expected()) == (False, solver.expected())
    yatzy.prepare("expert", "maxi")
    assert [table.kind for table in dicecore.held_tables()] == ["estimate"]

    data = path.read_bytes()
    path.write_bytes(data[:-9] + bytes([data[-9] ^ 1]) + data[-8:])
    with pytest.raises(InvalidSaveError, match="checksum"):
        yatzy.load_solver(path)
    path.write_bytes(data.replace(b'"estimate": ', b'"estimate": 99')[:5000])
    assert yatzy.load_solver(path).expected() == solver.expected()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_process_limited_to_1_gb_plays_every_preset_at_every_level():
    result = run_python("""
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from dicecore import yatzy

for rules in yatzy.ALL_PRESETS:
    game = yatzy.Game(yatzy.Level, rules, seed=1)
    while not game.over:
        game.play_turn(game.players[game.position.player])
    print(rules)
""")
    assert (result.stdout.split(), result.stderr) == (list(yatzy.ALL_PRESETS), "")


def test_a_notebook_says_when_advice_is_an_estimate():
    def last_roll(card):
        return Position((card, card), 0, (1, 2, 3, 4, 4, 6), (), 0)

    for card, is_estimate in [(Card(rules="maxi"), True), (late_card("maxi", 1), False)]:
        by_score = solve(card=card, exact=False).advise(last_roll(card))
        for advice in (by_score, yatzy.advise_win(last_roll(card))):
            assert ("estimates" in advice._repr_html_()) == is_estimate
