"""Yatzy against the computer, in a browser: `python examples/web/server.py`.

Each request loads a game from SQLite, acts on it and stores it again. A save holds the seed, so
the page is only ever sent the game's view.
"""

import argparse
import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse

from dicecore import DiceError, yatzy
from dicecore.yatzy import text

PERSON, COMPUTER = 0, 1
MAX_MOVE_BYTES = 500

app = FastAPI(title="Yatzy", docs_url=None, redoc_url=None)


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """Takes the write lock before reading, so that two requests at once lose no move."""
    with closing(sqlite3.connect(app.state.database, timeout=60)) as database, database:
        database.execute("BEGIN IMMEDIATE")
        database.execute("CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, save TEXT)")
        yield database


@contextmanager
def stored(game_id: str, mover: int | None = None) -> Iterator[yatzy.Game]:
    """A game, which is stored again unless something is refused. It must be `mover`'s turn."""
    with transaction() as database:
        found = database.execute("SELECT save FROM games WHERE id = ?", [game_id]).fetchone()
        if found is None:
            raise DiceError("there is no such game", code="no_such_game")
        game = yatzy.Game.from_json(found[0])
        if mover not in (None, game.position.player) and not game.over:
            raise DiceError("it is the other player's turn", code="not_your_turn")
        yield game
        if game.over:
            game.reveal()
        database.execute("UPDATE games SET save = ? WHERE id = ?", [game.to_json(), game_id])


def can_undo(game: yatzy.Game) -> bool:
    return game.can_undo and game.history[-1].player == PERSON


def shown(game: yatzy.Game) -> dict[str, Any]:
    """What the page may know. The commitment lets it check the seed that it gets at the end."""
    return {
        **game.view(),
        "labels": {row: text.label(row) for row in game.rules.rows},
        "can_undo": can_undo(game),
        "commitment": game.commitment,
        "seed": f"{game.reveal():#x}" if game.final else None,
    }


async def sent_move(request: Request) -> yatzy.Move:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_MOVE_BYTES:
            raise DiceError("that is too long for a move", code="too_large")
    try:
        data = json.loads(body)
    except ValueError:
        raise DiceError("a move is sent as JSON", code="unreadable_input") from None
    return yatzy.move_from_dict(data)


@app.exception_handler(DiceError)
def refuse(request: Request, error: DiceError) -> JSONResponse:
    return JSONResponse(error.to_dict(), 404 if error.code == "no_such_game" else 400)


@app.get("/")
def page() -> FileResponse:
    return FileResponse(Path(__file__).with_name("index.html"))


@app.post("/games")
def new_game(name: str, level: str) -> dict[str, str]:
    # The computer is named for its level, which is all that must be remembered of it.
    game = yatzy.Game([name, yatzy.computer(level).level.title()])
    yatzy.prepare(level)
    game_id = secrets.token_urlsafe(16)
    with transaction() as database:
        database.execute("INSERT INTO games VALUES (?, ?)", [game_id, game.to_json()])
    return {"id": game_id}


@app.get("/games/{game_id}")
def view(game_id: str) -> dict[str, Any]:
    with stored(game_id) as game:
        return shown(game)


@app.get("/games/{game_id}/hint")
def hint(game_id: str) -> dict[str, Any]:
    with stored(game_id, PERSON) as game:
        now = game.position
    if not now.dice:
        raise DiceError("roll the dice first", code="not_rolled")
    return {**yatzy.solve(now.rules).advise(now.card, now.dice, now.rolls_left)[0].to_dict()}


@app.post("/games/{game_id}/roll")
def roll(game_id: str) -> dict[str, Any]:
    with stored(game_id, PERSON) as game:
        game.roll()
    return shown(game)


@app.post("/games/{game_id}/move")
def move(game_id: str, move: Annotated[yatzy.Move, Depends(sent_move)]) -> dict[str, Any]:
    with stored(game_id, PERSON) as game:
        game.play(move)
    return shown(game)


@app.post("/games/{game_id}/undo")
def undo(game_id: str) -> dict[str, Any]:
    with stored(game_id) as game:
        if game.can_undo and not can_undo(game):
            raise DiceError("the computer's moves cannot be undone", code="nothing_to_undo")
        game.undo()
    return shown(game)


@app.post("/games/{game_id}/computer")
def computer(game_id: str) -> dict[str, Any]:
    with stored(game_id, COMPUTER) as game:
        game.play_turn(game.players[COMPUTER])
    return shown(game)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Yatzy against the computer, in a browser.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", default="games.sqlite3")
    arguments = parser.parse_args()
    app.state.database = arguments.database
    uvicorn.run(app, host="127.0.0.1", port=arguments.port)
