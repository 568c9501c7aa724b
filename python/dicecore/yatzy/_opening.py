"""The position that a game starts from."""

import math

from .._checks import DICE, check_int
from .._errors import DiceError
from .._play.log import ROLLS_A_TURN
from .._play.standings import check_agreement, impossible
from ._cards.card import start_card
from ._cards.position import Position, turn_of
from ._rules import RulesLike, as_rules


def opening(
    players: int,
    rules: RulesLike | None,
    first: int | None,
    start: Position | None,
    duplicate: bool,
) -> Position:
    """The first position for these arguments of `Game`, which must agree with each other."""
    if first is not None:
        first = check_int("first", first, 0, players - 1)
    if start is None:
        start = turn_of((start_card(rules, card=None),) * players, first or 0)
    else:
        check_agreement(
            rules=rules is None or as_rules(rules) == start.rules,
            first=first in (None, start.player),
        )
        if not start.card.open_rows and (start.dice or not start.over):
            raise impossible("start", "the player to move has no row left to write")
    if duplicate:
        _check_turns_fit(start)
    return start


def _check_turns_fit(start: Position) -> None:
    """Refuses duplicate dice where one turn could run on into the rolls of the next."""
    rules = start.rules
    most = max(card.saved_rolls + rules.rolls * len(card.open_rows) for card in start.cards)
    if rules.saved_rolls and most * math.ceil(rules.dice / DICE) > ROLLS_A_TURN:
        raise DiceError(
            f"duplicate dice give a turn {ROLLS_A_TURN} rolls, and these rules can save up more",
            code="conflicting_arguments",
            parameter="duplicate",
        )
