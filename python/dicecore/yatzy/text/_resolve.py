"""Which dice a command means, given those on the table."""

from collections import Counter
from collections.abc import Mapping

from ..._checks import Dice, check_type
from ..._errors import IllegalMoveError
from ..._text import spaced
from .._cards.moves import Move
from .._cards.position import Position
from ._parse import Command, keeping, parse
from ._view import show_dice


def resolve(
    line: str | Move | Command,
    position: Position,
    *,
    labels: Mapping[str, str] | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Move | Command:
    """What a typed line means with these dice on the table.

    >>> from dicecore.yatzy import Card
    >>> position = Position((Card(),), 0, (6, 1, 6, 2, 3), (), 2)
    >>> resolve("keep sixes", position), resolve("reroll 1 2", position)
    (Keep(faces=(6, 6)), Keep(faces=(3, 6, 6)))

    Args:
        line: The text, or what `parse` made of it.
        position: It brings the rules, the dice and those that are held.
        labels: As for `parse`.
        aliases: As for `parse`.

    Returns:
        A `Keep` for `keep sixes` and `reroll 1 2`. For `hold` and `release`, a "hold" command with
        all the faces that are then held, ready for `Game.hold`. Anything else as `parse` gives it.

    Raises:
        IllegalMoveError: The line names dice that are not there.
        DiceError: As for `parse`.
    """
    rules = check_type(position, Position).rules
    said = parse(line, rules, labels=labels, aliases=aliases) if isinstance(line, str) else line
    if not isinstance(said, Command) or said.verb not in (
        "keep every",
        "reroll",
        "hold",
        "release",
    ):
        return said
    position._check_rolled()
    match said.verb:
        case "keep every":
            _without(position.dice, said.faces, "keep", position)
            return keeping(tuple(face for face in position.dice if face in said.faces), rules)
        case "reroll":
            return keeping(_without(position.dice, said.faces, "reroll", position), rules)
        case "release":
            held = _without(position.held, said.faces, "release", position) if said.faces else ()
        case _:
            _without(position.dice, said.faces, "hold", position)
            before, named = Counter(position.held), Counter(said.faces)
            # People also name all that they want held, those already aside included.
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
