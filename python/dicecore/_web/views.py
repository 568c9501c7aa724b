"""A game as the page shows it, so that the page needs to know no rules."""

from .. import dropdead, yatzy
from .._store import records
from .._store.rule_names import rules_name
from .._store.session import Session
from .._store.wording import describe_variant, outcome
from ..yatzy import text
from .games import revision_of
from .models import Result, SheetLine, State


def state_of(session: Session, *, is_recorded: bool = False) -> State:
    """The reply to every request about a game."""
    game, position = session.game, session.game.position
    is_yatzy = isinstance(game, yatzy.Game)
    return State(
        id=session.id,
        revision=revision_of(session),
        game=dict(game.view()),
        rules_name=rules_name(game),
        rules_text=(_yatzy_paragraphs if is_yatzy else describe_variant)(position.rules),
        computers=list(session.computers),
        computer_to_move=session.computer_to_move is not None,
        can_undo=session.can_undo,
        commitment=game.commitment,
        sheet=_sheet(position) if is_yatzy else [],
        note=text.joker_note(position) if is_yatzy else "",
        result=_result(session) if is_recorded else None,
    )


def _yatzy_paragraphs(rules: yatzy.Rules) -> list[str]:
    # At this width a paragraph is one line. The other lines are a table of the rows, which the
    # page builds from the sheet instead.
    lines = text.describe_rules(rules, width=10_000).splitlines()
    turn, *bonuses = (line for line in lines if line.endswith("."))
    goal = "When every row is filled, the highest total wins."
    return [f"{turn.removeprefix(f'Rules: {rules.name}. ')} {goal}", *bonuses]


def _sheet(position: yatzy.Position) -> list[list[SheetLine]]:
    rules, rows = position.rules, iter(position.rules.rows)

    def line_of(line: text.Line) -> SheetLine:
        row = None if line.is_sum else next(rows)
        return SheetLine(
            label=line.label,
            row=row,
            help=text.describe_row(row, rules) if row else "",
            cells=[None if cell == "." else cell for cell in line.cells],
            offer=line.offer or None,
        )

    upper, lower = map(list, text.sheet(position))
    # The text sheet has this line only once it is earned, which would make the page's card jump.
    if rules.extra_yatzy and not any(card.extra_yatzys for card in position.cards):
        lower.insert(-1, text.Line("Extra Yatzys", (".",) * len(position.cards), is_sum=True))
    return [[line_of(line) for line in half] for half in (upper, lower)]


def _result(session: Session) -> Result:
    game = session.game
    seed = game.reveal()
    payouts = game.payouts if isinstance(game, dropdead.Game) and game.pot else ()
    return Result(
        outcome=outcome(game),
        # As text, because JavaScript's numbers cannot hold it.
        seed=None if seed is None else hex(seed),
        unranked=session.unranked,
        best_rounds=session.best_rounds,
        payouts=[float(payout) for payout in payouts],
        standings=[standing._asdict() for standing in records.standings_of(session).values()],
    )
