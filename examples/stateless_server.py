"""A chat bot's core: each request loads a game from JSON, plays one line and stores it again."""

from dicecore import DiceError, yatzy
from dicecore.yatzy import text

# Stands in for a database. A save holds the seed, so it never goes to the player.
saves: dict[str, str] = {}


def handle(user: str, line: str) -> str:
    game = yatzy.Game.from_json(saves[user]) if user in saves else yatzy.Game([user, "Bot"])
    try:
        said = text.parse(line, game.rules)
        if not isinstance(said, text.Command):
            game.play(said)
        elif said == text.Command("roll"):
            game.roll()
        else:
            return "Say roll, keep 6 6 or a row's name."
    except DiceError as refusal:
        return str(refusal)
    while not game.over and game.position.player == 1:
        if game.position.dice:
            game.play(yatzy.computer("hard").choose(game.position))
        else:
            game.roll()
    saves[user] = game.to_json()
    return text.view(game.position, game.players)


for line in ("roll", "keep 777", "keep none", "chance"):
    print(f"> {line}\n{handle('Ada', line)}")
