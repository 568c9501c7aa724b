"""The JSON API of a real server on the loopback address."""

import json
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from dicecore import dropdead, load_game, yatzy
from dicecore._store import records
from dicecore._store.session import Session
from dicecore._web import games
from serving import Client, serving
from support import PATIENCE, PROGRAM, ROOT, run, run_python, small_rules

CODE = "standard.ca277Nacaaaaaaa.yziQT"
SHORT = small_rules("sixes", "chance", "yatzy", bonus=0).to_dict()
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def client():
    with serving() as client:
        yield client


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One server, for the tests that do not look in its data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DICECORE_HOME", str(tmp_path_factory.mktemp("home")))
        with serving() as client:
            patch.undo()
            yield client


def failure(reply):
    assert reply.json()["message"]
    return reply.status_code, reply.json()["code"]


def play_out(client, state):
    """Plays to the last move, with people writing their first roll. Returns every state."""
    states = [state]
    while not (game := state["game"])["over"]:
        if state["computer_to_move"]:
            state = client.act(state, "step")
        elif game.get("dice"):
            state = client.act(state, "write", row=game["moves"][-1]["write"])
        else:
            state = client.act(state, "roll")
        states.append(state)
    return states


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Host": "127.0.0.1@example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(shared, headers):
    for method, path in [("GET", "/"), ("GET", "/api/records"), ("POST", "/api/games")]:
        reply = shared.request(method, path, headers=headers, json={})
        assert failure(reply) == (403, "foreign_request")


def test_the_page_itself_is_let_in_and_may_load_nothing_foreign(shared):
    reply = shared.get("/", headers={"Host": "localhost:80", "Origin": "http://localhost:80"})
    assert reply.status_code == 200
    assert "default-src 'self'" in reply.headers["content-security-policy"]
    for path in re.findall(r'(?:src|href)="([^"]+)"', reply.text):
        assert path.startswith("/static/")
        assert shared.get(path).status_code == 200


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_only(shared):
    rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    port, listening = f":{shared.base_url.port:04X}", "0A"
    addresses = [row[1] for row in rows if row[1].endswith(port) and row[3] == listening]
    assert addresses == [f"0100007F{port}"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"", (422, "invalid_request")),
        (b"{", (422, "invalid_request")),
        (b'{"position": "\xff"}', (400, "bad_request")),
        (b'{"position": 3}', (422, "invalid_request")),
        (b'{"position": "x", "rulez": "yacht"}', (422, "invalid_request")),
        (b'{"position": "x", "\\ud800": 1}', (422, "invalid_request")),
        (b"[" * 200_000, (400, "bad_request")),
        (b" " * 300_000, (413, "request_too_large")),
        ([b" " * 100_000] * 3, (413, "request_too_large")),
    ],
    ids=range(9),
)
def test_a_malformed_request_gets_a_code(shared, body, expected):
    assert failure(shared.post("/api/advice", content=body, headers=JSON)) == expected


def test_unknown_things_get_a_code(shared):
    assert failure(shared.get("/api/nothing")) == (404, "not_found")
    assert failure(shared.get("/api/games/0123")) == (404, "no_such_game")
    assert failure(shared.get("/api/advice")) == (405, "method_not_allowed")


JUNK = st.recursive(
    st.sampled_from([None, True, 0, -1, 7, 10**30, 1.5, float("nan"), "", "\ud800", "sum", "ones"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["ones", "points", "pattern", "\ud800"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=300)
@given(st.data())
def test_junk_deep_inside_a_request_is_no_server_error(shared, data):
    """The schema says only that these are objects, so schemathesis seldom gets this far in."""
    position = yatzy.Position.from_code(CODE).to_dict()
    rules = dict(SHORT, rolls=3, name="x", rows={}, first_roll={})
    variant = dropdead.Rules().to_dict()
    setup = {"players": ["Ada"], "level": "easy", "first": "you", "rules": "yacht"}
    requests = [
        ("advice", {"position": position, "rules": "standard"}, position),
        ("advice", {"position": position}, position["cards"][0]),
        ("games", {"rules": rules}, rules),
        ("games", {"kind": "drop-dead", "rules": variant}, variant),
        ("games", setup, setup),
    ]
    path, body, place = data.draw(st.sampled_from(requests))
    place[data.draw(st.sampled_from(sorted(place)))] = data.draw(JUNK)
    reply = shared.post(f"/api/{path}", content=json.dumps(body), headers=JSON)
    assert reply.is_success or failure(reply)[0] in (400, 422)


@pytest.mark.parametrize("kind", ["yatzy", "drop-dead"])
def test_a_wrong_action_changes_nothing(shared, kind):
    state = shared.act(shared.new_game(kind=kind, players=["Ada"]), "roll")
    for action, details in [
        *(("hold", {"faces": faces}) for faces in ([0], [10**30], [1] * 99)),
        *(("write", {"row": row}) for row in ("", "x" * 9999, "\0")),
        *((action, {}) for action in ("undo", "bank", "step", "finish")),
    ]:
        assert failure(shared.attempt(state, action, **details))[0] == 400
    assert shared.state(state["id"]) == state


def test_advice_is_what_hint_prints(shared):
    printed = json.loads(run("hint", CODE, "--json").stdout)
    # The second answer comes from the solver that the first request left.
    for position in (CODE, CODE, yatzy.Position.from_code(CODE).to_dict()):
        assert shared.post("/api/advice", json={"position": position}).json() == printed
    unrolled = {"position": yatzy.Game(["Ada"]).position.code}
    assert failure(shared.post("/api/advice", json=unrolled)) == (400, "not_rolled")


def test_advice_takes_rules_by_name_or_as_a_dict_but_never_a_file(shared):
    def ask(position, rules):
        return shared.post("/api/advice", json={"position": position, "rules": rules})

    bare = {"cards": [{"points": {}}], "player": 0, "dice": [6] * 5, "held": [], "rolls_left": 0}
    assert ask(bare, "yacht").json()["moves"][0]["write"] == "yacht"
    code = ask(bare, SHORT).json()["code"]
    assert len(ask(code, SHORT).json()["moves"]) == 3
    assert ask(CODE, "yacht").status_code == 400
    assert ask(yatzy.Position.from_code(CODE).to_dict(), "yacht").status_code == 400
    assert failure(ask(bare, str(ROOT / "examples" / "club.toml"))) == (400, "unknown_rules")
    assert failure(ask(bare | {"dice": [], "rolls_left": 3}, None)) == (400, "not_rolled")


@pytest.mark.parametrize("level", ["beginner", "hard", "champion"])
def test_the_computers_steps_add_up_to_the_librarys_turn(client, level):
    rules = small_rules("fives", "sixes", "full_house", "large_straight", bonus_threshold=33)
    game = yatzy.Game(["a", "b"], rules, seed=5)
    session = games.start(Session(game, (level, level)))
    *_, end = play_out(client, client.state(session.id))
    while not game.over:
        game.play_turn(level)
    assert end["game"]["events"] == game.view()["events"]


@pytest.mark.parametrize("setup", [{"rules": SHORT, "first": "computer"}, {"kind": "drop-dead"}])
def test_no_reply_holds_the_seed_until_the_game_is_final(client, home, setup):
    replies = []
    client.event_hooks["response"].append(lambda reply: replies.append(reply.read().decode()))
    state = client.act(client.new_game(**setup), "step" if "rules" in setup else "roll")
    (save,) = home.glob("saves/*.json")
    seed = int(json.loads(save.read_text())["seed"], 16)
    for path in ("games", "records", f"games/{state['id']}/review"):
        client.get(f"/api/{path}")
    client.attempt(state, "finish")
    *_, end = play_out(client, state)
    end = client.act(end, "finish")
    assert not any(f"{seed:x}" in reply or str(seed) in reply for reply in replies[:-1])
    assert int(end["result"]["seed"], 16) == seed


def test_the_last_write_can_be_undone_and_then_the_game_is_recorded_once(client, home):
    *_, before, last = play_out(client, client.new_game(players=["Ada"], rules=SHORT))
    assert client.act(last, "undo") == before
    end = client.act(play_out(client, before)[-1], "finish")
    assert client.state(end["id"]) == end
    assert failure(client.attempt(last, "finish")) == (409, "stale_revision")
    assert failure(client.attempt(end, "undo")) == (400, "game_over")
    assert [standing["games"] for standing in end["result"]["standings"]] == [1]
    assert not list(home.glob("saves/*"))
    shown = json.loads(run("records", "--json").stdout)
    assert client.get("/api/records").json().items() <= shown.items()

    (player,) = client.get(f"/api/games/{end['id']}/review").json()["players"]
    (verdict,) = yatzy.judge(load_game(records.exported("last"))).verdicts
    assert (player["luck"], player["loss"]) == (verdict.luck, verdict.loss)
    codes = [mistake.position.code for mistake in verdict.mistakes[:3]]
    assert [mistake["code"] for mistake in player["mistakes"]] == codes


def test_nobody_moves_for_the_computer_or_takes_back_its_move(shared):
    state = shared.new_game(first="computer", level="easy")
    assert failure(shared.attempt(state, "roll")) == (400, "out_of_turn")
    while state["computer_to_move"]:
        state = shared.act(state, "step")
    assert failure(shared.attempt(state, "undo")) == (400, "nothing_to_undo")
    assert failure(shared.attempt(state, "step")) == (400, "out_of_turn")
    assert failure(shared.attempt(state, "bank")) == (400, "unknown_action")
    assert (
        shared.act(shared.act(state, "resign"), "finish")["result"]["outcome"]
        == "Easy wins by resignation"
    )


def test_a_hint_marks_the_game(client):
    state = client.act(client.new_game(players=["Ada"], rules=SHORT), "roll")
    body = {"revision": state["revision"], "why": True}
    hint = client.post(f"/api/games/{state['id']}/hint", json=body).json()
    position = games.load(state["id"])[0].game.position
    assert hint["move"] == yatzy.solve(position.rules).advise(position)[0].to_dict()
    client.act(play_out(client, state)[-1], "finish")
    assert client.get("/api/records").json()["games"][0]["hinted"]


@pytest.mark.parametrize("preset", yatzy.ALL_PRESETS)
def test_the_sheet_and_the_rules_follow_the_preset(shared, preset):
    state = shared.act(shared.new_game(players=["Ada"], rules=preset), "roll")
    lines = [line for half in state["sheet"] for line in half]
    offers = {line["row"]: int(line["offer"]) for line in lines if line["offer"]}
    assert offers == {m["write"]: m["points"] for m in state["game"]["moves"] if "write" in m}
    assert len({line["label"] for line in lines}) == len(lines)
    assert "up to 3 rolls" in state["rules_text"][0]
    assert not any("  " in paragraph for paragraph in state["rules_text"])


def test_of_many_answers_to_one_revision_exactly_one_is_played(client):
    with serving() as second_server, ThreadPoolExecutor(8) as pool:
        state, tabs = client.new_game(players=["Ada"]), [client, second_server] * 4
        for rolls in (1, 2, 3):
            replies = pool.map(Client.attempt, tabs, [state] * 8, ["roll"] * 8)
            assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7
            state = client.state(state["id"])
            assert len(state["game"]["events"]) == rolls


def test_a_game_that_a_console_holds_gets_409_and_then_goes_on_from_its_moves(client):
    state = client.act(client.new_game(players=["Ada"]), "roll")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*PROGRAM, "play", "--resume"], **pipes) as console:
        assert console.stdout.readline()
        assert failure(client.attempt(state, "roll")) == (409, "game_in_use")
        console.communicate("chance\nquit\n", PATIENCE)
    assert failure(client.attempt(state, "roll")) == (409, "stale_revision")
    events = client.act(client.state(state["id"]), "roll")["game"]["events"]
    assert [event["kind"] for event in events] == ["roll", "write", "roll"]


def test_killing_the_server_loses_no_game_and_frees_its_port():
    with serving() as client:
        state = client.act(client.act(client.new_game(), "roll"), "roll")
        client.process.kill()
    with serving(port=client.base_url.port) as client:
        assert client.state(state["id"]) == state
        assert client.get("/api/games").json()["games"][0]["id"] == state["id"]
        client.act(state, "roll")


# A server in which Expert's solve says that it has started, and ends when the test makes a file.
STALLING = """
import os, sys, time
from dicecore import yatzy
from dicecore._console.main import main

def computer(level, real=yatzy.computer):
    if level == "expert":
        print("solving", flush=True)
        while not os.path.exists(os.environ["SOLVED"]):
            time.sleep(0.01)
    return real(level)

yatzy.computer = computer
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def stalled(tmp_path, monkeypatch):
    """A client, its request that waits for a solve, and a function that ends the solve."""
    monkeypatch.setenv("SOLVED", str(solved := tmp_path / "solved"))
    with ThreadPoolExecutor(1) as pool, serving(program=[sys.executable, "-c", STALLING]) as client:
        state = client.act(client.new_game(rules=SHORT, first="computer"), "step")
        slow = pool.submit(client.act, state, "step")
        assert client.process.stdout.readline() == "solving\n"
        yield client, slow, solved.touch


def test_a_slow_solve_holds_up_no_other_game(stalled):
    client, slow, end_the_solve = stalled
    assert play_out(client, client.new_game(rules=SHORT, level="hard"))[-1]["game"]["over"]
    assert not slow.done()
    end_the_solve()
    assert len(slow.result()["game"]["events"]) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_stops_the_server_quietly_even_during_a_solve(stalled):
    process = stalled[0].process
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT


def test_settings_are_the_consoles_and_house_rules_come_from_the_flag():
    run("settings", "level", "easy")
    with serving("--rules", ROOT / "examples" / "club.toml") as client:
        state = client.new_game()
        assert (state["computers"], state["rules_name"][:4]) == ([None, "easy"], "Club")
        client.patch("/api/settings", json={"pace": "slow", "rules": "yacht"}).raise_for_status()
        assert client.new_game()["rules_name"] == "yacht"
        assert client.new_game(rules=state["rules_name"])["rules_text"] == state["rules_text"]
        assert client.patch("/api/settings", json={"pace": "warp"}).status_code == 400
    stored = json.loads(run("settings", "--json").stdout)
    assert (stored["level"], stored["pace"], stored["rules"]["preset"]) == ("easy", "slow", "yacht")


def test_damaged_files_are_named_and_no_result_is_lost(client, home):
    state = client.new_game(kind="drop-dead", players=["Ada"])
    for name in ("settings.json", "records.sqlite3", "saves/yatzy-0.json"):
        (home / name).write_text("x")
    assert "settings.json" in client.get("/api/settings").json()["warning"]
    assert "yatzy-0.json" in client.get("/api/games").json()["warnings"][0]
    *_, end = play_out(client, state)
    assert failure(client.attempt(end, "finish")) == (503, "unusable_records")
    (home / "records.sqlite3").unlink()
    assert client.act(end, "finish")["result"]["outcome"].startswith("Ada scores")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_manuals_curl_examples_print_what_it_shows(client):
    manual = (ROOT / "docs" / "web.md").read_text("utf-8")
    examples = re.findall(r"^\$ (curl [^']*'[^']*')\n((?:[^$`].*\n)+)", manual, re.MULTILINE)
    assert len(examples) > 3
    actual = {"8626": str(client.base_url.port)}
    for command, shown in examples:
        for placeholder, value in actual.items():
            command = command.replace(placeholder, value)
        curl = [*shlex.split(command), "--noproxy", "*"]
        printed = subprocess.run(curl, capture_output=True, text=True, timeout=PATIENCE).stdout
        pattern = re.escape("".join(shown.split())).replace(re.escape("..."), ".*")
        assert re.fullmatch(pattern, "".join(printed.split())), printed
        if "revision" in (reply := json.loads(printed)):
            actual = {"ID": reply["id"], "REVISION": reply["revision"]} | actual


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("web", "--no-browser", "--port", taken.getsockname()[1])
    assert (result.returncode, "choose another with --port" in result.stderr) == (2, True)


def test_without_the_extra_the_command_says_how_to_install_it():
    code = """if True:
        import sys
        from dicecore._console.main import main
        sys.modules["fastapi"] = None
        sys.exit(main(["web", "--no-browser", "--port", "0"]))
    """
    result = run_python(code)
    assert (result.returncode, "pip install '.[web]'" in result.stderr) == (2, True)
