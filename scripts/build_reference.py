"""Writes the API reference, with pdoc, into the folder that is given."""

import inspect
import pkgutil
import sys
import warnings
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pdoc
import pdoc.doc_ast

import dicecore

PUBLIC_MODULES = [
    "dicecore",
    "dicecore.dropdead",
    "dicecore.yatzy",
    "dicecore.yatzy.gym",
    "dicecore.yatzy.text",
]


def constants_docstrings() -> dict[str, str]:
    """Imports every module, and finds the docstrings of constants, which pdoc would miss."""
    found: dict[str, str] = {}
    for module in pkgutil.walk_packages(dicecore.__path__, "dicecore."):
        loaded = import_module(module.name)
        found |= pdoc.doc_ast.walk_tree(loaded).var_docstrings
    return found


def drop_generated_docstrings(named_tuple: pdoc.doc.Class) -> None:
    named_tuple.members.pop("__init__", None)
    for member in named_tuple.members.values():
        if member.docstring.startswith("Alias for field number"):
            member.docstring = ""


def main(folder: Path) -> None:
    # A name or a type that pdoc cannot resolve is an error.
    warnings.simplefilter("error", UserWarning)
    # It says this of a typed dict's inherited keys, but lists them rightly.
    warnings.filterwarnings("ignore", "Cannot determine where")
    # pdoc resolves a name's types and source in its `__module__`, which `public` would change.
    with patch("dicecore._public.public", lambda exported: exported):
        docstrings = constants_docstrings()
    for module in map(pdoc.doc.Module.from_name, PUBLIC_MODULES):
        # Loads the exports that wait for their first use.
        inspect.getmembers(module.obj)
        for name, member in module.members.items():
            if isinstance(member, pdoc.doc.Variable):
                member.docstring = docstrings.get(name, "")
            elif isinstance(member, pdoc.doc.Class) and issubclass(member.obj, tuple):
                drop_generated_docstrings(member)
    pdoc.render.configure(docformat="google", show_source=False)
    pdoc.pdoc("dicecore", "dicecore.yatzy.gym", "dicecore.yatzy.text", output_directory=folder)
    print(f"Open {folder / 'index.html'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
