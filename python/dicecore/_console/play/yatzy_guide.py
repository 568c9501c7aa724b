"""Help for a newcomer to Yatzy. None of it needs a solved table."""

from itertools import combinations_with_replacement
from statistics import median_low

from ... import yatzy
from ..._display.layout import table
from ..._store.wording import row_name
from ..._text import counted

_VIRTUAL_DICE = [
    ("roll", "roll the dice not held; Enter starts a turn"),
    ("keep 6 6", "keep those faces and roll the rest"),
    ("reroll 1 3", "roll those faces and keep the rest"),
    ("undo", "take back a hold or a write, never a roll"),
]
_REAL_DICE = [
    ("{}", "type the faces that you rolled"),
    ("keep 6 6", "keep those faces, then type the new ones"),
    ("fours 12", "a whole turn, as just its row and points"),
    ("retype {}", "correct the faces just typed"),
    ("undo", "go back a step, as often as you like"),
]
_COMMANDS = [
    ("full house", "write a row: also fh, 3k, ss, ls, 6s"),
    ("hold 6", "move dice aside without rolling"),
    ("release 6", "and back; or: release all"),
    ("hint", "the best moves for a high score"),
    ("hint win", "the best moves for winning"),
    ("why", "why the best move beats the next"),
    ("why keep 6", "or why it beats one that you name"),
    ("review", "luck and mistakes; in full: review all"),
    ("card", "show all the cards"),
    ("rules", "how each row scores"),
    ("set", "see or change level, rules, first and pace"),
    ("commitment", "proof that no roll is changed later"),
    ("resign", "give the game up"),
    ("quit", "leave; the game is saved"),
]
_SHORTEST_RUN = 4
# Roughly what a row scores on average: this many of an upper row's face, or this many points.
_USUAL_COUNT, _USUAL_POINTS = 2.7, 22


def opening(game: yatzy.Game) -> str:
    """How to play, in two lines."""
    rules = game.rules
    if game.real_dice:
        faces = _some_faces(rules)
        how = f"Type each roll, as in {faces}, or just a turn's row and points, as in fours 12."
    else:
        row = "the next row" if rules.order == "forced" else "a row"
        times = counted(rules.rolls, "time")
        how = f"Roll up to {times}, keeping the dice you like, then fill {row}."
    return f"{how} Type help, rules or quit at any time."


def help_text(game: yatzy.Game) -> str:
    """The commands."""
    rows = _VIRTUAL_DICE + _COMMANDS
    if game.real_dice:
        rows = _REAL_DICE + [row for row in _COMMANDS if row[0] != "commitment"]
    return table(((typed.format(_some_faces(game.rules)), does) for typed, does in rows), "ll")


def next_step(position: yatzy.Position) -> str:
    """What can be typed now, with an example from the dice on the table."""
    move = example_move(position)
    if isinstance(move, yatzy.Keep):
        return f"For example: {move}. Or name a row, or type hint."
    if position.rolls_left:
        return f"For example: {row_name(move.row)}. Or keep some dice, or type hint."
    return f"Name a row, such as {row_name(move.row)}, or type hint."


def example_move(position: yatzy.Position) -> yatzy.Move:
    """A sensible move: write a finished pattern, or else keep a run or the most common face."""
    dice, options = position.dice, position.options
    faces = {row: face for face, row in enumerate(yatzy.Rules().upper_rows, 1)}
    runs = (range(low, high) for low in range(1, 7) for high in range(low, 8))
    run = max((run for run in runs if set(run) <= set(dice)), key=len)
    # Three or more alike come first. Otherwise a pair weighs four times its face.
    face = max(dice, key=lambda face: (dice.count(face) > 2, dice.count(face) ** 2 * face))
    if len(options) == 1 and options.keys() <= faces.keys():
        face, run = faces[next(iter(options))], range(0)

    def above_average(row: str) -> float:
        return options[row] - (_USUAL_COUNT * faces[row] if row in faces else _USUAL_POINTS)

    if len(dice) in (len(run), dice.count(face)):
        return yatzy.Write(max(options, key=options.__getitem__))
    if not position.rolls_left:
        return yatzy.Write(max(options, key=above_average))
    if len(run) >= max(_SHORTEST_RUN, len(dice) - 1):
        return yatzy.Keep(run)
    return yatzy.Keep([face] * dice.count(face))


def typical_points(row: str, rules: yatzy.Rules) -> int:
    """A score that the row can hold, for use in an example."""
    rolls = combinations_with_replacement(range(1, 7), rules.dice)
    return median_low({yatzy.score(row, dice, rules) for dice in rolls} - {0} or {0})


def _some_faces(rules: yatzy.Rules) -> str:
    return "133566"[: rules.dice]
