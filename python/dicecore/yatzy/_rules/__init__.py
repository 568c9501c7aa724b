"""The rules of Yatzy as data.

`patterns` says what dice can make, and `rows` what a row scores. `presets` holds the named rule
sets. For house rules, `changes` and `house_rows` check each argument, and `resolve` applies them to
the preset. `rules` puts all that behind one class, and `files` reads it from a file.
"""

from .presets import ALL_PRESETS
from .rules import Rules, RulesLike, as_rules

# The earliest pickles of `Rules` call this function by name.
_restore = Rules.from_dict

__all__ = ["ALL_PRESETS", "Rules", "RulesLike", "as_rules"]
