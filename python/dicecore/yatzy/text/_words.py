"""The words that the parser knows: verbs, rows, and a front end's own names for both."""

from collections.abc import Iterable, Mapping

from ..._errors import AmbiguousInputError, DiceError
from ..._reading.typed_lines import complete
from ..._text import fold, short_repr, unknown
from .._rules import Rules
from .._rules.names import read_row, spellings, unknown_row
from .._rules.presets import BY_NAME

VERBS: tuple[str, ...] = (
    *("roll", "keep", "reroll", "hold", "release", "retype", "write", "hint", "why"),
    *("undo", "card", "review", "rules", "set", "help", "resign", "quit", "yes", "no"),
)
"""The words that a command can start with, for a front end that completes them."""

# These count only when typed whole.
_SHORTHANDS = {"r": "roll", "k": "keep", "w": "write", "y": "yes", "n": "no", "?": "help"}
_SHORTHANDS |= {"throw": "roll", "score": "write", "exit": "quit"}
# An abbreviation that fits both one of these verbs and a row means the row.
_YIELD_TO_ROWS = ("why", "resign")
_AFTER_VERBS = ("all", "none", "again", "alike", "win")
_LONGEST_PHRASE = 4
_HEADINGS = (
    *("Upper sum", "Par", "Bonus at", "Saved rolls", "Extra Yatzys", "Total", "now"),
    *("holding", "roll left", "rolls left", "to roll"),
)
_PRESET_ROWS = {row for preset in BY_NAME.values() for row in preset.rows}


class Words:
    """The rows and verbs that a line can name, keyed by their spelling after `fold`."""

    def __init__(
        self, line: str, rules: Rules, labels: Mapping[str, str], aliases: Mapping[str, str]
    ) -> None:
        self._rules = rules
        labelled = [(name, row) for row, name in labels.items() if row in rules.rows]
        own = _by_folded([*labelled, *aliases.items()])
        # `_names` may be abbreviated. `rows` also has the aliases, which must be typed whole.
        self._names = {fold(row): row for row in rules.rows} | _by_folded(labelled)
        self.rows = spellings(rules.rows, rules.dice)
        self.rows |= {name: row for name, row in own.items() if row in rules.rows}
        starts_row = any(name.startswith(fold(line)) for name in self._names)
        self.verbs = {verb: verb for verb in VERBS if not (starts_row and verb in _YIELD_TO_ROWS)}
        self.verbs |= {name: verb for name, verb in own.items() if verb in VERBS}
        self._own = own

    def whole_verb(self, word: str) -> str | None:
        """The verb that a word spells in full, unless the front end uses that word for a row."""
        folded = fold(word) or word
        if self._own.get(folded) in self._rules.rows:
            return None
        return self.verbs.get(folded) or _SHORTHANDS.get(folded)

    def verb_phrase(self, text: str) -> str:
        """The front end's alias of several words that the text starts with, if there is one."""
        parts = text.split(" ", _LONGEST_PHRASE)
        phrases = (" ".join(parts[:n]) for n in range(min(len(parts), _LONGEST_PHRASE), 1, -1))
        return next((words for words in phrases if self._own.get(fold(words)) in VERBS), "")

    def after_verb(self, text: str) -> str:
        """Translates the front end's word for `all`, `none` and so on. Other text is unchanged."""
        meant = self._own.get(fold(text))
        return meant if meant in _AFTER_VERBS else text

    def row_names(self, text: str) -> dict[str, str]:
        """The row names that `text` may be the start of.

        A built-in alias must be typed whole, or `s` would match nearly everything. It is ignored if
        it starts a row's name: `three` could be threes or three of a kind.
        """
        typed = fold(text)
        is_start = typed not in self._own and any(name.startswith(typed) for name in self._names)
        if is_start or typed not in self.rows:
            return self._names
        return self._names | {typed: self.rows[typed]}

    def row(self, text: str) -> str:
        """The row that `text` names or starts."""
        found = complete(fold(text), self.row_names(text))
        return found or read_row(text, self.rows, self._rules.rows, self._rules.dice)


def check_labels(labels: Mapping[str, str] | None, rules: Rules) -> Mapping[str, str]:
    """A front end's own text for rows and headings."""
    labels = _check_mapping("labels", labels)
    _check_meanings("labels", labels, _HEADINGS, rules)
    return labels


def check_aliases(aliases: Mapping[str, str] | None, rules: Rules) -> Mapping[str, str]:
    """A front end's own words for rows and verbs."""
    aliases = _check_mapping("aliases", aliases)
    _check_meanings("aliases", aliases.values(), (*VERBS, *_AFTER_VERBS), rules)
    return aliases


def _check_meanings(
    parameter: str, names: Iterable[str], others: tuple[str, ...], rules: Rules
) -> None:
    # The rows of every preset pass, so that one translation serves all the rules.
    for name in names:
        if name not in rules.rows and name not in others and name not in _PRESET_ROWS:
            known = (*rules.rows, *others)
            is_alias = fold(name[:80]) in spellings(rules.rows, rules.dice)
            advice = unknown("row or word", name, known)
            if is_alias:
                advice = unknown_row(name, rules.rows, rules.dice)
            raise DiceError(
                f"{parameter}: {advice}", code="unknown_row", parameter=parameter, choices=known
            )


def _check_mapping(name: str, words: Mapping[str, str] | None) -> Mapping[str, str]:
    if not words:
        return {}
    if not isinstance(words, Mapping) or not all(
        isinstance(word, str) for pair in words.items() for word in pair
    ):
        raise TypeError(f"{name} must be a mapping from text to text, not {short_repr(words)}")
    return words


def _by_folded(names: list[tuple[str, str]]) -> dict[str, str]:
    meanings: dict[str, str] = {}
    for name, meant in names:
        if meanings.setdefault(fold(name), meant) != meant:
            both = (meanings[fold(name)], meant)
            message = f"{short_repr(name)} is given for both {' and '.join(map(short_repr, both))}"
            raise AmbiguousInputError(message, parameter="aliases", choices=both)
    meanings.pop("", None)
    return meanings
