"""What a line typed at a game of Yatzy means."""

import re
from typing import NamedTuple

from ..._checks import Dice
from ..._errors import UnreadableInputError
from ..._input import complete, is_faces, read_faces, tidy
from ..._text import fold, nearest, short_repr
from .._moves import Keep, Move, Write
from .._rules import Rules, RulesLike, as_rules
from .._rules.names import read_row, spellings
from .._rules.rows import UPPER_ROWS

VERBS = (
    *("roll", "keep", "reroll", "hold", "release", "retype", "write"),
    *("hint", "undo", "card", "review", "rules", "set", "help", "quit", "yes", "no"),
)
_VERBS = {verb: verb for verb in VERBS}
# These count only when typed whole.
_SHORTHANDS = {"r": "roll", "k": "keep", "w": "write", "y": "yes", "n": "no", "?": "help"}
_SHORTHANDS |= {"throw": "roll", "score": "write", "exit": "quit"}
_TAKE_FACES = ("roll", "keep", "reroll", "hold", "release", "retype")
_TAKE_WORDS = ("hint", "set", "help")
_NO_FACES = ("none", "nothing", "[]", "()")


class Command(NamedTuple):
    """A line that is no move by itself.

    `verb` is a word such as "roll", "hold", "release", "hint" or "undo", "" for an empty line, or
    "dice" for bare faces. More may come, so treat any other as a request for help.
    """

    verb: str
    faces: Dice = ()
    words: str = ""
    """What follows `hint`, `set` or `help`."""


def parse(line: str, rules: RulesLike = "standard") -> Move | Command:
    """What a typed line means. Whether it is legal is for the game to say.

    Raises `UnreadableInputError` or `AmbiguousInputError`, with a message fit to show a player.
    """
    rules, text = as_rules(rules), tidy(line)
    if not text:
        return Command("")
    if is_faces(text):
        return Command("dice", read_faces(text))
    word, rest = re.findall(r"^/?(\?|[^\W\d_]*)[\s:]*(.*)", text)[0]
    verb = (_VERBS | _SHORTHANDS).get(word.lower())
    if verb is not None and not (rest and fold(text) in spellings(rules)):
        return _command(verb, rest, rules)
    meant = complete(fold(text), _row_names(text, rules) | _VERBS)
    if meant is None and len(word) > 2 and (verb := complete(word.lower(), _VERBS)):
        return _command(verb, rest, rules)
    if meant is None:
        meanings = spellings(rules) | _VERBS
        guess = nearest(text, meanings) or nearest(word, VERBS)
        advice = f"did you mean {meanings[guess]}?" if guess else "type help for the commands"
        raise UnreadableInputError(f"{short_repr(text)} is no command or row; {advice}")
    return Write(meant) if meant in rules.rows else _command(meant, "", rules)


def parse_dice(text: str) -> tuple[int, ...]:
    """The faces in text such as `11666` or `1, 1, 6, 6, 6`."""
    return read_faces(text)


def _row_names(text: str, rules: Rules) -> dict[str, str]:
    """The names to complete `text` from.

    An alias counts only whole, or `s` would be everything, and only if it starts no row's name:
    `three` could be threes or three of a kind.
    """
    names, typed = {fold(row): row for row in rules.rows}, fold(text)
    if any(name.startswith(typed) for name in names):
        return names
    return names | {name: row for name, row in spellings(rules).items() if name == typed}


def _command(verb: str, rest: str, rules: Rules) -> Move | Command:
    if verb == "write":
        if not rest:
            raise UnreadableInputError("write which row? For example: write sixes")
        return Write(complete(fold(rest), _row_names(rest, rules)) or read_row(rest, rules))
    if verb in _TAKE_WORDS:
        return Command(verb, words=rest)
    if verb not in _TAKE_FACES:
        if fold(rest):
            raise UnreadableInputError(f"{verb} takes nothing after it, not {short_repr(rest)}")
        return Command(verb)
    if verb == "keep" and rest.lower() in _NO_FACES:
        return Keep()
    if verb == "roll" and rest.lower() in ("", "again"):
        return Command("roll")
    if rest.lower() == "all" and verb in ("reroll", "release"):
        return Keep() if verb == "reroll" else Command(verb)
    if rest.lower() == "all" and verb == "keep":
        raise UnreadableInputError("to keep all five dice, name the row to write them in")
    row = spellings(rules).get(fold(rest), "")
    if verb == "keep" and row in UPPER_ROWS and rest[-1].isalpha():
        return Command("keep every", (UPPER_ROWS.index(row) + 1,))
    if not rest:
        raise UnreadableInputError(f"{verb} which faces? For example: {verb} 6 6")
    faces = read_faces(rest)
    return Keep(faces) if verb == "keep" else Command(verb, faces)
