"""Every version keeps to what was released: additions pass, and removals or changes fail."""

import json
import math
import pickle
from functools import cache

import numpy as np
import pytest

from dicecore import yatzy
from release import interface
from release.values import seen, used, values
from support import DATA

RELEASE = DATA / "release-0.1.0"
PICKLES = pickle.loads((RELEASE / "values.pickle").read_bytes())
# A decision's position was released with the move's hold already made.
CORRECTED = {"review", "decision"}
fresh_values = cache(values)


@cache
def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def unpickled(name):
    if b"numpy" in PICKLES[name] and np.__version__.startswith("1."):
        pytest.skip("the sample was made with numpy 2, whose pickles numpy 1 cannot read")
    return pickle.loads(PICKLES[name])


def breaks(old, new, path=""):
    """The places where `new` lacks or differs from something in `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}/{key} is gone" for key in old if key not in new]
        return gone + [
            b for key in old if key in new for b in breaks(old[key], new[key], f"{path}/{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [
            b for place, item in enumerate(old) for b in breaks(item, new[place], f"{path}/{place}")
        ]
    if isinstance(old, float) and isinstance(new, float):
        same = math.isclose(old, new, rel_tol=1e-12, abs_tol=1e-10)
    else:
        same = old == new
    return [] if same else [f"{path} was {old!r}, and is {new!r}"]


def test_the_comparison_passes_additions_alone():
    old = {"a": {"b": [1, 2.0]}}
    assert breaks(old, {"a": {"b": [1, 2.0], "c": 3}, "d": 4}) == []
    for new in ({}, {"a": {}}, {"a": 1}, {"a": {"b": [1, 2.0, 3]}}, {"a": {"b": [1, 2.000001]}}):
        assert len(breaks(old, new)) == 1


def test_names_and_signatures():
    assert breaks(recorded("names"), interface.names()) == []


def test_a_released_call_needs_no_new_argument():
    now = interface.names()
    required = [
        f"{name}({parameter})"
        for name, promise in recorded("names").items()
        if "parameters" in promise
        for parameter, traits in now[name]["parameters"].items()
        if parameter not in promise["parameters"] and not traits.keys() & {"default", "gathers"}
    ]
    assert required == []


@pytest.mark.parametrize("command", recorded("flags"))
def test_flags(command):
    assert breaks(recorded("flags")[command], interface.flags(command)) == []


@pytest.mark.parametrize("call", recorded("json"))
def test_json_keys(call, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    interface.furnish(home)
    assert breaks(recorded("json")[call], interface.json_shape(call)) == []


@pytest.mark.parametrize("name", PICKLES)
@pytest.mark.parametrize("again", [False, True], ids=["as released", "pickled again"])
def test_a_pickle_opens_whole_and_goes_on(name, again):
    value, record = unpickled(name), recorded("values")[name]
    if again:
        value = pickle.loads(pickle.dumps(value))
    assert breaks(record["seen"], seen(value, record["seen"])) == []
    assert breaks(record["used"], seen(used(value), record["used"])) == []


@pytest.mark.parametrize("name", sorted(PICKLES.keys() - CORRECTED))
def test_a_pickle_is_what_the_same_call_makes_today(name):
    old, fresh, record = unpickled(name), fresh_values()[name], recorded("values")[name]
    assert type(old) is type(fresh)
    assert breaks(record["seen"], seen(fresh, record["seen"])) == []
    # Attributes that came later must be there too.
    assert [part for part in dir(fresh) if _has(fresh, part) and not _has(old, part)] == []
    if record["equal"]:
        assert (old, hash(old)) == (fresh, hash(fresh))


def _has(value, attribute):
    return not attribute.startswith("_") and hasattr(value, attribute)


def test_a_rules_file_with_house_rows():
    rules, record = yatzy.load_rules(RELEASE / "house.toml"), recorded("house")
    assert breaks(record["seen"], seen(rules, record["seen"])) == []
    assert used(rules) == record["used"]
    assert yatzy.solve(rules).expected() == record["mean"]
    assert yatzy.Rules.from_dict(record["dumped"]) == rules
