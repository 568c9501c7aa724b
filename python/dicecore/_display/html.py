"""Tables that a notebook can show."""

from collections.abc import Iterable, Sequence
from html import escape

from .._text import plain

_SIDES = {"l": "left", "r": "right"}


def table(
    rows: Iterable[Sequence[object]],
    heading: Sequence[object] | None = None,
    caption: str = "",
    align: str = "l",
) -> str:
    """An HTML table with every cell escaped. `align` is as in `layout.table`."""

    def line(cells: Sequence[object], tag: str) -> str:
        sides = align.ljust(len(cells), "r")
        parts = (
            f'<{tag} style="text-align:{_SIDES[side]}">{_text(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=False)
        )
        return f"<tr>{''.join(parts)}</tr>"

    title = f"<caption>{_text(caption)}</caption>" if caption else ""
    head = f"<thead>{line(heading, 'th')}</thead>" if heading else ""
    body = "".join(line(cells, "td") for cells in rows)
    # These classes keep MathJax 2 and 3 from reading dollar signs as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">{title}{head}<tbody>{body}</tbody></table>'
    )


def _text(value: object) -> str:
    return escape(plain(str(value)))
