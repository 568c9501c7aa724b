"""The errors. A call that raises one has changed nothing."""

from typing import TYPE_CHECKING, Any

from ._public import public
from ._text import short_repr

_LONGEST = 100


@public
class DiceError(ValueError):
    """The base of all dicecore's errors. The message is for people, and `code` is for programs.

    Details, such as the `row` that is already filled, are attributes. docs/errors.md lists them.
    """

    code: str = "invalid_argument"
    """The cause, as a stable name."""

    def __init__(self, *args: object, code: str | None = None, **details: object) -> None:
        super().__init__(*args)
        vars(self).update(details, code=code or self.code)

    def to_dict(self) -> dict[str, Any]:
        """The `code`, the `message` and the details, as plain JSON data for a client."""
        details = {name: value for name, value in vars(self).items() if name[0] != "_"}
        return {"code": self.code, "message": str(self)} | {
            name: _plain_data(value) for name, value in details.items()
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
    """A job `needed` more bytes than the memory `budget`, so it was not started."""

    code = "over_budget"


def _plain_data(value: object, depth: int = 2) -> object:
    """A detail as JSON data. It is cut short, since it may be anything that a client sent."""
    if isinstance(value, list | tuple) and depth:
        return [_plain_data(item, depth - 1) for item in value[:_LONGEST]]
    if isinstance(value, str):
        return value[:_LONGEST].encode(errors="replace").decode()
    if value is None or (isinstance(value, int | float) and abs(value) < 2**64):
        return value
    return short_repr(value)
