"""Drop Dead at the prompt."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile

from ... import IllegalMoveError, UnreadableInputError, dropdead
from ..._display.layout import table
from ..._reading.typed_lines import complete
from ..._store.rule_names import variant_name
from ..._store.wording import describe_variant, outcome
from ..._text import counted, listed, spaced, unknown, when
from ...yatzy.text import parse_dice
from ..output import width
from ..progress import progress
from . import drop_dead_view as view
from .game_loop import GameLoop

_COMMANDS = {
    "throw": "throw the living dice; or just press Enter",
    "bank": "end your turn and keep its score",
    "hint": "the odds, and with a hold whether to bank",
    "retype": "correct the faces just typed",
    "undo": "go back a step",
    "score": "the scoreboard",
    "log": "every throw so far",
    "rules": "the rules of this match",
    "set": "see or change the settings, such as the pace",
    "commitment": "proof that no roll is changed later",
    "help": "this list",
    "resign": "give the match up",
    "quit": "leave; the match is saved",
}
_SYNONYMS = {
    "throw": ("", "r", "roll"),
    "bank": ("hold", "stop"),
    "hint": ("why",),
    "retype": ("re",),
    "score": ("card",),
    "help": ("?",),
    "quit": ("exit",),
}
# Each word that can be typed, with its command. `GameLoop` itself answers `commitment`.
_VERBS = {verb: verb for verb in _COMMANDS if verb != "commitment"}
_VERBS |= {word: verb for verb, words in _SYNONYMS.items() for word in words}
_TAKE_WORDS = ("throw", "retype", "set", "help", "resign")


class DropDeadLoop(GameLoop):
    """Computers throw by themselves, unless the dice are real and somebody must type them."""

    @property
    def game(self) -> dropdead.Game:
        assert isinstance(self.session.game, dropdead.Game)
        return self.session.game

    @property
    def _computer_to_move(self) -> bool:
        return not self.game.over and not self.is_person(self.game.position.player)

    def completions(self) -> Iterable[str]:
        return _COMMANDS

    def introduce(self) -> None:
        title = f"Drop Dead ({variant_name(self.game.rules)}): {listed(self.names)}."
        self.terminal.say(title, "bold")
        self._show_rules()
        self.terminal.say("Type help or quit at any time.")

    def show_and_continue(self) -> None:
        self._between_turns()
        if not self.game.over:
            this_turn = takewhile(lambda event: event.scored is None, reversed(self.game.history))
            for event in reversed(list(this_turn)):
                if event.throw and event.player == self.game.position.player:
                    self._show_action(event)
        self._let_computers_play()

    def prompt(self) -> str:
        position = self.game.position
        if position.over:
            return f"Type {when(not self.game.final, 'undo, ')}again, or Enter to finish> "
        dice = counted(position.dice_left, "die", "dice")
        what = f"type {dice}" if self.game.real_dice else f"Enter throws {dice}"
        what += when(position.can_bank and not self._computer_to_move, ", or bank")
        if position.throws and (chances := view.chances_to_win(position)):
            what += f" ({chances[position.player]} to win)"
        return self.prompt_for(position.player, what)

    def handle(self, line: str) -> None:
        verb, rest = _read(line)
        match verb:
            case "throw" if self.game.over and not rest:
                self.leaving = True
            case "throw" | "bank" | "hint" if self.game.over:
                raise IllegalMoveError("the match is over", code="game_over")
            case "throw" if self.game.real_dice and not rest:
                message = "to throw, type the faces that you threw"
                raise IllegalMoveError(message, code="needs_faces")
            case "throw" if rest and not self.game.real_dice:
                raise IllegalMoveError("to throw, press Enter", code="needs_real_dice")
            case "throw":
                self.game.throw(parse_dice(rest) if rest else None)
                self._after_typed_action()
            case "bank" if self._computer_to_move:
                raise IllegalMoveError("the computer decides when it banks", code="out_of_turn")
            case "bank":
                self.game.bank()
                self._after_typed_action()
            case "retype":
                self.retype(parse_dice(rest))
            case "undo" if self.game.real_dice:
                self.undo_typed()
            case "undo":
                raise IllegalMoveError("only real dice can be undone", code="nothing_to_undo")
            case "hint":
                advice = view.hint(self.game.position)
                if self.game.rules.hold:
                    self.mark_hinted()
                self.terminal.say(advice)
            case "score":
                self.terminal.show(view.scoreboard(self.game, self.names, width()))
            case "log":
                self._show_log()
            case "rules":
                self._show_rules()
            case "set":
                self.change_setting(rest)
            case "help":
                self._show_help()
            case "resign":
                self.resign(rest)
            case "quit":
                self.leaving = True

    def play_faces(self, faces: tuple[int, ...]) -> None:
        self.game.throw(faces)
        self._after_action()
        self._let_computers_play()

    def describe(self, event: dropdead.Event) -> str:
        if event.throw is None:
            return f"banking of {event.before_passing.turn_score}"
        return f"throw of {spaced(event.throw.faces)}"

    def _after_typed_action(self) -> None:
        # The throw takes the prompt's place, so that a turn reads as one table.
        self.terminal.erase_prompt()
        self._after_action()
        self._let_computers_play()

    def _after_action(self) -> None:
        self.save()
        self._show_action(self.game.history[-1])
        if not self.game.position.throws:
            self._between_turns()

    def _let_computers_play(self) -> None:
        while self._computer_to_move:
            banks = self.game.position.can_bank and _computer_banks(self.game.position)
            if self.game.real_dice and not banks:
                return
            self.pause()
            if banks:
                self.game.bank()
            else:
                self.game.throw()
            self._after_action()

    def _between_turns(self) -> None:
        position = self.game.position
        opens_round = all(seat in position.out for seat in range(position.player))
        if opens_round or not self._computer_to_move:
            self.terminal.show()
            self.terminal.show(view.scoreboard(self.game, self.names, width()))
        if self.game.over:
            self._finish()
        else:
            self.terminal.show()
            self.terminal.show(view.turn_heading(position, self.names[position.player], width()))

    def _finish(self) -> None:
        game = self.game
        self.terminal.say(f"Game over: {outcome(game)}.", "bold")
        if game.pot and game.winners:
            takers = listed(self.names[seat] for seat in game.winners)
            share = when(len(game.winners) > 1, f", {float(max(game.payouts)):,.2f} each")
            self.terminal.say(f"The pot of {game.pot:,} goes to {takers}{share}.")
        for seat, best in enumerate(self.session.best_rounds):
            if self.is_person(seat) and best is not None:
                self.terminal.say(f"{self.names.whose(seat)} best single round: {best}.")
        # Piped input ends with the match. At a keyboard, the player can undo or play again.
        self.leaving = not self.terminal.interactive
        if not game.real_dice:
            self.close()

    def _show_action(self, event: dropdead.Event) -> None:
        after, does = event.before_passing, self.names.does
        if event.throw is not None:
            self.terminal.show(view.throw_line(event.throw, after, width()))
        if event.kind == "resign":
            self.terminal.say(f"{does(event.player, 'resign')}.", "bold")
        elif event.scored is not None:
            bonus = event.scored - after.turn_score
            ending = does(event.player, "drop" if event.throw else "bank")
            ending += f"{when(event.throw, ' dead with')} {after.turn_score}"
            self.terminal.say(f"{ending}{when(bonus, f', plus {bonus}')}.", "bold")

    def _show_help(self) -> None:
        commands = dict(_COMMANDS)
        if self.game.real_dice:
            commands["throw"] = "type the faces that you threw; the word itself is optional"
            del commands["commitment"]
        else:
            del commands["retype"], commands["undo"]
        if not self.game.rules.hold:
            del commands["bank"]
        self.terminal.show(table(commands.items(), "ll"))

    def _show_log(self) -> None:
        if not self.game.history:
            self.terminal.say("Nobody has thrown yet.")
        for event in self.game.history:
            if event.throw is not None and event.before_passing.throws == 1:
                name = self.names[event.player]
                self.terminal.show(view.turn_heading(event.before_passing, name, width()))
            self._show_action(event)

    def _show_rules(self) -> None:
        for paragraph in describe_variant(self.game.rules):
            self.terminal.say(paragraph)
        for seat, handicap in enumerate(self.game.position.handicaps):
            bonus = when(handicap.bonus, f"{handicap.bonus} more each round")
            helps = [when(handicap.extra_dice, "one more die"), bonus]
            if any(helps):
                self.terminal.say(f"{self.names.does(seat, 'get')} {listed(filter(None, helps))}.")


def _computer_banks(position: dropdead.Position) -> bool:
    with progress("Thinking"):
        return dropdead.should_bank(position)


def _read(line: str) -> tuple[str, str]:
    """Splits a line into its command, which may be abbreviated, and the rest."""
    text = " ".join(line.replace("\ufeff", "").split())
    word, _, rest = text.partition(" ")
    start = unicodedata.normalize("NFKC", word).lower()
    # A line that starts with a digit or a symbol, as in `13346` or `[1] [3]`, is the faces thrown.
    if re.match(r"[^\w?]|\d", start):
        return "throw", spaced(parse_dice(text))
    verb = _VERBS.get(start) or complete(start, _VERBS)
    if verb is None:
        raise UnreadableInputError(unknown("command", word, _COMMANDS), code="unknown_command")
    if rest and verb not in _TAKE_WORDS:
        raise UnreadableInputError(f"{verb} takes nothing after it", code="unexpected_words")
    return verb, rest
