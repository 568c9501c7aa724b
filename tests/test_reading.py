"""Reading the TOML and JSON that people write."""

import tomllib

import pytest

from dicecore import DiceError
from dicecore._reading.documents import parse_table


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
