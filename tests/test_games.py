"""What both games promise to a program that embeds them."""

import copy
import json
import pickle
import random
import sys
from dataclasses import replace
from functools import partial

import pytest

import dicecore
from dicecore import DiceError, DiceStream, InvalidSaveError, dropdead, yatzy
from games import DROP_DEAD_VARIANTS, act, damaged, moments, random_action, random_game
from support import DATA, small_rules

SEED = 0x5EC2E7_0123456789_ABCDEF
SHORT = small_rules("ones", "sixes", "yatzy", "chance", bonus=0)
HOLD = dropdead.Rules(hold=True)
SETUPS = [
    *((yatzy.Game, rules) for rules in [*yatzy.ALL_PRESETS, SHORT]),
    *((dropdead.Game, rules) for rules in DROP_DEAD_VARIANTS),
]

every_setup = pytest.mark.parametrize(
    ("kind", "rules"), SETUPS, ids=[f"{kind.kind}-{n}" for n, (kind, _) in enumerate(SETUPS)]
)
both_games = pytest.mark.parametrize(
    ("kind", "rules"), [(yatzy.Game, SHORT), (dropdead.Game, HOLD)], ids=["yatzy", "drop-dead"]
)


def through_json(data):
    again = json.loads(json.dumps(data, allow_nan=False))
    assert again == data
    return again


def state(game):
    return game.to_json(), game.history, game.position


def refusal(call, *arguments, **options):
    with pytest.raises(DiceError) as caught:
        call(*arguments, **options)
    return caught.value


@every_setup
def test_every_position_passes_the_checks_and_survives_json(kind, rules):
    for seed, players, resigning in [(1, "a", 0), (2, "abc", 0.03)]:
        for game in moments(kind(list(players), rules, seed), seed, resigning):
            now = game.position
            assert type(now).from_dict(through_json(now.to_dict())) == now
            if kind is yatzy.Game:
                house = rules if rules is SHORT else None
                assert yatzy.Position.from_code(now.code, rules=house) == now


@every_setup
def test_games_with_everything_survive_saving_and_pickling(kind, rules):
    first = kind(list("abc"), rules, 3)
    for _ in range(4):
        act(first, random.Random(3))
    game = kind(list("abc"), start=first.position, seed=4, duplicate=True)
    random_game(game, 4, resigning=0.02)
    assert json.loads(game.to_json())["format"] == 2
    for twin in (dicecore.load_game(game.to_json()), pickle.loads(pickle.dumps(game))):
        assert (state(twin), twin.start, twin.duplicate) == (state(game), first.position, True)
    assert through_json(game.view())["opening"] == first.position.to_dict()
    assert pickle.loads(pickle.dumps(game.history[-1])) == game.history[-1]


@both_games
def test_nothing_shown_holds_the_seed_or_depends_on_it(kind, rules):
    """A game that is told the same faces, and has no seed, shows just the same."""
    for game in moments(kind(["a", "b"], rules, SEED), resigning=0.01):
        save = json.loads(game.to_json()) | {"seed": None, "commitment": None}
        blind = kind.from_json(json.dumps(save))
        assert (game.view() | {"real_dice": True}, game.history) == (blind.view(), blind.history)
        errors = [refusal(game.resign, 9), refusal(game.rewound, 0)]
        errors += [] if game.over else [refusal(game.reveal)]
        shown = repr([game, game.history, [error.to_dict() for error in errors]]).lower()
        assert str(SEED) not in shown
        assert f"{SEED:x}" not in shown


@both_games
def test_damaged_data_gets_only_refusals(kind, rules):
    chance = random.Random(0)
    start = random_game(kind(list("abc"), rules, 1)).history[5].position
    game = random_game(kind(list("abc"), start=start, real_dice=False, seed=2), resigning=0.05)
    save = json.loads(game.to_json())

    def load(data):
        try:
            text = json.dumps(data)
        except (TypeError, ValueError):
            text = ""
        return dicecore.load_game(text)

    readers = [(type(start).from_dict, start.to_dict(), 1000), (load, save, 300)]
    if kind is yatzy.Game:
        readers += [(yatzy.Position.from_code, start.code, 50)]
        readers += [(yatzy.move_from_dict, move, 200) for move in ({"keep": [1]}, {"write": "a"})]
    for read, data, times in readers:
        refused = 0
        for _ in range(times):
            try:
                read(damaged(data, chance))
            except DiceError as error:
                json.dumps(error.to_dict(), allow_nan=False, ensure_ascii=False).encode()
                refused += 1
        assert refused > times / 2


@both_games
def test_oversized_data_is_refused(kind, rules):
    position = kind(["a"], rules).position
    data, nested = position.to_dict(), []
    for _ in range(10_000):
        nested = [nested]
    for key, value in data.items():
        huge = (value or [1]) * 10**5 if isinstance(value, list) else 10**10**4
        for junk in (huge, nested):
            refusal(type(position).from_dict, data | {key: junk})
    assert refusal(dicecore.load_game, "[" * 10**6).code


class Interruption(BaseException):
    pass


def interrupt(action, after):
    """Runs an action, but raises before its bytecode number `after`. Says whether it did."""

    def trace(frame, event, _):
        nonlocal after
        frame.f_trace_opcodes = True
        after -= event == "opcode"
        if after < 0:
            raise Interruption
        return trace

    tracer = sys.gettrace()
    # Python 3.12 traces no bytecode unless some frame has already asked for it.
    sys._getframe().f_trace_opcodes = True
    sys.settrace(trace)
    try:
        action()
    except Interruption:
        return True
    finally:
        sys.settrace(tracer)
    return False


@both_games
def test_an_interrupted_action_happens_whole_or_not_at_all(kind, rules):
    chance, game, happened = random.Random(1), None, []
    for attempt in range(10_000):
        if game is None or game.over:
            game = kind(list("abc"), rules, attempt, duplicate=chance.random() < 0.5)
        action = random_action(game, chance, resigning=0.03)
        before, finished = game.copy(), game.copy()
        action(finished)
        if not interrupt(partial(action, game), chance.randrange(700)):
            continue
        happened.append(state(game) == state(finished))
        twin = finished if happened[-1] else before
        assert state(game) == state(twin)
        # The rolls to come are in step too.
        if not game.over:
            act(game, random.Random(attempt))
            act(twin, random.Random(attempt))
        assert state(kind.from_json(game.to_json())) == state(twin)
        if len(happened) == 1000:
            break
    assert (len(happened), set(happened)) == (1000, {True, False})


@both_games
def test_the_others_play_on_and_the_last_one_wins(kind, rules):
    game = kind(list("abcd"), rules, seed=1)
    act(game, random.Random(0))
    during = game.position
    game.resign(2)
    assert game.position == replace(during, out=(2,))
    assert refusal(game.resign, 2).code == "player_out"
    game.resign(0)
    assert [game.play_turn()[0].player for _ in range(3)] == [1, 3, 1]
    assert game.totals[0] == game.totals[2] == 0
    leader = max((1, 3), key=game.totals.__getitem__)
    game.resign(leader)
    assert (game.over, game.winners, game.view()["moves"]) == (True, (4 - leader,), [])
    assert refusal(game.resign, 4 - leader).code == refusal(game.play_turn).code == "game_over"
    assert game.reveal() == 1
    assert [event.player for event in game.history if event.kind == "resign"] == [2, 0, leader]


@both_games
def test_a_lone_player_who_resigns_has_not_won(kind, rules):
    game = kind(["a"], rules, seed=1)
    game.resign(0)
    assert (game.over, game.winners, game.reveal()) == (True, (), 1)
    assert type(game.position).from_dict(game.position.to_dict()).over


@both_games
def test_a_player_who_is_out_never_wins(kind, rules):
    for seed in range(30):
        game = random_game(kind(list("abc"), rules, seed), seed, resigning=0.03)
        still_in = [seat for seat in range(3) if seat not in game.position.out]
        best = max(game.totals[seat] for seat in still_in)
        assert game.winners == tuple(seat for seat in still_in if game.totals[seat] == best)


@pytest.mark.parametrize(("kind", "rules"), [(yatzy.Game, "maxi-saved"), (dropdead.Game, HOLD)])
def test_duplicate_dice_go_by_turn(kind, rules):
    for play in range(3):
        game = random_game(kind(["a", "b"], rules, seed=5, duplicate=True), play)
        firsts = {}
        for event in game.history:
            throw = event if kind is yatzy.Game else event.throw
            firsts.setdefault((event.turn, event.player), throw and throw.faces[:5])
        assert list(firsts.values()) == [DiceStream(5).roll(256 * t) for t in range(len(firsts))]


@both_games
def test_a_game_from_a_position_goes_as_the_first_did_with_the_same_dice(kind, rules):
    first = random_game(kind(["a", "b"], rules, seed=1))
    cut = next(n for n, event in enumerate(first.history) if n > 6 and event.kind != "hold")
    game = kind(["x", "y"], start=first.history[cut].position, real_dice=True)
    save = json.loads(game.to_json())
    save |= {"actions": json.loads(first.to_json())["actions"][cut + 1 :], "totals": first.totals}
    assert kind.from_json(json.dumps(save)).history == first.history[cut + 1 :]
    assert (game.rules, first.start) == (rules, None)
    assert refusal(kind, ["x"], start=game.start).code == "player_count"
    other = "yacht" if kind is yatzy.Game else dropdead.Rules()
    assert refusal(kind, ["x", "y"], other, start=game.start).parameter == "rules"


@both_games
def test_real_dice_can_be_rewound_to_any_event(kind, rules):
    seeded = random_game(kind(list("abc"), rules, seed=1), resigning=0.02)
    save = json.loads(seeded.to_json()) | {"seed": None, "commitment": None, "final": True}
    game = kind.from_json(json.dumps(save))
    whole = game.view()
    for count in range(len(game.history) + 1):
        earlier = game.rewound(count)
        assert (earlier.history, earlier.final) == (game.history[:count], False)
        assert kind.from_json(earlier.to_json()).view() == earlier.view()
    assert game.view() == whole
    assert refusal(game.rewound, len(game.history) + 1).parameter == "events"
    assert refusal(seeded.rewound, 1).code == "needs_real_dice"
    assert refusal(game.rewound(0).play_turn).code == "needs_faces"


@both_games
def test_notes_ride_in_a_save(kind, rules, tmp_path):
    game, path = kind(["a"], rules), tmp_path / "game.json"
    path.write_text(game.to_json(notes={"table": [7]}), "utf-16")
    loaded = dicecore.load_game(path)
    assert (type(loaded), loaded.notes, game.notes) == (kind, {"table": [7]}, None)
    assert loaded.to_json() == game.to_json()
    refusal(game.to_json, notes={"deep": [[[[[[[[[]]]]]]]]]})
    assert "nowhere" in str(refusal(dicecore.load_game, tmp_path / "nowhere"))


@pytest.mark.parametrize(
    ("kind", "rules", "shown"),
    [
        (yatzy.Game, SHORT, "Player 1: 1 4 4 4 3, 2 rolls left"),
        (dropdead.Game, HOLD, "16 this turn"),
    ],
)
def test_a_position_draws_itself_in_a_notebook(kind, rules, shown):
    game = kind(list("abc"), rules, seed=42)
    act(game, random.Random(0))
    game.resign(1)
    assert shown in game.position._repr_html_()
    assert "out" in game.position._repr_html_()
    assert " over</caption>" in random_game(game).position._repr_html_()


class Table(yatzy.Game):
    def __init__(self, number):
        super().__init__(["a"], seed=number)
        self.number = number


def test_a_subclass_is_copied_whole():
    game = Table(3)
    game.roll()
    for twin in (copy.copy(game), copy.deepcopy(game)):
        assert (type(twin), twin.number, state(twin)) == (Table, 3, state(game))


@pytest.mark.parametrize("name", ["yatzy", "drop-dead"])
def test_a_format_1_save_is_written_again_as_format_2(name):
    text = (DATA / f"{name}-format-1.json").read_text()
    game = dicecore.load_game(text)
    upgraded = json.loads(text) | {"format": 2, "duplicate": False, "start": None}
    assert json.loads(game.to_json(notes=game.notes)) == upgraded


@pytest.mark.parametrize(
    ("name", "totals", "out"), [("yatzy", (21, 21, 45), (1,)), ("drop-dead", (20, 39, 4), (0,))]
)
def test_a_format_2_save_opens_whole(name, totals, out):
    text = (DATA / f"{name}-format-2.json").read_text()
    game = dicecore.load_game(text)
    assert (game.totals, game.position.out, game.duplicate) == (totals, out, True)
    assert game.to_json() == text


@both_games
def test_even_the_plainest_game_is_saved_in_the_newest_format(kind, rules):
    assert json.loads(kind(list("abc"), rules).to_json())["format"] == 2


@pytest.mark.parametrize("key", ["hold", "\\u0068old"])
def test_a_yatzy_save_longer_than_any_real_game_is_refused(key):
    game = yatzy.Game(["Ada"], seed=42)
    game.roll()
    text = game.to_json().removesuffix("]}") + f',{{"{key}": []}}' * 60_000 + "]}"
    with pytest.raises(InvalidSaveError, match="limit of 50,000") as caught:
        dicecore.load_game(text)
    assert caught.value.code == "too_large"


def test_endless_holding_cannot_make_a_save_that_does_not_load():
    game = yatzy.Game(["Ada"], seed=42)
    game.roll()
    for _ in range(24_999):
        game.hold([4])
    with pytest.raises(dicecore.IllegalMoveError, match="25,000 events"):
        game.hold([4])
    game.write("fours")
    assert yatzy.Game.from_json(game.to_json()).totals == (12,)
