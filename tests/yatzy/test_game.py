import json

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dicecore import DiceError, DiceStream, InvalidSaveError
from dicecore.yatzy import (
    ALL_PRESETS,
    Card,
    Game,
    Keep,
    Position,
    Rules,
    Write,
    review,
    solve,
)
from games import random_game
from support import DATA, QUICK_PRESETS, dice, finished_game, small_rules


def refused(game, action, cause):
    before = game.to_json()
    with pytest.raises(DiceError, match=cause):
        action()
    return game.to_json() == before


def table_game(*turns, players=("a",), **options):
    game = Game(players, real_dice=True, **options)
    for faces, row in turns:
        game.roll(dice(faces))
        game.write(row)
    return game


def test_free_dice_take_the_next_roll_from_the_left_whoever_rolls():
    stream, game = DiceStream(0), Game(["a", "b"], seed=0, first=1)
    assert game.roll() == stream.roll(0) == (2, 1, 5, 3, 4)
    game.play(Keep((5, 2)))
    a, b, c, *_ = stream.roll(1)
    assert (game.position.dice, game.position.held) == ((2, a, 5, b, c), (2, 5))
    game.write("chance")
    assert (game.position.player, game.roll()) == (0, stream.roll(2))


def test_illegal_moves_change_nothing():
    game = Game(["a"], seed=42)
    assert refused(game, lambda: game.write("ones"), "roll the dice first")
    assert refused(game, lambda: game.hold([1]), "roll the dice first")
    assert refused(game, lambda: game.roll(dice("11111")), "its own dice")
    game.roll()
    assert refused(game, lambda: game.hold((6,)), "the dice are 1 4 4 4 3")
    assert refused(game, lambda: game.play(Keep((4, 4, 4, 4))), "cannot hold")
    game.hold(game.position.dice)
    assert refused(game, game.roll, "all five dice are held")
    game.play(Keep())
    game.roll()
    assert refused(game, game.roll, "no rolls are left")
    game.write("ones")
    game.roll()
    assert refused(game, lambda: game.write("ones"), "already filled")
    assert refused(game, lambda: game.write("once"), "did you mean ones")


def test_nothing_moves_after_the_end():
    game = finished_game("easy", seed=1)
    assert (game.winners, game.position.moves) == ((0,), ())
    for action in (game.roll, lambda: game.write("ones"), lambda: game.hold(())):
        assert refused(game, action, "the game is over")


def test_undo_steps_back_to_the_last_roll_and_no_further():
    game = Game(["a", "b"], seed=42)
    assert refused(game, game.undo, "nothing to undo")
    game.roll()
    seen = []
    for action in (lambda: game.hold([4]), lambda: game.hold([4, 1]), lambda: game.write("ones")):
        seen.append(game.position)
        action()
    for position in reversed(seen):
        game.undo()
        assert game.position == position
    assert refused(game, game.undo, "never taken back")
    game.write("ones")
    game.roll()
    assert refused(game, game.undo, "never taken back")


def test_undo_takes_back_the_hundred_and_disarms_it():
    game = table_game(("66666", "yatzy"), ("44444", "fours"))
    assert game.totals == (170,)
    game.undo()
    assert game.position.card == Card({"yatzy": 50})
    game = table_game(("66666", "yatzy"))
    game.undo()
    game.write("sixes")
    game.roll(dice("44444"))
    game.write("fours")
    assert game.totals == (50,)


def test_the_last_write_can_be_undone_until_the_seed_is_shown():
    game = finished_game("easy", seed=7)
    game.undo()
    assert refused(game, game.reveal, "secret")
    game.write(game.position.card.open_rows[0])
    assert game.reveal() == 7
    game = Game.from_json(game.to_json())
    assert refused(game, game.undo, "final")


def test_equal_totals_are_a_draw():
    turns = [("11112", "chance"), ("11122", "chance"), ("11113", "chance")]
    assert table_game(*turns, players=list("abc"), rules=small_rules("chance")).winners == (1, 2)


def test_real_dice_take_the_faces_that_were_thrown():
    game = table_game()
    assert refused(game, game.roll, "give the faces")
    game.roll(dice("21345"))
    assert refused(game, lambda: game.play(Keep([1]), dice("666")), "expected 4 dice")
    game.play(Keep([1]), dice("6655"))
    assert (game.position.dice, game.position.rolls_left) == (dice("61655"), 1)


@pytest.mark.parametrize("players", [[], ["a"] * 9, [""], ["x" * 65]])
def test_players_past_the_limits_are_refused(players):
    with pytest.raises(DiceError):
        Game(players)


def test_a_format_1_save_opens_whole():
    game = Game.from_json((DATA / "yatzy-format-1.json").read_bytes())
    assert (game.players, game.rules.bonus, game.rules.rows[-1]) == (("Åsa", "Hard"), 40, "lowest")
    assert (game.totals, game.position.dice, game.position.held) == (
        (2, 6),
        (6, 3, 3, 5, 1),
        (1, 5, 6),
    )
    assert game.roll() == (6, 5, 2, 5, 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda save: save.update(format=3), "newer version"),
        (lambda save: save.update(kind="drop-dead"), "not of yatzy"),
        (lambda save: save.update(seed="0x2"), "commitment"),
        (lambda save: save.update(totals=[1575]), "totals"),
        (lambda save: save.update(players=7), "players"),
        (lambda save: save.update(sede=1), "did you mean seed"),
        (lambda save: save.pop("first"), "'first' is missing"),
        (lambda save: save["actions"][0].update(roll=[6] * 5), "action 1: roll"),
        (lambda save: save["actions"][-1].update(points=99), r"action \d+: points"),
        (lambda save: save.update(totals=[float(save["totals"][0])]), "totals"),
        (lambda save: save["actions"].pop(0), "action 1: roll the dice first"),
        (lambda save: save["actions"].append({"roll": [1] * 5}), "the game is over"),
    ],
)
def test_an_altered_save_is_refused_by_name(change, cause):
    save = json.loads(finished_game("easy", seed=1).to_json())
    change(save)
    with pytest.raises(InvalidSaveError, match=cause):
        Game.from_json(json.dumps(save))


@settings(max_examples=40, stateful_step_count=120)
class RandomPlay(RuleBasedStateMachine):
    """A game that is reloaded all the time keeps step with one that never is."""

    @initialize(
        rules=st.sampled_from([*QUICK_PRESETS, small_rules("yatzy", "chance")]),
        seed=st.integers(0, 99),
    )
    def start(self, rules, seed):
        self.game, self.twin = (Game(["a", "b"], rules, seed, first=seed % 2) for _ in range(2))

    def attempt(self, action):
        before = self.game.to_json()
        try:
            action(self.game)
        except DiceError:
            assert self.game.to_json() == before
        else:
            action(self.twin)

    @rule(action=st.sampled_from([Game.roll, Game.undo]))
    def roll_or_undo(self, action):
        self.attempt(action)

    @rule(faces=st.lists(st.integers(0, 7), max_size=6))
    def hold_anything(self, faces):
        self.attempt(lambda game: game.hold(faces))

    @rule(row=st.sampled_from(["ones", "yatzy", "choice", ""]))
    def write_anything(self, row):
        self.attempt(lambda game: game.play(Write(row)))

    @precondition(lambda self: self.game.position.dice)
    @rule(data=st.data())
    def play_legally(self, data):
        move = data.draw(st.sampled_from(self.game.position.moves))
        self.game.play(move)
        self.twin.play(move)

    @invariant()
    def reloading_changes_nothing(self):
        self.game = Game.from_json(self.game.to_json())
        assert self.game.position == self.twin.position
        assert self.game.can_undo == self.twin.can_undo
        for card in self.game.position.cards:
            assert Card(card.points, card.rules, card.extra_yatzys) == card

    def teardown(self):
        for entry in review(self.game) if hasattr(self, "game") else ():
            assert entry.total == pytest.approx(entry.expected + entry.luck - entry.loss, abs=1e-6)


TestRandomPlay = RandomPlay.TestCase


def balanced(entry):
    return entry.total == pytest.approx(entry.expected + entry.luck - entry.loss, abs=1e-9)


def test_an_error_has_a_code_and_details():
    game = table_game(("11123", "ones"))
    game.roll(dice("12345"))
    with pytest.raises(DiceError) as caught:
        game.write("ones")
    assert caught.value.to_dict() == {
        "code": "row_filled",
        "message": "ones is already filled",
        "row": "ones",
    }


def test_the_history_keeps_only_the_outcome_of_the_holds_before_a_roll():
    game = Game(["a", "b"], seed=42, first=1)
    game.roll()
    game.hold([1])
    game.play(Keep([4, 4, 4]))
    game.write("fours")
    assert [(event.kind, event.player, event.turn, event.faces) for event in game.history] == [
        ("roll", 1, 1, dice("14443")),
        ("hold", 1, 1, dice("444")),
        ("roll", 1, 1, dice("31")),
        ("write", 1, 1, dice("34441")),
    ]


def test_any_earlier_moment_can_be_drawn_from_the_view():
    game = random_game(Game(["a", "b"], seed=3))
    view = game.view()
    cards = view["opening"]["cards"]
    for data, event in zip(view["events"], game.history, strict=True):
        cards[data["player"]] = data.get("card", cards[data["player"]])
        then = event.position
        assert (cards, data.get("dice", [])) == (then.to_dict()["cards"], list(then.dice))
        assert data.get("is_held", []) == list(then.is_held)


def test_undo_never_crosses_a_resignation():
    game = Game(["a", "b", "c"], seed=42)
    game.roll()
    game.hold([4])
    game.resign(2)
    assert refused(game, game.undo, "a resignation is never taken back")


def test_saved_rolls_and_first_roll_points():
    game = table_game(("111234", "ones"), rules="maxi-saved")
    assert (game.position.card.saved_rolls, game.position.rolls_left) == (2, 5)
    assert table_game(("12345", "straight"), rules="generala").totals == (25,)
    assert json.loads(game.to_json())["format"] == 2


def test_six_dice_spend_two_rolls_and_fewer_one():
    stream, game = DiceStream(0), Game(["a"], "maxi", seed=0)
    assert game.roll() == stream.roll(0) + stream.roll(1)[:1]
    game.play(Keep(game.position.dice[:1]))
    game.play(Keep())
    assert [e.faces[:5] for e in game.history if e.kind == "roll"][1:] == [
        stream.roll(2),
        stream.roll(3),
    ]


def test_duplicate_dice_refuse_rules_whose_turn_could_overrun():
    with pytest.raises(DiceError, match="256 rolls"):
        Game(["a"], Rules("maxi-saved", rolls=10), duplicate=True)


def test_a_start_with_uneven_cards_passes_over_those_that_are_full():
    rules = small_rules("sixes", "chance", bonus=0)
    cards = Card({}, rules), Card({"sixes": 6, "chance": 5}, rules)
    game = Game(["a", "b"], start=Position(cards, 0, (), (), 3), seed=1)
    assert [game.play_turn()[0].player for _ in range(2)] == [0, 0]
    assert game.over
    with pytest.raises(DiceError, match="no row left"):
        Game(["a", "b"], start=Position(cards, 1, (), (), 3))


def test_play_turn_plays_as_the_level_would_and_gives_its_events():
    game = Game(["easy", "hard"], seed=1)
    events = [e for _ in range(26) for e in game.play_turn(game.players[game.position.player])]
    assert tuple(events) == game.history
    assert game.to_json() == finished_game("easy", "hard", seed=1).to_json()


def test_a_reviewed_position_is_as_the_player_saw_it():
    game = Game(["a"], seed=42)
    game.roll()
    seen = game.position
    game.play(Keep((3, 4)))
    assert review(game)[0].decisions[0].position == seen


def test_a_review_credits_nobody_with_moves_that_they_did_not_make():
    game = Game(["a", "b", "c"], seed=42)
    game.roll()
    game.hold([1])
    assert all(event.stand_in for event in game.play_turn("beginner", stand_in=True))
    game.roll()
    game.play(Keep())
    game.hold(game.position.dice[:2])
    game.resign(1)
    game.resign(2)
    reviews = review(Game.from_json(game.to_json()))
    assert [[d.move for d in entry.decisions] for entry in reviews] == [[], [Keep()], []]
    assert all(map(balanced, reviews))


def test_a_review_begins_at_the_start_position():
    start = finished_game("easy", "hard", seed=1).history[-20].position
    assert start.dice
    game = random_game(Game(["a", "b"], start=start, seed=2))
    reviews = review(game)
    mover = reviews[start.player]
    assert mover.expected == solve().advise(start.card, start.dice, start.rolls_left)[0].expected
    assert (mover.decisions[0].position, mover.turns) == (start, len(start.card.open_rows))
    assert [entry.total for entry in reviews] == pytest.approx(game.totals)
    assert all(map(balanced, reviews))


def test_a_turn_of_real_dice_can_be_just_its_points():
    game = table_game(("66666", "yatzy"))
    game.write_points("fours", 12)
    game.write_points("chance", 20, alike=True)
    assert refused(game, lambda: game.write_points("twos", 3), "twos cannot hold 3")
    game.write_points("ones", 5)
    game.undo()
    game = Game.from_json(game.to_json())
    assert refused(game, lambda: Game(["a"]).write_points("twos", 2), "real dice")
    assert [(e.row, e.faces, e.extra) for e in game.history[2:]] == [
        ("fours", (), 0),
        ("chance", (), 100),
    ]
    (entry,) = review(game)
    assert (entry.decisions, balanced(entry)) == ((), True)
    game.roll(dice("22345"))
    assert refused(game, lambda: game.write_points("twos", 6), "score 4 in twos, not 6")


def test_points_alone_keep_the_saved_rolls():
    game = table_game(rules="maxi-saved")
    assert refused(game, lambda: game.write_points("ones", 3), "rolls_left")
    game.write_points("ones", 3, rolls_left=1)
    assert Game.from_json(game.to_json()).position.rolls_left == 4


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_the_end_of_a_game_is_played_and_reviewed_under_every_preset(rules):
    history = random_game(Game(["a", "b"], rules, seed=1)).history
    start = [event.position for event in history if event.kind == "write"][-5]
    game = Game(["a", "b"], start=start, seed=2)
    while not game.over:
        game.play_turn()
    reviews = review(game)
    assert [entry.total for entry in reviews] == pytest.approx(game.totals)
    assert [(entry.loss, balanced(entry)) for entry in reviews] == [(0, True)] * 2


def test_rules_and_first_may_not_contradict_the_start():
    start = Position((Card(rules="yacht"),) * 2, 1, (), (), 3)
    for agreeing in ({}, {"rules": "yacht", "first": 1}):
        assert Game(["a", "b"], start=start, **agreeing).position == start
    for name, value in [("rules", "standard"), ("first", 0)]:
        with pytest.raises(DiceError, match=f"{name} contradicts"):
            Game(["a", "b"], start=start, **{name: value})


def test_a_solver_for_other_rules_is_refused_before_the_roll():
    game = Game(["a"], seed=1)
    with pytest.raises(DiceError, match="other rules"):
        game.play_turn(solve("yacht"))
    assert game.history == ()
