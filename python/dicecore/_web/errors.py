"""Turning every failure into a status and a `DiceError`'s JSON."""

from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from .. import DiceError
from .._files import error_text
from .._text import plain

# Any other `DiceError` is about what the client asked for, and gets 400.
_STATUS = {
    "foreign_request": 403,
    "no_such_game": 404,
    "stale_revision": 409,
    "game_in_use": 409,
    "request_too_large": 413,
    "invalid_request": 422,
    "unusable_records": 503,
    "unusable_settings": 503,
    "unusable_folder": 503,
}
HANDLED = (DiceError, OSError, RequestValidationError, HTTPException)


def error_response(error: DiceError) -> JSONResponse:
    """The reply to a request that failed with this error."""
    return JSONResponse(error.to_dict(), _STATUS.get(error.code, 400))


async def handle(request: Request, error: Exception) -> JSONResponse:
    """FastAPI's handler for the exceptions in `HANDLED`."""
    match error:
        case DiceError():
            return error_response(error)
        case RequestValidationError():
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"]))
            message = plain(f"{place}: {problem['msg']}"[:300])
            if isinstance(error.body, bytes):
                message = "send the body as JSON, with the header Content-Type: application/json"
            return error_response(DiceError(message, code="invalid_request"))
        case HTTPException():
            body = {"code": HTTPStatus(error.status_code).name.lower(), "message": error.detail}
            return JSONResponse(body, error.status_code, error.headers)
        case _:
            return error_response(DiceError(plain(error_text(error)), code="unusable_folder"))
