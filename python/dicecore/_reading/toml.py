"""A lenient TOML reader, which also accepts the near misses that people write."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress

from .._checks import check_size
from .._text import short_repr

# The parser takes quadratic time in the length of a dotted key.
MAX_LINE = 2000

# The quotes that word processors and phones put in.
_DOUBLE, _SINGLE = "\u201c\u201d\u201e\u00ab\u00bb", "\u2018\u2019\u201a"
_KEY = rf"""[^\s=:\[\]{{}}#"',.{_DOUBLE}{_SINGLE}]"""
_ENTRY = re.compile(rf"\s*+({_KEY}(?:{_KEY}| )*+)\s*+[=:]\s*+(?:#.*|(.*))")
_TOKEN = re.compile(
    rf"""(?P<valid>"(?:[^"\\]|\\.)*+"|'[^']*+'|\#.*)"""
    rf"""|["{_DOUBLE}](?P<curly>[^"{_DOUBLE}]*+)["{_DOUBLE}]"""
    rf"""|['{_SINGLE}](?P<single>[^'{_SINGLE}]*+)['{_SINGLE}]"""
    rf"""|(?P<bare>[^\s=,\[\]{{}}#"'.{_DOUBLE}][^=,\[\]{{}}#"]*+)(?P<is_key>(?==))?"""
    rf"""|(?P<unclosed>["{_DOUBLE}].*)"""
)
_MULTILINE_START = re.compile(r"[^#=:]*[=:]\s*(\"{3}|'{3})(?!.*\1)")
_LITERAL = re.compile(r"true|false|[+-]?(?:0|[1-9][\d_]*)")


def parse(text: str, parse_float: Callable[[str], object]) -> object:
    """Parses valid TOML as it is, and mends anything else first. A `ValueError` names the line."""
    lines = re.split(r"\r\n?|\n", text)
    for number, line in enumerate(lines, 1):
        check_size(f"line {number}", len(line), MAX_LINE, "characters")
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text, parse_float=parse_float)
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(_mended(lines, _as_entry), parse_float=parse_float)
    try:
        quoted = _mended(lines, lambda line: _with_quotes(_as_entry(line)))
        return tomllib.loads(quoted, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        place = re.fullmatch(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", str(error))
        if not place:
            raise
        number = int(place[2] or len(text.rstrip().splitlines()))
        near = short_repr(lines[min(number, len(lines)) - 1].strip())
        raise ValueError(f"line {number}, near {near}: {place[1]}") from None


def _mended(lines: list[str], mend: Callable[[str], str]) -> str:
    """The text with each line mended, except for the insides of multi-line strings."""
    mended, closing_quotes = [], None
    for line in lines:
        if closing_quotes:
            mended.append(line)
            closing_quotes = None if closing_quotes in line else closing_quotes
        else:
            mended.append(mend(line.replace("\xa0", " ")))
            opening = _MULTILINE_START.match(line)
            closing_quotes = opening[1] if opening else None
    return "\n".join(mended)


def _as_entry(line: str) -> str:
    """Rewrites a line such as `Full House = 25`, `fours: 12` or `ones =` in TOML's form."""
    if not (entry := _ENTRY.fullmatch(line)):
        return line
    key, value = entry[1].rstrip(), entry[2] or "''"
    return f"'{key}' = {value}"


def _with_quotes(line: str) -> str:
    """Puts straight quotes around the words in a line that have curly quotes or none."""
    if words := re.fullmatch(rf"""('[^']*' = )([^\[{{"'{_DOUBLE}{_SINGLE}][^#]*)(#.*)?""", line):
        return words[1] + _value(words[2])
    is_heading = re.fullmatch(r"\s*\[[^,=]*\]\s*(#.*)?", line) is not None

    def quote(token: re.Match[str]) -> str:
        if token["valid"] or token["unclosed"]:
            return token[0]
        if token["bare"] is None:
            return _quoted(token["curly"] or token["single"] or "")
        if is_heading or token["is_key"] is not None:
            return ".".join(part and _quoted(part) for part in token["bare"].strip().split("."))
        return _value(token["bare"])

    return _TOKEN.sub(quote, line)


def _value(words: str) -> str:
    return words if _LITERAL.fullmatch(words.strip()) else _quoted(words)


def _quoted(words: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", words.strip()))
