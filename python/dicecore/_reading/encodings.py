"""Bytes as text, in whichever encoding an editor saved them."""

import codecs
import re

from .._errors import UnreadableInputError
from .._text import short_repr

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# With no mark, the zero bytes of the first character or of a line's end give the encoding away.
_ZEROS = (
    (rb"\0\0", "utf-32-be"),
    (rb"..\0\0", "utf-32-le"),
    (rb"\0", "utf-16-be"),
    (rb".\0", "utf-16-le"),
    (rb"(?:[^\r\n].|.[^\0])*+[\r\n]\0(?!\0)", "utf-16-le"),
    (rb"(?:[^\0].|\0[^\r\n])*+\0[\r\n]", "utf-16-be"),
)
# What another code page looks like in Windows-1252, and no Western language does: a word with no
# plain letter, four odd characters running, or a sign inside a word.
_GARBLED = (
    r"(?<![^\W\d_])(?![þÞ]|[öÖ]ö)[\xc0-\xff]{2,}(?![^\W\d_])"
    r"|[\xa1-\xff]{4}|[A-Za-z][£¥³¹¿]|[£¥³¹][a-z]"
)
_COMMENT = r"(?m)(?<!\S)#[^\r\n]*"


def decode_text(data: bytes) -> str:
    """The text of a file that somebody saved, without its byte-order mark.

    >>> decode_text("Åsa".encode("utf-16")), decode_text("Åsa".encode("cp1252"))
    ('Åsa', 'Åsa')

    Args:
        data: UTF-8, UTF-16 or UTF-32, with a byte-order mark or without; or else Windows-1252.

    Raises:
        UnreadableInputError: It is none of those, or looks garbled in Windows-1252.
    """
    marked = (encoding for mark, encoding in _MARKS if data.startswith(mark))
    wide = (encoding for zeros, encoding in _ZEROS if re.match(zeros, data, re.DOTALL))
    # Zeros that only pad the end of plain text say nothing of its encoding.
    is_plain = re.search(rb"[\0-\x08]", data.rstrip(b"\0\x1a")) is None
    encoding = next(marked, None) or (None if is_plain else next(wide, None))
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding is not None:
            raise _refusal(f"this is damaged {encoding.removesuffix('-sig').upper()}") from None
    return _decode_western(data)


def _decode_western(data: bytes) -> str:
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        raise _refusal("this is not text in UTF-8, UTF-16, UTF-32 or Windows-1252") from None
    read = re.sub(_COMMENT, "", text)
    if garbled := re.search(_GARBLED, read):
        sample = short_repr(read[garbled.start() :][:20].splitlines()[0])
        raise _refusal(f"this is not UTF-8, and read as Windows-1252 it has {sample}")
    return text


def _refusal(cause: str) -> UnreadableInputError:
    return UnreadableInputError(f"{cause}; save it as UTF-8", code="unknown_encoding")
