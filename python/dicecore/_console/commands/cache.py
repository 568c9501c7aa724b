"""`cache`: the solved tables that are kept on disk."""

from contextlib import suppress

from .. import tables
from ..arguments import Arguments, Parser
from ..output import declare_json, report
from ..refusals import choice
from ..text import counted, plain, size, table

_ACTIONS = ("list", "clear")


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("action", nargs="?", default="list", help="list (the default) or clear")
    parser.flag("--clear", "the same as clear: delete them all")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Lists the tables, or deletes them."""
    clear = choice("action", arguments.action, _ACTIONS) == "clear" or bool(arguments.clear)
    folder, sizes = tables.folder(), {}
    for path in sorted(folder.glob(f"*{tables.SUFFIX}")):
        # Another console may replace a table at any moment.
        with suppress(FileNotFoundError):
            sizes[path.name] = path.stat().st_size
            if clear:
                path.unlink()
    found = [{"file": name, "bytes": count} for name, count in sizes.items()]
    summary = f"{counted(len(sizes), 'table')} ({size(sum(sizes.values()))})"
    heading = f"Deleted {summary} from" if clear else f"{summary} in"
    report(
        arguments,
        {"folder": str(folder), "tables": found, "cleared": clear},
        f"{heading if sizes else 'No tables are kept in'}\n{plain(str(folder))}",
        table((plain(name), size(count)) for name, count in sizes.items()),
    )
