"""`web`: the board in a browser."""

from ... import DiceError
from ..._checks import check_int
from ..._store.home import home
from ..arguments import Arguments, Parser
from ..flags import declare_rules, read_rules

_PORT = 8626


def declare(parser: Parser) -> None:
    parser.number("--port", f"the port on 127.0.0.1; 0 picks a free one (default: {_PORT})")
    parser.flag("--no-browser", "do not open the board in a browser")
    declare_rules(parser)


def run(arguments: Arguments) -> None:
    port = _PORT if arguments.port is None else check_int("--port", arguments.port, 0, 2**16 - 1)
    rules = None if arguments.rules is None else read_rules(arguments.rules)
    # A missing home folder is reported now, rather than on every request.
    home()
    try:
        from ..._web.server import serve
    except ModuleNotFoundError as error:
        message = f"the board needs {error.name}: run pip install '.[web]' in dicecore's folder"
        raise DiceError(message, code="missing_extra") from None
    serve(port, rules, open_browser=not arguments.no_browser)
