import copy
import multiprocessing
import pickle
import signal
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dicecore import DiceStream, audit, dropdead, yatzy
from dicecore.yatzy import text
from support import PATIENCE, finished_game, run_python

LIMIT_MEMORY = """
import dicecore, pathlib, resource
def leave_spare(spare):
    size = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + spare, resource.RLIM_INFINITY))
    # The default budget would follow the limit, and refuse the job before memory ran short.
    dicecore.set_memory_budget("4GB")
"""


def everything():
    return (
        yatzy.Solver("yacht-dice", threads=2).expected(),
        DiceStream(1).rolls(3_000_000, threads=2).sum(),
        yatzy.simulate("hard", 3000, "yacht", seed=1, threads=2).mean,
        yatzy.match("champion", "easy", 3000, "yacht", seed=1, threads=2),
        dropdead.simulate(turns=200_000, seed=1, threads=2).sum(),
    )


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_works_after_its_parent(method, tmp_path):
    script = tmp_path / "parent.py"
    script.write_text(
        "import multiprocessing, sys\n"
        f"sys.path[:] = {sys.path!r}\n"
        "from test_embedding import everything\n"
        "if __name__ == '__main__':\n"
        "    expected = everything()\n"
        f"    with multiprocessing.get_context({method!r}).Pool(1) as pool:\n"
        "        print(pool.apply(everything) == expected)\n"
    )
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this platform cannot {method}")
    result = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.stdout == "True\n", result.stderr


def test_threads_share_a_solver():
    solver, rolls = yatzy.solve(), DiceStream(1).rolls(400)

    def advise(dice):
        return solver.advise(yatzy.Card(), dice, 2)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(advise, rolls)) == list(map(advise, rolls))


def test_other_threads_run_during_a_solve():
    yatzy.Solver("scandinavian", threads=1)
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: go.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    # Now the other thread gets the GIL only if this one gives it up.
    sys.setswitchinterval(PATIENCE)
    try:
        thread.start()
        go.set()
        yatzy.Solver("scandinavian", threads=1)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_solvers_players_and_games_pickle():
    rules = yatzy.Rules("yacht", rows={"evens": lambda dice: sum(d for d in dice if d % 2 == 0)})
    game = yatzy.Game(["a", "b"], rules, seed=1)
    game.roll()
    originals = (yatzy.solve(rules), yatzy.solve_target(9, rules), yatzy.computer("hard"), game)
    solver, chase, player, twin = pickle.loads(pickle.dumps(originals))
    assert solver.expected() == originals[0].expected()
    assert (chase.target, chase.rules) == (9, rules)
    assert player.choose(twin.position) == originals[2].choose(game.position)
    assert twin.roll() == game.roll()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize(
    "call",
    [
        "yatzy.match('expert', 'hard', 10**12, progress=started)",
        "yatzy.prepare('champion', 'yacht');"
        " yatzy.match('champion', 'hard', 10**12, 'yacht', progress=started)",
        "yatzy.simulate('expert', 10**9, progress=started)",
        "yatzy.solve_target(600, threads=1, progress=started).probability()",
        "dropdead.simulate(dropdead.Rules(10, [1]), 10**9, progress=started)",
        "audit(DiceStream(), 10**11, progress=started)",
    ],
)
def test_ctrl_c_stops_a_long_call_and_all_is_well_afterwards(call):
    code = (
        "from dicecore import *\n"
        "shares = []\n"
        "def started(share):\n"
        "    shares.append(share)\n"
        "    if len(shares) == 1: print(flush=True)\n"
        f"try: {call}\n"
        "except KeyboardInterrupt: print(shares[-1] < 0.5, round(yatzy.solve().expected()))\n"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=PATIENCE)[0].split() == ["True", "255"]
        finally:
            child.kill()


class EnoughError(Exception):
    pass


def test_progress_is_told_while_the_work_goes_on_and_its_error_stops_the_call():
    shares = []

    def watch(share):
        shares.append(share)
        if len(set(shares)) == 4:
            raise EnoughError

    with pytest.raises(EnoughError):
        yatzy.match("easy", "hard", 10**9, "yacht", progress=watch)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] < 0.5


@pytest.mark.parametrize(
    ("call", "first_shares"),
    [
        (lambda progress: yatzy.simulate("expert", 1000, "yacht", progress=progress), []),
        (lambda progress: audit(DiceStream(1), 2**19, progress=progress), [0.5]),
        (
            lambda progress: yatzy.simulate(FirstMove(), 4, "yacht", progress=progress),
            [0.25, 0.5, 0.75],
        ),
    ],
)
def test_progress_ends_at_one(call, first_shares):
    shares = []
    call(shares.append)
    assert shares[: len(first_shares)] == first_shares
    assert (shares, shares[-1]) == (sorted(shares), 1)


class FirstMove:
    def choose(self, position):
        return position.moves[0]


@pytest.mark.parametrize("progress", ["None", "lambda share: (told.set(), time.sleep(0.2))"])
def test_a_daemon_thread_in_a_long_call_is_silent_at_exit(progress):
    result = run_python(
        "import sys, threading, time\n"
        "from dicecore import yatzy\n"
        "class SlowToGo:\n"
        "    def __del__(self, sleep=time.sleep): sleep(0.4)\n"
        "sys.modules['slow'], told = SlowToGo(), threading.Event()\n"
        f"match, progress = yatzy.match, {progress}\n"
        "play = lambda: match('expert', 'expert', 10**12, 'yacht', threads=1, progress=progress)\n"
        "threading.Thread(target=play, daemon=True).start()\n"
        "told.wait(60 if progress else 0.03)"
    )
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "call", ["solver.save('other')", "yatzy.load_solver('table')", "games.step(actions)"]
)
def test_a_daemon_thread_that_saves_loads_or_steps_is_silent_at_exit(call, tmp_path):
    result = run_python(
        "import sys, threading, time\n"
        "from dicecore import yatzy\n"
        "from dicecore.yatzy.gym import YatzyVectorEnvV1\n"
        "class SlowToGo:\n"
        "    def __del__(self, sleep=time.sleep): sleep(0.4)\n"
        "sys.modules['slow'], busy = SlowToGo(), threading.Event()\n"
        "solver, games = yatzy.solve('yacht'), YatzyVectorEnvV1(1000)\n"
        "solver.save('table')\n"
        "actions = games.reset(seed=1)[1]['action_mask'].argmax(axis=1)\n"
        "def repeat():\n"
        f"    while True: {call}; busy.set()\n"
        "threading.Thread(target=repeat, daemon=True).start()\n"
        "busy.wait(60)",
        cwd=tmp_path,
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_advice_is_safe_while_a_thread_changes_the_environment():
    result = run_python(
        "import os, threading\n"
        "from dicecore import yatzy\n"
        "def churn():\n"
        "    for _ in range(10):\n"
        "        for n in range(1000): os.environ[f'CHURN_{n}'] = 'x'\n"
        "        for n in range(1000): del os.environ[f'CHURN_{n}']\n"
        "solver, card, moves = yatzy.solve('yacht'), yatzy.Card(rules='yacht'), set()\n"
        "thread = threading.Thread(target=churn)\n"
        "thread.start()\n"
        "while not moves or thread.is_alive():\n"
        "    moves.add(solver.advise(card, (1, 1, 6, 6, 6), 2)[0].move.faces)\n"
        "print(moves)"
    )
    assert (result.returncode, result.stdout) == (0, "{(6, 6, 6)}\n"), result.stderr


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_importing_leaves_the_gil_off():
    result = run_python("import sys, dicecore.yatzy; print(sys._is_gil_enabled())")
    assert (result.stdout, result.stderr) == ("False\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced limit on address space")
def test_many_threads_in_a_nearly_spent_address_space_never_abort():
    result = run_python(
        "import os\n"
        "from dicecore import yatzy\n"
        "rules = yatzy.Rules('yacht', drop=['ones', 'twos', 'threes'])\n"
        "mean, outcomes = yatzy.Solver(rules, threads=1).expected(), set()\n"
        f"{LIMIT_MEMORY}\n"
        "for spare in [*range(2**21, 2**21 + 2**19, 2**13), *range(2**22, 2**28, 2**22 + 2**13)]:\n"
        "    if not os.fork():\n"
        "        leave_spare(spare)\n"
        "        try: os._exit(yatzy.Solver(rules, threads=16).expected() != mean)\n"
        "        except MemoryError: os._exit(0)\n"
        "    outcomes.add(os.wait()[1])\n"
        "print(outcomes)"
    )
    assert result.stdout == "{0}\n", result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced limit on address space")
@pytest.mark.parametrize(
    ("call", "spare_mb"),
    [
        ("yatzy.solve_target(400).probability()", 150),
        ("yatzy.match('champion', 'expert', 2)", 10),
        ("yatzy.match('champion', 'expert', 2)", 30),
        ("yatzy.distribution('expert')", 60),
        ("yatzy.simulate('expert', 10**6)", 20),
        ("yatzy.Solver('scandinavian')", 2),
        ("DiceStream(1).rolls(10**9)", 100),
    ],
)
def test_a_shortage_of_memory_is_a_memory_error(call, spare_mb):
    result = run_python(
        "from dicecore import DiceStream, yatzy\n"
        "yatzy.simulate, yatzy.distribution, yatzy.solve(threads=1)\n"
        f"{LIMIT_MEMORY}\n"
        f"leave_spare({spare_mb} * 2**20)\n"
        f"try: {call}\n"
        "except MemoryError: print(round(yatzy.solve().expected()))\n"
    )
    assert result.stdout == "255\n", result.stderr


def test_importing_is_light_and_writes_nothing(home):
    result = run_python(
        "import sys\n"
        "before = set(sys.modules)\n"
        "import dicecore.yatzy.text\n"
        "dicecore.yatzy.Game(['a']).roll()\n"
        "print(*set(sys.modules) - before)"
    )
    heavy = {"numpy", "rich", "sqlite3", "readline", "platformdirs", "dicecore._console"}
    assert "dicecore._core" in result.stdout.split()
    assert not heavy & set(result.stdout.split())
    assert not home.exists()


def test_a_game_needs_no_unix_module():
    result = run_python(
        "import sys, warnings\n"
        "warnings.filterwarnings('ignore', 'only soft file lock')\n"
        "unix = 'fcntl termios tty pty readline resource pwd grp'.split()\n"
        "sys.modules.update(dict.fromkeys(unix))\n"
        "from dicecore._console.main import main\n"
        "main(['play', 'drop-dead'])",
        input="\n" * 500,
    )
    assert "Game over" in result.stdout, result.stderr


def test_a_finished_game_replays_in_another_process():
    game = finished_game("easy", "expert", seed=9)
    code = "import sys, dicecore; print(dicecore.yatzy.Game.from_json(sys.stdin.read()).totals)"
    assert run_python(code, input=game.to_json()).stdout.strip() == str(game.totals)


@pytest.mark.parametrize("make", [yatzy.Game, dropdead.Game])
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda game: game.copy()])
def test_a_copied_game_is_independent(make, duplicate):
    def advance(game):
        if isinstance(game, yatzy.Game):
            return game.roll(), game.write("chance")
        return [game.throw() for _ in range(9)], game.scores

    game = make(["a", "b"], seed=1)
    saved, played = game.to_json(), advance(duplicate(game))
    assert game.to_json() == saved
    assert advance(game) == played


@pytest.mark.parametrize(
    "call",
    [
        dropdead.win_chances,
        dropdead.should_bank,
        dropdead.expected,
        text.view,
        yatzy.advise_win,
        yatzy.review,
        audit,
        lambda wrong: yatzy.position_arrays([wrong]),
        lambda wrong: yatzy.solve().expected(wrong),
        lambda wrong: yatzy.simulate("easy", 1, executor=wrong),
        lambda wrong: dropdead.distribution(handicap=wrong),
        lambda wrong: dropdead.distribution().versus(wrong),
        lambda wrong: dropdead.Game(["a"], handicaps=wrong),
        lambda wrong: dropdead.Game(["a"], handicaps={"a": wrong}),
    ],
)
def test_a_value_of_the_wrong_kind_is_named(call):
    with pytest.raises(TypeError, match=r"expected a .*, not 42"):
        call(42)
