from ._events import Event as Event, EventDict as EventDict, ViewDict as ViewDict
from ._game import Game as Game
from ._odds.distributions import distribution as distribution, turns_to_reach as turns_to_reach
from ._odds.means import (
    bank_from as bank_from,
    clean_chance as clean_chance,
    expected as expected,
    expected_clean_throws as expected_clean_throws,
    expected_throws as expected_throws,
    points_by_dice as points_by_dice,
)
from ._odds.simulate import Scores as Scores, simulate as simulate
from ._position import Position as Position, PositionDict as PositionDict
from ._rules import (
    Handicap as Handicap,
    Rules as Rules,
    Throw as Throw,
    Tie as Tie,
    score_turn as score_turn,
)
from ._winning.advice import (
    WinAdvice as WinAdvice,
    WinAdviceDict as WinAdviceDict,
    advise_win as advise_win,
)
from ._winning.chances import (
    WinChance as WinChance,
    WinChanceDict as WinChanceDict,
    win_chances as win_chances,
)
from ._winning.choice import should_bank as should_bank
