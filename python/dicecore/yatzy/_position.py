"""What the players can see, and how a turn moves on."""

from dataclasses import dataclass, replace
from typing import Self

from .._checks import DICE, Dice, DiceLike, check_dice, check_int
from .._errors import DiceError, IllegalMoveError
from .._text import spaced
from ._card import Card, check_card
from ._moves import Keep, Move, Write
from ._rules import Rules
from ._rules.rows import keeps_within


@dataclass(frozen=True, slots=True)
class Position:
    """The cards and the dice on the table: never the seed or a roll to come."""

    cards: tuple[Card, ...]
    player: int
    """The index of the player to move."""
    dice: Dice
    """Empty before the turn's first roll."""
    held: Dice
    """The faces that the next roll leaves alone, sorted."""
    rolls_left: int

    def __post_init__(self) -> None:
        cards = tuple(self.cards)
        if not cards or not isinstance(cards[0], Card):
            raise DiceError("a position needs at least one Card")
        rules = cards[0].rules
        for card in cards:
            check_card(card, rules)
        dice = check_dice(self.dice) if len(self.dice) else ()
        rolls = (0, rules.rolls - 1) if dice else (rules.rolls, rules.rolls)
        checked = {
            "cards": cards,
            "player": check_int("player", self.player, 0, len(cards) - 1),
            "dice": dice,
            "held": tuple(sorted(check_dice(self.held, or_fewer=True))),
            "rolls_left": check_int("rolls_left", self.rolls_left, *rolls),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if any(self.held.count(face) > dice.count(face) for face in self.held):
            table = f"the dice are {spaced(dice)}" if dice else "no dice have been rolled"
            raise IllegalMoveError(f"cannot hold {spaced(self.held)}: {table}")

    @property
    def card(self) -> Card:
        """The card of the player to move."""
        return self.cards[self.player]

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.cards[0].rules

    @property
    def is_held(self) -> tuple[bool, ...]:
        """For each die, whether it is held. Of equal dice, the leftmost are."""
        return tuple(
            self.dice[:place].count(face) < self.held.count(face)
            for place, face in enumerate(self.dice)
        )

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every legal move; none before the turn's first roll."""
        if not self.dice:
            return ()
        keeps = keeps_within(self.dice) if self.rolls_left else []
        return (*map(Keep, keeps), *map(Write, self.card.options(self.dice)))

    def _check_rolled(self) -> None:
        if not self.dice:
            raise IllegalMoveError(
                "roll the dice first" if self.card.open_rows else "the game is over"
            )

    def _check_rolls_left(self) -> None:
        if not self.rolls_left:
            raise IllegalMoveError("no rolls are left this turn: write a row")

    def _dice_to_roll(self) -> int:
        self._check_rolls_left()
        if len(self.held) == DICE:
            raise IllegalMoveError("all five dice are held: release one, or write a row")
        return DICE - len(self.held)

    def _after_roll(self, faces: Dice) -> Self:
        thrown = iter(faces)
        places = zip(self.dice, self.is_held, strict=True)
        dice = tuple(face if held else next(thrown) for face, held in places) or faces
        return replace(self, dice=dice, rolls_left=self.rolls_left - 1)

    def _after_hold(self, faces: DiceLike) -> Self:
        self._check_rolled()
        self._check_rolls_left()
        return replace(self, held=check_dice(faces, or_fewer=True))

    def _after_write(self, row: str) -> Self:
        self._check_rolled()
        cards = list(self.cards)
        cards[self.player] = self.card.write(row, self.dice)
        return type(self)(tuple(cards), (self.player + 1) % len(cards), (), (), self.rules.rolls)
