"""Position codes, which have three parts: `rules.numbers.checksum`.

docs/saves.md defines the format.
"""

import re
from collections.abc import Iterable, Iterator
from zlib import crc32

from ..._checks import Dice
from ..._errors import InvalidRulesError, UnreadableInputError
from ..._text import short_repr
from .._rules import Rules, RulesLike, as_rules
from .._rules.fingerprint import identities
from .card import Card

MAX_CODE = 1000

_HOUSE = "house-"
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_BASE = len(_LETTERS)
_CHECK_LETTERS = 4
# The largest prime that four letters can hold. Changing one character changes the text, read as a
# number, by a small multiple of a power of 256. This prime never divides that, so it is detected.
_CHECK_PRIME = 7_311_593
_CODE = re.compile(r"(([a-z0-9-]+)\.((?:[0-9]{0,6}[a-zA-Z])+))\.([a-zA-Z]+)")


def write_code(rules: Rules, numbers: Iterable[int]) -> str:
    """The code for a position's numbers. Each is a letter, after digits if it is 52 or more."""
    letters = (f"{number // _BASE or ''}{_LETTERS[number % _BASE]}" for number in numbers)
    body = f"{_name(rules)}.{''.join(letters)}"
    return f"{body}.{_check(body)}"


def read_code(code: object, rules: RulesLike | None) -> tuple[Rules, Iterator[int]]:
    """Verifies the checksum, and returns the rules and the numbers of a code."""
    parts = isinstance(code, str) and len(code) <= MAX_CODE and _CODE.fullmatch(code.strip())
    if not parts or parts[4] != _check(parts[1]):
        raise _damaged(code)
    return _rules_named(parts[2], rules), _numbers(parts[3], code)


def _damaged(code: object) -> UnreadableInputError:
    return UnreadableInputError(
        f"{short_repr(code)} is not a position's code, or has a character changed or missing",
        code="invalid_code",
    )


def dice_number(dice: Dice) -> int:
    """The faces as the digits of a number."""
    return int("".join(map(str, dice)) or 0)


def dice_of(number: int) -> Dice:
    """The inverse of `dice_number`."""
    return tuple(map(int, str(number or "")))


def card_numbers(card: Card) -> list[int]:
    """A bit for each filled row, those rows' points, the extra payments and the saved rolls."""
    points = card.points
    filled = sum(1 << bit for bit, row in enumerate(card.rules.rows) if row in points)
    return [filled, *points.values(), card.extra_yatzys, card.saved_rolls]


def card_of(numbers: Iterator[int], rules: Rules) -> Card:
    """The inverse of `card_numbers`."""
    filled = next(numbers)
    points = {row: next(numbers) for bit, row in enumerate(rules.rows) if filled >> bit & 1}
    return Card(points, rules, next(numbers), saved_rolls=next(numbers))


def _numbers(text: str, code: object) -> Iterator[int]:
    for digits, letter in re.findall(r"([0-9]*)([a-zA-Z])", text):
        yield int(digits or 0) * _BASE + _LETTERS.index(letter)
    raise _damaged(code)


def _check(body: str) -> str:
    """The checksum: one letter for the length, and four that any changed character alters."""
    value = int.from_bytes(body.encode(), "big") % _CHECK_PRIME
    places = [len(body), *(value // _BASE**place for place in range(_CHECK_LETTERS))]
    return "".join(_LETTERS[place % _BASE] for place in places)


def _name(rules: Rules) -> str:
    preset: str = rules.to_dict()["preset"]
    return preset if rules == as_rules(preset) else _house_names(rules)[0]


def _house_names(rules: Rules) -> list[str]:
    """The name that codes give these rules, and then any that stored codes may have."""
    return [f"{_HOUSE}{crc32(identity):08x}" for identity in identities(rules._resolved)]


def _rules_named(name: str, given: RulesLike | None) -> Rules:
    is_house = name.startswith(_HOUSE)
    if given is None:
        if is_house:
            raise InvalidRulesError(
                "the code is for house rules, which must be given beside it",
                code="needs_rules",
                parameter="rules",
            )
        return as_rules(name)
    if not isinstance(given, Rules | str):
        raise InvalidRulesError(
            f"rules must be a Rules value or a preset's name, not {short_repr(given)}",
            code="wrong_type",
            parameter="rules",
        )
    rules = as_rules(given)
    if not (name in _house_names(rules) if is_house else rules == as_rules(name)):
        raise InvalidRulesError(
            f"the code is for {'other house rules' if is_house else name}, not {rules.name}",
            code="other_rules",
            parameter="rules",
        )
    return rules
