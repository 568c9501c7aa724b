"""`cache`: the solved tables that are kept on disk."""

from contextlib import suppress

from ..._display.layout import table
from ..._files import remove_abandoned_drafts
from ..._store import tables
from ..._store.home import cache_folder
from ..._tables.budget import show_size
from ..._text import counted, plain
from ..arguments import Arguments, Parser
from ..flags import choice
from ..output import declare_json, report


def declare(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", default="list", help="list (the default) or clear")
    parser.flag("--clear", "the same as clear: delete them all")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    action = choice("action", arguments.action, ("list", "clear"))
    clear, folder, sizes = action == "clear" or bool(arguments.clear), str(cache_folder()), {}
    for path in tables.files():
        # Another console may replace a table at any moment.
        with suppress(FileNotFoundError):
            sizes[path.name] = path.stat().st_size
            if clear:
                path.unlink()
    if clear:
        remove_abandoned_drafts(cache_folder())
    found = [{"file": name, "bytes": size} for name, size in sizes.items()]
    summary = f"{counted(len(sizes), 'table')} ({show_size(sum(sizes.values()))})"
    heading = f"Deleted {summary} from" if clear else f"{summary} in"
    report(
        arguments,
        {"folder": folder, "tables": found, "cleared": clear},
        f"{heading if sizes else 'No tables are kept in'}\n{plain(folder)}",
        table((plain(name), show_size(size)) for name, size in sizes.items()),
    )
