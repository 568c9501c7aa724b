"""For anything about a game, the front ends use only the library's public names."""

import ast
from importlib import import_module
from importlib.util import resolve_name

import pytest

from support import ROOT, run_python

PACKAGE = ROOT / "python" / "dicecore"
SOURCES = sorted([*PACKAGE.glob("_console/**/*.py"), *PACKAGE.glob("_web/*.py")])
PUBLIC_MODULES = ("dicecore", "dicecore.yatzy", "dicecore.yatzy.text", "dicecore.dropdead")
# These private modules know nothing of a game's rules.
HELPERS = ("_checks", "_console", "_display", "_files", "_reading", "_store", "_text", "_web")
# Named tuples have these methods, which are public in spite of their names.
TUPLE_METHODS = ("_asdict", "_fields", "_make", "_replace")


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in TUPLE_METHODS


def is_forbidden(module, name=None):
    package, *inside = module.split(".")
    if package != "dicecore" or (inside and inside[0] in HELPERS):
        return False
    if module not in PUBLIC_MODULES:
        return (module, name) != ("dicecore._tables.budget", "show_size")
    if name in (None, "__version__") or f"{module}.{name}" in PUBLIC_MODULES:
        return False
    return name not in import_module(module).__all__


def private_names(source, package):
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


def test_the_front_ends_use_only_public_names():
    assert len(SOURCES) > 30
    found = [
        (path.name, name)
        for path in SOURCES
        for package in [".".join(path.parent.relative_to(ROOT / "python").parts)]
        for name in private_names(path.read_text("utf-8"), package)
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "import dicecore._core",
        "from .. import _core",
        "from .._tables.cache import CACHE",
        "from ..yatzy._cards.card import Card",
        "from ..yatzy import _engine",
        "yatzy.is_large",
        "self.game._actions",
        "getattr(card, '_state', None)",
    ],
)
def test_a_private_name_is_noticed(source):
    assert list(private_names(source, "dicecore._console"))


@pytest.mark.parametrize("flags", [[], ["--why"], ["--json"], ["--rival", "ones=3"]])
def test_a_hint_imports_nothing_slow(flags):
    result = run_python(
        "import sys; from dicecore._console.main import main;"
        f"status = main(['hint', '11666', '--rules', 'yacht', *{flags}]);"
        "print(status, {'numpy', 'rich.console', 'sqlite3', 'platformdirs'} & sys.modules.keys())"
    )
    assert result.stdout.endswith("0 set()\n")
