"""Yatzy: the rules, the game, the computer's levels and exact analysis.

>>> from dicecore import yatzy
>>> yatzy.solve().advise(yatzy.Card(), (1, 1, 6, 6, 6), rolls_left=2)[0].move
Keep(faces=(6, 6, 6))
"""

import lazy_loader

# The public names are listed in __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
