"""What a game of Yatzy is: rows, presets, house rules and their files."""

from .presets import ALL_PRESETS
from .rules import Rules, RulesLike, as_rules

# Released pickles of `Rules` call this.
_restore = Rules.from_dict

__all__ = ["ALL_PRESETS", "Rules", "RulesLike", "as_rules"]
