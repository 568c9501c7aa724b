"""The web example's service, over HTTP. browser_game.py plays on its page."""

import ast
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from dicecore import DiceStream
from serving import SERVER, serving
from support import PATIENCE

pytest.importorskip("uvicorn")


class Client:
    def __init__(self, address, folder):
        self.address, self.folder = urlsplit(address), folder

    def ask(self, method, path, body=None):
        with closing(HTTPConnection(self.address.netloc, timeout=PATIENCE)) as connection:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body)
            response = connection.getresponse()
            return response.status, json.load(response)

    def post(self, path, body=None):
        return self.ask("POST", path, body)[1]

    def new_game(self, name="Ada", level="easy"):
        return f"/games/{self.post('/games?' + urlencode({'name': name, 'level': level}))['id']}"

    def seed(self, game):
        with closing(sqlite3.connect(self.folder / "games.sqlite3")) as database:
            query = database.execute("SELECT save FROM games WHERE id = ?", [game.split("/")[-1]])
            return json.loads(query.fetchone()[0])["seed"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    with serving(folder) as address:
        yield Client(address, folder)


def test_it_listens_on_loopback(client):
    assert client.address.hostname == "127.0.0.1"


def test_it_uses_only_public_names():
    nodes = list(ast.walk(ast.parse(SERVER.read_text())))
    names = [node.attr for node in nodes if isinstance(node, ast.Attribute)]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names += [*node.module.split("."), *(alias.name for alias in node.names)]
    assert "play_turn" in names
    assert [name for name in names if name.startswith("_")] == []


def test_the_seed_is_shown_only_after_a_whole_game(client):
    game = client.new_game()
    seed, view = client.seed(game), client.ask("GET", game)[1]
    while not view["over"]:
        assert seed[2:] not in json.dumps(view)
        if view["player"]:
            view = client.post(f"{game}/computer")
        elif view["dice"]:
            view = client.post(f"{game}/move", client.ask("GET", f"{game}/hint")[1])
        else:
            view = client.post(f"{game}/roll")
    assert view["seed"] == seed
    assert DiceStream(int(seed, 16)).commitment == view["commitment"]
    assert client.post(f"{game}/undo")["code"] == "game_final"


def test_requests_at_once_lose_no_move(client):
    games = [client.new_game() for _ in range(10)]
    with ThreadPoolExecutor(4) as pool:
        for game in games:
            answers = list(pool.map(client.post, [f"{game}/roll"] * 4))
            outcomes = {answer.get("code", answer.get("rolls_left")) for answer in answers}
            assert outcomes == {2, 1, 0, "no_rolls_left"}
            assert len(client.ask("GET", game)[1]["events"]) == 3


def test_each_side_makes_and_undoes_only_its_own_moves(client):
    game = client.new_game()
    assert client.post(f"{game}/computer")["code"] == "not_your_turn"
    assert client.ask("GET", f"{game}/hint")[1]["code"] == "not_rolled"
    rolled = client.post(f"{game}/roll")
    client.post(f"{game}/move", {"write": "chance"})
    assert client.post(f"{game}/roll")["code"] == "not_your_turn"
    assert client.post(f"{game}/undo") == rolled
    client.post(f"{game}/move", {"write": "chance"})
    assert not client.post(f"{game}/computer")["can_undo"]
    assert client.post(f"{game}/undo")["code"] == "nothing_to_undo"


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", "[" * 499, "null", '{"keep": [NaN]}', r'{"\ud800": 1}', r'{"write": "\ud800"}',
     {"write": "x" * 5000}, {"keep": [7]}, {"keep": [], "write": "ones"}],
    ids=lambda body: ascii(body)[:20],
)  # fmt: skip
def test_a_bad_move_is_refused_and_changes_nothing(client, body):
    game = client.new_game()
    before = client.post(f"{game}/roll")
    status, refusal = client.ask("POST", f"{game}/move", body)
    assert (status, {"code", "message"} <= refusal.keys()) == (400, True)
    assert client.ask("GET", game)[1] == before


def test_names_are_only_data(client):
    name = "<b>'); DROP TABLE games; --"
    assert client.ask("GET", client.new_game(name))[1]["players"] == [name, "Easy"]
    assert client.post(f"/games?name={'x' * 65}&level=easy")["code"] == "bad_name"
    assert client.ask("POST", "/games?name=Ada&level=wizard")[0] == 400
    assert client.ask("GET", "/games/nothing")[0] == 404
