"""Champion, the level that plays for its chance of winning. docs/winning.md has the method."""

from collections.abc import Sequence

from ... import _core
from ..._checks import Job
from ..._display.drawn_list import EstimatedList
from .._cards.card import Card, State
from .._cards.moves import Chance
from .._cards.position import Position
from .._engine.compiling import moves_by_code, native_rules
from .._engine.tables import (
    ChampionTable,
    EstimatedTable,
    build_for_move,
    champion_tables,
    is_large,
)
from .solver import check_decision
from .target import advice_to_beat, is_quick_to_beat


def champion_advice(position: Position, work: Job) -> list[Chance]:
    """Every legal move with its chance of winning by Champion's model, its own move first."""
    state, dice, rolls_left = check_decision(position.rules, position)
    if (total := _total_to_beat(position)) is not None:
        return advice_to_beat(total, position, work)
    (table, _), *rivals = _with_tables([position.card, *position._rivals], work)
    moves, ranking = moves_by_code(position.rules), table.rank(state, dice, rolls_left, rivals)
    return EstimatedList([Chance(moves[code], chance) for code, chance in ranking])


def champion_shares(position: Position, work: Job) -> dict[int, float]:
    """The share of each player still in, by Champion's model, ignoring any dice on the table."""
    seats = [seat for seat in range(len(position.cards)) if seat not in position.out]
    players = _with_tables([position.cards[seat] for seat in seats], work)
    return dict(zip(seats, _core.Champion.shares(players), strict=True))


def plays_as_expert(position: Position) -> bool:
    """Whether it is too early, under large rules, for Champion to build its tables."""
    return _is_early([position.card, *position._rivals])


def native_champion(card: Card, work: Job) -> _core.Champion:
    """Champion for many games that start from a card."""
    if is_large(card.rules):
        # It starts as Expert, and builds each game's tables itself once few rows are open.
        return _core.Champion.early(EstimatedTable(card.rules).get(work))
    return ChampionTable(card.rules, card._state).get(work)


def _is_early(cards: Sequence[Card]) -> bool:
    rules, most_open = cards[0].rules, max(len(card.open_rows) for card in cards)
    return is_large(rules) and most_open > _core.Champion.late_rows(native_rules(rules))


def _with_tables(cards: Sequence[Card], work: Job) -> list[tuple[_core.Champion, State]]:
    """Each card's state, with a table that covers it."""
    rules, states = cards[0].rules, [card._state for card in cards]
    if _is_early(cards):
        early = native_champion(cards[0], work)
        return [(early, state) for state in states]
    tables = [ChampionTable(rules, state) for state in states]
    held = [table.find() for table in tables]
    if not all(held):
        needed = [table for state in states for table in champion_tables(rules, state)]
        build_for_move(needed, work, f"Champion for {rules.name}")
    return [
        (found or table.get(work), table.root) for table, found in zip(tables, held, strict=True)
    ]


def _total_to_beat(position: Position) -> int | None:
    """The leader's total, if all rivals have finished and the mover has several turns left.

    Champion's tables are exact only for one last turn, so a target's table is used instead. Only
    a game that started from uneven cards gets here.
    """
    if len(position.card.open_rows) < 2 or any(rival.open_rows for rival in position._rivals):
        return None
    totals = [rival.total for rival in position._rivals]
    if totals.count(best := max(totals)) > 1:
        return None
    return best if not is_large(position.rules) or is_quick_to_beat(best, position.card) else None
