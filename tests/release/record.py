"""Records samples from the installed version, for every later one to be tested against.

Run it once for each release, in tests/: `python -m release.record COMMIT`. Only the latest release
needs its names.json, flags.json, json.json and seeds.json, so delete those of the one before.
"""

import contextlib
import json
import os
import pickle
import sys
import tempfile
from collections.abc import Hashable
from pathlib import Path

import dicecore
from dicecore import yatzy
from release import files, interface
from release.values import seen, used, values
from support import DATA, run, typed_game

_COMPUTED = (dicecore.Audit, dicecore.ChiSquare, dicecore.Distribution, yatzy.Chance)


def record(folder):
    folder.mkdir()
    pickles = {name: pickle.dumps(value) for name, value in values().items()}
    (folder / "values.pickle").write_bytes(pickle.dumps(pickles))
    records = {
        "names": interface.names(),
        "flags": {command: interface.flags(command) for command in interface.COMMANDS.split()},
        "json": {call: interface.json_shape(call) for call in interface.JSON_CALLS},
        "values": {name: _value_record(data) for name, data in pickles.items()},
        "games": {name: _game_record(game) for name, game in files.games().items()},
        "tables": {name: _table_record(folder, name) for name in files.house_rules()},
        "seeds": files.seeded_results(),
        "home": _home_record(folder / "home"),
    }
    for name, data in records.items():
        lines = (f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in data.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _value_record(data):
    value = pickle.loads(data)
    equal = (
        isinstance(value, Hashable)
        and not isinstance(value, yatzy.Evaluation)
        and value == pickle.loads(data)
    )
    # The last digits of computed figures are not promised.
    exact = equal and not isinstance(value, _COMPUTED)
    return {"equal": exact, "seen": seen(value), "used": seen(used(value))}


def _game_record(game):
    return {
        "save": game.to_json(),
        "code": game.position.code,
        "position": game.position.to_dict(),
        "fingerprint": game.position.card.rules.fingerprint,
    }


def _table_record(folder, name):
    solver = yatzy.solve(files.house_rules()[name])
    solver.save(folder / f"{name}.table")
    return solver.expected()


def _home_record(home):
    """Plays at the console, to leave a finished game, two unfinished ones and settings."""
    os.environ["DICECORE_HOME"] = str(home)
    Path("paid.toml").write_text('preset = "generala"\nfirst_roll = { generala = 10 }\n')
    lines, _ = typed_game("expert", "easy", rules=yatzy.load_rules("paid.toml"))
    run("settings", "rules", "paid.toml")
    run("settings", "level", "easy")
    run("play", "--seed", 1, lines=lines)
    run("play", "--seed", 2, lines=["", "quit"])
    run("play", "drop-dead", "--hold", "--seed", 42, lines=["", "quit"])
    return {call: json.loads(run(call, "--json").stdout) for call in ("records", "settings")}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        home = Path(scratch, "home")
        os.environ["DICECORE_HOME"] = str(home)
        interface.furnish(home)
        record(DATA / f"release-{sys.argv[1]}")
