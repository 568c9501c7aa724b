"""`export`: rules compiled for the WebAssembly package."""

import json

from ... import yatzy
from ..arguments import Arguments, Parser
from ..flags import declare_rules, read_rules


def declare(parser: Parser) -> None:
    declare_rules(parser)
    parser.flag("--json", "changes nothing, since the output is always JSON")


def run(arguments: Arguments) -> None:
    print(json.dumps(yatzy.export_rules(read_rules(arguments.rules)), separators=(",", ":")))
