"""The refusals. A refused call changes nothing."""


class DiceError(ValueError):
    """Any refusal. Its message names the cause."""


class InvalidDiceError(DiceError):
    """Faces that no dice show, or the wrong number of them."""


class InvalidCardError(DiceError):
    """A card with points that its rows cannot hold."""


class InvalidRulesError(DiceError):
    """Rules that are misspelt, contradictory or past a limit."""


class IllegalMoveError(DiceError):
    """A move that the rules do not allow now."""


class InvalidSaveError(DiceError):
    """A saved game that is damaged, altered or from a newer version."""


class UnreadableInputError(DiceError):
    """Text or a file that cannot be understood."""


class AmbiguousInputError(DiceError):
    """Text that could mean several things, which the message lists."""
