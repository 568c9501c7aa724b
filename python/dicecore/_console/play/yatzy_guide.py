"""What the console tells a Yatzy player: help, hints and the coach."""

from collections import Counter

from ... import UnreadableInputError, yatzy
from ..._checks import job
from ...yatzy._levels import native_champion
from ..output import progress
from ..text import quoted, spaced, table, when
from ..wording import SHOWN_MOVES, advice_table, chance_table, move_words, row_name

# The coach lets smaller losses pass.
COSTLY = 1.0

_COMMANDS = [
    ("roll", "roll the dice not held; Enter starts a turn"),
    ("keep 6 6", "keep those faces and roll the rest"),
    ("reroll 1 3", "roll those faces and keep the rest"),
    ("hold 6", "move dice aside without rolling"),
    ("release 6", "and back; or: release all"),
    ("full house", "write a row: also fh, 3k, ss, ls, 6s"),
    ("hint", "the best moves for a high score"),
    ("hint win", "the best moves for winning"),
    ("undo", "take back a hold or a write, never a roll"),
    ("card", "show the cards again"),
    ("review", "luck and mistakes so far"),
    ("rules", "how each row scores"),
    ("set", "see or change level, rules, first and pace"),
    ("quit", "leave; the game is saved"),
]
_REAL_DICE = [
    ("1 3 3 5 6", "type the faces that you rolled"),
    ("retype 13356", "correct the faces just typed"),
    ("keep 6 6", "keep those faces, then type the new ones"),
]


def help_text(real_dice: bool) -> str:
    """The commands."""
    return table(_REAL_DICE + _COMMANDS[3:] if real_dice else _COMMANDS, "ll")


def hint(position: yatzy.Position, words: str) -> str:
    """Expert's advice, or Champion's for `win`."""
    position._check_rolled()
    card, dice = position.card, position.dice
    if not words:
        advice = yatzy.solve(position.rules).advise(card, dice, position.rolls_left)
        return advice_table(advice[:SHOWN_MOVES], position)
    if words.lower() != "win":
        raise UnreadableInputError(f"type hint or hint win, not hint {quoted(words)}")
    if len(position.cards) > 1:
        prepare_champion(position.rules)
    heading = "Chance to win" if len(position.cards) == 2 else "Chance against the best rival"
    return chance_table(yatzy.advise_win(position)[:SHOWN_MOVES], position, heading)


def prepare_champion(rules: yatzy.Rules) -> None:
    """Builds Champion's tables now, with progress, so that no move waits for them."""
    with progress("Champion is studying") as draw:
        native_champion(rules, job(progress=draw))


def next_step(position: yatzy.Position) -> str:
    """What a newcomer can type now, with examples from the dice on the table."""
    options = position.options
    row = row_name(max(options, key=options.__getitem__))
    if not position.rolls_left:
        return f"Name a row, such as {row}, or type hint."
    face, count = Counter(sorted(position.dice, reverse=True)).most_common(1)[0]
    return f"For example: keep {spaced([face] * min(count, 4))}, or {row}, or hint."


def coaching(position: yatzy.Position, move: yatzy.Move) -> str:
    """A word on a costly move; nothing for a sound one."""
    advice = yatzy.solve(position.rules).advise(position.card, position.dice, position.rolls_left)
    loss = next(option.loss for option in advice if option.move == move)
    best = move_words(advice[0].move, position)
    return when(loss >= COSTLY, f"Coach: that gave up {loss:.1f} points. Best was {best}.")
