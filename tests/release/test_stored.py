"""Whatever a release stored opens whole, and a seed gives the dice that it gave."""

import json
import pickle
import pickletools
import shutil
from functools import cache

import numpy as np
import pytest

import dicecore
from dicecore import yatzy
from release import files, interface
from release.samples import FIRST, LATEST, breaks, recorded
from release.values import seen, used, values
from support import run_python

# The changelog says that these no longer open: they are pickles of `dicecore/Yatzy-v0`.
REMOVED = {"environment", "vector environment", "new environment"}
PICKLES = {
    (release, name): data
    for release in (FIRST, LATEST)
    for name, data in pickle.loads((release / "values.pickle").read_bytes()).items()
    if name not in REMOVED
}
every_pickle = pytest.mark.parametrize(
    ("release", "name"), PICKLES, ids=[f"{release.name} {name}" for release, name in PICKLES]
)
fresh_values = cache(values)


def unpickled(release, name):
    if b"numpy" in PICKLES[release, name] and np.__version__.startswith("1."):
        pytest.skip("the sample was made with numpy 2, whose pickles numpy 1 cannot read")
    return pickle.loads(PICKLES[release, name])


def still_promised(record):
    """What was seen of a value, without `Review.mistakes`, which the changelog removes."""
    if isinstance(record, list):
        return [still_promised(item) for item in record]
    if not isinstance(record, dict):
        return record
    removed = {"mistakes"} if record.get("type") == "Review" else set()
    return {key: still_promised(item) for key, item in record.items() if key not in removed}


@every_pickle
@pytest.mark.parametrize("again", [False, True], ids=["as released", "pickled again"])
def test_a_pickle_opens_whole_and_goes_on(release, name, again):
    value, record = unpickled(release, name), recorded("values", release)[name]
    if again:
        value = pickle.loads(pickle.dumps(value))
    promised = still_promised(record["seen"])
    changes = breaks(promised, seen(value, promised))
    # These rules shared their fingerprint with rules that play differently.
    expected = ["/fingerprint"] if name == "house by function" else []
    assert [change.split()[0] for change in changes] == expected, changes
    assert breaks(record["used"], seen(used(value), record["used"])) == []


@every_pickle
def test_a_pickle_has_all_that_a_new_value_has(release, name):
    old, fresh = unpickled(release, name), fresh_values()[name]
    assert type(old) is type(fresh)
    assert [part for part in dir(fresh) if _has(fresh, part) and not _has(old, part)] == []
    if hasattr(fresh, "to_dict"):
        assert json.loads(json.dumps(old.to_dict()))


def _has(value, attribute):
    is_ours = not attribute.startswith("_") and not hasattr(np.ndarray, attribute)
    return is_ours and hasattr(value, attribute)


@pytest.mark.parametrize(
    "name", ["rules", "card", "position", "keep", "write", "first roll rules", "drop dead position"]
)
def test_a_pickled_value_equals_a_new_one(name):
    old, fresh = unpickled(LATEST, name), fresh_values()[name]
    assert (old, hash(old)) == (fresh, hash(fresh))


@pytest.mark.parametrize("name", ["card", "simulation", "win chance"])
def test_a_pickle_opens_before_dicecore_is_imported(name):
    if b"numpy" in PICKLES[LATEST, name]:
        unpickled(LATEST, name)
    result = run_python(f"import pickle; print(type(pickle.loads({PICKLES[LATEST, name]})))")
    assert result.stdout == f"{type(fresh_values()[name])}\n"


def test_new_pickles_name_only_public_modules():
    texts = {
        (name, text)
        for name, value in fresh_values().items()
        for _, text, _ in pickletools.genops(pickle.dumps(value))
        if isinstance(text, str) and text.startswith("dicecore.")
    }
    assert len(texts) > 50
    assert sorted(found for found in texts if "._" in found[1]) == []


@pytest.mark.parametrize("name", recorded("games"))
def test_a_save_a_code_and_a_position_give_the_same_game(name):
    record = recorded("games")[name]
    rules = files.house_rules().get(name)
    position = dicecore.load_game(record["save"]).position
    assert position == files.games()[name].position
    assert yatzy.Position.from_dict(record["position"]) == position
    assert yatzy.Position.from_code(record["code"], rules=rules) == position
    # It shared its fingerprint with rules that play differently.
    if name != "house-by-function":
        assert position.card.rules.fingerprint == record["fingerprint"]
        assert position.code == record["code"]


@pytest.mark.parametrize("name", recorded("tables"))
def test_a_table_file(name):
    dicecore.free_tables()
    solver = yatzy.load_solver(LATEST / f"{name}.table")
    assert solver.rules == files.house_rules()[name]
    assert solver.expected() == recorded("tables")[name] == yatzy.Solver(solver.rules).expected()


def test_a_data_folder(home):
    shutil.copytree(LATEST / "home", home)
    settings = json.loads(interface.printed("settings --json"))
    assert yatzy.Rules.from_dict(settings["rules"]) == files.house_rules()["first-roll"]
    assert settings["level"] == "easy"
    old, new = recorded("home")["records"], json.loads(interface.printed("records --json"))
    # Copying the folder changes which save is the latest.
    for listing in (old, new):
        listing["unfinished"].sort(key=lambda game: game["id"])
    assert breaks(old, new) == []
    assert json.loads(interface.printed("verify 1 --json"))["totals"] == old["games"][0]["totals"]


def test_a_rules_file_with_house_rows():
    rules, record = yatzy.load_rules(FIRST / "house.toml"), recorded("house", FIRST)
    assert breaks(record["seen"], seen(rules, record["seen"])) == []
    assert used(rules) == record["used"]
    assert yatzy.solve(rules).expected() == record["mean"]
    assert yatzy.Rules.from_dict(record["dumped"]) == rules


def test_seeds_give_the_same_dice_and_games():
    assert files.seeded_results() == recorded("seeds")
