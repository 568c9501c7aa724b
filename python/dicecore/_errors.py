"""The refusals. A refused call changes nothing."""

from typing import TYPE_CHECKING, Any

from ._public import public
from ._text import short_repr

_LONGEST = 100


@public
class DiceError(ValueError):
    """Any refusal. Its message names the cause for a person, and its `code` for a program.

    The particulars, such as the `row` that is filled, are attributes too. docs/refusals.md lists
    the codes.

    Args:
        *args: The message.
        code: The cause, if it is more specific than the class's own.
        **particulars: The attributes.
    """

    code: str = "invalid_argument"
    """The cause, as a name that never changes."""

    def __init__(self, *args: object, code: str | None = None, **particulars: object) -> None:
        super().__init__(*args)
        vars(self).update(particulars, code=code or self.code)

    def to_dict(self) -> dict[str, Any]:
        """The `code`, the `message` and the particulars, as plain JSON data for a client."""
        particulars = {name: value for name, value in vars(self).items() if name[0] != "_"}
        return {"code": self.code, "message": str(self)} | {
            name: _plain_data(value) for name, value in particulars.items()
        }

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@public
class InvalidDiceError(DiceError):
    """Faces that no dice show, or the wrong number of them."""

    code = "invalid_dice"


@public
class InvalidCardError(DiceError):
    """A card with points that its rows cannot hold."""

    code = "invalid_card"


@public
class InvalidRulesError(DiceError):
    """Rules that are misspelt, contradictory or past a limit."""

    code = "invalid_rules"


@public
class IllegalMoveError(DiceError):
    """A move that the rules do not allow now."""

    code = "illegal_move"


@public
class InvalidSaveError(DiceError):
    """A saved game that is damaged, altered or from a newer version."""

    code = "invalid_save"


@public
class UnreadableInputError(DiceError):
    """Text or a file that cannot be understood."""

    code = "unreadable_input"


@public
class AmbiguousInputError(DiceError):
    """Text that could mean several things, which the message lists."""

    code = "ambiguous_input"


@public
class OverBudgetError(DiceError):
    """A job that is refused at once, since it `needed` more bytes than the memory `budget`."""

    code = "over_budget"


def _plain_data(value: object, depth: int = 2) -> object:
    """A particular as JSON can hold it. It may be whatever a client sent, so it is cut short."""
    if isinstance(value, list | tuple) and depth:
        return [_plain_data(item, depth - 1) for item in value[:_LONGEST]]
    if isinstance(value, str):
        return value[:_LONGEST].encode(errors="replace").decode()
    if value is None or (isinstance(value, int | float) and abs(value) < 2**64):
        return value
    return short_repr(value)
