"""A fast, exact engine for dice games: see `dicecore.yatzy` and `dicecore.dropdead`.

>>> from dicecore import DiceStream
>>> DiceStream(seed=42).roll(0)
(1, 4, 4, 4, 3)
"""

import lazy_loader

from . import _core, _old_pickles

__version__ = _core.VERSION

# The public names are listed in __init__.pyi. Each is imported when it is first used, so that a
# game or a hint never waits for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_old_pickles.register()
