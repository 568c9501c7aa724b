"""Champion: play for the chance of winning. docs/winning.md has the method."""

from collections.abc import Sequence
from functools import lru_cache

from ... import _core
from ..._checks import Job, Progress, check_type, job
from ..._display.drawn_list import DrawnList
from ..._errors import DiceError
from ..._tables.budget import check_budget, memory_budget
from ..._tables.cache import CACHE, Key
from .._cards.card import Card, State
from .._cards.moves import Chance
from .._cards.position import Position
from .._engine.compiling import moves_by_code, native_rules
from .._engine.solutions import EMPTY, is_quick, solution_bytes, solution_from, solve_first
from .._rules import Rules
from .duel import final_shares
from .target import overtake, refuse_saved_rolls


def advise_win(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> list[Chance]:
    """Champion's advice: every legal move with its chance of winning, best first.

    The chance is against all the rivals who are not out, and those who end level divide the win.
    It is an estimate while any of them has turns to play. The first call builds the tables, which
    takes several times as long as `solve`; for a whole game of Maxi they are gigabytes. `prepare`
    builds them ahead of time.

    >>> card = Card({"ones": 3, "twos": 6}, "yacht")
    >>> advise_win(Position((card, card), 0, (6, 6, 6, 6, 2), (), 2))[0].move
    Keep(faces=(6, 6, 6, 6))

    Args:
        position: A game for two or more, with the dice rolled.
        threads: For a table that must be built; by default, every core.
        progress: Is told the share done, from 0 to 1.

    Returns:
        The moves. Of equal chances, the best mean leads.

    Raises:
        DiceError: The game is for one.
        IllegalMoveError: The dice are not rolled, or the game is over.
        InvalidRulesError: The rules have saved rolls.
        OverBudgetError: The tables are past `dicecore.memory_budget()`.
    """
    check_type(position, Position)._check_rolled()
    if not position._rivals:
        raise DiceError("there is nobody to beat in a game for one", code="player_count")
    work = job(threads, progress)
    advice = _advise(position, work)
    work.finish()
    return advice


def estimated_shares(position: Position, work: Job) -> tuple[float, ...]:
    """Each seat's share of the win at any moment, by Champion's model. They add up to 1.

    After a roll the mover has the chance of Champion's move, and the others divide the rest as they
    would have before the turn. A lone player who has resigned has none.
    """
    if position.over:
        return final_shares(position)
    seats = [seat for seat in range(len(position.cards)) if seat not in position.out]
    if len(seats) == 1:
        return _by_seat(position, {seats[0]: 1.0}, 1.0)
    stages = 2 if position.dice and _total_to_overtake(position) is not None else 1
    players = contenders([position.cards[seat] for seat in seats], work.stage(0, stages))
    shares = dict(zip(seats, _core.Champion.shares(players), strict=True))
    if not position.dice:
        return _by_seat(position, shares, 1.0)
    chance = _advise(position, work.stage(stages - 1, stages))[0].probability
    del shares[position.player]
    if not any(shares.values()):
        shares = dict.fromkeys(shares, 1.0)
    others = _by_seat(position, shares, 1 - chance)
    return (*others[: position.player], chance, *others[position.player + 1 :])


def _by_seat(position: Position, weights: dict[int, float], whole: float) -> tuple[float, ...]:
    total = sum(weights.values()) or 1.0
    return tuple(whole * weights.get(seat, 0.0) / total for seat in range(len(position.cards)))


def _advise(position: Position, work: Job) -> list[Chance]:
    rules, card, rivals = position.rules, position.card, position._rivals
    refuse_saved_rolls("Champion", rules)
    if (total := _total_to_overtake(position)) is not None:
        return overtake(total, position, work)
    (tables, state), *others = contenders([card, *rivals], work)
    ranking = tables.rank(state, position.dice, position.rolls_left, others)
    moves = moves_by_code(rules)
    return DrawnList([Chance(moves[code], chance) for code, chance in ranking])


def _total_to_overtake(position: Position) -> int | None:
    """The lone leader's final total, if the mover plays catch-up over several turns.

    In a game the tables are exact once the rivals have finished; only such a card needs more.
    """
    if len(position.card.open_rows) < 2 or any(rival.open_rows for rival in position._rivals):
        return None
    totals = [rival.total for rival in position._rivals]
    return max(totals) if totals.count(max(totals)) == 1 else None


def contenders(cards: Sequence[Card], work: Job) -> list[tuple[_core.Champion, State]]:
    """Each card with tables that cover it. If they cannot all be held, none is built."""
    rules, states = cards[0].rules, [card._state for card in cards]
    held = [held_champion(rules, state) for state in states]
    roots: list[State] = []
    if not all(held):
        refuse_saved_rolls("Champion", rules)
        missing = [state for state, tables in zip(states, held, strict=True) if not tables]
        roots = list(dict.fromkeys(_root(rules, state) for state in missing))
        check_budget(f"Champion for {rules.name}", sum(_whole_bytes(rules, root) for root in roots))

    def build(state: State) -> _core.Champion:
        stage = work.stage(roots.index(_root(rules, state)), len(roots))
        return native_champion(rules, stage, state)

    return [(tables or build(state), state) for tables, state in zip(held, states, strict=True)]


def champion_bytes(rules: Rules, state: State) -> int:
    """The memory for Champion's tables from a card on, with the solution that they rest on."""
    refuse_saved_rolls("Champion", rules)
    return _whole_bytes(rules, state._replace(total=0))


def held_champion(rules: Rules, state: State) -> _core.Champion | None:
    """Tables in memory that cover a card. Whichever they are, they give the same results."""
    tables: _core.Champion | None = CACHE.find(_key(rules), lambda tables: tables.covers(state))
    return tables


def native_champion(rules: Rules, job: Job, state: State = EMPTY) -> _core.Champion:
    """Champion's tables for a card and all that can follow it."""
    if held := held_champion(rules, state):
        return held
    refuse_saved_rolls("Champion", rules)
    root = _root(rules, state)
    check_budget(f"Champion for {rules.name}", _whole_bytes(rules, root))

    def build() -> _core.Champion:
        solving, rest = solve_first(rules, job, root)
        # The tables cover all of their solution, so one from an earlier card will not do.
        return _core.Champion(solution_from(rules, solving, root), rest)

    return CACHE.get(
        _key(rules), lambda tables: tables.covers(state), lambda: _own_bytes(rules, root), build
    )


def _key(rules: Rules) -> Key:
    return Key("champion", rules)


def _root(rules: Rules, state: State) -> State:
    """The card to build from: the empty one, which serves later games too, if that costs little."""
    if is_quick(rules) and _whole_bytes(rules, EMPTY) <= memory_budget():
        return EMPTY
    return state._replace(total=0)


@lru_cache(maxsize=64)
def _own_bytes(rules: Rules, root: State) -> int:
    return _core.Champion.bytes_needed(native_rules(rules), root)


def _whole_bytes(rules: Rules, root: State) -> int:
    return _own_bytes(rules, root) + solution_bytes(rules, root)
