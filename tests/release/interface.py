"""The public interface as plain data: names, signatures, flags and the shapes of `--json`."""

import contextlib
import dataclasses
import enum
import importlib
import inspect
import io
import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np

from dicecore._console.main import main
from support import DATA

MODULES = [
    "dicecore",
    "dicecore.dropdead",
    "dicecore.yatzy",
    "dicecore.yatzy.gym",
    "dicecore.yatzy.text",
]
COMMANDS = (
    "play hint solve odds simulate match review train roll audit verify records settings cache"
)
# Between them, these reach every key that a command prints.
JSON_CALLS = [
    "hint 11666 --rolls-left 2 --card fours=12,yacht=50 --rules yacht --all",
    "hint 11666 --rules yacht --target 20 --card ones=1,twos=2,threes=3,fours=4,fives=5",
    "solve --rules yacht --card ones=1,twos=2,threes=3,fours=4,fives=5 --target 20 --threads 1",
    "odds 11666 --rolls-left 2",
    "odds yatzy --rules yacht --level easy --against expert --simulate 20 --seed 1",
    "odds drop-dead --dice 3 --killers 1,6 --mud --rounds 2 --turns 2 --simulate 20 --seed 1",
    "odds drop-dead --dice 2 --hold --target 20",
    "simulate easy --games 20 --start 5 --rules yacht --seed 1 --remove-luck --threads 1",
    "simulate drop-dead --games 20 --seed 1 --dice 3 --killers 1,6 --mud",
    "match easy expert --games 20 --start 5 --rules yacht --seed 1 --threads 1",
    "review yatzy-format-1.json",
    "review yatzy-format-1.json --all",
    "train --rules yacht --seed 1",
    "hint 11666 --rules yacht --why --rival ones=1",
    "cache",
    "roll 2 --seed 1 --game 2 --start 3",
    "roll --count 2 --seed 1 --output rolls.npy --force",
    "audit --rolls 100000 --seed 1 --game 2",
    "verify yatzy-format-1.json",
    "verify drop-dead-format-1.json",
    "records",
    "records --export 1",
    "records --export last --output game.json --force",
    "settings level hard",
]


def exports():
    """Each exported object, by its full name."""
    modules = map(importlib.import_module, MODULES)
    return {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}


def members(cls):
    """The public members that dicecore, and not a library, gives a class."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("dicecore")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    return sorted(name for name in names if not name.startswith("_"))


def names():
    """What a program can rely on, for each public name."""
    found = {}
    for name, value in exports().items():
        found[name] = _promise(value)
        if isinstance(value, type):
            found |= {
                f"{name}.{part}": _promise(getattr(value, part, None)) for part in members(value)
            }
    return found


def _promise(value):
    if isinstance(value, enum.Enum):
        return {"value": value.value}
    if isinstance(value, tuple):
        return {"value": list(value)}
    if isinstance(value, type):
        public = {*map(id, exports().values()), id(ValueError), id(tuple), id(str)}
        promise = {
            "bases": {base.__name__: True for base in value.__mro__[1:] if id(base) in public}
        }
        if issubclass(value, tuple):
            promise["fields"] = list(value._fields)
        if not issubclass(value, enum.Enum | Exception | dict | np.ndarray):
            promise["parameters"] = _parameters(value)
        return promise
    return {"parameters": _parameters(value)} if inspect.isroutine(value) else {}


def _parameters(function):
    found = {}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        promise = found[parameter.name] = {}
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            promise["gathers"] = parameter.kind.name
            continue
        if parameter.kind is not parameter.KEYWORD_ONLY:
            promise["place"] = place
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            promise["by_name"] = True
        if parameter.default is not parameter.empty:
            promise["default"] = json.loads(json.dumps(parameter.default, default=repr))
    return found


def flags(command):
    """The flags in a command's help, and whether each takes a value."""
    listed = re.findall(r"^ +(?:-\w, )?(--[\w-]+)( \S)?", printed(f"{command} --help"), re.M)
    return {flag: {"takes_value": bool(value)} for flag, value in reversed(listed)}


def furnish(home):
    """Gives the data folder finished and unfinished games, and the working folder two saves."""
    home.mkdir()
    shutil.copy(DATA / "records-schema-1.sqlite3", home / "records.sqlite3")
    shutil.copytree(DATA / "release-420d856" / "saves", home / "saves")
    for name in ("yatzy-format-1.json", "drop-dead-format-1.json"):
        shutil.copy(DATA / name, Path.cwd())


def json_shape(call):
    """The kinds of value at each path of what a call prints under `--json`."""
    shape = {}
    for path, kind in _leaves(json.loads(printed(f"{call} --json")), ""):
        shape.setdefault(path, {})[kind] = True
    return shape


def _leaves(data, path):
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _leaves(value, f"{path}.{key}")
    elif isinstance(data, list):
        for value in data:
            yield from _leaves(value, f"{path}[]")
    else:
        yield path, "number" if type(data) in (int, float) else type(data).__name__


def printed(call):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            status = main(shlex.split(call))
        except SystemExit as stop:
            status = stop.code
    assert not status, call
    return output.getvalue()
