"""docs/errors.md lists the codes that the library gives, and no others."""

import re
from pathlib import Path

import dicecore
from support import ROOT

FILES = (path for path in Path(dicecore.__file__).parent.rglob("*.py"))
# The front ends document their own codes.
FRONT_ENDS = {"_console", "_store", "_web"}
SOURCE = "".join(path.read_text("utf-8") for path in FILES if FRONT_ENDS.isdisjoint(path.parts))
FIRST_CELLS = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "errors.md").read_text("utf-8"), re.M)
LISTED = set(re.findall(r"`(\w+)`", " ".join(FIRST_CELLS)))


def test_every_code_is_listed():
    given = set(re.findall(r'\bcode(?:=| = |: str = )"(\w+)"', SOURCE))
    assert len(given) > 50
    assert {code for code in given - LISTED if not code.startswith("unknown_")} == set()


def test_every_listed_code_is_given():
    assert {code for code in LISTED - {"unknown_"} if f'"{code}"' not in SOURCE} == set()
