import random
import re
import string
from contextlib import suppress
from dataclasses import replace

import pytest

from dicecore import DiceError
from dicecore.yatzy import (
    Card,
    Game,
    Keep,
    Position,
    Rules,
    Write,
    advise_win,
    move_from_dict,
    solve,
)
from dicecore.yatzy._cards.codes import write_code
from games import random_game
from support import dice, small_rules

CLUB = Rules("standard", bonus=40)
SHORT = small_rules("sixes", "chance", bonus=0)


def code_of(call, *arguments, **options):
    with pytest.raises(DiceError) as caught:
        call(*arguments, **options)
    return caught.value.code


def test_a_code_never_changes():
    cards = Card({"fours": 20, "yatzy": 50}, extra_yatzys=1), Card({"chance": 22}), Card()
    position = Position(cards, 1, dice("14443"), dice("44"), 1, out=(2,))
    assert position.code == "standard.db277NSbe39CuYba78Owaaaaa.IZhRv"
    assert Position.from_code(f" {position.code}\n") == position


@pytest.mark.parametrize("rules", ["standard", "maxi-saved", CLUB], ids=str)
def test_any_one_changed_missing_or_added_character_is_refused(rules):
    code = random.Random(0).choice(random_game(Game(["a"], rules, 1)).history).position.code
    assert re.fullmatch(r"[\w.-]{1,70}", code, re.ASCII)
    for place in range(len(code)):
        head, tail = code[:place], code[place + 1 :]
        others = ["", *string.printable, "é", "٣", code[place] * 2]
        for wrong in {head + other + tail for other in others} - {code}:
            assert code_of(Position.from_code, wrong, rules=rules) == "invalid_code"


def test_a_code_knows_its_rules():
    club, plain = (Game(["a"], rules).position for rules in (CLUB, Rules(name="Ours")))
    assert Position.from_code(club.code, rules=Rules(bonus=40, name="Other")) == club
    assert Position.from_code(plain.code) == plain
    assert code_of(Position.from_code, club.code) == "needs_rules"
    assert code_of(Position.from_code, club.code, rules=Rules(bonus=41)) == "other_rules"
    assert code_of(Position.from_code, plain.code, rules=CLUB) == "other_rules"
    assert code_of(Position.from_code, plain.code, rules=5) == "wrong_type"


@pytest.mark.parametrize(
    "change",
    [
        {"out": (0,)},
        {"out": (1, 1)},
        {"out": (3,)},
        {"out": (1, 2)},
        {"out": (0, 1, 2), "dice": (), "rolls_left": 3},
        {"dice": dice("123456")},
        {"held": (6,)},
        {"rolls_left": 3},
    ],
    ids=str,
)
def test_impossible_positions_are_refused(change):
    with pytest.raises(DiceError):
        replace(Position((Card(),) * 3, 0, dice("12345"), (), 2), **change)


@pytest.mark.parametrize("count", [3, 4, 5, 6])
def test_a_keep_leaves_a_die_to_roll(count):
    game = Game(["a"], small_rules("chance", dice=count), real_dice=True)
    faces = game.roll(range(1, count + 1))
    assert len(game.position.moves) == 2**count
    assert code_of(lambda: game.play(Keep(faces), ())) == "all_dice_held"
    game.play(Keep(faces[1:]), [6])
    assert (game.position.dice, game.position.dice_to_roll) == ((6, *faces[1:]), 1)


def test_moves_come_back_from_a_view_and_from_advice():
    game = Game(["a"], SHORT, seed=1)
    game.roll()
    now = game.position
    assert tuple(map(move_from_dict, game.view()["moves"])) == now.moves
    assert game.view()["moves"][-1] == {"write": "chance", "points": sum(now.dice)}
    for advice in solve(SHORT).advise(now.card, now.dice, 2):
        assert move_from_dict(advice.to_dict()) == advice.move
    assert code_of(Write.from_dict, {"keep": []}) == "unknown_key"
    assert code_of(move_from_dict, {"points": 1}) == "invalid_move"


def test_advice_for_winning_ignores_players_who_are_out():
    mine, weak, strong = (Card({"sixes": points}, SHORT) for points in (12, 6, 30))
    three = Position((mine, weak, strong), 0, dice("12456"), (), 1, out=(2,))
    two = replace(three, cards=(mine, weak), out=())
    assert advise_win(three) == advise_win(two) != advise_win(replace(three, out=()))


def test_a_forged_code_with_a_true_check_gets_only_dice_errors():
    chance, read = random.Random(0), 0
    for _ in range(2000):
        numbers = [1, 0, 14443, 44, 1, 0, 8, 12, 0, 0][: chance.randint(8, 10)]
        numbers[chance.randrange(8)] = chance.choice([0, 1, 2, 9, 666666, 10**7])
        with suppress(DiceError):
            read += bool(Position.from_code(write_code(CLUB, numbers), rules=CLUB))
    assert 0 < read < 1000
