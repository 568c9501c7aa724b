"""Decoding a file in whichever encoding an editor saved it."""

import re

from .._errors import UnreadableInputError
from .._text import short_repr

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Almost any bytes decode as Windows-1252, so a Russian or Greek name would silently turn into
# nonsense. These are the signs of that: a word with no ASCII letter, four accented letters in a
# row, a symbol inside a word, or the byte-order mark of damaged UTF-8.
_GARBLED = (
    r"(?<![^\W\d_])(?![þÞ]|[öÖ]ö)[\xc0-\xff]{2,}(?![^\W\d_])"
    r"|[\xa1-\xff]{4}|[A-Za-z][£¥³¹¿]|[£¥³¹][a-z]|^ï»¿"
)
_COMMENT = r"(?m)(?<!\S)#[^\r\n]*"


def decode_text(data: bytes) -> str:
    """Decodes UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _decode_other(data)
    # Some tools pad the end of a file, but zeros inside the text mean a wider encoding.
    if re.search(r"[\0-\x08]", text.rstrip("\0\x1a")):
        raise _error("this is not text, or is UTF-16 or UTF-32 without a byte-order mark")
    return text


def _decode_other(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # With the default threshold, short Western text such as "Ööbik,Þór" is rejected as noise.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100).best()
    if match is None:
        raise _error("this is not text in UTF-8, UTF-16, UTF-32 or Windows-1252")
    text = str(match)
    if match.encoding == "cp1252" and (garbled := re.search(_GARBLED, re.sub(_COMMENT, "", text))):
        raise _error(f"this is not UTF-8, and read as Windows-1252 it has {short_repr(garbled[0])}")
    return text


def _error(cause: str) -> UnreadableInputError:
    return UnreadableInputError(f"{cause}; save it as UTF-8", code="unknown_encoding")
