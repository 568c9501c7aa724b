"""Opening the pickles of version 0.1.0, which name private modules that have since moved.

This is the only place that knows those old paths.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

# Each module of today, and the old modules whose classes it has.
_MOVES = {
    "dicecore": "_audit _budget _cache _distribution _game _loading _stream",
    "dicecore.dropdead": "dropdead._advice dropdead._means dropdead._odds dropdead._simulate",
    "dicecore.yatzy": """
        yatzy._actions yatzy._batch yatzy._batch_view yatzy._champion
        yatzy._distribution yatzy._duel yatzy._events yatzy._explanation yatzy._judgement
        yatzy._levels yatzy._match yatzy._moves yatzy._odds yatzy._position yatzy._practice
        yatzy._presets yatzy._review yatzy._rows yatzy._simulate yatzy._simulate.alone
        yatzy._simulate.labelled yatzy._simulate.match_result yatzy._solver yatzy._target
        yatzy._winning
    """,
    "dicecore.yatzy.text": "yatzy._parse yatzy._sheet",
    "dicecore._old_pickles.environments": "yatzy._lockstep yatzy._players yatzy.gym._v1",
    "dicecore.yatzy._bulk.match_result": "yatzy._simulate.tally",
    "dicecore.yatzy._cards.card": "yatzy._card",
}
_NEW_MODULES = {f"dicecore.{old}": new for new, olds in _MOVES.items() for old in olds.split()}
# These paths are now packages, each of which takes `finder` for its `__getattr__`.
_REUSED = {"dicecore.dropdead._odds", "dicecore.yatzy._players"}


def register() -> None:
    """Puts a stand-in for each old module where `pickle` will look for it."""
    for old in _NEW_MODULES.keys() - _REUSED:
        stand_in = sys.modules[old] = ModuleType(old)
        vars(stand_in)["__getattr__"] = finder(old)


def finder(old: str) -> Callable[[str], object]:
    """A function that looks up an old module's names where they are today."""

    def find(name: str) -> object:
        # Tools probe every module for special names, and `from package import module` asks the
        # package first. Neither may start an import.
        if name.startswith("__") or (old in _REUSED and name.islower()):
            raise AttributeError(name)
        return getattr(import_module(_NEW_MODULES[old]), name)

    return find


def upgrade_game_state(state: dict[str, Any], kind: str) -> dict[str, Any]:
    """A pickled game's state in today's form. The first version pickled private attributes."""
    if "_actions" not in state:
        return state
    import json
    from dataclasses import asdict

    stream = state["_stream"]
    position = state["_positions"][-1] if kind == "yatzy" else state["_position"]
    if kind == "yatzy":
        setup = {"rules": position.rules.to_dict(), "first": state["_positions"][0].player}
    else:
        handicaps = {name: asdict(handicap) for name, handicap in state["_handicaps"].items()}
        setup = {"rules": asdict(position.rules), "handicaps": handicaps}
    save = {
        "format": 1,
        "kind": kind,
        "players": state["_players"],
        **setup,
        "seed": stream and hex(stream.seed),
        "game": stream.game if stream else 0,
        "commitment": stream and stream.commitment,
        "final": state["_final"],
        "totals": position.totals,
        "actions": [json.loads(action) for action in state["_actions"]],
    }
    own = "_actions _final _handicaps _history _players _position _positions _rolls_made _scores"
    added = {name: state[name] for name in state.keys() - {*own.split(), "_stream"}}
    return {"save": json.dumps(save), "notes": None, "attributes": added}
