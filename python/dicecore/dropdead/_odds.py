"""Distributions of scores, and the chance of winning. With a hold, all suppose best play."""

from typing import NamedTuple

import numpy as np

from .._checks import check_int, check_type
from .._distribution import Distribution
from .._errors import DiceError
from ._means import should_bank
from ._position import Position
from ._rules import MAX_ROUNDS, MAX_TARGET, Handicap, Rules, as_rules
from ._spread import NEGLIGIBLE, Spread, certain, rest_of_turn, whole_turns
from ._throws import turn_rules


class WinChance(NamedTuple):
    """One player's prospects."""

    win: float
    """The chance of finishing alone in front."""
    draw: float
    """The chance of sharing the lead, which is then split or rolled off."""
    share: float
    """The expected share of the pot; with a roll-off, the chance of winning in the end."""


def distribution(
    rules: Rules | None = None, turns: int = 1, *, handicap: Handicap | None = None
) -> Distribution:
    """The total of some turns. Its `omitted`, the probability left out, is below 1e-12."""
    rules = as_rules(rules)
    handicap = Handicap() if handicap is None else check_type(handicap, Handicap)
    total = _turns(rules, handicap, check_int("turns", turns, 1, MAX_ROUNDS))
    return Distribution(np.concatenate([np.zeros(total.first), total.chances]), total.omitted)


def turns_to_reach(target: int, rules: Rules | None = None) -> Distribution:
    """The number of turns that one player needs for a total of at least `target`."""
    rules, target = as_rules(rules), check_int("target", target, 1, MAX_TARGET)
    turn = _turns(rules, Handicap(), 1)
    short, chances = certain(0), [0.0]
    while short.chances.sum() > 100 * NEGLIGIBLE:
        total = short.plus(turn)
        below = max(target - total.first, 0)
        chances.append(total.chances[below:].sum())
        short = total._replace(chances=total.chances[:below])
    # `plus` counts a turn's own cut in full each time, though little of the chance is still short.
    return Distribution(chances, short.omitted + short.chances.sum(), quantity="turns")


def win_chances(position: Position) -> tuple[WinChance, ...]:
    """Each player's prospects from any point of a match of fixed rounds."""
    if check_type(position, Position).winners:
        finals = {player: certain(0) for player in position.winners}
    elif position.roll_off:
        finals = {player: _final(position, player, score, 0) for player, score in position.roll_off}
    elif position.rules.target is None:
        later = position.rules.rounds - position.round
        finals = {p: _final(position, p, total, later) for p, total in enumerate(position.totals)}
    else:
        raise DiceError("win chances are for a match of fixed rounds, not a race to a target")
    chances = dict(zip(finals, _compare(list(finals.values())), strict=True))
    return tuple(chances.get(p, WinChance(0.0, 0.0, 0.0)) for p in range(len(position.totals)))


def _turns(rules: Rules, handicap: Handicap, turns: int) -> Spread:
    dice = rules.dice + handicap.extra_dice
    return whole_turns(turn_rules(rules), dice, turns).shifted(handicap.bonus * turns)


def _final(position: Position, player: int, total: int, later_rounds: int) -> Spread:
    """A player's final total."""
    handicap = position._handicap(player)
    rest = _turns(position.rules, handicap, later_rounds + (player > position.player))
    if player != position.player:
        return rest.shifted(total)
    if should_bank(position):
        turn = certain(position.turn_score)
    else:
        turn = rest_of_turn(turn_rules(position.rules), position.dice_left, position.turn_score)
    return rest.plus(turn).shifted(total + handicap.bonus)


def _compare(finals: list[Spread]) -> list[WinChance]:
    # No lower total can win, because one player is sure to reach this.
    first = max(final.first for final in finals)
    size = max(final.first + len(final.chances) for final in finals) - first
    equal, below = np.zeros((2, len(finals), size))
    for player, final in enumerate(finals):
        inside = final.chances[first - final.first :]
        equal[player, : len(inside)] = inside
        below[player] = final.chances[: first - final.first].sum()
    below[:, 1:] += np.cumsum(equal, axis=1)[:, :-1]

    def lead(tie_weight: float) -> list[float]:
        """Each player's chance that none is higher, counting `tie_weight` for each one level."""
        factors = np.pad(below + tie_weight * equal, ((1, 1), (0, 0)), constant_values=1)
        others = np.cumprod(factors, axis=0)[:-2] * np.cumprod(factors[::-1], axis=0)[::-1][2:]
        chances: list[float] = (equal * others).sum(axis=1).tolist()
        return chances

    # Sharing with k others is worth 1 / (k + 1), the integral of x^k from 0 to 1, and Gauss's rule
    # with this many points is exact for every such power.
    points, weights = np.polynomial.legendre.leggauss(len(finals) // 2 + 1)
    shares = weights / 2 @ np.array([lead((point + 1) / 2) for point in points])
    return [
        WinChance(min(alone, 1.0), max(level - alone, 0.0), min(share, 1.0))
        for alone, level, share in zip(lead(0), lead(1), shares.tolist(), strict=True)
    ]
