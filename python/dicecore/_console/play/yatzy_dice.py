"""Which dice a command means, given those on the table."""

from collections import Counter

from ... import IllegalMoveError
from ..._checks import DICE, Dice
from ...yatzy import Keep, Position
from ...yatzy.text import show_dice
from ..text import counted, spaced


def held_after(position: Position, verb: str, faces: Dice) -> Dice:
    """The dice held after `hold` or `release` moves these faces."""
    position._check_rolled()
    held, moved = Counter(position.held), Counter(faces)
    if verb == "release":
        return _without(position, held, verb, faces) if faces else ()
    # People also name all that they want held, those already aside included.
    more = held + moved
    return tuple((more if more <= Counter(position.dice) else held | moved).elements())


def keep_for(position: Position, verb: str, faces: Dice) -> Keep:
    """The move for `reroll 1 3`, or for `keep 4s`."""
    position._check_rolled()
    if verb == "reroll":
        return Keep(_without(position, Counter(position.dice), verb, faces))
    if faces[0] not in position.dice:
        raise IllegalMoveError(f"there is no {faces[0]} to keep in {show_dice(position)}")
    return Keep(face for face in position.dice if face in faces)


def thrown(typed: Dice, held: Dice) -> Dice:
    """The faces of a roll of real dice, which may be typed with the held ones or without."""
    if len(typed) == DICE - len(held):
        return typed
    if len(typed) == DICE and Counter(held) <= Counter(typed):
        return tuple((Counter(typed) - Counter(held)).elements())
    wanted = f"type the {counted(DICE - len(held), 'face')} rolled"
    if not typed:
        raise IllegalMoveError(f"roll your own dice and {wanted}")
    kept = f"with {spaced(held)} kept" if held else "with nothing kept"
    raise IllegalMoveError(f"{kept}, {wanted}, not {len(typed)}")


def _without(position: Position, dice: Counter[int], verb: str, faces: Dice) -> Dice:
    if not Counter(faces) <= dice:
        raise IllegalMoveError(f"cannot {verb} {spaced(faces)}: the dice are {show_dice(position)}")
    return tuple((dice - Counter(faces)).elements())
