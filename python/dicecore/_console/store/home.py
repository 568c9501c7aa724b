"""Where the data folder is."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`DICECORE_HOME`, or the platform's data folder. It may not exist yet."""
    chosen = os.environ.get("DICECORE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("dicecore", appauthor=False)


def make_folder(folder: Path) -> None:
    """Makes the folder if need be, for its owner alone, since saves hold their seeds."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(f"cannot write in {folder} ({error.strerror})") from None
