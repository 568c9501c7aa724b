"""Laying text out for a fixed-width font."""

from collections.abc import Iterable, Sequence


def text_width(text: str) -> int:
    """The number of terminal columns that `text` takes."""
    if text.isascii():
        return len(text)
    # Imported here so that commands that print only ASCII start without rich.
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, width: int) -> list[str]:
    """Breaks `text` at spaces into lines of at most `width` columns. A longer word stays whole.

    `textwrap` counts characters rather than columns, and rich's wrapping is slow to import.
    """
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def table(rows: Iterable[Sequence[object]], align: str = "l") -> str:
    """A table as text. `align` has `l` or `r` for the first columns; the rest are right-aligned."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    sides = align.ljust(len(widths), "r")
    return "\n".join("  ".join(map(_pad, row, sides, widths)).rstrip() for row in cells)


def _pad(cell: str, side: str, width: int) -> str:
    padding = " " * (width - text_width(cell))
    return cell + padding if side == "l" else padding + cell
