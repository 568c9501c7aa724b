"""The refusals. A refused call changes nothing."""

from typing import TYPE_CHECKING, Any


class DiceError(ValueError):
    """Any refusal. Its message names the cause for a person, and its `code` for a program.

    The particulars, such as the `row` that is filled, are attributes too.
    """

    code: str = "invalid_argument"
    """The cause, as a name that never changes."""

    def __init__(self, *args: object, code: str | None = None, **particulars: object) -> None:
        super().__init__(*args)
        vars(self).update(particulars, code=code or self.code)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class InvalidDiceError(DiceError):
    """Faces that no dice show, or the wrong number of them."""

    code = "invalid_dice"


class InvalidCardError(DiceError):
    """A card with points that its rows cannot hold."""

    code = "invalid_card"


class InvalidRulesError(DiceError):
    """Rules that are misspelt, contradictory or past a limit."""

    code = "invalid_rules"


class IllegalMoveError(DiceError):
    """A move that the rules do not allow now."""

    code = "illegal_move"


class InvalidSaveError(DiceError):
    """A saved game that is damaged, altered or from a newer version."""

    code = "invalid_save"


class UnreadableInputError(DiceError):
    """Text or a file that cannot be understood."""

    code = "unreadable_input"


class AmbiguousInputError(DiceError):
    """Text that could mean several things, which the message lists."""

    code = "ambiguous_input"
