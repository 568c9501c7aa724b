"""Advice for a position, hints during a game, and the review after it."""

from .. import DiceError, IllegalMoveError, dropdead, yatzy
from .._store.hints import hint_data
from .._store.session import Session
from .._store.wording import move_words
from .._text import when
from ..yatzy.text import label
from . import games
from .models import AdviceRequest, Data, Hint, HintRequest, Mistake, PlayerReview, Review

_MISTAKES_SHOWN = 3


class Adviser:
    """Answers as `dicecore hint --json` does.

    Once a game is solved, advice takes less time than handing the request to a thread. So it holds
    on to the presets' solvers, and answers from those at once.
    """

    def __init__(self) -> None:
        self._solvers: dict[yatzy.Rules, yatzy.Solver] = {}

    def at_once(self, request: AdviceRequest) -> Data | None:
        """The answer for a preset's position code, unless it would mean a wait."""
        if not _is_preset_code(request):
            return None
        position = _position(request)
        solver = self._solvers.get(position.rules)
        return hint_data(_check_has_moves(position), solver) if solver else None

    def solving(self, request: AdviceRequest) -> Data:
        """The answer for any position, which may have to be solved first."""
        position = _position(request)
        if _is_preset_code(request):
            whole_game = yatzy.solve(position.rules, exact=False)
            # An estimate gives way to exact tables as the card fills, so it cannot serve all.
            if whole_game.exact:
                self._solvers[position.rules] = whole_game
        return hint_data(position, _solver_for(position))


def _is_preset_code(request: AdviceRequest) -> bool:
    return isinstance(request.position, str) and request.rules is None


def _position(request: AdviceRequest) -> yatzy.Position:
    data = request.position
    named = {"preset": request.rules} if isinstance(request.rules, str) else request.rules
    rules = None if named is None else yatzy.Rules.from_dict(named)
    if isinstance(data, str):
        return yatzy.Position.from_code(data, rules=rules)
    if rules is not None and isinstance(cards := data.get("cards"), list):
        # This gives the rules to the cards that name none, and refuses a card that names others.
        cards = [yatzy.Card.from_dict(card, rules=rules).to_dict() for card in cards[:9]]
        data = data | {"cards": cards}
    return yatzy.Position.from_dict(data)


def _solver_for(position: yatzy.Position) -> yatzy.Solver:
    return yatzy.solve(card=_check_has_moves(position).card, exact=False)


def _check_has_moves(position: yatzy.Position) -> yatzy.Position:
    if position.over:
        raise IllegalMoveError("the game is over", code="game_over")
    if not position.dice:
        raise IllegalMoveError("roll the dice first", code="not_rolled")
    return position


def hint(game_id: str, request: HintRequest) -> Hint:
    """The best move now. The game is saved as hinted before the hint is given."""
    session, file = games.load_revision(game_id, request.revision)
    position = session.game.position
    if isinstance(position, yatzy.Position):
        answer = _yatzy_hint(position, why=request.why)
    else:
        answer = _drop_dead_hint(position)
    if not session.hinted:
        with games.locked(file, game_id, request.revision) as session:
            session.hinted = True
            file.write(session, plays_on=False)
    return answer


def _yatzy_hint(position: yatzy.Position, *, why: bool) -> Hint:
    solver = _solver_for(position)
    best, *others = solver.advise(position)
    reason = None
    if why and others:
        comparison = solver.compare(position)
        other = move_words(comparison.other.move, position)
        reason = f"Compared with the next best move, {other}: {comparison}."
        if not comparison.loss:
            reason = f"It is just as good to {other}."
    elif why:
        reason = "There is no other move."
    total = f"{when(not solver.exact, '~')}{best.expected:.1f}"
    text = f"{move_words(best.move, position).capitalize()}, for an expected total of {total}."
    return Hint(move=dict(best.to_dict()), text=text, why=reason, exact=solver.exact)


def _drop_dead_hint(position: dropdead.Position) -> Hint:
    if not position.can_bank:
        raise IllegalMoveError("there is no choice to make now", code="cannot_bank")
    advice = dropdead.advise_win(position)
    text = "Bank." if advice.should_bank else "Throw again."
    if len(position.totals) > 1:
        about = when(not advice.exact, "~")
        text += f" Your chance of winning is {about}{advice.bank:.1%} if you bank,"
        text += f" and {about}{advice.throw:.1%} if you throw."
    return Hint(move={"bank": advice.should_bank}, text=text, why=None, exact=advice.exact)


def review(session: Session) -> Review:
    """Luck, loss and the people's costliest mistakes."""
    game = session.game
    if not isinstance(game, yatzy.Game):
        raise DiceError("only a game of Yatzy has a review", code="wrong_game")
    if not game.final:
        raise IllegalMoveError("a review waits until the game is finished", code="game_not_over")
    judgement = yatzy.judge(game)
    players = [
        PlayerReview(
            name=verdict.player,
            total=verdict.review.total,
            expected=verdict.review.expected,
            luck=verdict.luck,
            loss=verdict.loss,
            gambled=verdict.gambled,
            level=verdict.level,
            exact=verdict.exact,
            mistakes=[] if computer else list(map(_mistake, verdict.mistakes[:_MISTAKES_SHOWN])),
        )
        for verdict, computer in zip(judgement.verdicts, session.computers, strict=True)
    ]
    return Review(players=players, rounds=[dict(chances.to_dict()) for chances in judgement.rounds])


def _mistake(decision: yatzy.Decision) -> Mistake:
    position = decision.position
    return Mistake(
        turn=decision.turn,
        dice=list(position.dice),
        rolls_left=position.rolls_left,
        open_rows=[label(row) for row in position.card.open_rows],
        code=position.code,
        played=move_words(decision.move, position),
        best=move_words(decision.best, position),
        loss=decision.loss,
        reason=str(decision.reason()),
        exact=decision.exact,
    )
