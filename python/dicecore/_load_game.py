"""Opening a save of either game."""

import os

from ._play.game import BaseGame
from ._play.saves import MAX_SAVE_BYTES, parse_save
from ._reading.documents import naming, read_text


def load_game(source: str | bytes | os.PathLike[str]) -> BaseGame:
    """Loads a `yatzy.Game` or a `dropdead.Game`, as its own `from_json` would.

    Args:
        source: The save itself, as text or bytes, or the `pathlib.Path` of its file.

    Raises:
        InvalidSaveError: The save is damaged, altered or from a newer version.
        UnreadableInputError: The file cannot be read, or is past 128 MiB.
    """
    if isinstance(source, os.PathLike):
        with naming(source):
            return load_game(read_text(source, MAX_SAVE_BYTES))
    save = parse_save(source)
    if save.get("kind") == "drop-dead":
        from . import dropdead

        return dropdead.Game._from_save(save)
    from . import yatzy

    return yatzy.Game._from_save(save)
