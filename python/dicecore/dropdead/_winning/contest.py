"""The facts about a position that the chance of winning depends on, apart from the current turn."""

from typing import NamedTuple

from .._odds.throws import turn_rules
from .._position import Position
from .._rules import Rules, Tie


class Entrant(NamedTuple):
    """A player who is still in the match."""

    seat: int
    # This includes the current round's bonus, even if the player's turn is still to come.
    total: int
    dice: int
    bonus: int


class Contest(NamedTuple):
    """The rest of a match. A roll-off, or the last round of a race, counts as one final round."""

    rules: Rules
    entrants: tuple[Entrant, ...]
    # The index, among the entrants, of the one whose turn it is.
    mover: int
    # Only one of these two is set.
    later_rounds: int | None
    target: int | None
    # The number of dice in a roll-off, or None if ties are split.
    roll_off_dice: int | None

    def ends_this_round(self, turn_score: int) -> bool:
        """Whether this round is certain to be the last if the current player banks `turn_score`."""
        if self.target is None:
            return not self.later_rounds
        return self.entrants[self.mover].total + turn_score >= self.target


def contest_at(position: Position) -> Contest:
    """The contest in a match that is not over."""
    rules, entrants = position.rules, []
    for seat, total in position._contenders.items():
        handicap = position._handicap(seat)
        total += handicap.bonus * (seat >= position.player)
        entrants.append(Entrant(seat, total, rules.dice + handicap.extra_dice, handicap.bonus))
    later_rounds: int | None
    if position.roll_off or (rules.target and max(it.total for it in entrants) >= rules.target):
        later_rounds, target = 0, None
    elif rules.target:
        later_rounds, target = None, rules.target
    else:
        later_rounds, target = rules.rounds - position.round, None
    return Contest(
        rules=turn_rules(rules),
        entrants=tuple(entrants),
        mover=[it.seat for it in entrants].index(position.player),
        later_rounds=later_rounds,
        target=target,
        roll_off_dice=rules.dice if rules.tie == Tie.ROLL_OFF else None,
    )
