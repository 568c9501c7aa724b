"""Yatzy's moves, advice and rules in words."""

from collections.abc import Sequence

from ..yatzy import Advice, Card, Chance, Joker, Move, Row, Rules, Write
from ..yatzy._rules.names import label
from ..yatzy._rules.rows import UPPER_ROWS
from .output import prose
from .text import counted, listed, plain, table, when

SHOWN_MOVES = 5

_PATTERNS = {
    **{row: f"any {row}" for row in UPPER_ROWS},
    "one_pair": "two alike",
    "two_pairs": "two different pairs",
    "three_of_a_kind": "three alike",
    "four_of_a_kind": "four alike",
    "five_alike": "five alike",
    "full_house": "three and two alike",
    "four_in_a_row": "four in a row",
    "five_in_a_row": "five in a row",
    "one_to_five": "1 2 3 4 5",
    "two_to_six": "2 3 4 5 6",
    "any": "any dice",
}
_PRICES: dict[int | str, str] = {"sum": "sum of all dice", "matched": "sum of those dice"}
_AS_JOKER = "a house or a straight scores in full"
JOKERS = {
    Joker.FORCED: "they must go in their own upper row if it is open; if not, in a lower row,"
    f" where {_AS_JOKER}; failing that, as a zero in an upper row",
    Joker.FREE_CHOICE: f"they may go in any open row, and once their own upper row is filled"
    f" {_AS_JOKER}",
    Joker.ALWAYS: f"they may go in any open row, and {_AS_JOKER}",
}


def row_name(row: str) -> str:
    """A row's name inside a sentence."""
    return label(row).lower()


def scoreline(players: Sequence[str], totals: Sequence[int]) -> str:
    """`Ada 212 and Bo 198`."""
    return listed(f"{plain(name)} {total}" for name, total in zip(players, totals, strict=True))


def move_words(move: Move, card: Card, dice: Sequence[int]) -> str:
    """`keep 6 6`, or `write full house (25)`."""
    if isinstance(move, Write):
        return f"write {row_name(move.row)} ({card.options(dice)[move.row]})"
    return str(move)


def advice_table(advice: Sequence[Advice], card: Card, dice: Sequence[int]) -> str:
    """Moves with their expected totals."""
    rows = [
        (move_words(move, card, dice), f"{expected:.2f}", f"{loss:.2f}" if loss else "best")
        for move, expected, loss in advice
    ]
    return table([("Move", "Expected total", "Gives up"), *rows])


def chance_table(chances: Sequence[Chance], card: Card, dice: Sequence[int], heading: str) -> str:
    """Moves with their chances."""
    rows = [(move_words(move, card, dice), f"{chance:.2%}") for move, chance in chances]
    return table([("Move", heading), *rows])


def explain(rules: Rules) -> str:
    """The rules in full."""
    rows = [
        (label(name), _PATTERNS[row.pattern], _PRICES.get(row.points, row.points))
        if isinstance(row, Row)
        else (label(name), "the house's own rule", f"up to {max(row.by_roll)}")
        for name, row in rules._definitions.items()
    ]
    if all(rules._definitions.get(row) == Row(row, "matched") for row in UPPER_ROWS):
        rows[: len(UPPER_ROWS)] = [("Ones to sixes", "any of that face", _PRICES["matched"])]
    opening = prose(
        f"Rules: {rules.name}. A turn has up to {counted(rules.rolls, 'roll')}, and you may keep",
        "any dice between them. Then fill one open row, with 0 if the dice do not fit it.",
    )
    alike, joker = row_name(rules._alike_row or ""), JOKERS.get(rules.joker)
    closing = prose(
        when(rules.bonus, f"The upper rows earn {rules.bonus} more once they add up to"),
        when(rules.bonus, f"{rules.bonus_threshold}. Par is their lead over three of each face."),
        when(rules.five_alike_is_house, "Five alike count as a full house."),
        when(
            rules.extra_yatzy,
            f"While {alike} holds points, five alike pay {rules.extra_yatzy} more.",
        ),
        when(joker, f"Once {alike} is filled, five alike are a joker: {joker}."),
    )
    return "\n".join(filter(None, [opening, table(rows, "lll"), closing]))
