"""Drop Dead's throws, scoreboard and hints. Colour never says more than the text does."""

from functools import lru_cache
from typing import NamedTuple

from rich.text import Text

from ... import dropdead
from ..._display.layout import table
from ..._text import counted, spaced, tilde, when
from ...dropdead import Game, Position, Throw
from ..names import Names
from ..progress import progress

_NAME_WIDTH = 20
_COLUMN = 9
# With more dice than this, each is drawn narrower.
_ROOMY_DICE = 5
# Counts are spelt out, since a digit beside the dice would look like another die. Only a handicap
# gives an eleventh.
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "all")


class _Layout(NamedTuple):
    """The widths of a turn's columns, and whether there is room for the last two."""

    dice: int
    result: int
    has_alive: bool
    has_dead: bool


def turn_heading(position: Position, name: str, width: int) -> Text:
    """Whose turn it is, and the columns of its throws."""
    rules, layout = position.rules, _layout(position, width)
    length = f", race to {rules.target}" if rules.target else f" of {rules.rounds}"
    stage = "A tie, so a roll-off" if position.roll_off else f"Round {position.round}{length}"
    columns = f" #  {'Dice':{layout.dice}} {'Result':{layout.result}}  Score"
    columns += when(layout.has_alive, "  Alive") + when(layout.has_dead, "  Dead")
    return Text.assemble((f"{stage}: {name}\n", "bold"), (columns, "dim"))


def throw_line(throw: Throw, after: Position, width: int) -> Text:
    """One throw as a line of a turn's table. Dice that die are in round brackets."""
    layout, dice = _layout(after, width), Text(style="green" if throw.clean else "")
    for face in throw.faces:
        if face in throw.dead:
            dice.append(f"({face})", "bold red")
        else:
            dice.append(f"[{face}]")
        dice.append(when(_all_dice(after) <= _ROOMY_DICE, " "))
    dice.pad_right(layout.dice - dice.cell_len)
    died = len(throw.dead)
    result = f"{_COUNTS[died - 1]} die{when(died == 1, 's')}" if died else "clean"
    result += when(throw.points, f" +{throw.points}")
    dead = spaced(after.dead)
    line = Text.assemble(
        f"{after.throws:2}  ",
        dice,
        (f" {result:{layout.result}}", "green" if throw.clean else "red"),
        f" {after.turn_score:6}",
        when(layout.has_alive, f" {after.dice_left:6}"),
        (f"  {dead}" if layout.has_dead else when(died, f"\n    Dead: {dead}"), "red"),
    )
    line.rstrip()
    return line


def scoreboard(game: Game, names: Names, width: int) -> Text:
    """Each player's last and best round, total and chance to win."""
    position = game.position
    columns = {
        "Last": [str(scores[-1]) if scores else "." for scores in game.scores],
        "Best": [str(max(scores, default=".")) for scores in game.scores],
        "Total": [str(total) for total in game.totals],
    }
    if position.roll_off:
        # Those who have yet to finish their turn of the roll-off have no score.
        scores = {
            seat: "." if seat >= position.player and not position.winners else score
            for seat, score in position.roll_off
        }
        columns["Roll-off"] = [str(scores.get(seat, "")) for seat in range(len(names))]
    if chances := chances_to_win(position):
        columns["To win"] = list(chances)
    short = names.cut(max(min(width - _COLUMN * len(columns), _NAME_WIDTH), _COLUMN))
    headings = ["", *(f"{heading:>{_COLUMN - 2}}" for heading in columns)]
    board = Text(table([headings, *zip(short, *columns.values(), strict=True)]))
    board.highlight_regex(r"\A.*", "bold")
    return board


@lru_cache(maxsize=1)
def chances_to_win(position: Position) -> tuple[str, ...]:
    """Each player's chance if all play to win, with ties shared. Empty if nobody has a rival."""
    if position.over or len(position.totals) == 1:
        return ()
    with progress("Working out the odds"):
        chances = dropdead.win_chances(position)
    shown = (_percent(chance.share, chance.exact) for chance in chances)
    return tuple("out" if seat in position.out else text for seat, text in enumerate(shown))


def hint(position: Position) -> str:
    """Whether to bank: for the match if there is a rival, and otherwise for the mean."""
    rules, dice = position.rules, counted(position.dice_left, "die", "dice")
    clean = float(dropdead.clean_chance(rules, position.dice_left))
    odds = f"A throw of {dice} has a {clean:.1%} chance of being clean."
    if not rules.hold:
        more = float(dropdead.expected(rules, position.dice_left))
        return f"Throw: there is no choice. {odds} Expect {more:.1f} more points this turn."
    with progress("Working out the odds"):
        advice = dropdead.advise_win(position)
    choice = "Bank" if advice.should_bank else "Throw"
    limit = f"bank {dropdead.bank_from(rules, position.dice_left)} or more with {dice}"
    if len(position.totals) == 1:
        return f"{choice}. For the best average, {limit}. {odds}"
    if advice.bank is None:
        return f"Throw: only a clean throw can be banked. {odds}"
    throw, bank = (_percent(share, advice.exact) for share in (advice.throw, advice.bank))
    return (
        f"{choice}. With ties shared, you win {throw} if you throw and {bank} if you bank."
        f" {odds} For the best average, you would {limit}."
    )


def _percent(chance: float, exact: bool) -> str:
    """A chance as a percentage. Only a certainty is shown as 0% or 100%."""
    if 1e-12 < chance < 0.001:
        return f"{tilde(exact)}<0.1%"
    return tilde(exact) + (">99.9%" if 0.999 < chance < 1 - 1e-12 else f"{chance:.1%}")


def _all_dice(position: Position) -> int:
    return position.dice_left + len(position.dead)


def _layout(position: Position, width: int) -> _Layout:
    count = _all_dice(position)
    dice = max(count * (4 if count <= _ROOMY_DICE else 3), len("Dice"))
    result = len("three die +12" if position.rules.mud else "three die")
    with_alive = len(" #  ") + dice + 1 + result + len("  Score  Alive")
    return _Layout(dice, result, with_alive <= width, with_alive + 1 + 2 * count <= width)
