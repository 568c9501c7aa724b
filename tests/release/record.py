"""Records the installed version as a release that later ones must keep to.

Run it once for each release, as `python -m release.record` in tests/.
"""

import contextlib
import json
import os
import pickle
import tempfile
from collections.abc import Hashable
from pathlib import Path

import dicecore
from dicecore import yatzy
from release import interface
from release.values import seen, used, values
from support import DATA

_COMPUTED = (dicecore.Audit, dicecore.ChiSquare, dicecore.Distribution, yatzy.Chance)


def record(folder):
    pickles = {name: pickle.dumps(value) for name, value in values().items()}
    house = yatzy.load_rules(DATA / "release-0.1.0" / "house.toml")
    records = {
        "names": interface.names(),
        "flags": {command: interface.flags(command) for command in interface.COMMANDS.split()},
        "json": {call: interface.json_shape(call) for call in interface.JSON_CALLS},
        "values": {name: _value_record(data) for name, data in pickles.items()},
        "house": {
            "seen": seen(house),
            "used": used(house),
            "mean": yatzy.solve(house).expected(),
            "dumped": house.to_dict(),
        },
    }
    folder.mkdir(exist_ok=True)
    with (folder / "values.pickle").open("xb") as file:
        pickle.dump(pickles, file)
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        home = Path(scratch, "home")
        os.environ["DICECORE_HOME"] = str(home)
        interface.furnish(home)
        record(DATA / f"release-{dicecore.__version__}")
