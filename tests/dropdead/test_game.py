import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, strategies as st

from dicecore import DiceError, DiceStream, InvalidRulesError, InvalidSaveError
from dicecore.dropdead import Game, Handicap, Rules, score_turn, should_bank, simulate
from support import DATA, dice

VARIANTS = st.builds(
    Rules,
    dice=st.integers(1, 10),
    killers=st.sets(st.integers(1, 6), min_size=1, max_size=5),
    mud=st.booleans(),
    hold=st.booleans(),
    rounds=st.integers(1, 2),
    target=st.none() | st.integers(1, 30),
    tie=st.sampled_from(["split", "roll-off"]),
)


def thrown(throws, players="ab", handicaps=None, **rules):
    game = Game(list(players), Rules(**rules), handicaps=handicaps, real_dice=True)
    for faces in throws.split():
        game.bank() if faces == "bank" else game.throw(dice(faces))
    return game


@pytest.mark.parametrize(
    ("throws", "rules", "points"),
    [
        ("13466 23466 3466 5111 614 222", {}, 50),
        ("25513 52", {}, 0),
        ("22552", {}, 0),
        ("21111 2111 211 21 6 4 1 5", {}, 11),
        ("26666", {}, 0),
        ("26666 2255", {"mud": True}, 24),
        ("22552 11166", {"killers": (1, 6)}, 16),
        ("13466", {"hold": True}, 20),
        ("13466 22552", {"hold": True}, 0),
    ],
)
def test_worked_turns(throws, rules, points):
    assert score_turn(map(dice, throws.split()), Rules(**rules)) == points


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Rules(killers=()), "never end"),
        (lambda: Rules(killers=range(1, 7)), "nobody could ever score"),
        (lambda: Rules(killers=(2, 2)), "twice"),
        (lambda: Rules(killers=(0,)), "killers"),
        (lambda: Rules(dice=11), "dice"),
        (lambda: Rules(rounds=10**9), "rounds"),
        (lambda: Rules(target=10**9), "target"),
        (lambda: Rules(mud="no"), "mud"),
        (lambda: Game(["a"] * 101), "100 players"),
        (lambda: Game(["Ada"], handicaps={"Adda": Handicap(5)}), "did you mean 'Ada'"),
        (lambda: Game(["a", "a"], handicaps={"a": Handicap(5)}), "several players"),
        (lambda: replace(Game(["a"]).position, round=4), "round"),
        (lambda: replace(Game(["a"]).position, player=1), "player"),
        (lambda: replace(Game(["a"]).position, dead=(2,) * 6), "at most 5 dice"),
        (lambda: replace(Game(["a"]).position, handicaps=()), "for each player"),
        (lambda: replace(Game(["a"]).position, throws="x"), "throws"),
        (lambda: replace(Game(["a"]).position, can_bank="no"), "can_bank"),
        (lambda: replace(Game(["a"]).position, can_bank=True), "a hold"),
        (lambda: replace(Game(["a"]).position, dead=(1,)), "only the faces"),
        (lambda: replace(Game(["a"]).position, winners=(0, 0)), "twice"),
        (lambda: replace(Game(["a"]).position, roll_off=((0, "x"),)), "roll_off"),
        (lambda: replace(Game(["a"]).position, roll_off=(0,)), "pairs"),
        (lambda: replace(Game(["a", "b", "c"]).position, out=(0,)), "is out"),
        (lambda: replace(Game(["a", "b"]).position, out=(1,)), "last player left"),
        (lambda: simulate(turns=10**12), "turns"),
        (lambda: score_turn([dice("23466"), dice("13466")]), "throw 2: expected 4 dice, not 5"),
        (lambda: score_turn([dice("22222"), dice("1")]), "last die died"),
        (lambda: thrown("13466 bank"), "no hold"),
        (lambda: thrown("bank", hold=True), "clean throw"),
        (lambda: thrown("13466 23466 bank", hold=True), "clean throw"),
        (lambda: thrown("2 2 1", dice=1, rounds=1), "over"),
    ],
)
def test_errors(call, cause):
    with pytest.raises(DiceError, match=cause):
        call()


def test_throws_take_the_first_faces_and_run_on_past_five_dice():
    stream, game = DiceStream(42), Game(["a"], Rules(dice=7, killers=(4,)), seed=42)
    assert game.throw() == (stream.roll(0) + stream.roll(1)[:2], 0, (4, 4, 4))
    assert game.throw().faces == stream.roll(2)[:4]


def test_a_race_finishes_its_round():
    game = thrown("2 2 6 6 2", dice=1, target=10, rounds=1)
    assert (game.totals, game.over) == ((12, 0), False)
    for faces in ("6", "6", "1", "5"):
        game.throw(dice(faces))
    assert (game.winners, game.scores) == ((1,), ((0, 12), (0, 13)))


def test_a_tie_splits_the_pot_or_is_rolled_off():
    options = {"players": "abc", "dice": 1, "rounds": 1, "ante": 5}
    assert thrown("3 2 2 3 2", **options).payouts == (Fraction(15, 2), 0, Fraction(15, 2))
    game = thrown("3 2 2 3 2  1 2 1 2  2 4 2", **options, tie="roll-off")
    assert (game.totals, game.winners, game.payouts) == ((3, 0, 3), (2,), (0, 0, 15))


def test_a_roll_off_goes_on_without_those_who_resign():
    game = thrown("3 2 3 2 3 2 2  6 2", players="abcd", dice=1, rounds=1, ante=1, tie="roll-off")
    game.resign(1)
    assert (game.position.player, game.position.roll_off) == (2, ((0, 6), (2, 0)))
    game.resign(0)
    assert (game.winners, game.payouts) == ((2,), (0, 0, 4, 0))


def test_a_race_is_not_ended_by_a_player_who_is_out():
    game = thrown("6 6 2", players="abc", dice=1, target=10)
    game.resign(0)
    game.throw([2])
    game.throw([2])
    assert (game.over, game.position.round, game.position.player) == (False, 2, 1)


def test_events_show_a_turn_before_it_passes_on():
    game = thrown("13466 22552", handicaps={"a": Handicap(bonus=5)})
    assert (game.history[-1].position, game.history[-1].before_passing.player) == (game.position, 0)
    assert game.view()["events"][-1] == {
        **{"kind": "throw", "player": 0, "turn": 1, "scored": 25, "totals": [25, 0]},
        **{"faces": [2, 2, 5, 5, 2], "dead": [2, 2, 5, 5, 2], "points": 0},
        **{"turn_score": 20, "dice_left": 0},
    }


def test_handicaps():
    handicaps = {"a": Handicap(bonus=5), "b": Handicap(extra_dice=1)}
    assert thrown("22222 111111 bank", handicaps=handicaps, hold=True).totals == (5, 6)


def test_a_format_1_save_opens_whole():
    text = (DATA / "drop-dead-format-1.json").read_text()
    game = Game.from_json(text)
    assert game.rules == Rules(killers=(1, 6), hold=True, ante=2, tie="roll-off")
    assert (game.totals, game.position.turn_score, game.throw().faces) == ((0, 0), 38, (4,))
    save = json.loads(text)
    save["actions"][1]["points"] += 1
    with pytest.raises(InvalidSaveError, match="action 2: points"):
        Game.from_json(json.dumps(save))


@given(
    VARIANTS,
    st.integers(0, 99),
    st.lists(st.sampled_from([Game.throw] * 3 + [Game.bank]), max_size=40),
)
def test_random_play_survives_reloading(rules, seed, actions):
    game, twin = (Game(["a", "b"], rules, seed, handicaps={"b": Handicap(1, 1)}) for _ in range(2))
    for action in actions:
        saved = game.to_json()
        game = Game.from_json(saved)
        try:
            result = action(game)
        except DiceError:
            assert game.to_json() == saved
        else:
            assert result == action(twin)
        assert (game.position, game.totals) == (twin.position, tuple(map(sum, twin.scores)))


@given(VARIANTS, st.integers(0, 2**64 - 20))
@example(Rules(), 2**32 - 7)  # The game's number carries into its second word.
def test_simulation_gives_the_turns_that_game_does(rules, start):
    def first_turn(number):
        game = Game(["a"], rules, seed=1, game=number)
        while not game.scores[0]:
            game.bank() if should_bank(game.position) else game.throw()
        return game.scores[0][0]

    expected = [first_turn(number) for number in range(start, start + 20)]
    assert simulate(rules, 20, seed=1, start=start).tolist() == expected


@pytest.mark.parametrize("rules", [Rules(), Rules(dice=7, killers=(1,))], ids=repr)
def test_threads_and_instruction_sets_change_nothing(rules, on_every_isa):
    expected = simulate(rules, 200_000, seed=1, threads=1)[77:].tolist()
    runs = on_every_isa(
        lambda: simulate(rules, len(expected), seed=1, start=77, threads=3).tolist()
    )
    assert all(run == expected for run in runs)


def test_rules_go_to_plain_data_and_back():
    rules = Rules(3, (6, 1), hold=True, target=50, tie="roll-off")
    data = rules.to_dict()
    assert data == json.loads(json.dumps(data))
    assert (data["killers"], Rules.from_dict(data)) == ([1, 6], rules)
    assert Rules.from_dict({"mud": True}) == Rules(mud=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [({"hodl": True}, "did you mean hold"), ({"hold": "no"}, "true or false"), ("mud", "a table")],
)
def test_bad_rules_data_is_refused(data, cause):
    with pytest.raises(InvalidRulesError, match=cause):
        Rules.from_dict(data)


@pytest.mark.parametrize("rules", [Rules(), Rules(hold=True)])
def test_a_level_is_refused_before_anything_is_thrown(rules):
    game = Game(["Ada"], rules)
    with pytest.raises(TypeError, match=r"no levels: call play_turn\(\)"):
        game.play_turn("expert")
    assert game.history == ()


def test_numpy_bools_are_flags():
    game = Game(["Ada"], Rules(hold=np.True_, mud=np.False_), 1, duplicate=np.True_)
    assert game.to_json() == Game(["Ada"], Rules(hold=True), 1, duplicate=True).to_json()
