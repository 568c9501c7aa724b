"""The routes. Any work that can be slow runs on a thread, as FastAPI does for plain functions."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic_core import to_json

from .. import __version__, yatzy
from .._store import database, records, saves
from . import advice, errors, games, models
from .guard import Guard
from .preferences import Preferences
from .views import state_of

_STATIC = Path(__file__).parent / "static"
_LATEST_GAMES = 10


def create_app(rules: yatzy.Rules | None = None) -> FastAPI:
    """The page and its API. `rules` are those of `--rules`."""
    preferences, adviser = Preferences(rules), advice.Adviser()
    app = FastAPI(
        title="dicecore",
        version=__version__,
        # FastAPI's own documentation pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        responses={status: {"model": models.Error} for status in ("4XX", 503)},
        exception_handlers=dict.fromkeys(errors.HANDLED, errors.handle),
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard)

    @app.get("/api/version")
    async def version() -> dict[str, str]:
        """The version of dicecore. Use it to see whether the server is up."""
        return {"version": __version__}

    @app.post("/api/advice", response_model=models.Advice)
    async def advise(request: models.AdviceRequest) -> Response:
        """Every move in a Yatzy position, best first. It needs no game."""
        answer = adviser.at_once(request) or await run_in_threadpool(adviser.solving, request)
        # Checking the library's answer against the model would take longer than finding it,
        # and so would writing its numbers with the standard library's JSON encoder.
        return Response(to_json(answer), media_type="application/json")

    @app.get("/api/settings")
    def get_settings() -> models.Settings:
        """The settings, which the console shares."""
        return preferences.shown()

    @app.patch("/api/settings")
    def change_settings(request: models.SettingsChange) -> models.Settings:
        """Changes some of the settings."""
        preferences.change(request)
        return preferences.shown()

    @app.get("/api/games")
    def unfinished_games() -> models.Unfinished:
        """The unfinished games, newest first."""
        warnings: list[str] = []
        found = [game._asdict() for game in saves.unfinished(warnings.append)]
        return models.Unfinished(games=found, warnings=warnings)

    @app.post("/api/games", status_code=201)
    def new_game(request: models.NewGame) -> models.State:
        """Starts a game. Other unfinished games stay as they are."""
        return state_of(games.start(preferences.new_session(request)))

    @app.get("/api/games/{id}")
    def get_game(id: str) -> models.State:
        """A game, finished or not."""
        session, file = games.load(id)
        return state_of(session, is_recorded=file is None)

    @app.post("/api/games/{id}/actions")
    def act(id: str, request: models.Action) -> models.State:
        """Makes a move. The status is 409 if the revision is stale or a console has the game."""
        return state_of(games.play(id, request), is_recorded=request.action == "finish")

    @app.post("/api/games/{id}/hint")
    def hint(id: str, request: models.HintRequest) -> models.Hint:
        """The best move for the player whose turn it is."""
        return advice.hint(id, request)

    @app.get("/api/games/{id}/review")
    def review(id: str) -> models.Review:
        """Luck, loss and mistakes in a finished game of Yatzy."""
        return advice.review(games.load(id)[0])

    @app.post("/api/games/{id}/rematch", status_code=201)
    def rematch(id: str) -> models.State:
        """Starts a game with the same players and rules."""
        return state_of(games.start(games.load(id)[0].rematch()))

    @app.get("/api/records")
    def get_records() -> models.Records:
        """Each person's wins and losses, and the latest finished games."""
        with database.reading() as stored:
            return models.Records(
                records=[standing._asdict() for standing in records.standings_in(stored)],
                games=[game._asdict() for game in records.finished_in(stored, _LATEST_GAMES)],
            )

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    # Windows may register .js as plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app
