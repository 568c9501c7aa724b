"""The fair review, and practice."""

import json
import pickle
from functools import cache
from itertools import islice

import pytest

import dicecore
from dicecore import DiceError, IllegalMoveError, yatzy
from dicecore.yatzy import Card, Game, Keep, Level, Position, Write, judge, practice, review
from support import finished_game, play_out, small_rules

# Enough rows for a verdict, and few enough for Champion's tables to be quick.
RULES = small_rules(
    *("fives", "sixes", "three_of_a_kind", "full_house", "large_straight", "yatzy", "chance"),
    bonus_threshold=33,
)
MARKUP = "<b>Ada & $x$"


class FollowsHintWin:
    def choose(self, position):
        return yatzy.win_outlook(position).moves[0].move


@cache
def played(*levels, seed=1):
    return finished_game(*levels, rules=RULES, seed=seed)


def assert_accounts_for_every_point(verdict):
    made = verdict.review.expected + verdict.luck - verdict.loss - verdict.gambled
    assert made == pytest.approx(verdict.review.total, abs=1e-9)


@pytest.mark.parametrize("player", [FollowsHintWin(), yatzy.computer("champion")])
def test_playing_to_win_is_graded_at_the_top(player):
    gambles = 0
    for seed in range(6):
        game = play_out(Game(["Ada", "Bo"], RULES, seed), player, yatzy.computer("hard"))
        ada = judge(game).verdicts[0]
        assert (ada.level, ada.mistakes, ada.loss) == (Level.CHAMPION, (), 0)
        assert set(ada.gambles) == set(review(game)[0].mistakes)
        assert judge(game, winning=False).verdicts[0].mistakes == tuple(ada.review.mistakes)
        assert_accounts_for_every_point(ada)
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
    assert verdict.mistakes == tuple(verdict.review.mistakes) != ()
    for mistake in verdict.mistakes:
        assert Position.from_code(mistake.position.code, rules=RULES) == mistake.position
        reason = mistake.reason()
        assert (reason.best.move, reason.other.move) == (mistake.best, mistake.move)
        assert sum(points for _, points in reason.differences()) == pytest.approx(mistake.loss)


def test_a_level_is_graded_as_itself_more_often_than_as_any_other():
    for level in ("beginner", "expert"):
        grades = [judge(played(level, seed=seed)).verdicts[0].level for seed in range(12)]
        assert grades.count(level) > 6


def test_a_handful_of_moves_gives_no_verdict():
    game = Game(["Ada"], RULES, seed=1)
    assert judge(game).verdicts[0].moves == 0
    for _ in range(4):
        game.play_turn("easy")
        assert judge(game).verdicts[0].level is None


def test_turns_with_only_their_end_typed_are_not_judged():
    game = Game(["Ada", "Bo"], real_dice=True)
    for row in game.rules.rows:
        game.roll((1, 2, 2, 5, 6))
        game.write(row)
        game.write_points(row, 17 * (row == "chance"))
    assert review(game)[0].loss > 50
    judgement = judge(game, winning=False)
    for verdict in judgement.verdicts:
        assert (verdict.level, verdict.mistakes, verdict.moves) == (None, (), 0)
        assert verdict.unjudged_turns == 13
        assert_accounts_for_every_point(verdict)
    assert not next(practice([game], seed=1, winning=False)).is_own


def test_a_typed_turn_with_its_holds_is_judged_and_a_stand_in_is_not():
    game = Game(["Ada"], RULES, real_dice=True)
    game.roll((6, 6, 6, 1, 2))
    game.play(Keep((1,)), (1, 2, 2, 3))
    game.write("sixes")
    verdict = judge(game).verdicts[0]
    assert (len(verdict.mistakes), verdict.unjudged_turns) == (2, 0)
    game = Game(["Ada"], RULES, seed=1)
    game.play_turn("beginner", stand_in=True)
    verdict = judge(game).verdicts[0]
    assert (verdict.moves, verdict.unjudged_turns) == (0, 1)


def test_nobody_is_luckiest_when_all_were_unlucky():
    found = set()
    for seed in range(12):
        judgement = judge(played("easy", "easy", seed=seed), winning=False)
        lucks = [verdict.luck for verdict in judgement.verdicts]
        assert judgement.luckiest == (lucks.index(max(lucks)) if max(lucks) > 0 else None)
        found.add(judgement.luckiest)
    assert found == {0, 1, None}
    assert judge(played("easy")).luckiest is judge(Game(["Ada"], RULES)).luckiest is None


def test_a_late_game_with_saved_rolls_is_judged_by_points_from_its_own_cards():
    rules = yatzy.Rules("maxi-saved")
    cards = tuple(
        Card(dict.fromkeys(rules.rows[n : -6 + n], 0) | {"chance": 20}, rules) for n in (0, 1)
    )
    game = Game(["Ada", "Bo"], seed=1, start=Position(cards, 0, (), (), 3))
    play_out(game, *[yatzy.computer("medium")] * 2)
    dicecore.free_tables()
    told = []
    judgement = judge(game, progress=told.append)
    assert (judgement.chances, sorted(told), told[-1]) == ((), told, 1)
    assert "saved rolls" in judgement.not_followed
    assert judgement.verdicts == judge(game, winning=False).verdicts
    assert judgement.verdicts[0].mistakes[0].reason().loss > 0
    assert yatzy.resembles(judgement.verdicts[0].review) in list(Level)
    assert sum(table.bytes for table in dicecore.held_tables()) < 2**20


def test_past_the_budget_it_is_judged_by_points():
    game = finished_game("easy", "easy", seed=1)
    dicecore.free_tables()
    dicecore.set_memory_budget("8MB")
    try:
        judgement = judge(game)
    finally:
        dicecore.set_memory_budget(None)
    assert "memory budget" in judgement.not_followed
    assert judgement.verdicts[0].mistakes == tuple(review(game)[0].mistakes)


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
