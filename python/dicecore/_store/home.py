"""Where the data folder and the cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from .files import sync_folder


def home() -> Path:
    """`DICECORE_HOME`, or the platform's data folder. It may not exist yet."""
    chosen = os.environ.get("DICECORE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("dicecore", appauthor=False)


def cache_folder() -> Path:
    """For what can be made again: under `DICECORE_HOME`, or the platform's cache folder."""
    chosen = os.environ.get("DICECORE_HOME")
    return home() / "cache" if chosen else user_cache_path("dicecore", appauthor=False)


def make_folder(folder: Path) -> None:
    """Makes the folder and any above it, for their owner alone, since saves hold their seeds."""
    try:
        for missing in [path for path in (folder, *folder.parents) if not path.is_dir()][::-1]:
            missing.mkdir(mode=0o700, exist_ok=True)
            sync_folder(missing.parent)
    except OSError as error:
        raise OSError(f"cannot write in {folder} ({error.strerror})") from None
