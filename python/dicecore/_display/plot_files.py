"""The name of a plot's file. A command needs it before it imports numpy or does any work."""

import os
from pathlib import Path


def plot_path(path: str | os.PathLike[str]) -> Path:
    """The file that `Distribution.plot(path)` writes: a name with no extension gets `.png`."""
    path = Path(path)
    has_extension = path.suffix not in ("", ".")
    # A path with no name is a folder, which is an error when it is opened.
    return path if has_extension or not path.name else Path(f"{str(path).rstrip('.')}.png")
