"""All that takes a solved table at a game of Yatzy: the computers, hints and the coach."""

from contextlib import suppress

from ... import BaseGame, DiceError, IllegalMoveError, OverBudgetError, UnreadableInputError, yatzy
from ..._store import trend
from ..._store.session import Session
from .. import wording
from ..flags import playing_alone
from ..output import progress, prose
from ..tables import Tables, is_quick
from ..text import quoted

# The coach lets smaller losses pass.
_COSTLY = 1.0


def prepare(session: Session, tables: Tables) -> None:
    """Makes the tables of the computers and the coach, so that no move waits or is refused."""
    position: yatzy.Position = session.game.position
    playing = _cards_in_play(position)
    needs: dict[tuple[yatzy.Level, yatzy.Card], None] = {}
    for seat, card in playing.items():
        if name := session.computers[seat]:
            level = yatzy.Level(name)
            level = playing_alone(level) if len(position.cards) == 1 else level
            cards = playing.values() if level is yatzy.Level.CHAMPION else [card]
            needs |= {(level, card): None for card in cards}
        elif session.coach:
            needs[yatzy.Level.EXPERT, card] = None
    tables.allow_champion(card for level, card in needs if level is yatzy.Level.CHAMPION)
    # The largest tables go first: a refusal is then prompt, and they may cover the rest.
    strength = list(yatzy.Level).index
    for level, card in sorted(needs, key=lambda need: (-strength(need[0]), len(need[1].points))):
        tables.prepare(level, position.rules, card)


def hint(position: yatzy.Position, words: str, tables: Tables) -> str:
    """The best moves for the mean, or for `win`."""
    check_rolled(position)
    if not words:
        return wording.advice_table(_advice(position, tables)[: wording.SHOWN_MOVES], position)
    if words.lower() != "win":
        message = f"type hint or hint win, not hint {quoted(words)}"
        raise UnreadableInputError(message, code="unexpected_words")
    if len(position.cards) == 1:
        raise DiceError("there is nobody to beat in a game for one", code="no_rivals")
    # Saved rolls are refused below, at once, so no table is fetched for them.
    cards = [] if position.rules.saved_rolls else list(_cards_in_play(position).values())
    tables.allow_champion(cards)
    for card in cards:
        if not is_quick(position.rules, card):
            tables.prepare(yatzy.Level.CHAMPION, position.rules, card)
    with progress("Working out the chances") as draw:
        outlook = yatzy.win_outlook(position, progress=draw)
    moves = wording.chance_table(outlook.moves[: wording.SHOWN_MOVES], position, "Chance to win")
    return f"{moves}\n{prose(wording.exactness(outlook.exact))}"


def why(position: yatzy.Position, words: str, tables: Tables) -> str:
    """Where the best move gains on the one that the words name, or else on the next best."""
    check_rolled(position)
    move = wording.move_named(words, position) if words else None
    card, dice, rolls_left = position.card, position.dice, position.rolls_left
    solver = tables.solver(position.rules, card)
    with progress("Explaining") as draw:
        return wording.why(solver.compare(card, dice, rolls_left, move, progress=draw), position)


def coaching(session: Session, position: yatzy.Position, move: yatzy.Move, tables: Tables) -> str:
    """A word on a move that gives up points; nothing for a sound one."""
    advice = _advice(position, tables)
    loss = next(option.loss for option in advice if option.move == move)
    if loss < _COSTLY:
        return ""
    best = wording.move_words(advice[0].move, position)
    if len(position.cards) > 1:
        quick = all(is_quick(position.rules, card) for card in position.cards)
        is_gamble = None
        if quick or yatzy.Level.CHAMPION in session.computers:
            is_gamble = _is_gamble(session.game, position, move)
        if is_gamble:
            return f"Coach: a fair gamble. It gives up {loss:.1f} points, but wins more often."
        if is_gamble is None:
            return f"Coach: that gave up {loss:.1f} points. For points alone, best was {best}."
    return f"Coach: that gave up {loss:.1f} points. Best was {best}."


def note_losses(session: Session, number: int, tables: Tables) -> None:
    """Records what the moves of a finished game gave up, unless people would wait for a solve."""
    game = session.game
    has_solved = session.hinted or session.coach or any(session.computers)
    if has_solved and isinstance(game, yatzy.Game) and tables.holds(game.rules):
        with suppress(OverBudgetError):
            trend.note_losses(number, yatzy.review(game))


def _is_gamble(game: BaseGame, position: yatzy.Position, move: yatzy.Move) -> bool | None:
    """What a review would say of this one move; None if it cannot follow the chance of winning."""
    trial = yatzy.Game(game.players, seed=0, start=position)
    trial.play(move)
    with progress("The coach is thinking") as draw:
        judgement = yatzy.judge(trial, progress=draw)
    return None if judgement.not_followed else bool(judgement.verdicts[position.player].gambles)


def _cards_in_play(position: yatzy.Position) -> dict[int, yatzy.Card]:
    """By seat, the cards that have turns to come."""
    cards = enumerate(() if position.over else position.cards)
    return {seat: card for seat, card in cards if card.open_rows and seat not in position.out}


def _advice(position: yatzy.Position, tables: Tables) -> list[yatzy.Advice]:
    solver = tables.solver(position.rules, position.card)
    return solver.advise(position.card, position.dice, position.rolls_left)


def check_rolled(position: yatzy.Position) -> None:
    """Refuses a position with no dice on the table."""
    if not position.dice:
        raise IllegalMoveError("roll the dice first", code="not_rolled")
