"""Every player's share, by the duel or by Champion."""

import json
import pickle
from dataclasses import replace

import pytest

import dicecore
from dicecore import yatzy
from dicecore.yatzy import Card, Position
from support import small_rules

RULES = small_rules("fours", "fives", "sixes", "chance", "three_of_a_kind", bonus_steps={45: 35})


def positions(*names, seed=3):
    """Every moment of a game between Experts."""
    game, expert = yatzy.Game(names, RULES, seed), yatzy.computer("expert")
    while not game.over:
        yield game.position
        if game.position.dice:
            game.play(expert.choose(game.position))
        else:
            game.roll()
    yield game.position


def test_a_game_for_two_turns_exact_and_solves_one_duel():
    dicecore.free_tables()
    game = list(positions("Ann", "Bo"))
    outlooks = [yatzy.win_outlook(position) for position in game]
    assert [table.kind for table in dicecore.held_tables()].count("duel") == 1
    exact = [outlook.exact for outlook in outlooks]
    assert exact == sorted(exact)
    assert not exact[0]
    for position, (shares, moves, is_exact) in zip(game, outlooks, strict=True):
        assert shares == yatzy.win_chances(position)
        assert sum(shares) == pytest.approx(1)
        if position.dice:
            assert list(moves) == yatzy.advise_win(position)
            if is_exact:
                assert list(moves) == yatzy.solve_duel(position).advise(position)
            assert shares[position.player] == pytest.approx(moves[0].probability)
        else:
            assert moves == ()


def test_the_figures_do_not_depend_on_what_is_in_memory():
    game = list(positions("Ann", "Bo"))[::3]
    forwards = [yatzy.win_outlook(position) for position in game]
    dicecore.free_tables()
    assert [yatzy.win_outlook(position) for position in reversed(game)] == forwards[::-1]


def test_a_larger_table_is_exact_once_two_are_left():
    game = positions("Ann", "Bo", "Cy")
    late = next(p for p in game if p.player == 2 and p.dice and len(p.card.open_rows) == 2)
    assert not yatzy.win_outlook(late).exact
    assert sum(yatzy.win_chances(late)) == pytest.approx(1)
    first, last = yatzy.win_chances(replace(late, cards=late.cards[::2], player=1))
    shares, _, exact = yatzy.win_outlook(replace(late, out=(1,)))
    assert (shares, exact) == ((first, 0, last), True)


def test_finished_games_and_games_for_one():
    rules = small_rules("chance", saved_rolls=True)
    empty, low, high = Card(rules=rules), Card({"chance": 9}, rules), Card({"chance": 20}, rules)
    for cards, out, shares in [
        ((high, low, high), (), (0.5, 0, 0.5)),
        ((low, high, low), (1,), (0.5, 0, 0.5)),
        ((empty, high), (1,), (1, 0)),
        ((empty,), (), (1,)),
    ]:
        assert yatzy.win_outlook(Position(cards, 0, (), (), 3, out=out)) == (shares, (), True)


def test_a_player_whose_card_is_full_has_no_move():
    *_, late, end = positions("Ann", "Bo", "Cy")
    cards = (*end.cards[:2], late.card)
    shares = yatzy.win_chances(Position(cards, 2, (), (), 3))
    assert yatzy.win_outlook(Position(cards, 0, (1, 2, 3, 4, 5), (), 1)) == (shares, (), False)


def test_an_outlook_is_a_plain_value():
    outlook = yatzy.win_outlook(list(positions("Ann", "Bo"))[-2])
    assert {pickle.loads(pickle.dumps(outlook))} == {outlook}
    assert json.loads(json.dumps(outlook.to_dict())) == {
        "shares": list(outlook.shares),
        "moves": [chance.to_dict() for chance in outlook.moves],
        "exact": True,
    }
