"""Reading what `record.py` kept of each release, and comparing it with what happens today."""

import json
import math
from functools import cache

from support import DATA

FIRST, LATEST = DATA / "release-420d856", DATA / "release-727ccc8"


@cache
def recorded(name, release=LATEST):
    return json.loads((release / f"{name}.json").read_text())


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
