"""Reading the files that people write: encodings, TOML and JSON."""

import tomllib

import pytest

from dicecore import DiceError
from dicecore._reading.documents import parse_table
from dicecore._reading.encodings import decode_text


@pytest.mark.parametrize(
    "text",
    [
        'name = """\nClub: A\nb = c\n"""',
        "name = '''\nClub: A\r\n'''\r\nbonus = 1",
        'name = "a\xa0b"',
        '["rows"]\nyatzy = 60',
        '[ "rows" ]',
        '[["rows"]]\na = 1',
        '["a, b"]',
        "[63]\na = 1",
        'drop = [\n  "a: b", # c = d\n]',
    ],
)
def test_valid_toml_means_what_tomllib_says(text):
    assert parse_table(text) == tomllib.loads(text)


@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_a_multi_line_string_survives_a_slip_elsewhere(quotes):
    text = f"Saved rolls: yes\nname = {quotes}\nClub: A\xa0B\n{quotes}\npreset = yacht"
    assert parse_table(text) == {"Saved rolls": "yes", "name": "Club: A\xa0B\n", "preset": "yacht"}


@pytest.mark.parametrize("text", ["[]", "[1, 2]", '["a", "b"]', '[{"a": 1}]', "[[1, 2]]"])
def test_a_json_list_is_not_a_table(text):
    with pytest.raises(DiceError, match="expected a table"):
        parse_table(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["Åsa\nBo", "Иван\r\nЯн\r\n", "太郎\n花子\n"])
def test_wide_text_needs_its_byte_order_mark(text, encoding):
    assert decode_text(f"\ufeff{text}".encode(encoding)) == text
    with pytest.raises(DiceError, match="save it as UTF-8"):
        decode_text(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_text_that_is_cut_inside_a_character_is_refused(encoding):
    with pytest.raises(DiceError, match="save it as UTF-8"):
        decode_text("Zoë".encode(encoding)[:-1])


@pytest.mark.parametrize(
    "text", ["Ööbik,Þór", "Åsa\nFrançois\nJääskeläinen", "¿Sí? à £5 \u2013 öö"]
)
def test_western_text_is_read_in_its_code_page(text):
    assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Ян", "cp1251"), ("name = 'Клуб'", "cp1251"), ("Νίκος", "cp1253"), ("Michał", "cp1250")],
)
def test_another_code_page_is_not_taken_for_the_western_one(text, encoding):
    with pytest.raises(DiceError, match=r"Windows-1252.* save it as UTF-8"):
        decode_text(text.encode(encoding))
