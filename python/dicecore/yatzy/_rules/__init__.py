"""What a game of Yatzy is: rows, presets, house rules and their files."""

from .rules import PRESETS, Rules, RulesLike, _restore, as_rules

# Released pickles of `Rules` call `_restore` here.
__all__ = ["PRESETS", "Rules", "RulesLike", "_restore", "as_rules"]
