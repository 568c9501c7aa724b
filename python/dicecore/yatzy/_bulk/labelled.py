"""Positions from seeded play, labelled with what best play makes of them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._checks import Job, Progress, check_int, job
from ..._dice.stream import DiceStream, check_games
from ..._errors import DiceError
from ..._public import public
from ..._tables.cache import CACHE
from .._cards.actions import action_count
from .._cards.batch import Batch
from .._cards.card import Card
from .._players.levels import Level
from .._players.player import Player, PlayerLike, as_player
from .._players.solver import start_card
from .._rules import Rules, RulesLike
from .lockstep import Lockstep
from .playing import piece_size

MAX_POSITIONS = 10**9


@public
@dataclass(frozen=True, eq=False)
class LabelledPositions(Batch):
    """A `Batch` with labels, in order of play, one game after another.

    Its `filled`, `upper`, `armed`, `saved_rolls`, `total`, `dice`, `rolls_left`, `legal`, `points`,
    `rival` and `rules` are those of any batch.

    Attributes:
        values: `(n, actions)`: the expected points to come after each; minus infinity if illegal.
        best: `(n,)`: Expert's action.
        is_best: `(n, actions)`: that action and all that tie with it.
        played: `(n,)`: the action that the player chose.
        game: `(n,)`: the game's number. Split by it, since a game's positions are alike.
        seed: The seed, given or drawn.
    """

    values: NDArray[np.float64]
    best: NDArray[np.int64]
    is_best: NDArray[np.bool_]
    played: NDArray[np.int64]
    game: NDArray[np.uint64]
    seed: int = field(repr=False)


def labelled_positions(
    count: int,
    player: PlayerLike = Level.EXPERT,
    rules: RulesLike = "standard",
    *,
    seed: int | None = None,
    start: int = 0,
    card: Card | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> LabelledPositions:
    """The first positions that a player meets in the games of `simulate`, with exact labels.

    Under the standard rules each takes about 650 bytes.

    >>> data = labelled_positions(1000, "easy", "yacht", seed=1)
    >>> data.values.shape, data.move(0, data.best[0])
    ((1000, 43), Keep(faces=(4, 4, 4)))

    Args:
        count: How many positions.
        player: Whose games they come from. The labels are always those of best play.
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        seed: Fixes the dice. Without one it is drawn, and the result tells it.
        start: The first game's number.
        card: The card that every game starts from.
        threads: By default, every core.
        progress: Told the share done, now and then.

    Returns:
        The positions and their labels, as arrays.

    Raises:
        OverBudgetError: The arrays or the solved game are past `dicecore.memory_budget()`.
        IllegalMoveError: The player makes an illegal move.
        DiceError: The card is full or under other rules, or a number is out of range.
    """
    count, player = check_int("count", count, 1, MAX_POSITIONS), as_player(player)
    card, seed, work = start_card(rules, card), DiceStream(seed).seed, job(threads, progress)
    if not card.open_rows:
        raise DiceError("the card is full, so there is no move", code="card_full", parameter="card")
    CACHE.make_room(f"{count:,} labelled positions", count * _bytes_for_each(card.rules))
    arrays: dict[str, NDArray[Any]] = {}
    done = 0
    while done < count:
        enough = -(-(count - done) // len(card.open_rows))
        numbers = check_games("games", min(enough, piece_size([player], searched=True)), start)
        piece = _label(Lockstep.dealt(card, seed, numbers), player, count - done, job(work.threads))
        for name, array in piece.items():
            if name not in arrays:
                arrays[name] = np.empty((count, *array.shape[1:]), array.dtype)
            arrays[name][done : done + len(array)] = array
        done, start = done + len(piece["game"]), numbers.stop
        if progress:
            progress(done / count)
    return LabelledPositions(**arrays, rival=None, rules=card.rules, seed=seed)


def _label(games: Lockstep, player: Player, most: int, work: Job) -> dict[str, NDArray[Any]]:
    steps = [
        vars(games.batch(places, seat))
        | {
            "played": actions,
            "game": games.numbers[places],
            "records": games.native.records(places, seat),
        }
        for seat, places, actions in games.play_out([player], work)
    ]
    order = np.concatenate([step["game"] for step in steps]).argsort(kind="stable")[:most]
    arrays = {
        name: np.concatenate([step[name] for step in steps])[order]
        for name, first in steps[0].items()
        if isinstance(first, np.ndarray)
    }
    labels = games.evaluate(arrays.pop("records"), work)
    best = labels.best.astype(np.int64)
    return arrays | {"values": labels.values, "best": best, "is_best": labels.is_best}


def _bytes_for_each(rules: Rules) -> int:
    numbers = action_count(rules) + len(rules.rows) + rules.dice + 7
    flags = 2 * action_count(rules) + len(rules.rows) + 1
    return 8 * numbers + flags
