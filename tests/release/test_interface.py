"""The latest release's names, flags and JSON keys work, unless the changelog says otherwise."""

import re

import pytest

from release import interface
from release.samples import breaks, recorded
from support import ROOT


def unannounced(changes):
    """The changes to things that the changelog does not name in code type."""
    changelog = ROOT / "CHANGELOG.md"
    named = {
        part
        for code in re.findall(r"`([^`\n]+)`", changelog.read_text("utf-8"))
        for part in re.findall(r"[\w./-]+", code)
    }
    return [change for change in changes if named.isdisjoint(_ways_to_name(change))]


def _ways_to_name(change):
    """A name with its module or class, a flag, or a JSON key."""
    subject = change.split()[0].split("/")[1]
    parts = subject.replace("[]", "").split(".")
    if subject.startswith("dicecore."):
        # Naming a class covers its members.
        return {".".join(parts[end - 2 : end]) for end in range(len(parts), 1, -1)} - {
            "dicecore.yatzy",
            "dicecore.dropdead",
            "yatzy.gym",
            "yatzy.text",
        }
    return {parts[-1]}


def test_the_comparison_passes_additions_alone():
    old = {"a": {"b": [1, 2.0]}}
    assert breaks(old, {"a": {"b": [1, 2.0], "c": 3}, "d": 4}) == []
    for new in ({}, {"a": {}}, {"a": 1}, {"a": {"b": [1, 2.0, 3]}}, {"a": {"b": [1, 2.000001]}}):
        assert len(breaks(old, new)) == 1


def test_only_the_changelog_excuses_a_change():
    changes = ["/dicecore.yatzy.PRESETS is gone", "/dicecore.yatzy.odds is gone"]
    assert unannounced(changes) == changes[1:]


def test_names_and_signatures():
    assert unannounced(breaks(recorded("names"), interface.names())) == []


def test_a_released_call_needs_no_new_argument():
    now = interface.names()
    required = [
        f"/{name} needs {parameter}"
        for name, promise in recorded("names").items()
        if "parameters" in promise and name in now
        for parameter, traits in now[name]["parameters"].items()
        if parameter not in promise["parameters"] and not traits.keys() & {"default", "gathers"}
    ]
    assert unannounced(required) == []


@pytest.mark.parametrize("command", recorded("flags"))
def test_flags(command):
    assert unannounced(breaks(recorded("flags")[command], interface.flags(command))) == []


@pytest.mark.parametrize("call", recorded("json"))
def test_json_keys(call, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    interface.furnish(home)
    assert unannounced(breaks(recorded("json")[call], interface.json_shape(call))) == []
