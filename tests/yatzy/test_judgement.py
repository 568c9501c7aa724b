"""Mistakes, gambles and levels, and the puzzles that come from them."""

import json
import pickle
import random
import re
from functools import cache
from itertools import islice

import pytest

import dicecore
from dicecore import DiceError, IllegalMoveError, yatzy
from dicecore.yatzy import Card, Game, Keep, Level, Position, Write, judge, practice, review
from support import finished_game, play_out, random_rules, small_rules

# Enough rows for a verdict, and few enough for Champion's tables to be quick.
RULES = small_rules(
    *("fives", "sixes", "three_of_a_kind", "full_house", "large_straight", "yatzy", "chance"),
    bonus_threshold=33,
)
SMALL_PRESETS = [name for name in yatzy.ALL_PRESETS if not name.startswith("maxi")]
MARKUP = "<b>Ada & $x$"


class FollowsHintWin:
    def choose(self, position):
        return yatzy.win_outlook(position).moves[0].move


@cache
def played(*levels, seed=1):
    return finished_game(*levels, rules=RULES, seed=seed)


def losing_moves(played):
    """The decisions in a review that gave up points, costliest first."""
    return tuple(sorted((d for d in played.decisions if d.loss), key=lambda d: -d.loss))


@pytest.mark.parametrize("player", [FollowsHintWin(), yatzy.computer("champion")])
def test_playing_to_win_is_graded_at_the_top(player):
    gambles = 0
    for seed in range(6):
        game = play_out(Game(["Ada", "Bo"], RULES, seed), player, yatzy.computer("hard"))
        ada = judge(game).verdicts[0]
        assert (ada.level, ada.mistakes, ada.loss) == (Level.CHAMPION, (), 0)
        assert set(ada.gambles) == set(losing_moves(ada.review))
        assert judge(game, winning=False).verdicts[0].mistakes == losing_moves(ada.review)
        gambles += len(ada.gambles)
    assert gambles > 0


def test_throwing_points_away_in_a_lost_game_is_a_mistake():
    rules = small_rules("sixes", "chance", "yatzy", preset="no-joker", bonus=0)
    cards = Card({"yatzy": 0}, rules), Card({"sixes": 30, "yatzy": 50, "chance": 30}, rules)
    game = Game(["Ada", "Bo"], start=Position(cards, 0, (6, 6, 6, 6, 1), (), 2), seed=1)
    game.play(Keep((1,)))
    judgement = judge(game)
    assert judgement.chances == ((0, 1),)
    assert [mistake.move for mistake in judgement.verdicts[0].mistakes] == [Keep((1,))]


def test_the_chances_follow_the_game_to_its_end():
    game = played("easy", "expert", "beginner")
    judgement = judge(game)
    assert (len(judgement.chances), judgement.not_followed) == (3 * len(RULES.rows) + 1, None)
    assert all(sum(shares) == pytest.approx(1) for shares in judgement.chances)
    assert tuple(seat for seat, share in enumerate(judgement.chances[-1]) if share) == game.winners


def test_every_mistake_has_its_position_and_its_reason():
    verdict = judge(played("beginner")).verdicts[0]
    assert verdict.mistakes == losing_moves(verdict.review) != ()
    for mistake in verdict.mistakes:
        assert Position.from_code(mistake.position.code, rules=RULES) == mistake.position
        reason = mistake.reason()
        assert (reason.best.move, reason.other.move) == (mistake.best, mistake.move)
        assert sum(points for _, points in reason.differences()) == pytest.approx(mistake.loss)


# The rules that seeds 2 and 6 give leave a player no mistakes to make.
@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5, 7])
def test_reasons_found_together_have_the_bits_of_those_found_alone(seed):
    rules = random_rules(random.Random(seed)) if seed > 1 else RULES
    game, rng = Game(["Ada"], rules, seed), random.Random(seed)
    while not game.over:
        game.play_turn(lambda position: rng.choice(position.moves))
    mistakes = judge(game).verdicts[0].mistakes
    alone = [yatzy.solve(rules).compare(mistake.position, mistake.move) for mistake in mistakes]
    assert [mistake.reason() for mistake in mistakes] == alone != []


def test_reasons_that_do_not_fit_the_budget_together_are_found_one_by_one():
    mistakes = judge(finished_game("beginner", rules="yacht", seed=1)).verdicts[0].mistakes
    first = min(mistakes, key=lambda mistake: mistake.turn)
    solver = yatzy.solve("yacht")
    alone = solver.compare(first.position, first.move)
    try:
        dicecore.set_memory_budget(0)
        with pytest.raises(dicecore.OverBudgetError) as error:
            solver.compare(first.position, first.move)
        dicecore.set_memory_budget(error.value.needed + yatzy.table_bytes("yacht"))
        assert first.reason() == alone
    finally:
        dicecore.set_memory_budget(None)


@pytest.mark.parametrize("rules", SMALL_PRESETS)
def test_easys_own_game_is_graded_easy_unless_a_stronger_level_plays_it_too(rules):
    for seed in range(100):
        verdict = judge(finished_game("easy", rules=rules, seed=seed)).verdicts[0]
        assert verdict.level == strongest_level_with(verdict.review.decisions), seed


def strongest_level_with(decisions):
    """The strongest level, of those that ignore rivals, that would make all of these moves."""
    for level in ("expert", "hard", "medium", "easy", "beginner"):
        if all(yatzy.computer(level).choose(d.position) == d.move for d in decisions):
            return level
    return None


@pytest.mark.parametrize("level", ["beginner", "easy", "medium", "hard"])
def test_a_level_is_graded_as_itself_against_a_rival(level):
    verdict = judge(finished_game(level, "expert", rules="yacht", seed=2)).verdicts[0]
    assert verdict.level == level


def test_play_that_follows_no_level_gets_the_one_that_loses_as_much():
    def grade(usual):
        game = Game(["Ada"], seed=3)
        while not game.over:
            game.play_turn("easy" if game.position.turn == 2 else usual)
        verdict = judge(game).verdicts[0]
        assert strongest_level_with(verdict.review.decisions) is None
        return verdict.level

    assert grade("expert") in ("expert", "hard")
    assert grade(lambda position: position.moves[0]) == "beginner"


def test_a_gambles_reason_is_the_two_chances_of_winning():
    gambles = [
        gamble
        for seed in range(6)
        for gamble in judge(played("champion", "hard", seed=seed)).verdicts[0].gambles
    ]
    assert {gamble.gamble.exact for gamble in gambles} == {True, False}
    for gamble in gambles:
        chance, usual, exact = gamble.gamble
        outlook = yatzy.win_outlook(gamble.position)
        if exact == outlook.exact:
            chances = dict(outlook.moves)
            assert (chance, usual) == (chances[gamble.move], chances[gamble.best])
        words = str(pickle.loads(pickle.dumps(gamble)).reason())
        shown = [float(figure) for figure in re.findall(r"([\d.]+)%", words)]
        assert shown == pytest.approx([100 * chance, 100 * usual], abs=0.05)
        assert (shown[0] >= shown[1], "~" in words) == (True, not exact)


def test_rounds_keep_their_numbers_after_a_resignation():
    game = Game(["Ada", "Bo", "Cy"], RULES, seed=1)
    game.play_turn()
    game.resign(2)
    expected = [(0, yatzy.win_chances(Game(game.players, RULES).position))]
    while not game.over:
        turn = game.play_turn()[-1]
        if turn.player == 1:
            expected.append((turn.turn, yatzy.win_chances(game.position)))
    rounds = judge(game).rounds
    assert [entry[:2] for entry in rounds] == expected
    assert (rounds[0].exact, rounds[-1].exact) == (False, True)


def test_a_handful_of_moves_gives_no_verdict():
    game = Game(["Ada"], RULES, seed=1)
    assert judge(game).verdicts[0].moves == 0
    for _ in range(4):
        game.play_turn("easy")
        assert judge(game).verdicts[0].level is None


def test_nobody_is_luckiest_when_all_were_unlucky():
    found = set()
    for seed in range(12):
        judgement = judge(played("easy", "easy", seed=seed), winning=False)
        lucks = [verdict.luck for verdict in judgement.verdicts]
        assert judgement.luckiest == (lucks.index(max(lucks)) if max(lucks) > 0 else None)
        found.add(judgement.luckiest)
    assert found == {0, 1, None}
    assert judge(played("easy")).luckiest is judge(Game(["Ada"], RULES)).luckiest is None


def test_past_the_budget_it_is_judged_by_points():
    game = finished_game("easy", "easy", seed=1)
    dicecore.free_tables()
    dicecore.set_memory_budget("8MB")
    try:
        judgement = judge(game)
    finally:
        dicecore.set_memory_budget(None)
    assert "memory budget" in judgement.not_followed
    assert judgement.verdicts[0].mistakes == losing_moves(review(game)[0])


def test_they_are_values_that_draw_themselves_briefly():
    game = play_out(Game([MARKUP, "Bo"], RULES, seed=1), *[yatzy.computer("beginner")] * 2)
    judgement, reviews = judge(game), review(game)
    for value in (judgement, judgement.verdicts[0], reviews[0], next(practice([game], RULES))):
        twin = pickle.loads(pickle.dumps(value))
        assert (twin, hash(twin)) == (value, hash(value))
        assert json.loads(json.dumps(value.to_dict())) == value.to_dict()
    for value in (judgement, judgement.verdicts[0], reviews, reviews[0]):
        page = value._repr_html_()
        assert "&lt;b&gt;Ada &amp;" in page
        assert "<b>" not in page
        assert (len(page) < 3000, len(repr(value)) < 600) == (True, True)


def test_practice_starts_with_the_costly_mistakes_of_ones_own_seat():
    games = [played("beginner", "easy", seed=seed) for seed in range(3)]
    mistakes = [m for game in games for m in judge(game).verdicts[0].mistakes if m.loss >= 1]
    seats = [(game, 0) for game in games * 2]
    *own, seeded = islice(practice(seats, RULES, seed=1), len(mistakes) + 1)
    losses = [puzzle.answer(puzzle.tempting).loss for puzzle in own]
    assert losses == sorted((mistake.loss for mistake in mistakes), reverse=True) != []
    assert ({puzzle.is_own for puzzle in own}, seeded.is_own) == ({True}, False)
    assert list(islice(practice(seats, RULES, seed=1, most_mistakes=1), 2)) == [own[0], seeded]


def test_practice_needs_no_games():
    puzzles = list(islice(practice(seed=5), 12))
    assert puzzles == list(islice(practice(seed=5), 12)) != list(islice(practice(seed=6), 12))
    assert len({puzzle.position.turn for puzzle in puzzles}) > 3
    for puzzle in puzzles:
        assert puzzle.tempting == yatzy.computer("easy").choose(puzzle.position)
        assert puzzle.best.move == yatzy.computer("expert").choose(puzzle.position)
        assert puzzle.answer(puzzle.tempting).loss >= 1
        assert puzzle.answer(puzzle.best.move).loss == 0


def test_practice_ends_where_the_obvious_is_always_right():
    assert list(practice(rules=small_rules("sixes", bonus=0), seed=1)) == []


def test_practice_refuses_at_once():
    with pytest.raises(DiceError, match="a seat must be a whole number from 0 to 0"):
        practice([(played("easy"), 1)])
    with pytest.raises(TypeError, match="Game"):
        practice(["game.json"])
    with pytest.raises(IllegalMoveError, match="unknown row"):
        next(practice(seed=1)).answer(Write("sevens"))
