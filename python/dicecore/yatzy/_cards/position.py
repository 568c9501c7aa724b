"""`Position`: what the players can see, and how each roll, hold and write changes it."""

from dataclasses import dataclass, field
from functools import partial
from typing import Self, TypedDict

from ..._checks import Dice, check_dice, check_int
from ..._display.json_data import fields_dict
from ..._errors import IllegalMoveError
from ..._play.standings import check_seats, impossible, leaders
from ..._public import public
from ..._reading.documents import naming
from ..._reading.plain_data import expect_keys, expect_list
from ..._text import NUMBER_WORDS, counted, spaced, when
from .._rules import Rules, RulesLike
from .._rules.rows import keeps_within
from . import codes
from .card import Card, CardDict, check_card
from .moves import Keep, Move, Write
from .sheet import Column, sheet_html

MAX_PLAYERS = 8


class PositionDict(TypedDict):
    """A `Position` as plain data."""

    cards: list[CardDict]
    player: int
    dice: list[int]
    held: list[int]
    rolls_left: int
    out: list[int]


@public
@dataclass(frozen=True)
class Position:
    """The cards and the dice on the table. It holds nothing about the seed or future rolls.

    Args:
        cards: A card for each player, all under the same rules.
        player: The index of the player to move.
        dice: The dice on the table; none before the turn's first roll.
        held: The faces that the next roll leaves alone. They are stored sorted.
        rolls_left: The rolls that the turn still has, saved ones included.
        out: The indexes of the players who have resigned.

    >>> position = Position((Card({"sixes": 24}),), 0, (1, 4, 4, 4, 3), (), 2)
    >>> Position.from_code(position.code) == Position.from_dict(position.to_dict()) == position
    True
    """

    cards: tuple[Card, ...]
    player: int
    dice: Dice
    held: Dice
    rolls_left: int
    out: tuple[int, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        cards = tuple(self.cards)
        if not cards or not isinstance(cards[0], Card):
            raise impossible("cards", "a position needs at least one Card")
        rules = cards[0].rules
        for card in cards:
            check_card(card, rules)
        player = check_int("player", self.player, 0, len(cards) - 1)
        dice = check_dice(self.dice, rules.dice) if len(self.dice) else ()
        held = tuple(sorted(check_dice(self.held, rules.dice, or_fewer=True)))
        rolls = _rolls_of(cards[player])
        rolls_left = check_int(
            "rolls_left", self.rolls_left, *((0, rolls - 1) if dice else (rolls, rolls))
        )
        out = check_seats("out", self.out, len(cards))
        _check_holdable(held, dice)
        vars(self).update(
            cards=cards, player=player, dice=dice, held=held, rolls_left=rolls_left, out=out
        )
        if out and len(out) == len(cards) > 1:
            raise impossible("out", "the last player left wins, so not all can be out")
        if player in out and len(cards) > 1:
            raise impossible("player", "the player to move is out")
        if out and dice and self.over:
            raise impossible("dice", "the game is over, so there are no dice on the table")

    @property
    def card(self) -> Card:
        """The card of the player to move."""
        return self.cards[self.player]

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.cards[0].rules

    @property
    def turn(self) -> int:
        """The number of the mover's turn, from 1. Once their card is full, it stays at the last."""
        card = self.cards[self.player]
        return len(card._points) + bool(card.open_rows)

    @property
    def totals(self) -> tuple[int, ...]:
        """Each player's points so far, bonuses included."""
        return tuple(card.total for card in self.cards)

    @property
    def over(self) -> bool:
        """Whether those still in have filled their cards, or all but one have resigned."""
        if self.cards[self.player].open_rows and not self.out:
            return False
        return _is_over(self.cards, self.out)

    @property
    def winners(self) -> tuple[int, ...]:
        """The winner's index, or several in a draw; none until the game is over."""
        totals = {seat: total for seat, total in enumerate(self.totals) if seat not in self.out}
        return leaders(totals) if self.over else ()

    @property
    def is_held(self) -> tuple[bool, ...]:
        """For each die, whether it is held. Of equal dice, the leftmost are."""
        return tuple(
            self.dice[:place].count(face) < self.held.count(face)
            for place, face in enumerate(self.dice)
        )

    @property
    def dice_to_roll(self) -> int:
        """How many dice a roll would throw now; 0 if there can be no roll."""
        return self.rules.dice - len(self.held) if self.rolls_left and not self.over else 0

    @property
    def options(self) -> dict[str, int]:
        """The rows that the dice may go in, with their points; none before the first roll."""
        return self.card.options(self.dice, rolls_left=self.rolls_left) if self.dice else {}

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every legal move; none before the turn's first roll."""
        keeps = keeps_within(self.dice) if self.dice and self.rolls_left else []
        return (*map(Keep, keeps), *map(Write, self.options))

    def to_dict(self) -> PositionDict:
        """The position as plain JSON data."""
        return fields_dict(self, PositionDict)

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """The inverse of `to_dict`. It checks everything, so `data` may come from a client."""
        table = expect_keys(data, ("cards", "player", "dice", "held", "rolls_left"), ["out"])
        cards = []
        for number, card in enumerate(expect_list(table, "cards", MAX_PLAYERS), 1):
            with naming(f"card {number}"):
                cards.append(Card.from_dict(card))
        dice, held, out = (tuple(expect_list(table, key)) for key in ("dice", "held", "out"))
        return cls(tuple(cards), table["player"], dice, held, table["rolls_left"], out=out)

    @property
    def code(self) -> str:
        """The position as one short line of ASCII, for a link or a bug report."""
        out = sum(1 << seat for seat in self.out)
        dice, held = codes.dice_number(self.dice), codes.dice_number(self.held)
        numbers = [len(self.cards), self.player, dice, held, self.rolls_left, out]
        for card in self.cards:
            numbers += codes.card_numbers(card)
        return codes.write_code(self.rules, numbers)

    @classmethod
    def from_code(cls, code: str, *, rules: RulesLike | None = None) -> Self:
        """The inverse of `code`. A code names a preset, but house rules must be given again.

        Raises:
            DiceError: A character is changed or missing, or the rules are not the code's.
        """
        rules, numbers = codes.read_code(code, rules)
        players, player, dice, held, rolls_left, out = [next(numbers) for _ in range(6)]
        seats = range(check_int("players", players, 1, MAX_PLAYERS))
        return cls(
            tuple([codes.card_of(numbers, rules) for _ in seats]),
            player,
            codes.dice_of(dice),
            codes.dice_of(held),
            rolls_left,
            out=tuple(seat for seat in seats if out >> seat & 1),
        )

    @property
    def _rivals(self) -> list[Card]:
        """The cards of the other players who are still in."""
        others = (*self.out, self.player)
        return [card for seat, card in enumerate(self.cards) if seat not in others]

    def _check_rolled(self) -> None:
        if self.dice:
            return
        if self.over:
            raise IllegalMoveError("the game is over", code="game_over")
        raise IllegalMoveError("roll the dice first", code="not_rolled")

    def _check_can_roll(self) -> int:
        """Checks that a roll is allowed, and returns how many dice it throws."""
        if not self.rolls_left:
            raise _no_rolls_left()
        hand = self.cards[0].rules.dice
        if len(self.held) == hand:
            raise IllegalMoveError(
                f"all {NUMBER_WORDS[hand]} dice are held: release one, or write a row",
                code="all_dice_held",
            )
        return hand - len(self.held)

    def _after_roll(self, faces: Dice) -> "Position":
        """The faces thrown take the places of the dice that are not held, from the left."""
        if self.held:
            unplaced, thrown, dice = list(self.held), iter(faces), []
            for face in self.dice:
                if face in unplaced:
                    unplaced.remove(face)
                    dice.append(face)
                else:
                    dice.append(next(thrown))
            faces = tuple(dice)
        return unchecked_position(
            self.cards, self.player, faces, self.held, self.rolls_left - 1, self.out
        )

    def _after_hold(self, held: Dice) -> "Position":
        """`held` must be sorted."""
        if not (self.dice and self.rolls_left):
            self._check_rolled()
            raise _no_rolls_left()
        _check_holdable(held, self.dice)
        return unchecked_position(
            self.cards, self.player, self.dice, held, self.rolls_left, self.out
        )

    def _after_write(self, written: Card) -> "Position":
        """`written` is the mover's card with one more row filled."""
        cards = list(self.cards)
        cards[self.player] = written
        return turn_of(tuple(cards), self.player + 1, self.out)

    def _after_resignation(self, player: int) -> "Position":
        out = tuple(sorted((*self.out, player)))
        if player == self.player or _is_over(self.cards, out):
            return turn_of(self.cards, self.player, out)
        return unchecked_position(
            self.cards, self.player, self.dice, self.held, self.rolls_left, out
        )

    def _repr_html_(self) -> str:
        seats = range(len(self.cards))
        names = [f"Player {seat + 1}{when(seat in self.out, ' (out)')}" for seat in seats]
        held = when(self.held, f", holding {spaced(self.held)}")
        table = f"{spaced(self.dice)}{held}" if self.dice else "to roll"
        turn = f"{names[self.player]}: {table}, {counted(self.rolls_left, 'roll')} left"
        columns = self._columns(with_offers=True)
        return sheet_html(self.rules, columns, names, "Game over" if self.over else turn)

    def _columns(self, *, with_offers: bool) -> list[Column]:
        """Each player's column of the score sheet, perhaps with the mover's offers in brackets."""
        columns = [card._column() for card in self.cards]
        offers = {row: f"({points})" for row, points in self.options.items() if with_offers}
        # The card's count changes only at the write, but the mover may be spending them now.
        saved = min(self.card.saved_rolls, self.rolls_left)
        columns[self.player] = {**columns[self.player], **offers, "Saved rolls": saved}
        return columns

    def __reduce__(self) -> tuple[object, ...]:
        fields = (self.cards, self.player, self.dice, self.held, self.rolls_left)
        return partial(type(self), out=self.out), fields

    def __setstate__(self, state: list[object]) -> None:
        # The earliest pickles hold a list of the five fields that there were.
        vars(self).update(zip(self.__match_args__, state, strict=True), out=())


def turn_of(cards: tuple[Card, ...], seat: int, out: tuple[int, ...] = ()) -> Position:
    """The position at the start of a turn, for the first player from `seat` on who can play."""
    player = seat % len(cards)
    if out or not cards[player].open_rows:
        in_order = [*range(player, len(cards)), *range(player)]
        player = min(in_order, key=lambda seat: (seat in out, not cards[seat].open_rows))
    return unchecked_position(cards, player, (), (), _rolls_of(cards[player]), out)


def unchecked_position(
    cards: tuple[Card, ...],
    player: int,
    dice: Dice,
    held: Dice,
    rolls_left: int,
    out: tuple[int, ...],
) -> Position:
    """Builds a position without the slow checks. Only for a legal step from a valid position."""
    position = object.__new__(Position)
    fields = position.__dict__
    fields["cards"] = cards
    fields["player"] = player
    fields["dice"] = dice
    fields["held"] = held
    fields["rolls_left"] = rolls_left
    fields["out"] = out
    return position


def _rolls_of(card: Card) -> int:
    return card.rules.rolls + card.saved_rolls


def _is_over(cards: tuple[Card, ...], out: tuple[int, ...]) -> bool:
    still_in = [card for seat, card in enumerate(cards) if seat not in out]
    return (bool(out) and len(still_in) == 1) or not any(card.open_rows for card in still_in)


def _no_rolls_left() -> IllegalMoveError:
    return IllegalMoveError("no rolls are left this turn: write a row", code="no_rolls_left")


def _check_holdable(held: Dice, dice: Dice) -> None:
    for face in held:
        if held.count(face) > dice.count(face):
            table = f"the dice are {spaced(dice)}" if dice else "no dice have been rolled"
            raise IllegalMoveError(
                f"cannot hold {spaced(held)}: {table}",
                code="faces_not_there",
                faces=held,
                dice=dice,
            )
