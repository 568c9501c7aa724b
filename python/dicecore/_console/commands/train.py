"""`train`: positions to answer, each scored by the points that the answer gives up."""

from itertools import islice

from ... import DiceError, yatzy
from ..._checks import check_int
from ..._store import records
from ..._store.wording import YOU, move_words
from ..._text import counted, spaced, tilde, when
from ...yatzy.text import Command, describe_rules, parse
from .. import advice
from ..arguments import Arguments, Parser
from ..flags import declare_memory, declare_rules, declare_seed, read_rules
from ..names import Names
from ..output import declare_json, error_message, report, width
from ..play.terminal import Terminal
from ..play.yatzy_view import draw_sheet
from ..progress import progress
from ..reviews import reason
from ..streams import complain

_MOST_POSITIONS = 10_000
_RECENT_GAMES = 5
_HELP = (
    "Answer as in a game: keep 6 6, reroll 1 3 or a row's name."
    " Or type hint, why, rules, skip or quit."
)


def declare(parser: Parser) -> None:
    parser.number("--count", "how many positions", 10)
    parser.flag("--fresh", "leave out the mistakes of your own games")
    declare_rules(parser)
    declare_seed(parser)
    declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    count = check_int("--count", arguments.count, 1, _MOST_POSITIONS)
    rules = read_rules(arguments.rules)
    games = [] if arguments.fresh else _own_games(None if arguments.rules is None else rules)
    with progress("Choosing") as update:
        puzzles = islice(yatzy.practice(games, rules, seed=arguments.seed, progress=update), count)
    if arguments.json:
        report(arguments, {"puzzles": [puzzle.to_dict() for puzzle in puzzles]})
        return
    terminal = Terminal()
    terminal.say(f"Find the best move for a high score. {_HELP}")
    answers, number = [], 0
    try:
        for number, puzzle in enumerate(puzzles, 1):
            terminal.show()
            origin = when(puzzle.is_own, ", from a game of yours")
            terminal.say(f"{number} of {count}{origin}", "bold")
            if answer := _ask(terminal, puzzle):
                answers.append(answer)
        if number < count:
            terminal.say("Under these rules the obvious move is always right.")
    except EOFError:
        pass
    if answers:
        terminal.show()
        terminal.say(_score(answers), "bold")


def _own_games(rules: yatzy.Rules | None) -> list[tuple[yatzy.Game, int]]:
    """The people's seats in the latest games; with `rules`, only in games under those."""
    try:
        return [
            (game, seat)
            for session in records.latest_of_yatzy(_RECENT_GAMES)
            if isinstance(game := session.game, yatzy.Game) and rules in (None, game.rules)
            for seat, computer in enumerate(session.computers)
            if computer is None
        ]
    except DiceError as error:
        complain(f"your own games are left out: {error}")
        return []


def _ask(terminal: Terminal, puzzle: yatzy.Puzzle) -> yatzy.MoveVerdict | None:
    """Sets a puzzle and returns the verdict on its answer, or None after a skip or a hint.

    Raises:
        EOFError: The player has left.
    """
    position, hinted = puzzle.position, False
    terminal.show(draw_sheet(position, Names([YOU]), width()))
    left = counted(position.rolls_left, "roll")
    terminal.say(f"Dice {spaced(position.dice)} with {left} left ({position.rules.name}).")
    while (line := terminal.ask("Your move> ")) is not None:
        if line.strip().lower() == "skip":
            terminal.say(_best_move(yatzy.judge_move(position, puzzle.tempting).decision))
            return None
        try:
            match parse(line, position.rules):
                case Command("quit"):
                    break
                case Command("" | "help"):
                    terminal.say(_HELP)
                case Command("rules"):
                    terminal.show(describe_rules(position.rules, width=width()))
                case Command("hint" | "why" as verb, words=words):
                    terminal.show((advice.hint if verb == "hint" else advice.why)(position, words))
                    hinted = True
                case _:
                    verdict = yatzy.judge_move(position, advice.read_move(line, position))
                    terminal.say(
                        _feedback(verdict) + when(hinted, " After a hint it is not scored.")
                    )
                    return None if hinted else verdict
        except DiceError as error:
            terminal.warn(advice.with_row_names(error_message(error), position.rules))
    raise EOFError


def _feedback(verdict: yatzy.MoveVerdict) -> str:
    decision = verdict.decision
    if verdict.kind == "fine":
        return "Right: that is too close to the best to tell." if decision.loss else "Right."
    return f"That gives up {tilde(decision.exact)}{decision.loss:.2f}. {_best_move(decision)}"


def _best_move(decision: yatzy.Decision) -> str:
    best, other = (move_words(m, decision.position) for m in (decision.best, decision.move))
    return f"Best is {best}. Compared with {other}: {reason(decision)}."


def _score(answers: list[yatzy.MoveVerdict]) -> str:
    right = sum(answer.kind == "fine" for answer in answers)
    loss = sum(answer.decision.loss for answer in answers)
    mark = tilde(all(answer.decision.exact for answer in answers))
    return (
        f"{right} of {len(answers)} right. You gave up {mark}{loss:.2f} points,"
        f" {mark}{loss / len(answers):.2f} a position."
    )
