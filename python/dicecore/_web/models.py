"""The JSON of requests and replies. FastAPI checks it, and builds /openapi.json from it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from .._store.session import COMPUTER
from .._store.wording import YOU

Data = dict[str, Any]


class _Request(BaseModel):
    # A misspelt key is an error, and nothing is converted: "3" is not a number.
    model_config = ConfigDict(extra="forbid", strict=True)


class AdviceRequest(_Request):
    """A Yatzy position with dice on the table."""

    position: str | Data = Field(
        description="A position's code, or its `to_dict()`",
        examples=["standard.ca277Nacaaaaaaa.yziQT"],
    )
    rules: str | Data | None = Field(None, description="A preset's name, or rules as a dict")


class SettingsChange(_Request):
    """The settings to change, each to one of its `choices`."""

    level: str | None = None
    rules: str | None = None
    first: str | None = None
    pace: str | None = None


class NewGame(_Request):
    """A game to start. What is left out comes from the settings."""

    kind: Literal["yatzy", "drop-dead"] = "yatzy"
    players: list[str] = Field(
        [YOU, COMPUTER], max_length=100, description="Names. `computer` or a level is a computer."
    )
    rules: str | Data | None = Field(None, description="A dict or, for Yatzy, a name")
    level: str | None = None
    first: str | None = None


class Action(_Request):
    """One step in a game.

    `step` plays the computer's next one. Once the game is over, `finish` reveals its seed and
    records it, after which nothing can be undone.
    """

    revision: str = Field(description="The `revision` of the state that this answers")
    action: Literal["roll", "hold", "write", "undo", "bank", "step", "resign", "finish"]
    faces: list[int] = Field([], description="For `hold`: all the faces to keep")
    row: str = Field("", description="For `write`")


class HintRequest(_Request):
    """A request for a hint, which marks the game as played with hints."""

    revision: str
    why: bool = False


class Error(BaseModel):
    """What went wrong. Further keys give details."""

    code: str
    message: str


class RankedMove(BaseModel):
    """A move, which has `keep` or `write`, with its expected final total and what it gives up."""

    keep: list[int] | None = None
    write: str | None = None
    expected: float
    loss: float


class Advice(BaseModel):
    """Every legal move, best first. If `exact` is false, the figures are estimates."""

    moves: list[RankedMove]
    code: str
    exact: bool


class Hint(BaseModel):
    """The best move, as data and in words."""

    move: Data
    text: str
    why: str | None
    exact: bool


class Settings(BaseModel):
    """The settings, and the values that each may take."""

    values: dict[str, str]
    choices: dict[str, list[str]]
    pause: float = Field(description="The seconds between the computer's steps")
    drop_dead: Data = Field(description="The default rules of Drop Dead")
    warning: str | None


class SheetLine(BaseModel):
    """A line of the Yatzy score sheet. `row` is null for a sum, and a cell is null while open."""

    label: str
    row: str | None
    help: str
    cells: list[str | None]
    offer: str | None = Field(description="What the dice would score here")


class Result(BaseModel):
    """The end of a game that is in the records."""

    outcome: str
    seed: str | None
    unranked: str | None
    best_rounds: list[int | None]
    payouts: list[float]
    standings: list[Data]


class State(BaseModel):
    """All that the page shows of a game."""

    id: str
    revision: str
    game: Data = Field(description="The library's `view()` of the game")
    rules_name: str
    rules_text: list[str]
    computers: list[str | None]
    computer_to_move: bool
    can_undo: bool
    commitment: str | None
    sheet: list[list[SheetLine]] = Field(description="In Yatzy, the upper and the lower half")
    note: str
    result: Result | None


class Mistake(BaseModel):
    """A costly move, with the position in which it was made."""

    turn: int
    dice: list[int]
    rolls_left: int
    open_rows: list[str]
    code: str
    played: str
    best: str
    loss: float
    reason: str
    exact: bool


class PlayerReview(BaseModel):
    """One player's total, which is `expected + luck - loss - gambled`."""

    name: str
    total: float
    expected: float
    luck: float
    loss: float
    gambled: float
    level: str | None
    exact: bool
    mistakes: list[Mistake] = Field(description="A person's costliest few")


class Review(BaseModel):
    """Luck and skill in a finished game of Yatzy."""

    players: list[PlayerReview]
    rounds: list[Data] = Field(description="The chances of winning after each round")


class Records(BaseModel):
    """As in `dicecore records --json`, with only the latest finished games."""

    records: list[Data]
    games: list[Data]


class Unfinished(BaseModel):
    """The games in which somebody has rolled, and a warning for each damaged save."""

    games: list[Data]
    warnings: list[str]
