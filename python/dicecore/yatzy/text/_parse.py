"""Reading a line that a player typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from ..._checks import Dice, check_dice, check_type
from ..._errors import IllegalMoveError, UnreadableInputError
from ..._public import public
from ..._reading.typed_lines import complete, is_faces, parse_dice, tidy
from ..._text import NUMBER_WORDS, fold, nearest, short_repr, spaced
from .._cards.moves import Keep, Move, Write
from .._cards.position import Position
from .._rules import Rules, RulesLike, as_rules
from .._rules.patterns import UPPER_ROWS
from ._view import show_dice
from ._words import Words, check_aliases, check_labels

_TAKE_FACES = ("roll", "keep", "reroll", "hold", "release", "retype")
_TAKE_WORDS = ("hint", "set", "help", "why", "resign")
_NEED_THE_DICE = ("keep every", "reroll", "hold", "release")
_NO_FACES = ("none", "nothing", "[]", "()")
# A row, its points, and perhaps a word to say that the dice were all alike.
_POINTS = re.compile(r"(.*[^\s=:])[\s=:]+(\d{1,4})(?: (\D+))?")
_PRINTED_WRITE = re.compile(r"(.+)\( ?\d{1,4} ?\)")


@public
class Command(NamedTuple):
    """A typed line that is not a move by itself.

    Attributes:
        verb: A word such as "roll", "hold", "release", "hint", "why" or "undo"; "" for an empty
            line, "dice" for bare faces, "keep every" for `keep sixes`, or "points" for `fours 12`.
            More may come, so treat any other as a request for help.
        faces: The faces that follow the verb.
        words: What follows `hint`, `why`, `review`, `resign`, `set` or `help`.
    """

    verb: str
    faces: Dice = ()
    words: str = ""

    @property
    def row(self) -> str:
        """The row of a "points" command; empty for any other."""
        return self.words.split()[0] if self.verb == "points" else ""

    @property
    def points(self) -> int:
        """The points of a "points" command; 0 for any other."""
        return int(self.words.split()[1]) if self.verb == "points" else 0

    @property
    def alike(self) -> bool:
        """Whether a "points" command says that the dice were all alike: `chance 20 alike`."""
        return self.verb == "points" and self.words.endswith(" alike")


def parse(
    line: str,
    rules: RulesLike = "standard",
    *,
    labels: Mapping[str, str] | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Move | Command:
    """What a typed line means. Whether it is legal is for the game to say.

    >>> parse("kåk", labels={"full_house": "Kåk"}), parse("spara 66", aliases={"spara": "keep"})
    (Write(row='full_house'), Keep(faces=(6, 6)))

    Args:
        line: Up to 500 characters.
        labels: Your own label for each row, as for `view`. It may be typed whole or cut short.
        aliases: Your own words, each for a row, one of `VERBS`, or "all", "none", "again",
            "alike" or "win". The English ones go on working.

    Raises:
        DiceError: The line cannot be read or is ambiguous. The message is fit to show a player.
    """
    rules, text = as_rules(rules), tidy(line)
    labels, aliases = check_labels(labels, rules), check_aliases(aliases, rules)
    if not text:
        return Command("")
    if is_faces(text):
        return Command("dice", parse_dice(text))
    words = Words(text, rules, labels, aliases)
    word, rest = _first_word(text)
    if phrase := words.verb_phrase(text):
        word, rest = phrase, text[len(phrase) :].strip()
    verb = words.whole_verb(word)
    if verb is not None and not (rest and fold(text) in words.rows):
        return _command(verb, rest, rules, words)
    if printed := _printed_write(text, words):
        return printed
    if meant := complete(fold(text), words.row_names(text) | words.verbs):
        return Write(meant) if meant in rules.rows else _command(meant, "", rules, words)
    is_row = fold(word) in words.rows
    if len(word) > 2 and not is_row and (verb := complete(fold(word), words.verbs)):
        return _command(verb, rest, rules, words)
    if written := _points(text, words):
        return written
    meanings = words.rows | words.verbs
    guess = nearest(text, meanings) or nearest(word, meanings)
    suggestion = meanings[guess] if guess else None
    advice = f"did you mean {suggestion}?" if suggestion else "type help for the commands"
    message = f"{short_repr(text)} is no command or row; {advice}"
    raise UnreadableInputError(message, code="unknown_command", suggestion=suggestion)


def resolve(
    line: str | Move | Command,
    position: Position,
    *,
    labels: Mapping[str, str] | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Move | Command:
    """Like `parse`, but it also works out commands that depend on the dice on the table.

    `keep sixes` and `reroll 1 2` become a `Keep`. `hold` and `release` become a "hold" command with
    all the faces that are then held, ready for `Game.hold`. `line` may be what `parse` returned.

    >>> from dicecore.yatzy import Card
    >>> position = Position((Card(),), 0, (6, 1, 6, 2, 3), (), 2)
    >>> resolve("keep sixes", position), resolve("reroll 1 2", position)
    (Keep(faces=(6, 6)), Keep(faces=(3, 6, 6)))

    Raises:
        DiceError: The line cannot be read, or names dice that are not there.
    """
    rules = check_type(position, Position).rules
    said = parse(line, rules, labels=labels, aliases=aliases) if isinstance(line, str) else line
    if not isinstance(said, Command) or said.verb not in _NEED_THE_DICE:
        return said
    position._check_rolled()
    match said.verb:
        case "keep every":
            _without(position.dice, said.faces, "keep", position)
            return _keeping(tuple(face for face in position.dice if face in said.faces), rules)
        case "reroll":
            return _keeping(_without(position.dice, said.faces, "reroll", position), rules)
        case "release":
            held = _without(position.held, said.faces, "release", position) if said.faces else ()
        case _:
            _without(position.dice, said.faces, "hold", position)
            before, named = Counter(position.held), Counter(said.faces)
            # `hold 6` adds a six to those held. If there are too few dice for that, the player
            # must have listed the held ones again.
            adds_up = before + named <= Counter(position.dice)
            held = tuple((before + named if adds_up else before | named).elements())
    return Command("hold", tuple(sorted(held)))


def _without(dice: Dice, faces: Dice, verb: str, position: Position) -> Dice:
    """The dice that remain once the faces are taken, which must be among them."""
    if not Counter(faces) <= Counter(dice):
        raise IllegalMoveError(
            f"cannot {verb} {spaced(faces)}: the dice are {show_dice(position)}",
            code="faces_not_there",
            faces=faces,
        )
    return tuple((Counter(dice) - Counter(faces)).elements())


def _first_word(text: str) -> tuple[str, str]:
    """Splits off the letters, or the question mark, that a line starts with."""
    text = text.removeprefix("/")
    letters = takewhile(lambda c: unicodedata.category(c)[0] in "LM", text)
    word = "?" if text.startswith("?") else "".join(letters)
    return word, text[len(word) :].lstrip(" :")


def _printed_write(text: str, words: Words) -> Write | None:
    """The move in `full house (25)`, which is how hints print a write."""
    entry = _PRINTED_WRITE.fullmatch(text)
    row = entry and complete(fold(entry[1]), words.row_names(entry[1]))
    return Write(row) if row else None


def _points(text: str, words: Words) -> Command | None:
    """The command in `fours 12`, if the text has that form and names a row."""
    if not (entry := _POINTS.fullmatch(text)):
        return None
    name, points, after = entry.groups(default="")
    row = complete(fold(name), words.row_names(name))
    if row is None or words.after_verb(after).lower() not in ("", "alike"):
        return None
    return Command("points", words=f"{row} {int(points)}{after and ' alike'}")


def _command(verb: str, rest: str, rules: Rules, words: Words) -> Move | Command:
    if verb == "write":
        if not rest:
            raise _incomplete("write which row? For example: write sixes")
        if printed := _printed_write(rest, words):
            return printed
        is_row = complete(fold(rest), words.row_names(rest))
        return (not is_row and _points(rest, words)) or Write(words.row(rest))
    rest = words.after_verb(rest)
    if verb in _TAKE_WORDS:
        return Command(verb, words=rest)
    if verb in _TAKE_FACES:
        return _with_faces(verb, rest, rules, words)
    if verb == "review" and fold(rest) == "all":
        return Command(verb, words="all")
    if fold(rest):
        takes = "only all" if verb == "review" else "nothing"
        message = f"{verb} takes {takes} after it, not {short_repr(rest)}"
        raise UnreadableInputError(message, code="unexpected_words")
    return Command(verb)


def _with_faces(verb: str, rest: str, rules: Rules, words: Words) -> Move | Command:
    all_dice = f"all {NUMBER_WORDS[rules.dice]} dice"
    match verb, rest.lower():
        case "keep", said if said in _NO_FACES:
            return Keep()
        case "keep", "all":
            raise _incomplete(f"to keep {all_dice}, name the row to write them in")
        case "reroll", "all":
            return Keep()
        case ("roll", "" | "again") | ("release", "all"):
            return Command(verb)
        case _, "":
            raise _incomplete(f"{verb} which faces? For example: {verb} 6 6")
    row = words.rows.get(fold(rest), "")
    if verb == "keep" and row in UPPER_ROWS and not is_faces(rest):
        return Command("keep every", (UPPER_ROWS.index(row) + 1,))
    faces = parse_dice(rest)
    return _keeping(faces, rules) if verb == "keep" else Command(verb, faces)


def _keeping(faces: Dice, rules: Rules) -> Keep:
    """The move that keeps these faces, which must leave a die to roll."""
    if len(check_dice(faces, rules.dice, or_fewer=True)) == rules.dice:
        raise IllegalMoveError(
            f"keeping all {NUMBER_WORDS[rules.dice]} dice leaves none to roll; write a row instead",
            code="all_dice_held",
        )
    return Keep(faces)


def _incomplete(message: str) -> UnreadableInputError:
    return UnreadableInputError(message, code="incomplete_command")
