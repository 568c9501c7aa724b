"""Keeping other web sites, and oversized requests, away from the API."""

import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .. import DiceError
from .errors import error_response

MAX_BODY_BYTES = 256 * 1024

# Any port is allowed, so that the board also works through an SSH tunnel.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_REPLY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


class Guard:
    """ASGI middleware that checks a request before the app sees it, and adds security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_REPLY_HEADERS]
            await send(message)

        try:
            _check_sender(Headers(scope=scope))
            unread = [await _whole_request(receive)]
        except DiceError as error:
            return await error_response(error)(scope, receive, send_with_headers)

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_with_headers)


def _check_sender(headers: Headers) -> None:
    # A page on another site can send requests to this address, and then its Origin gives it away.
    # If it points its own domain name here instead (DNS rebinding), the Host does.
    host = headers.get("host", "")
    if not _LOCAL_HOST.fullmatch(host):
        raise DiceError("the Host must be 127.0.0.1 or localhost", code="foreign_request")
    if headers.get("origin") not in (None, f"http://{host}"):
        raise DiceError("pages from other sites may not use this API", code="foreign_request")


async def _whole_request(receive: Receive) -> Message:
    """The request as one message. Bytes are counted, since a chunked body declares no length."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            text = f"the request is past the limit of {MAX_BODY_BYTES:,} bytes"
            raise DiceError(text, code="request_too_large", limit=MAX_BODY_BYTES)
        if not message.get("more_body"):
            return {"type": "http.request", "body": bytes(body)}
    return message
