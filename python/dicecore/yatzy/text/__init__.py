"""Yatzy as text, for a chat bot or any other front end. It needs no console library.

>>> parse("K 5-3-3"), parse("full house"), parse("hold 6")
(Keep(faces=(3, 3, 5)), Write(row='full_house'), Command(verb='hold', faces=(6,), words=''))
"""

from .._card_files import parse_card
from ._parse import Command, parse, parse_dice
from ._sheet import view

__all__ = ["Command", "parse", "parse_card", "parse_dice", "view"]
