"""A fair review: what was a mistake, what was a sound gamble, and what cannot be told."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TypedDict

from ..._checks import Job, Progress, check_bool, check_type, job
from ..._display import html as _html
from ..._errors import InvalidRulesError, OverBudgetError
from ..._public import public
from .._cards.moves import Chance, Move, Write
from .._cards.position import Position
from .._game import Game
from .._players.champion import advise_win
from .._players.levels import Level, computer, prepare
from .._players.solver import solve
from .._players.winning import win_chances, win_outlook
from .review import Decision, DecisionDict, Review, first_cards, mistakes_html, review

# About five turns. Fewer moves say more about the dice than about the player.
_FEWEST_MOVES = 15
# Chances of winning are worked out in single precision.
_ROUNDING = 1e-6
_STRONGEST_FIRST = (Level.EXPERT, Level.HARD, Level.MEDIUM, Level.EASY, Level.BEGINNER)


class VerdictDict(TypedDict):
    """A `Verdict` as plain data."""

    player: str
    level: str | None
    moves: int
    unjudged_turns: int
    luck: float
    loss: float
    gambled: float
    mistakes: list[DecisionDict]
    gambles: list[DecisionDict]


class JudgementDict(TypedDict):
    """A `Judgement` as plain data."""

    verdicts: list[VerdictDict]
    chances: list[list[float]]
    not_followed: str | None
    luckiest: int | None


@public
@dataclass(frozen=True)
class Verdict:
    """How one player played: `review.total == review.expected + luck - loss - gambled`.

    Args:
        review: The plain review, which measures every move against best play for the mean.
        mistakes: The judged moves that gave up points for nothing, costliest first.
        gambles: Those that gave up points but were right for winning, in the order of play.
        moves: How many moves were judged. A move with no alternative is not.
        unjudged_turns: The turns that a stand-in played, or of which too little was typed.
        level: The level that the play was like; None from fewer than 15 moves.
    """

    review: Review
    mistakes: tuple[Decision, ...] = field(repr=False)
    gambles: tuple[Decision, ...] = field(repr=False)
    moves: int
    unjudged_turns: int
    level: Level | None

    @property
    def player(self) -> str:
        """The player's name."""
        return self.review.player

    @property
    def loss(self) -> float:
        """The points that the mistakes gave up."""
        return math.fsum(decision.loss for decision in self.mistakes)

    @property
    def gambled(self) -> float:
        """The points that the gambles gave up."""
        return math.fsum(decision.loss for decision in self.gambles)

    @property
    def luck(self) -> float:
        """What the dice gave above or below the average, and all that unjudged turns did."""
        charged = (decision.loss for decision in self.mistakes + self.gambles)
        return self.review.luck - (self.review.loss - math.fsum(charged))

    def to_dict(self) -> VerdictDict:
        """The verdict as plain JSON data, without its `review`."""
        return {
            "player": self.player,
            "level": None if self.level is None else self.level.value,
            "moves": self.moves,
            "unjudged_turns": self.unjudged_turns,
            "luck": self.luck,
            "loss": self.loss,
            "gambled": self.gambled,
            "mistakes": [decision.to_dict() for decision in self.mistakes],
            "gambles": [decision.to_dict() for decision in self.gambles],
        }

    def _repr_html_(self) -> str:
        return _verdicts_html([self]) + mistakes_html(self.mistakes)


@public
@dataclass(frozen=True)
class Judgement:
    """A game, judged fairly.

    Args:
        verdicts: One for each player.
        chances: Each player's chance of winning, at the start and after each turn. There are none
            in a game for one, or where they were not followed.
        not_followed: Why the chances could not be worked out, if so. No move is a gamble then.
    """

    verdicts: tuple[Verdict, ...]
    chances: tuple[tuple[float, ...], ...] = field(repr=False)
    not_followed: str | None

    @property
    def luckiest(self) -> int | None:
        """The index of the player with the best luck, if it was good and better than another's."""
        lucks = {seat: v.luck for seat, v in enumerate(self.verdicts) if v.review.rolls}
        best, *others = sorted(lucks, key=lambda seat: -lucks[seat]) or [0]
        return best if others and lucks[best] > max(lucks[others[0]], 0) else None

    def to_dict(self) -> JudgementDict:
        """The judgement as plain JSON data."""
        return {
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
            "chances": [list(shares) for shares in self.chances],
            "not_followed": self.not_followed,
            "luckiest": self.luckiest,
        }

    def _repr_html_(self) -> str:
        return _verdicts_html(self.verdicts)


def judge(
    game: Game,
    *,
    winning: bool = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Judgement:
    """Finds each player's mistakes and level, and follows the chance of winning through the game.

    With real dice, a turn that was written after one roll is not judged, since only its final dice
    may have been typed. Nor is one given by `write_points`, or a stand-in's move.

    Args:
        game: A finished or unfinished game.
        winning: Whether to follow the chance of winning, in a game with an opponent. That takes
            Champion's tables, which are gigabytes for a whole game of Maxi. Where they are
            refused, the result says so and goes by points.
        threads: By default, every core.
        progress: Is told the share done, from 0 to 1.

    Returns:
        A verdict for each player, and the chances.

    Raises:
        OverBudgetError: Even the table for a `review` is past `dicecore.memory_budget()`.
    """
    work = job(threads, progress)
    follows = check_bool("winning", winning) & (len(check_type(game, Game).players) > 1)
    reviews = review(game, threads=threads, progress=work.stage(0, 1 + follows).progress)
    try:
        chances = _chances(game, work.stage(1, 2)) if follows else ()
        judgement = Judgement(_verdicts(game, reviews, follows), chances, None)
    except (InvalidRulesError, OverBudgetError) as refusal:
        judgement = Judgement(_verdicts(game, reviews, False), (), str(refusal))
    work.finish()
    return judgement


def _chances(game: Game, work: Job) -> tuple[tuple[float, ...], ...]:
    opening = game._opening
    in_play = [card for seat, card in enumerate(opening.cards) if seat not in opening.out]
    cards = [card for card in first_cards(game) if card in in_play]
    for number, card in enumerate(cards):
        progress = work.stage(number, len(cards)).progress
        prepare(Level.CHAMPION, card=card, threads=work.threads, progress=progress)
    ends = (event.position for event in game.history if event.kind in ("write", "resign"))
    return tuple(win_chances(position, threads=work.threads) for position in (opening, *ends))


def _verdicts(game: Game, reviews: Sequence[Review], for_winning: bool) -> tuple[Verdict, ...]:
    return tuple(_verdict(game, seat, played, for_winning) for seat, played in enumerate(reviews))


def _verdict(game: Game, seat: int, played: Review, for_winning: bool) -> Verdict:
    seen = [d for d in played.decisions if not (game.real_dice and _is_written_at_once(d))]
    judged = [decision for decision in seen if len(decision.position.moves) > 1]
    gambles = [d for d in judged if d.loss and for_winning and _is_gamble(d)]
    mistakes = sorted((d for d in judged if d.loss and d not in gambles), key=lambda d: -d.loss)
    turns = {e.turn for e in game.history if e.kind == "write" and e.player == seat}
    level = None
    if len(judged) >= _FEWEST_MOVES:
        is_champion = for_winning and not mistakes and all(map(_is_best_for_winning, judged))
        level = Level.CHAMPION if is_champion else _nearest_level(judged, mistakes)
    unjudged_turns = len(turns - {decision.turn for decision in seen})
    return Verdict(played, tuple(mistakes), tuple(gambles), len(judged), unjudged_turns, level)


def _is_written_at_once(decision: Decision) -> bool:
    now = decision.position
    rerolls = now.rules.rolls - 1 + now.card.saved_rolls
    return isinstance(decision.move, Write) and now.rolls_left == rerolls > 0


def _rankings(position: Position) -> tuple[Sequence[Chance], ...]:
    """The advice for winning that a player can have followed: the best known, and Champion's."""
    return win_outlook(position).moves, advise_win(position)


def _chance_of(move: Move, ranking: Sequence[Chance]) -> float:
    return next(option.probability for option in ranking if option.move == move)


def _is_gamble(decision: Decision) -> bool:
    """Whether the move is advised for winning, or wins more often than the best for the mean."""
    return any(
        decision.move == ranking[0].move
        or _chance_of(decision.move, ranking) > _chance_of(decision.best, ranking) + _ROUNDING
        for ranking in _rankings(decision.position)
    )


def _is_best_for_winning(decision: Decision) -> bool:
    return any(
        _chance_of(decision.move, ranking) >= ranking[0].probability
        for ranking in _rankings(decision.position)
    )


def _nearest_level(judged: Sequence[Decision], mistakes: Sequence[Decision]) -> Level:
    """The level that would have given up most nearly as much, in the very same positions."""
    solver, losses = solve(card=judged[0].position.card), dict.fromkeys(_STRONGEST_FIRST, 0.0)
    for now in (decision.position for decision in judged):
        options = solver.advise(now.card, now.dice, now.rolls_left)
        for level in losses:
            move = computer(level).choose(now)
            losses[level] += next(option.loss for option in options if option.move == move)
    # In one game a weaker level can chance to lose less, but more loss must never grade higher.
    marks = dict(zip(losses, accumulate(losses.values(), max), strict=True))
    loss = math.fsum(mistake.loss for mistake in mistakes)
    if loss > marks[Level.BEGINNER]:
        return Level.BEGINNER
    return min(marks, key=lambda level: abs(marks[level] - loss))


def _verdicts_html(verdicts: Sequence[Verdict]) -> str:
    lines = [
        (
            *(v.player, f"{v.review.total:.1f}", f"{v.luck:+.1f}", f"{v.loss:.1f}"),
            *(len(v.mistakes), len(v.gambles), v.level.title() if v.level else ""),
        )
        for v in verdicts
    ]
    return _html.table(lines, ("", "Total", "Luck", "Loss", "Mistakes", "Gambles", "Played like"))
