"""The commands.

To add one, give it a line in `COMMANDS`, a module of the same name in this folder, and a row in
docs/commands.md. The module defines `declare(parser)`, which adds the command's flags, and
`run(arguments)`, which may return an exit status. `solve.py` is a short example.

Only the command that is run gets imported, so `hint` never waits for numpy or SQLite.
"""

from typing import NamedTuple


class Help(NamedTuple):
    """What `--help` says about a command."""

    summary: str
    example: str


COMMANDS = {
    "play": Help("play Yatzy or Drop Dead", "--level hard --first computer"),
    "web": Help("play in your browser", "--port 8000"),
    "hint": Help("the best move for your dice", "11666 --rolls-left 2 --card fours=12"),
    "solve": Help("the average score of best play", "--rules scandinavian"),
    "odds": Help("exact odds and charts", "drop-dead --simulate 1e5"),
    "simulate": Help("play many games", "--level hard --seed 1"),
    "match": Help("play one level against another", "champion expert"),
    "review": Help("tell luck from skill in a game", "game.json"),
    "train": Help("practise on your own mistakes", "--count 5"),
    "export": Help("compile rules for the WebAssembly package", "--rules yacht"),
    "roll": Help("print or save rolls", "1e6 --output rolls.npy"),
    "audit": Help("test that the dice are fair", "--seed 42"),
    "verify": Help("check every roll of a game", "game.json"),
    "records": Help("your games, records and progress", "--export last"),
    "settings": Help("show or change settings", "level hard"),
    "cache": Help("list or delete the solved tables on disk", "clear"),
}
