import json

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dicecore import DiceError, DiceStream, InvalidSaveError
from dicecore.yatzy import PRESETS, Card, Game, Keep, Write, review
from support import DATA, dice, finished_game, small_rules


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
        rules=st.sampled_from([*PRESETS, small_rules("yatzy", "chance")]), seed=st.integers(0, 99)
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
