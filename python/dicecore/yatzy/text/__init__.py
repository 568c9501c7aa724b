"""Yatzy as text, for a chat bot or any other front end. It needs no console library.

>>> parse("K 5-3-3"), parse("full house"), parse("hold 6")
(Keep(faces=(3, 3, 5)), Write(row='full_house'), Command(verb='hold', faces=(6,), words=''))
"""

from ..._reading.typed_lines import parse_dice
from .._cards.files import parse_card
from .._cards.sheet import Line
from .._rules.names import label
from ._describe import describe_row, describe_rules, joker_note
from ._parse import Command, parse, resolve
from ._view import sheet, show_dice, view
from ._words import VERBS

__all__ = [
    "VERBS",
    "Command",
    "Line",
    "describe_row",
    "describe_rules",
    "joker_note",
    "label",
    "parse",
    "parse_card",
    "parse_dice",
    "resolve",
    "sheet",
    "show_dice",
    "view",
]
