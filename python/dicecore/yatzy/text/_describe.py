"""Describing rules in English."""

from ..._checks import check_int, check_type
from ..._display.layout import table, wrap
from ..._errors import DiceError
from ..._text import NUMBER_WORDS, counted, listed, when
from .._cards.position import Position
from .._rules import Rules, RulesLike, as_rules
from .._rules.names import label
from .._rules.patterns import PATTERNS, UPPER_ROWS
from .._rules.presets import Joker, Order
from .._rules.rows import Row
from .._rules.score import check_row

_POINT_WORDS = {"sum": "sum of all dice", "matched": "sum of those dice"}
_AS_JOKER = "a house or a straight scores in full"
_JOKERS = {
    Joker.FORCED: "they must go in their own upper row if it is open; if not, in a lower row,"
    f" where {_AS_JOKER}; failing that, as a zero in an upper row",
    Joker.FREE_CHOICE: "they may go in any open row, and once their own upper row is filled"
    f" {_AS_JOKER}",
    Joker.ALWAYS: f"they may go in any open row, and {_AS_JOKER}",
    Joker.KNIFFEL: "they must go in a row that they score in, and are never a house or a straight;"
    " failing that, any row takes a zero",
}


def describe_row(row: str, rules: RulesLike = "standard") -> str:
    """What a row needs and what it pays.

    >>> describe_row("full_house", "generala")
    'three and two alike: 30, or 5 more on the first roll'
    """
    rules = as_rules(rules)
    return ": ".join(_needs_and_pays(check_row(row, rules, DiceError), rules))


def describe_rules(rules: RulesLike = "standard", *, width: int = 80) -> str:
    """The rules in full, as text for a fixed-width font. Paragraphs wrap at `width` columns."""
    rules, width = as_rules(rules), check_int("width", width, 1, 10_000)

    def paragraph(sentences: list[str]) -> str:
        return "\n".join(wrap(" ".join(sentences), width))

    rows = [(label(row), *_needs_and_pays(row, rules)) for row in rules.rows]
    usual = [(label(row), PATTERNS[row].words, _POINT_WORDS["matched"]) for row in UPPER_ROWS]
    if rows[: len(usual)] == usual:
        rows[: len(usual)] = [("Ones to sixes", "any of that face", _POINT_WORDS["matched"])]
    parts = [paragraph(_turn(rules)), table(rows, "lll"), paragraph(_bonuses(rules))]
    return "\n".join(filter(None, parts))


def joker_note(position: Position) -> str:
    """Explains the joker and the extra payment if they apply to these dice. Otherwise empty."""
    card, rules, dice = check_type(position, Position).card, position.rules, position.dice
    if not dice or not card._is_further_alike(dice):
        return ""
    notes = []
    if card._state.armed and rules.extra_yatzy:
        notes.append(f"{_alike(rules).capitalize()} again, which pays {rules.extra_yatzy} more.")
    if rules.joker in _JOKERS:
        notes.append(f"These dice are a joker: {_JOKERS[rules.joker]}.")
    if rules.joker in (Joker.FORCED, Joker.KNIFFEL):
        rows = card.options(dice, rolls_left=position.rolls_left)
        notes.append(f"Here that means {listed((label(row).lower() for row in rows), 'or')}.")
    return " ".join(notes)


def _alike(rules: Rules) -> str:
    return f"{NUMBER_WORDS[rules.dice]} alike"


def _needs_and_pays(name: str, rules: Rules) -> tuple[str, str]:
    row = rules._resolved.definitions[name]
    if not isinstance(row, Row):
        needs, pays = "the house's own rule", f"up to {max(row.by_roll)}"
    else:
        needs = _alike(rules) if row.pattern == "all_alike" else PATTERNS[row.pattern].words
        points, _, added = str(row.points).partition("+")
        pays = _POINT_WORDS.get(points, points) + when(added, f" + {added}")
    extra = rules._first_roll.get(name)
    return needs, pays + when(extra, f", or {extra} more on the first roll")


def _turn(rules: Rules) -> list[str]:
    which = "the first open row" if rules.order is Order.FORCED else "one open row"
    return [
        f"Rules: {rules.name}. A turn has up to {counted(rules.rolls, 'roll')} of",
        f"{NUMBER_WORDS[rules.dice]} dice, and you may keep any dice between them.",
        f"Then fill {which}, with 0 if the dice do not fit it.",
        when(rules.saved_rolls, "Rolls that you leave unused are saved for your later turns."),
    ]


def _bonuses(rules: Rules) -> list[str]:
    alike, row = _alike(rules), label(rules._alike_row or "").lower()
    further = [f"{bonus} in all at {total}" for total, bonus in rules._bonus_steps[1:]]
    in_play = f"Once {row} is filled"
    if rules._joker_needs_points:
        in_play = "Then too" if rules.extra_yatzy else f"While {row} holds points"
    joker = _JOKERS.get(rules.joker)
    pace = "an even pace towards it"
    if rules._par_dice in range(len(NUMBER_WORDS)):
        pace = f"{NUMBER_WORDS[int(rules._par_dice)]} of each face"
    return [
        when(
            rules.bonus,
            f"The upper rows earn {rules.bonus} more once they add up to {rules.bonus_threshold}"
            f"{when(further, ', then ' + listed(further))}."
            f" Par is their lead over {pace}.",
        ),
        when(rules.five_alike_is_house, "Five alike count as a full house."),
        when(rules.extra_yatzy, f"While {row} holds points, {alike} pay {rules.extra_yatzy} more."),
        when(joker, f"{in_play}, {alike} are a joker: {joker}."),
    ]
