"""`train`: positions to answer, each scored by what the answer gives up."""

from itertools import islice

from ... import DiceError, yatzy
from ..._store import records
from ..arguments import Arguments, Parser
from ..flags import declare_rules, declare_seed, rules_named
from ..output import declare_json, progress, report
from ..play.terminal import Terminal
from ..refusals import within
from ..streams import complain
from ..tables import Tables, declare_tables, is_quick
from ..text import counted, plain, spaced, when
from ..wording import card_table, move_named, move_words

_MOST_POSITIONS = 10_000
_RECENT_GAMES = 5
_HELP = "Answer as in a game: keep 6 6, reroll 1 3, or a row's name. Or type skip or quit."


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.number("--count", "how many positions", 10)
    parser.flag("--fresh", "leave out the mistakes of your own games")
    declare_rules(parser)
    declare_seed(parser)
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Asks positions until they run out or the player leaves; `--json` only lists them."""
    count = within("--count", arguments.count, 1, _MOST_POSITIONS)
    rules, tables = rules_named(arguments.rules), Tables(arguments)
    tables.solver(rules)
    games = [] if arguments.fresh else _own_games(rules, only=arguments.rules is not None)
    with progress("Choosing") as draw:
        winning = all(tables.affords_champion(game) for game, _ in games)
        puzzles = yatzy.practice(games, rules, seed=arguments.seed, winning=winning, progress=draw)
    if arguments.json:
        report(arguments, {"puzzles": [puzzle.to_dict() for puzzle in islice(puzzles, count)]})
        return
    terminal, losses = Terminal(), []
    terminal.say(f"Find the best move for a high score. {_HELP}")
    for number in range(1, count + 1):
        with progress("Choosing"):
            puzzle = next(puzzles, None)
        if puzzle is None:
            terminal.say("Under these rules the obvious move is always right.")
            break
        terminal.show()
        terminal.say(f"{number} of {count}{when(puzzle.is_own, ', from a game of yours')}", "bold")
        try:
            answer = _ask(terminal, puzzle)
        except EOFError:
            break
        terminal.say(_mark(puzzle, answer))
        losses += [] if answer is None else [answer.loss]
    if losses:
        terminal.show()
        terminal.say(
            f"{losses.count(0)} of {len(losses)} best. You gave up {sum(losses):.2f} points,"
            f" {sum(losses) / len(losses):.2f} a position.",
            "bold",
        )


def _own_games(rules: yatzy.Rules, *, only: bool) -> list[tuple[yatzy.Game, int]]:
    """The people's seats in the latest games under these rules, or any that are quick to solve."""
    try:
        return [
            (game, seat)
            for session in records.latest_of_yatzy(_RECENT_GAMES)
            if isinstance(game := session.game, yatzy.Game)
            and (game.rules == rules or (not only and is_quick(game.rules)))
            for seat, computer in enumerate(session.computers)
            if computer is None
        ]
    except DiceError as error:
        complain(plain(f"your own games are left out: {error}"))
        return []


def _ask(terminal: Terminal, puzzle: yatzy.Puzzle) -> yatzy.Advice | None:
    """The player's move with its cost, or None for a skip. Leaving is an `EOFError`."""
    position = puzzle.position
    terminal.show(card_table(position))
    left = counted(position.rolls_left, "roll")
    terminal.say(f"Dice {spaced(position.dice)} with {left} left ({position.rules.name}).")
    while (line := terminal.ask("Your move> ")) is not None:
        match line.strip().lower():
            case "quit" | "exit" | "q":
                break
            case "skip":
                return None
            case "" | "help" | "?":
                terminal.say(_HELP)
            case _:
                try:
                    return puzzle.answer(move_named(line, position))
                except DiceError as error:
                    terminal.say(str(error), "yellow")
    raise EOFError


def _mark(puzzle: yatzy.Puzzle, answer: yatzy.Advice | None) -> str:
    position = puzzle.position
    if answer is not None and not answer.loss:
        return "Right: that is best."
    best = move_words(puzzle.best.move, position)
    cost = "" if answer is None else f"That gives up {answer.loss:.2f}. "
    if not is_quick(position.rules, position.card):
        return f"{cost}Best is {best}."
    move = puzzle.tempting if answer is None else answer.move
    with progress("Explaining") as draw:
        solver = yatzy.solve(position.rules, card=position.card)
        gains = solver.compare(
            position.card, position.dice, position.rolls_left, move, progress=draw
        )
    return f"{cost}Best is {best}. Against {move_words(move, position)}, it gains: {gains}."
