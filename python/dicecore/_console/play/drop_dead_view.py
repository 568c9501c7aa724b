"""Drop Dead's throws and scoreboard. Colour only repeats what the text says."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ...dropdead import Game, Position, Throw, Tie, win_chances
from ..text import spaced, when

_NAME_WIDTH = 20
_RESULT_WIDTH = 11
# With more dice than this, each is drawn narrower.
_ROOMY_DICE = 5


def turn_heading(position: Position, name: str, width: int) -> Text:
    """Whose turn it is, and the columns of its throws."""
    rules = position.rules
    length = f", race to {rules.target}" if rules.target else f" of {rules.rounds}"
    stage = "A tie, so a roll-off" if position.roll_off else f"Round {position.round}{length}"
    dice = "Dice".ljust(_dice_width(position))
    dead = when(_dead_fit(position, width), "  Dead")
    columns = f" #  {dice} {'Throw':{_RESULT_WIDTH}} Turn Left{dead}"
    return Text.assemble((f"{stage}: {name}\n", "bold"), (columns, "dim"))


def throw_line(throw: Throw, after: Position, width: int) -> Text:
    """One throw of the log. Killers stand in round brackets, and then join the dead."""
    dice = Text(style="green" if throw.clean else "")
    for face in throw.faces:
        if face in throw.dead:
            dice.append(f"({face})", "bold red")
        else:
            dice.append(f"[{face}]")
        dice.append(when(_all_dice(after) <= _ROOMY_DICE, " "))
    dice.pad_right(_dice_width(after) - dice.cell_len)
    result = "clean" if throw.clean else f"kills {len(throw.dead)}"
    result += when(throw.points, f" +{throw.points}")
    dead = spaced(after.dead)
    line = Text.assemble(
        f"{after.throws:2}  ",
        dice,
        (f" {result:{_RESULT_WIDTH}}", "green" if throw.clean else "red"),
        f" {after.turn_score:4} {after.dice_left:4}",
        (
            f"  {dead}" if _dead_fit(after, width) else when(throw.dead, f"\n    Dead: {dead}"),
            "red",
        ),
    )
    line.rstrip()
    return line


def scoreboard(game: Game, names: Sequence[str]) -> Text:
    """Each player's last round, total and, in a match of fixed rounds, chance to win."""
    position = game.position
    columns = {
        "Last": [str(scores[-1]) if scores else "." for scores in game.scores],
        "Best": [str(max(scores, default=".")) for scores in game.scores],
        "Total": [str(total) for total in game.totals],
    }
    if position.roll_off:
        scores = {
            seat: "." if seat >= position.player and not position.winners else score
            for seat, score in position.roll_off
        }
        columns["Roll-off"] = [str(scores.get(seat, "")) for seat in range(len(names))]
    if has_chances(position):
        columns["To win"] = [percent(chance) for chance in chances_to_win(position)]
    margin = min(max(map(cell_len, names)), _NAME_WIDTH)
    board = Text.assemble((" " * margin + "".join(f"{name:>9}" for name in columns), "bold"))
    for seat, name in enumerate(names):
        cells = "".join(f"{column[seat]:>9}" for column in columns.values())
        board.append(f"\n{set_cell_size(name, margin)}{cells}".rstrip())
    return board


def has_chances(position: Position) -> bool:
    """Whether there is a chance to win worth showing."""
    fixed = position.rules.target is None or bool(position.roll_off)
    return fixed and len(position.totals) > 1 and not position.winners


def chances_to_win(position: Position) -> list[float]:
    """A tie that will be rolled off still has a winner; one that is split has none."""
    rolled_off = position.rules.tie == Tie.ROLL_OFF
    return [chance.share if rolled_off else chance.win for chance in win_chances(position)]


def percent(chance: float) -> str:
    """A chance that is not quite certain is never rounded to look it."""
    if 1e-12 < chance < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < chance < 1 - 1e-12 else f"{chance:.1%}"


def _all_dice(position: Position) -> int:
    return position.dice_left + len(position.dead)


def _dice_width(position: Position) -> int:
    dice = _all_dice(position)
    return dice * (4 if dice <= _ROOMY_DICE else 3)


def _dead_fit(position: Position, width: int) -> bool:
    """Whether the dead dice have room beside a throw, rather than under it."""
    others = len(" #  ") + _dice_width(position) + 1 + _RESULT_WIDTH + len(" Turn Left ")
    return others + 2 * _all_dice(position) <= width
