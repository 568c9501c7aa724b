"""The console is a user of the library like any other."""

import ast
from importlib import import_module
from importlib.util import resolve_name

import pytest

from dicecore import _text
from dicecore._console import text
from support import ROOT

CONSOLE = ROOT / "python" / "dicecore" / "_console"
PUBLIC_MODULES = ("dicecore", "dicecore.yatzy", "dicecore.yatzy.text", "dicecore.dropdead")
# Named tuples have these, and they are public in spite of their looks.
TUPLE_METHODS = ("_asdict", "_fields", "_make", "_replace")
SHARED = ("dicecore._console", "dicecore._store", "dicecore._files")
SOURCES = sorted(CONSOLE.rglob("*.py"))


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in TUPLE_METHODS


def is_forbidden(module, name=None):
    if module.partition(".")[0] != "dicecore" or module.startswith(SHARED):
        return False
    if module not in PUBLIC_MODULES:
        return True
    if name in (None, "__version__") or f"{module}.{name}" in PUBLIC_MODULES:
        return False
    return name not in import_module(module).__all__


def trespasses(source, package):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names if is_forbidden(alias.name))
            case ast.ImportFrom(module, names, level):
                module = resolve_name("." * level + (module or ""), package)
                yield from (alias.name for alias in names if is_forbidden(module, alias.name))
            case ast.Attribute(ast.Name("self" | "cls")):
                pass
            case ast.Attribute(ast.Name("yatzy" | "dropdead" as game), name):
                yield from [name] * is_forbidden(f"dicecore.{game}", name)
            case ast.Attribute(_, name) | ast.Call(
                ast.Name("getattr"), [_, ast.Constant(name), *_]
            ):
                yield from [name] * is_private(name)


def test_the_console_uses_only_public_names():
    assert len(SOURCES) > 30
    found = [
        (path.name, name)
        for path in SOURCES
        for package in [".".join(path.parent.relative_to(ROOT / "python").parts)]
        for name in trespasses(path.read_text("utf-8"), package)
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "import dicecore._core",
        "from .. import _core",
        "from .._text import plain",
        "from ..yatzy._card import Card",
        "from ..yatzy import lazy_exports",
        "yatzy.lazy_exports",
        "self.game._actions",
        "getattr(card, '_state', None)",
    ],
)
def test_a_trespass_is_noticed(source):
    assert list(trespasses(source, "dicecore._console"))


def test_the_console_folds_names_as_the_library_does():
    characters = [chr(code) for code in range(0x10000)]
    assert list(map(text.fold, characters)) == list(map(_text.fold, characters))
    assert text.fold("राम") != text.fold("रमा")
