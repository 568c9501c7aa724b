"""Grading a game: each player's mistakes, gambles and level, and the chances of winning."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple, TypedDict

from ..._checks import Job, Progress, check_bool, check_type, job
from ..._display import html
from ..._display.json_data import fields_dict
from ..._errors import OverBudgetError
from ..._old_pickles.judgements import upgrade_judgement_state, upgrade_verdict_state
from ..._public import public
from ..._text import when
from .._game import Game
from .._players.levels import Level
from .._players.winning import win_outlook
from .decision import Decision, DecisionDict, mistakes_html, share_reasons
from .grading import grade
from .move_verdict import judge_decision
from .review import Luck, Review, review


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
    exact: bool


class RoundChancesDict(TypedDict):
    """A `RoundChances` as plain data."""

    round: int
    shares: list[float]
    exact: bool


class JudgementDict(TypedDict):
    """A `Judgement` as plain data."""

    verdicts: list[VerdictDict]
    chances: list[list[float]]
    rounds: list[RoundChancesDict]
    not_followed: str | None
    luckiest: int | None


@public
@dataclass(frozen=True)
class Verdict:
    """How well one player played. The `review`'s loss is split into `loss` and `gambled`.

    Attributes:
        review: The player's `review`.
        mistakes: The moves that gave up points for nothing, costliest first.
        gambles: The moves that gave up points for a better chance of winning, in order of play.
        moves: The number of moves judged. A move with no alternative is not counted.
        unjudged_turns: The number of turns that a stand-in played, or that were not typed in full.
        level: The level that the play was most like, or None if fewer than 15 moves were judged.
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
        """The points given up by the mistakes, and by losses too small to be sure of."""
        return math.fsum(d.loss for d in self.review.decisions if d not in self.gambles)

    @property
    def gambled(self) -> float:
        """The points given up by the gambles."""
        return math.fsum(decision.loss for decision in self.gambles)

    @property
    def luck(self) -> float:
        """The points that the dice gave above or below the average."""
        return self.review.luck

    @property
    def exact(self) -> bool:
        """False if the luck or any loss comes from an estimate."""
        return self.review.exact

    def to_dict(self) -> VerdictDict:
        """The verdict as plain JSON data, without its `review`."""
        return fields_dict(self, VerdictDict)

    def _repr_html_(self) -> str:
        return _verdicts_html([self]) + mistakes_html(self.mistakes)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgrade_verdict_state(state, Luck))


@public
class RoundChances(NamedTuple):
    """Each player's chance of winning after a round, as `win_chances` gives them.

    Round 0 is the start of the game. Unless `exact` is true, the `shares` are estimates.
    """

    round: int
    shares: tuple[float, ...]
    exact: bool

    def to_dict(self) -> RoundChancesDict:
        """The chances as plain JSON data."""
        return fields_dict(self, RoundChancesDict)


@public
@dataclass(frozen=True)
class Judgement:
    """The result of `judge`.

    Attributes:
        verdicts: One for each player.
        chances: Each player's chance of winning, at the start and after each turn. Most are
            estimates. It is empty in a game for one, or if the chances were not followed.
        not_followed: If the chances could not be computed, why not. No move is then a gamble.
        rounds: The chances at the start and after each round.
    """

    verdicts: tuple[Verdict, ...]
    chances: tuple[tuple[float, ...], ...] = field(repr=False)
    not_followed: str | None
    rounds: tuple[RoundChances, ...] = field(default=(), repr=False)

    @property
    def luckiest(self) -> int | None:
        """The index of the luckiest player, or None if nobody was lucky or there is no rival."""
        luck = {seat: v.luck for seat, v in enumerate(self.verdicts) if v.review.rolls}
        if len(luck) < 2:
            return None
        first, second, *_ = sorted(luck, key=lambda seat: -luck[seat])
        return first if luck[first] > max(luck[second], 0) else None

    def to_dict(self) -> JudgementDict:
        """The judgement as plain JSON data."""
        return fields_dict(self, JudgementDict)

    def _repr_html_(self) -> str:
        return _verdicts_html(self.verdicts)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgrade_judgement_state(state, RoundChances))


def judge(
    game: Game,
    *,
    winning: bool = True,
    exact: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Judgement:
    """Finds each player's mistakes and level, and follows the chances of winning through the game.

    It judges the moves that `review` lists, each as `judge_move` would.

    Args:
        game: A finished or unfinished game.
        winning: Whether to allow for playing to win, if there is an opponent. If the tables for
            that would exceed the memory budget, the result says so and goes by points alone.
        exact: Solves large rules exactly, as in `review`.

    Raises:
        OverBudgetError: The table for a `review` would exceed `dicecore.memory_budget()`.
    """
    check_type(game, Game)
    winning = check_bool("winning", winning) and len(game.players) > 1
    work = job(threads, progress)
    reviewing = work.stage(0, 2) if winning else work
    reviews = review(game, exact=exact, threads=threads, progress=reviewing.progress)
    quiet, not_followed = job(work.threads), None
    if winning:
        try:
            turns = _chances_by_turn(game, work.stage(1, 2))
            verdicts = _verdicts(game, reviews, True, quiet)
        except OverBudgetError as error:
            not_followed = str(error)
    if not winning or not_followed:
        turns, verdicts = [], _verdicts(game, reviews, False, quiet)
    work.finish()
    last_of_each_round = {turn.round: turn for turn in turns}.values()
    chances = tuple(turn.shares for turn in turns)
    return Judgement(verdicts, chances, not_followed, tuple(last_of_each_round))


def _chances_by_turn(game: Game, work: Job) -> list[RoundChances]:
    """The chances at the start, and after each turn or resignation."""
    ends = [event for event in game.history if event.kind in ("write", "resign")]
    positions = [game._opening, *(event.position for event in ends)]
    # Players who start with different cards are in different turns. The furthest sets the round.
    rounds = accumulate((event.turn for event in ends), max, initial=0)
    turns = []
    for number, (round_number, position) in enumerate(zip(rounds, positions, strict=True)):
        progress = work.stage(number, len(positions)).progress
        outlook = win_outlook(position, threads=work.threads, progress=progress)
        turns.append(RoundChances(round_number, outlook.shares, outlook.exact))
    return turns


def _verdicts(
    game: Game, reviews: Sequence[Review], winning: bool, work: Job
) -> tuple[Verdict, ...]:
    return tuple(_verdict(game, seat, played, winning, work) for seat, played in enumerate(reviews))


def _verdict(game: Game, seat: int, played: Review, winning: bool, work: Job) -> Verdict:
    judged = [
        judge_decision(decision, winning, work)
        for decision in played.decisions
        if len(decision.position.moves) > 1
    ]
    share_reasons([move.decision for move in judged if move.kind != "fine"])
    mistakes = [move.decision for move in judged if move.kind == "mistake"]
    turns = {e.turn for e in game.history if e.kind == "write" and e.player == seat}
    return Verdict(
        played,
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.loss)),
        gambles=tuple(move.decision for move in judged if move.kind == "gamble"),
        moves=len(judged),
        unjudged_turns=len(turns - {decision.turn for decision in played.decisions}),
        level=grade(judged, winning, work),
    )


def _verdicts_html(verdicts: Sequence[Verdict]) -> str:
    lines = [
        (
            *(v.player, f"{v.review.total:.1f}", f"{v.luck:+.1f}", f"{v.loss:.1f}"),
            *(len(v.mistakes), len(v.gambles), v.level.title() if v.level else ""),
        )
        for v in verdicts
    ]
    heading = ("", "Total", "Luck", "Loss", "Mistakes", "Gambles", "Played like")
    return html.table(lines, heading, when(not all(v.exact for v in verdicts), "Estimated"))
