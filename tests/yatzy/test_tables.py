"""The budget, the cache, solving from a card, and tables in files."""

import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import dicecore
from dicecore import DiceError, InvalidSaveError, OverBudgetError, _core, yatzy
from dicecore._tables.cache import CACHE, Key
from support import DATA, PATIENCE, run_python, small_rules

SMALL = small_rules("ones", "sixes", "chance", "yatzy", bonus_threshold=20)
LATE = yatzy.Card({"ones": 3, "chance": 20}, SMALL)


@pytest.fixture(autouse=True)
def default_budget():
    yield
    dicecore.set_memory_budget(None)


@pytest.fixture
def empty_cache(monkeypatch):
    """Sets the other tests' tables aside, so that they need not be solved again."""
    monkeypatch.setattr(CACHE, "_entries", {})


class Table:
    def __init__(self, size=1):
        self.size = lambda: size


def get(kind, build=Table, size=1):
    return CACHE.get(Key(kind, SMALL), lambda _: True, lambda: size, build)


def held():
    return [table.kind for table in dicecore.held_tables()]


@pytest.mark.parametrize(
    "job",
    [
        lambda: yatzy.solve("maxi-saved"),
        lambda: yatzy.Solver("maxi-saved"),
        lambda: yatzy.labelled_positions(10**7),
        lambda: yatzy.distribution("expert", "maxi"),
        lambda: yatzy.solve_target(400, "maxi").probability(),
    ],
)
def test_a_job_past_the_budget_is_refused_before_anything_is_solved(job, empty_cache):
    with pytest.raises(OverBudgetError, match=r"GB.*budget of 4 GB.*DICECORE_MEMORY") as refusal:
        job()
    assert refusal.value.needed > refusal.value.budget == 4 * 2**30
    assert held() == []


@pytest.mark.parametrize(
    "job",
    [
        lambda: yatzy.match("hard", "expert", 1, SMALL),
        lambda: yatzy.match("expert", "easy", 1, SMALL, remove_luck=True),
        lambda: yatzy.simulate("hard", 1, SMALL, remove_luck=True),
        lambda: yatzy.labelled_positions(1, "expert", SMALL),
        lambda: yatzy.distribution("expert", SMALL),
        lambda: yatzy.prepare("champion", SMALL),
    ],
)
def test_a_job_is_refused_first_even_if_its_first_table_would_fit(job, empty_cache):
    dicecore.set_memory_budget(yatzy.table_bytes(SMALL))
    with pytest.raises(OverBudgetError):
        job()
    assert held() == []


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_many_threads_stay_within_the_estimate_and_within_the_budget():
    result = run_python(r"""
import re, dicecore
from dicecore import yatzy

def resident(field):
    return int(re.search(field + r":\s+(\d+)", open("/proc/self/status").read())[1]) * 1024

yatzy.prepare("champion", "generala", threads=1)
dicecore.free_tables()
before, tables = resident("VmRSS"), yatzy.table_bytes("yacht", level="champion")
dicecore.set_memory_budget(1)
try:
    yatzy.prepare("champion", "yacht", threads=64)
except dicecore.OverBudgetError as error:
    estimate = error.needed
for budget in (tables, estimate):
    dicecore.set_memory_budget(budget)
    yatzy.prepare("champion", "yacht", threads=64)
    dicecore.free_tables()
    print(resident("VmHWM") - before - budget)
""")
    over_tight_budget, over_estimate = map(int, result.stdout.split())
    assert over_tight_budget < 2**20
    assert over_estimate < 0


def test_the_budget_can_be_raised(empty_cache):
    dicecore.set_memory_budget(yatzy.table_bytes(SMALL) - 1)
    with pytest.raises(OverBudgetError):
        yatzy.solve(SMALL)
    dicecore.set_memory_budget(yatzy.table_bytes(SMALL))
    yatzy.solve(SMALL)
    assert dicecore.held_tables() == (("solution", SMALL.name, yatzy.table_bytes(SMALL)),)


@pytest.mark.parametrize(
    ("text", "size"), [("8GB", 8 << 30), (" 1.5 gib ", 3 << 29), ("500m", 500 << 20), ("77", 77)]
)
def test_a_budget_is_read_as_people_write_it(text, size, monkeypatch):
    monkeypatch.setenv("DICECORE_MEMORY", text)
    assert dicecore.memory_budget() == size
    dicecore.set_memory_budget(1)
    assert dicecore.memory_budget() == 1


@pytest.mark.parametrize("size", ["lots", "1.000GB", "1,5GB", "-1", "", -1, 1.5, True])
def test_a_budget_that_is_no_size_is_refused(size):
    with pytest.raises(DiceError, match="size must be"):
        dicecore.set_memory_budget(size)


def test_room_is_made_before_building_from_the_longest_unused(empty_cache):
    dicecore.set_memory_budget(3)
    for kind in "abca":
        get(kind)
    seen = []
    get("d", lambda: seen.extend(held()) or Table())
    assert (seen, held()) == (["c", "a"], ["c", "a", "d"])
    dicecore.free_tables()
    assert held() == []


def test_a_sweep_over_many_rules_keeps_only_the_last_tables(empty_cache):
    for kind in range(100):
        get(str(kind))
    assert held() == [str(kind) for kind in range(76, 100)]


def test_a_second_solve_of_a_target_answers_from_the_cache(empty_cache):
    chance = yatzy.solve_target(60, SMALL).probability()
    assert held() == ["target 60"]
    assert yatzy.solve_target(60, SMALL, progress=pytest.fail).probability() == chance


def test_threads_that_ask_at_once_solve_once(empty_cache, monkeypatch):
    solves, together, native = [], threading.Barrier(8), _core.Solution

    class Counted:
        bytes_needed = native.bytes_needed

        def __new__(cls, *arguments):
            solves.append(1)
            return native(*arguments)

    monkeypatch.setattr(_core, "Solution", Counted)
    with ThreadPoolExecutor(8) as pool:
        means = set(pool.map(lambda _: (together.wait(), yatzy.solve().expected())[1], range(8)))
    assert (len(solves), len(means)) == (1, 1)


def test_a_waiting_thread_takes_over_a_build_that_fails(empty_cache):
    building, may_fail = threading.Event(), threading.Event()

    def fail():
        building.set()
        may_fail.wait(PATIENCE)
        raise MemoryError

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(get, "a", fail)
        building.wait(PATIENCE)
        second = pool.submit(get, "a")
        may_fail.set()
        assert isinstance(first.exception(PATIENCE), MemoryError)
        assert isinstance(second.result(PATIENCE), Table)


def test_a_progress_callback_may_ask_for_the_table_being_built(empty_cache):
    means = []
    solver = yatzy.solve(SMALL, progress=lambda _: means.append(yatzy.solve(SMALL).expected()))
    assert means == [solver.expected()]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_forked_during_a_build_does_not_wait_for_it():
    result = run_python("""
import os, signal, threading, warnings
from dicecore import yatzy

warnings.simplefilter("ignore", DeprecationWarning)
building, done = threading.Event(), threading.Event()
hold = lambda share: (building.set(), done.wait())
threading.Thread(target=lambda: yatzy.solve("yacht", progress=hold)).start()
building.wait()
if not os.fork():
    signal.alarm(60)
    print(round(yatzy.solve("yacht").expected(), 3), flush=True)
    os._exit(0)
os.wait()
done.set()
""")
    assert (result.stdout, result.stderr) == ("166.955\n", "")


def test_a_solve_from_a_card_covers_only_what_can_follow(empty_cache):
    solver, later = yatzy.solve(card=LATE), LATE.write("sixes", (6, 6, 6, 1, 2))
    assert (
        dicecore.held_tables()[0].bytes == yatzy.table_bytes(card=LATE) < yatzy.table_bytes(SMALL)
    )
    whole = yatzy.solve(SMALL)
    assert (solver.expected(), solver.expected(later)) == (
        whole.expected(LATE),
        whole.expected(later),
    )
    for covering in (solver, yatzy.solve(card=LATE), pickle.loads(pickle.dumps(solver))):
        with pytest.raises(DiceError, match="cannot follow"):
            covering.expected(yatzy.Card({"ones": 3}, SMALL))
    with pytest.raises(DiceError, match="other rules"):
        yatzy.solve("yacht", card=LATE)


@pytest.mark.parametrize("card", [None, LATE])
def test_a_saved_table_loads_and_then_serves_solve(card, tmp_path, empty_cache):
    yatzy.solve(SMALL)
    solver = yatzy.solve(SMALL, card=card)
    solver.save(tmp_path / "table")
    dicecore.free_tables()
    loaded = yatzy.load_solver(tmp_path / "table")
    assert (loaded.rules, loaded.card) == (SMALL, solver.card)
    assert loaded.advise(LATE, (1, 2, 3, 6, 6), 2) == solver.advise(LATE, (1, 2, 3, 6, 6), 2)
    yatzy.solve(SMALL, card=card, progress=pytest.fail)


def test_beginner_and_easy_need_no_table_under_any_rules(empty_cache):
    dicecore.set_memory_budget(0)
    for rules in yatzy.ALL_PRESETS:
        for level in ("beginner", "easy"):
            assert yatzy.table_bytes(rules, level=level) == 0
            yatzy.prepare(level, rules)
            assert yatzy.Game(["a"], rules).play_turn(level)[-1].kind == "write"


def test_a_table_of_format_1_still_loads():
    loaded = yatzy.load_solver(DATA / "table-format-1.bin")
    assert loaded.rules.saved_rolls
    fresh = yatzy.Solver(card=loaded.card)
    question = (loaded.card, (1, 2, 3, 6, 6), 3)
    assert loaded.advise(*question) == fresh.advise(*question)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a table"),
        (lambda data: b"PK\3\4" + data, "not a table"),
        (lambda data: data[:40], "cut off"),
        (lambda data: data[:-9], "cut off, 9 bytes short"),
        (lambda data: data + b"\n", "too long"),
        (lambda data: data[:-20] + bytes([data[-20] ^ 1]) + data[-19:], "checksum"),
        (lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer version"),
        (
            lambda data: data.replace(b'"bonus_threshold": 20', b'"bonus_threshold": 21'),
            "other rules",
        ),
        (lambda data: data.replace(b'"card"', b'"cord"'), "cord"),
    ],
)
def test_a_foreign_or_damaged_table_is_refused(damage, cause, tmp_path):
    path = tmp_path / "table"
    yatzy.solve(SMALL).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InvalidSaveError, match=cause) as refusal:
        yatzy.load_solver(path)
    assert str(path) in str(refusal.value)


def test_a_missing_table_is_named(tmp_path):
    with pytest.raises(DiceError, match=r"absent.*cannot read"):
        yatzy.load_solver(tmp_path / "absent")


@pytest.mark.usefixtures("empty_cache")
def test_a_level_plays_a_late_card_within_a_budget_that_the_whole_game_passes():
    dicecore.set_memory_budget(yatzy.table_bytes(card=LATE))
    assert dicecore.memory_budget() < yatzy.table_bytes(SMALL)
    position = yatzy.Position((LATE,), 0, (6, 6, 6, 6, 6), (), 0)
    assert yatzy.computer("expert").choose(position) in position.moves


def test_every_ranking_by_chance_draws_as_a_table():
    position = yatzy.Position((LATE, LATE), 0, (6, 6, 1, 2, 3), (), 2)
    for ranking in [
        yatzy.advise_win(position),
        yatzy.solve_duel(position).advise(position),
        yatzy.solve_target(50, SMALL).advise(LATE, position.dice, 2),
    ]:
        assert "Chance" in ranking._repr_html_()


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("ask", [yatzy.win_chances, yatzy.win_outlook, yatzy.advise_win])
def test_the_tables_for_winning_tell_their_progress(ask, players, empty_cache):
    position, shares = yatzy.Position((LATE,) * players, 0, (6, 6, 6, 1, 2), (), 2), []

    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(position, progress=stop)
    assert {table.kind for table in dicecore.held_tables()} <= {"solution"}
    assert ask(position, threads=1, progress=shares.append) == ask(position)
    assert (shares, shares[-1]) == (sorted(shares), 1)
    with pytest.raises(DiceError, match="threads"):
        ask(position, threads=0)


@pytest.mark.parametrize("card", [None, LATE])
@pytest.mark.parametrize("level", ["medium", "hard", "expert", "champion"])
def test_a_level_needs_just_its_table_bytes(level, card, empty_cache):
    needed = yatzy.table_bytes(SMALL, card, level=level)
    dicecore.set_memory_budget(needed - 1)
    with pytest.raises(OverBudgetError):
        yatzy.prepare(level, SMALL, card=card)
    dicecore.set_memory_budget(needed)
    yatzy.prepare(level, SMALL, card=card)


def test_an_interrupted_save_keeps_the_old_file(tmp_path, monkeypatch):
    (path := tmp_path / "table").write_bytes(b"old")

    def interrupt(*_):
        raise KeyboardInterrupt

    solver = yatzy.solve(SMALL)
    monkeypatch.setattr("zlib.crc32", interrupt)
    with pytest.raises(KeyboardInterrupt):
        solver.save(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_save_keeps_the_link_and_the_mode(tmp_path):
    (target := tmp_path / "table").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    yatzy.solve(SMALL).save(link)
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o600)
    assert yatzy.load_solver(target).rules == SMALL


def test_a_failed_save_names_the_file(tmp_path):
    with pytest.raises(FileNotFoundError) as refusal:
        yatzy.solve(SMALL).save(path := tmp_path / "missing" / "table")
    assert refusal.value.filename == str(path)


def test_a_simulation_solves_on_its_own_threads(empty_cache, monkeypatch):
    solution, threads = _core.Solution, []

    def watched(rules, root, work):
        threads.append(work.threads)
        return solution(rules, root, work)

    monkeypatch.setattr(_core, "Solution", watched)
    yatzy.simulate(lambda now: now.moves[0], 1, SMALL, seed=1, threads=7, remove_luck=True)
    assert threads == [7]
