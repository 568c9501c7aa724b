"""Where the data folder and the cache are."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from .. import DiceError
from .._files import sync_folder
from .._text import plain


def home() -> Path:
    """`DICECORE_HOME`, or the platform's data folder. It may not exist yet."""
    return _chosen_home() or _platform_folder(user_data_path)


def cache_folder() -> Path:
    """`cache` in `DICECORE_HOME`, or the platform's cache folder. It may not exist yet."""
    chosen = _chosen_home()
    return chosen / "cache" if chosen else _platform_folder(user_cache_path)


def make_folder(folder: Path) -> None:
    """Makes the folder and its parents, private to their owner because a save holds its seed."""
    try:
        for missing in [path for path in (folder, *folder.parents) if not path.is_dir()][::-1]:
            missing.mkdir(mode=0o700, exist_ok=True)
            sync_folder(missing.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None


def _chosen_home() -> Path | None:
    if not (chosen := os.environ.get("DICECORE_HOME")):
        return None
    try:
        return Path(chosen).expanduser()
    except RuntimeError:
        message = f"DICECORE_HOME is {plain(chosen)}, but that user has no home folder"
        raise DiceError(message, code="no_home_folder") from None


def _platform_folder(locate: Callable[..., Path]) -> Path:
    # With no home folder, platformdirs either raises or leaves `~` in the path, by version.
    try:
        return locate("dicecore", appauthor=False).expanduser()
    except RuntimeError:
        message = "this user has no home folder; set DICECORE_HOME to a folder for dicecore's data"
        raise DiceError(message, code="no_home_folder") from None
