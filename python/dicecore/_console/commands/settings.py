"""`settings`: what is remembered between games."""

from ..._store import settings
from ..._text import listed
from ..arguments import Arguments, Parser
from ..flags import choice
from ..output import declare_json, report
from ..setting_words import settings_table, typed_setting


def declare(parser: Parser) -> None:
    parser.add_argument("name", nargs="?", help=listed(settings.NAMES, "or"))
    parser.add_argument("value", nargs="?", help="its new value")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    if arguments.name is not None:
        choice("setting", arguments.name, settings.NAMES)
    if arguments.value is None:
        current = settings.load()
    else:
        current = settings.change(**typed_setting(arguments.name, arguments.value))
    report(arguments, current.to_dict(), settings_table(current))
