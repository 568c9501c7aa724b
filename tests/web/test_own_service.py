"""The service that docs/embedding.md shows."""

import re
import subprocess
import sys

import pytest

from dicecore import DiceStream
from serving import Client
from support import ROOT


@pytest.fixture
def client(tmp_path):
    manual = (ROOT / "docs" / "embedding.md").read_text("utf-8")
    (source,) = re.findall(r"^```python\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
    (tmp_path / "service.py").write_text(source)
    command = [sys.executable, "-m", "uvicorn", "service:app", "--port", "0", "--no-access-log"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)
            with Client(next(filter(None, addresses))[0]) as client:
                yield client
        finally:
            server.kill()


def test_it_plays_a_whole_game(client):
    view = start = client.post("/games").json()
    address = f"/games/{start['id']}"
    assert client.post(address, json={"keep": [7]}).status_code == 400
    assert client.post("/games/0", json={"keep": []}).json()["code"] == "no_such_game"
    while not view["over"]:
        assert view.get("seed") is None
        view = client.post(address, json={"keep": []}).json()
        row = view["moves"][-1]["write"]
        view = client.post(address, json={"write": row}).json()
    assert [len(card["points"]) for card in view["cards"]] == [13, 13]
    assert DiceStream(int(view["seed"], 16)).commitment == start["commitment"]
