"""One of every public value, and what a program can see of it, as plain data."""

import enum
import inspect
from collections.abc import Mapping
from fractions import Fraction

import gymnasium
import numpy as np

import dicecore
from dicecore import dropdead, yatzy
from dicecore.yatzy import gym, text
from support import play_out, small_rules

ROLL = (1, 1, 6, 6, 6)
_ERRORS = (
    "AmbiguousInput Dice IllegalMove InvalidCard InvalidDice InvalidRules InvalidSave "
    "OverBudget UnreadableInput"
)
# Worked out from the rest by a method that may improve, or else gymnasium's own.
_UNPROMISED = {
    "interval",
    "adjusted_interval",
    "np_random",
    "np_random_seed",
    "unwrapped",
    "metadata",
    "spec",
}


def values():
    """Fresh samples, by name."""
    return {
        **_common_values(),
        **_yatzy_values(),
        **_house_rules_values(),
        **_analysis_values(),
        **_drop_dead_values(),
        **_environments(),
    }


def _common_values():
    stream = dicecore.DiceStream(42, game=3)
    audit, spread = dicecore.audit(stream, 100_000), dicecore.Distribution([0.25, 0.25, 0.5])
    errors = {f"{kind}Error": getattr(dicecore, f"{kind}Error")("why") for kind in _ERRORS.split()}
    return errors | {
        "stream": stream,
        "audit": audit,
        "chi_square": audit.tests[0],
        "distribution": spread,
        "matchup": spread.versus(spread),
    }


def _yatzy_values():
    rows = {"spread": lambda dice: dice[4] - dice[0], "pair": yatzy.Row("one_pair", "matched")}
    rules = small_rules("sixes", "full_house", "yatzy", name="Club", bonus_threshold=18, rows=rows)
    card = yatzy.Card({"yatzy": 50, "sixes": 30}, rules, extra_yatzys=1)
    solver, chase = yatzy.solve(rules), yatzy.solve_target(60, rules)
    game, real = yatzy.Game(["Ada", "Bö"], rules, 7, 2, 1), yatzy.Game(["Ada"], real_dice=True)
    game.roll()
    game.write("spread")
    game.play(yatzy.Keep(game.roll()[:2]))
    game.hold(game.position.dice[:1])
    real.roll(ROLL)
    real.hold((6, 6, 6))
    finished = play_out(yatzy.Game(["Ada"], rules, seed=1), yatzy.computer("easy"))
    review = yatzy.review(finished)[0]
    return {
        **{f"preset {name}": yatzy.Rules(name) for name in yatzy.ALL_PRESETS},
        **{f"computer {level}": yatzy.computer(level) for level in yatzy.Level},
        "rules": rules,
        "row": rows["pair"],
        "joker": yatzy.Joker.FREE_CHOICE,
        "level": yatzy.Level.HARD,
        "card": card,
        "keep": yatzy.Keep((6, 6)),
        "write": yatzy.Write("sixes"),
        "command": text.parse("hold 6"),
        "position": game.position,
        "game": game,
        "game with real dice": real,
        "finished game": finished,
        "solver": solver,
        "chase": chase,
        "advice": solver.advise(card, ROLL, 2)[0],
        "chance": chase.advise(yatzy.Card(rules=rules), ROLL, 2)[0],
        "evaluation": solver.evaluate(**yatzy.position_arrays([game.position])),
        "row odds": yatzy.odds(ROLL, 2)["yatzy"],
        "review": review,
        "decision": review.decisions[0],
        "luck": review.rolls[0],
        "level distribution": yatzy.distribution(
            "expert", small_rules("ones", "twos", bonus_threshold=9)
        ),
        "simulation": yatzy.simulate("hard", 5, rules, seed=1, start=2, remove_luck=True),
        "match result": yatzy.match("easy", "expert", 50, rules, seed=1),
    }


def first_roll_rules():
    """Generala in which five alike is the only row that pays more on a first roll."""
    return yatzy.Rules.from_dict({"preset": "generala", "first_roll": {"generala": 10}})


def five_alike_house_rules():
    """Two rule sets that play differently, and that 727ccc8 gave one fingerprint."""

    def house(dice):
        return 25 * (sorted(map(dice.count, set(dice))) in ([2, 3], [5]))

    kept = ("sixes", "full_house", "yatzy")
    return (
        small_rules(*kept, preset="kniffel", bonus=0, five_alike_is_house=True),
        small_rules(*kept, preset="kniffel", bonus=0, rows={"full_house": house}),
    )


def _house_rules_values():
    rules = first_roll_rules()
    game = yatzy.Game(["Ada", "Bo"], rules, seed=3)
    for _ in range(7):
        game.play_turn("easy")
    game.roll()
    saving = small_rules("sixes", "tower", "chance", preset="maxi-saved", bonus_threshold=24)
    card = yatzy.Card({"tower": 34}, saving, saved_rolls=2)
    by_flag, by_function = five_alike_house_rules()
    return {
        "first roll rules": rules,
        "first roll card": game.position.card,
        "first roll position": game.position,
        "first roll game": game,
        "first roll solver": yatzy.solve(rules),
        "house by flag": by_flag,
        "house by function": by_function,
        "order": yatzy.Order.FORCED,
        "card with saved rolls": card,
        "solver from a card": yatzy.solve(card=card),
    }


def _analysis_values():
    rules = small_rules("sixes", "full_house", "yatzy", "chance", bonus_threshold=18)
    solver, card = yatzy.solve(rules), yatzy.Card(rules=rules)
    game = yatzy.Game(["Ada", "Bo", "Cy"], rules, seed=4, duplicate=True)
    game.play_turn("beginner", stand_in=True)
    game.resign(2)
    play_out(game, yatzy.computer("expert"), yatzy.computer("beginner"))
    position = yatzy.Position((card, card), 0, ROLL, (), 2)
    comparison = solver.compare(card, ROLL, 2, yatzy.Write("chance"))
    judgement = yatzy.judge(game)
    rival = KeptBatch()
    yatzy.match(rival, "easy", 2, rules, seed=1)
    return {
        "game with a stand-in and a resignation": game,
        "game from a position": yatzy.Game(["Ada", "Bo"], start=position, seed=5),
        "event": game.history[0],
        "explanation": solver.explain(card, ROLL, 2, yatzy.Keep((6, 6, 6))),
        "comparison": comparison,
        "difference": comparison.differences()[0],
        "judgement": judgement,
        "verdict": judgement.verdicts[1],
        "puzzle": next(yatzy.practice([], rules, seed=1)),
        "duel": yatzy.solve_duel(position),
        "win outlook": yatzy.win_outlook(position),
        "batch": rival.batch,
        "card arrays": rival.batch.rival,
        "labelled positions": yatzy.labelled_positions(3, "easy", rules, seed=1),
        "match with luck removed": yatzy.match(
            "champion", "expert", 20, rules, seed=1, remove_luck=True
        ),
        "held table": dicecore.held_tables()[0],
    }


class FirstLegal:
    def choose_batch(self, batch):
        return batch.legal.argmax(axis=1)


class KeptBatch(FirstLegal):
    def choose_batch(self, batch):
        self.batch = batch
        return super().choose_batch(batch)


def last_move(position):
    return position.moves[-1]


def _drop_dead_values():
    rules = dropdead.Rules(4, (1, 6), hold=True, rounds=2, ante=5, tie="roll-off")
    handicap = dropdead.Handicap(bonus=2, extra_dice=1)
    game = dropdead.Game(["Ada", "Bö"], rules, 5, 1, handicaps={"Bö": handicap})
    throws = [game.throw() for _ in range(3)]
    holding = dropdead.Game(["Ada", "Bo"], dropdead.Rules(hold=True, rounds=1), real_dice=True)
    holding.throw([6, 6, 6, 4, 3])
    return {
        "drop dead rules": rules,
        "handicap": handicap,
        "tie": dropdead.Tie.ROLL_OFF,
        "throw": throws[0],
        "drop dead game": game,
        "drop dead position": game.position,
        "drop dead distribution": dropdead.distribution(dropdead.Rules(1, (1, 2, 3, 4, 5))),
        "win chance": dropdead.WinChance(0.5, 0.25, 0.625),
        "drop dead event": game.history[0],
        "win advice": dropdead.advise_win(holding.position),
        "scores": dropdead.simulate(turns=4, seed=1),
    }


def _environments():
    made = {
        "Yatzy-v1": gymnasium.make("dicecore/Yatzy-v1", rules="yacht", judge=True),
        "Yatzy-v1 against a level": gym.YatzyEnvV1("yacht", opponent="hard"),
        "Yatzy-v1 against a function": gym.YatzyEnvV1("yacht", opponent=last_move),
        "Yatzy-v1 against a batch player": gym.YatzyEnvV1("yacht", opponent=FirstLegal()),
    }
    for one in made.values():
        one.reset(seed=1)
        one.step(3)
    many = gym.YatzyVectorEnvV1(2, "yacht", opponent="easy", judge=True, max_episode_steps=50)
    many.reset(seed=1)
    many.step(np.array([3, 32]))
    made["Yatzy-v1"] = made["Yatzy-v1"].unwrapped
    return made | {"vector Yatzy-v1": many, "new Yatzy-v1": gym.YatzyEnvV1()}


def used(value):
    """What comes of going on with a value, where it does more than hold its attributes."""
    match value:
        case dicecore.DiceStream():
            return value.rolls(2, start=5)
        case dicecore.Distribution():
            return value.quantile(0.3), value.at_least(2)
        case yatzy.Rules():
            return [yatzy.score(row, (*ROLL, 6)[: value.dice], value) for row in value.rows]
        case yatzy.Card():
            return value.options((6,) * value.rules.dice, rolls_left=2)
        case yatzy.Solver(rules=yatzy.Rules(saved_rolls=True)):
            return value.expected(yatzy.Card({"tower": 34}, value.rules, saved_rolls=2))
        case yatzy.Solver():
            return value.expected()
        case yatzy.Chase():
            return value.probability()
        case yatzy.Game(real_dice=True):
            return (
                value.roll((6, 6)),
                value.write("yatzy"),
                type(value).from_json(value.to_json()).totals,
            )
        case yatzy.Game():
            play_out(value, *[yatzy.computer("expert")] * len(value.players))
            return type(value).from_json(value.to_json()).totals
        case dropdead.Game():
            while not value.over:
                value.bank() if value.position.can_bank else value.throw()
            return type(value).from_json(value.to_json()).totals, value.payouts
        case gym.YatzyVectorEnvV1():
            return [value.step(np.array([33, 34])), value.reset()[0]]
        case gym.YatzyEnvV1(rules=yatzy.Rules(name="yacht")):
            return [value.step(33), value.reset()[0]]
        case gym.YatzyEnvV1():
            return value.reset(seed=2)[0]
        case yatzy.Duel():
            return value.share(value.position)
        case yatzy.Puzzle():
            return value.answer(value.position.moves[0]).loss
        case yatzy.Verdict():
            return [mistake.reason().loss for mistake in value.mistakes]
        case Exception():
            return str(value)
    return None


def seen(value, like=None, depth=3):
    """A value as plain data. Of an object, only the attributes that `like` has are read."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, enum.Enum | Fraction) or type(value).__module__.startswith("gymnasium"):
        return str(value) if isinstance(value, enum.Enum | Fraction) else type(value).__name__
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): seen(item, _part(like, str(key)), depth) for key, item in value.items()}
    if type(value) in (tuple, list):
        return [seen(item, _part(like, place), depth) for place, item in enumerate(value)]
    names = _attributes(value) if like is None else like.keys() - {"type"}
    parts = {
        name: seen(getattr(value, name), _part(like, name), depth - 1)
        for name in names
        if depth > 1
    }
    return {"type": type(value).__name__, **parts}


def _part(like, key):
    try:
        return like[key]
    except (LookupError, TypeError):
        return None


def _attributes(value):
    public = (name for name in dir(value) if not name.startswith("_") and name not in _UNPROMISED)
    return [name for name in public if not inspect.isroutine(getattr(value, name))]
