"""Every public name is documented, and its types can be read and imported."""

import ast
import inspect
import sys
import typing
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import dicecore
from release.interface import exports, members


def _routines_and_classes():
    """Each public function, class, method and property, by name."""
    found = {}
    for name, value in exports().items():
        if inspect.isroutine(value) or isinstance(value, type):
            found[name] = value
        if isinstance(value, type):
            for member in members(value):
                if routine := _routine(inspect.getattr_static(value, member, None)):
                    found[f"{name}.{member}"] = routine
    return found


def _routine(member):
    match member:
        case property(fget=routine) | cached_property(func=routine):
            return routine
        case classmethod(__func__=routine) | staticmethod(__func__=routine):
            return routine
    return member if inspect.isfunction(inspect.unwrap(member)) else None


PUBLIC = _routines_and_classes()


def has_own_docstring(value):
    if not isinstance(value, type):
        return bool(inspect.getdoc(value))
    # Dataclasses, named tuples and enums that have none are given a stand-in.
    doc = vars(value).get("__doc__") or ""
    return bool(doc) and not doc.startswith((f"{value.__name__}(", "An enumeration"))


def test_every_public_name_has_a_docstring():
    assert len(PUBLIC) > 200
    modules = {name.rpartition(".")[0] for name in exports()}
    missing = [name for name in modules if not sys.modules[name].__doc__]
    missing += [name for name, value in PUBLIC.items() if not has_own_docstring(value)]
    assert missing == []


def test_the_names_that_the_changelog_removes_have_no_alias():
    removed = {"decode_text", "yatzy.PRESETS", "yatzy.resembles", "yatzy.Review.mistakes"}
    assert {f"dicecore.{name}" for name in removed}.isdisjoint([*exports(), *PUBLIC])


def test_every_constant_and_alias_has_a_docstring_for_the_reference():
    documented = _names_followed_by_a_string()
    others = [name for name, value in exports().items() if not inspect.ismodule(value)]
    assert [n for n in others if n not in PUBLIC and n.rpartition(".")[2] not in documented] == []


def _names_followed_by_a_string():
    names = set()
    for path in Path(dicecore.__file__).parent.rglob("*.py"):
        for statement, after in pairwise(ast.parse(path.read_text("utf-8")).body):
            match statement, after:
                case (
                    ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)),
                    ast.Expr(ast.Constant(str())),
                ):
                    names.add(name)
    return names


def hints(value):
    """The types in a function's signature, or in a class's constructor and public fields."""
    if isinstance(value, type) and any(b.__module__.startswith("gymnasium") for b in value.__mro__):
        # gymnasium's base classes have hints of their own that cannot be read.
        found = inspect.get_annotations(value, eval_str=True)
    else:
        found = typing.get_type_hints(value)
    if isinstance(value, type) and inspect.isfunction(value.__init__):
        found |= typing.get_type_hints(value.__init__)
    return [hint for name, hint in found.items() if not name.startswith("_")]


def test_type_hints_can_be_read():
    failures = []
    for name, value in PUBLIC.items():
        try:
            hints(value)
        except (NameError, TypeError, AttributeError) as error:
            failures.append(f"{name}: {error}")
    assert failures == []


def classes_in(hint):
    if isinstance(hint, type):
        yield hint
    for part in (
        hint if isinstance(hint, list) else (typing.get_origin(hint), *typing.get_args(hint))
    ):
        if part is not None:
            yield from classes_in(part)


def test_the_types_in_public_signatures_are_exported():
    exported = {id(value) for value in exports().values()}
    hidden = set()
    for value in PUBLIC.values():
        # The test above reports hints that cannot be read.
        with suppress(NameError):
            hidden |= {
                f"{cls.__module__}.{cls.__name__}"
                for cls in classes_in(hints(value))
                if cls.__module__.startswith("dicecore") and id(cls) not in exported
            }
    assert sorted(hidden) == []
