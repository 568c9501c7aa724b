"""Positions from seeded play, each labelled with the value of every action."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._checks import Job, Progress, check_int, job
from ..._dice.stream import DiceStream, check_games
from ..._errors import DiceError
from ..._public import public
from .._cards.actions import action_count
from .._cards.arrays import evaluate
from .._cards.batch import Batch
from .._cards.card import Card
from .._engine.tables import build_before
from .._players.levels import Level
from .._players.player import Player, PlayerLike, as_player, start_for, tables_for
from .._players.solver import Solver
from .._rules import RulesLike
from .lockstep import Lockstep
from .pieces import piece_size
from .simulate import reference_solver, reference_tables

MAX_POSITIONS = 10**9

# Games are played and labelled this many at a time, which bounds the working memory.
_GAMES_AT_A_TIME = 256
_BYTES_PER_STEP = 3000


@public
@dataclass(frozen=True, eq=False)
class LabelledPositions(Batch):
    """A `Batch` with labels, in order of play, one game after another.

    Attributes:
        values: `(n, actions)`: the expected points to come after each; minus infinity if illegal.
        best: `(n,)`: the best action.
        is_best: `(n, actions)`: that action and all that tie with it.
        played: `(n,)`: the action that the player chose.
        game: `(n,)`: the game's number. Split by it, since a game's positions are alike.
        seed: The seed that was given, or else the one that was drawn.
        exact: Whether the labels are exact, rather than estimates.
    """

    values: NDArray[np.float64]
    best: NDArray[np.int64]
    is_best: NDArray[np.bool_]
    played: NDArray[np.int64]
    game: NDArray[np.uint64]
    seed: int = field(repr=False)
    exact: bool = True


def labelled_positions(
    count: int,
    player: PlayerLike = Level.EXPERT,
    rules: RulesLike | None = None,
    *,
    seed: int | None = None,
    start: int = 0,
    card: Card | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> LabelledPositions:
    """The first `count` positions that a player meets in the games of `simulate`, with labels.

    The labels come from `solve(card=card, exact=False)`, or from the player if it is a `Solver`.
    The other arguments are those of `simulate`. A standard position takes about 650 bytes.

    >>> data = labelled_positions(1000, "easy", "yacht", seed=1)
    >>> data.values.shape, data.move(0, data.best[0])
    ((1000, 43), Keep(faces=(4, 4, 4)))

    Raises:
        OverBudgetError: The arrays and tables do not fit in `dicecore.memory_budget()`.
        IllegalMoveError: The player makes an illegal move.
        DiceError: The card is full or under other rules, or a number is out of range.
    """
    count, player = check_int("count", count, 1, MAX_POSITIONS), as_player(player)
    card, seed = start_for([player], rules, card), DiceStream(seed).seed
    if not (turns := len(card.open_rows)):
        raise DiceError("the card is full, so there is no move", code="card_full", parameter="card")
    # Every turn has at least one position, so `count / turns` games are always enough.
    most_games = min(-(-count // turns), _GAMES_AT_A_TIME, piece_size([player], searched=True))
    check_games("games", most_games, start)
    work = build_before(
        reference_tables(player, card) + tables_for([player], card),
        job(threads, progress),
        f"labelling {count:,} positions",
        _bytes_needed(count, most_games, card),
    )
    reference, quiet = reference_solver(player, card, work), job(work.threads)
    arrays: dict[str, NDArray[Any]] = {}
    done = 0
    while done < count:
        numbers = check_games("games", min(-(-(count - done) // turns), most_games), start)
        piece = _label(Lockstep.dealt(card, seed, numbers), player, reference, count - done, quiet)
        stop = done + len(piece["game"])
        while piece:
            name, array = piece.popitem()
            if name not in arrays:
                arrays[name] = np.empty((count, *array.shape[1:]), array.dtype)
            arrays[name][done:stop] = array
        done, start = stop, numbers.stop
        if work.progress:
            work.progress(done / count)
    return LabelledPositions(
        **arrays, rival=None, rules=card.rules, seed=seed, exact=reference.exact
    )


def _label(
    games: Lockstep, player: Player, reference: Solver, most: int, work: Job
) -> dict[str, NDArray[Any]]:
    """Plays some games, and returns the array fields of `LabelledPositions` for them."""
    steps = [
        vars(games.batch(indices, seat))
        | {
            "played": actions,
            "game": games.numbers[indices],
            "records": games.native.records(indices, seat),
        }
        for seat, indices, actions in games.play_out([player], work)
    ]
    order = np.concatenate([step["game"] for step in steps]).argsort(kind="stable")[:most]
    arrays = {
        name: np.concatenate([step[name] for step in steps])[order]
        for name, first in steps[0].items()
        if isinstance(first, np.ndarray)
    }
    del steps
    labels = evaluate(reference._expert, games.rules, arrays.pop("records"), work)
    best = labels.best.astype(np.int64)
    return arrays | {"values": labels.values, "best": best, "is_best": labels.is_best}


def _bytes_needed(count: int, games_at_a_time: int, card: Card) -> int:
    """An upper bound on the memory for the result and for making it."""
    rules = card.rules
    numbers = action_count(rules) + len(rules.rows) + rules.dice + 7
    flags = 2 * action_count(rules) + len(rules.rows) + 1
    per_position = 8 * numbers + flags
    moves_per_game = len(card.open_rows) * rules.rolls + card.saved_rolls
    # A piece's positions are held twice more while they are sorted and labelled. Each step also
    # makes a dozen small arrays, and for some players a step is just one move.
    working = games_at_a_time * moves_per_game * (2 * per_position + _BYTES_PER_STEP)
    return count * per_position + working
