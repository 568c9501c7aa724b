"""Random games of both kinds, and random damage to plain data."""

import copy
import random
from operator import methodcaller

from dicecore import dropdead, yatzy

DROP_DEAD_VARIANTS = [
    dropdead.Rules(),
    dropdead.Rules(dice=7, killers=(1,), hold=True, rounds=2),
    dropdead.Rules(dice=1, rounds=1, tie="roll-off", ante=2),
    dropdead.Rules(dice=2, mud=True, hold=True, target=12, tie="roll-off"),
]
JUNK = [
    *(None, True, -1, 0, 1, 7, 2.0, 10**30, -(10**5000), float("nan"), float("inf")),
    *("", "x", "ones", "maxi", "\ud800", "9" * 5000, b"1"),
    *([], [[]], [None], [1, 1], [[0, 1], [0, 1]], [1] * 5000, {}, {"": {}}, {1: 2}),
]


def random_action(game, chance, resigning=0.0):
    """A legal action, as a function of the game."""
    now = game.position
    if chance.random() < resigning:
        still_in = [seat for seat in range(len(game.players)) if seat not in now.out]
        return methodcaller("resign", chance.choice(still_in))
    if isinstance(game, dropdead.Game):
        return methodcaller("bank" if now.can_bank and chance.random() < 0.3 else "throw")
    if game.can_undo and chance.random() < 0.1:
        return methodcaller("undo")
    if not now.dice:
        return methodcaller("roll")
    if now.rolls_left and chance.random() < 0.2:
        return methodcaller("hold", chance.sample(now.dice, chance.randint(0, len(now.dice))))
    writes = [yatzy.Write(row) for row in now.options]
    return methodcaller("play", chance.choice(writes if chance.random() < 0.3 else now.moves))


def act(game, chance, resigning=0.0):
    random_action(game, chance, resigning)(game)


def moments(game, seed=0, resigning=0.0):
    """Gives the game before each action of random play, and at its end."""
    chance = random.Random(seed)
    yield game
    while not game.over:
        act(game, chance, resigning)
        yield game


def random_game(game, seed=0, resigning=0.0):
    return [*moments(game, seed, resigning)][-1]


def damaged(data, chance):
    """A copy of plain data with one part replaced, removed or added."""
    root = [copy.deepcopy(data)]
    parent, key = root, 0
    while isinstance(inner := parent[key], dict | list) and inner and chance.random() < 0.85:
        parent = inner
        key = (
            chance.choice(list(inner)) if isinstance(inner, dict) else chance.randrange(len(inner))
        )
    if parent is root or chance.random() < 0.8:
        parent[key] = chance.choice(JUNK)
    elif isinstance(parent, list) or chance.random() < 0.5:
        del parent[key]
    else:
        parent[chance.choice(["extra", 5, None])] = parent[key]
    return root[0]
