"""Drop Dead at the prompt."""

from collections.abc import Iterable, Sequence

from ... import IllegalMoveError, UnreadableInputError, dropdead
from ..._checks import Dice
from ..._input import complete, is_faces, read_faces, tidy
from ..output import width
from ..refusals import unknown
from ..text import counted, listed, table, when
from ..variant_wording import explain, variant_name
from . import drop_dead_view as view
from .session import Session

_COMMANDS = {
    "throw": "throw the dice that are left; or just press Enter",
    "bank": "with a hold: keep the turn's score",
    "hint": "with a hold: whether to bank",
    "retype": "with real dice: correct the faces just typed",
    "score": "the scoreboard",
    "log": "every throw so far",
    "rules": "the rules of this match",
    "set": "see or change the settings, such as the pace",
    "help": "this list",
    "quit": "leave; the match is saved",
}
_MEANINGS = {verb: verb for verb in _COMMANDS} | {
    **{"": "throw", "roll": "throw", "r": "throw", "hold": "bank", "stop": "bank", "card": "score"},
    **{"?": "help", "exit": "quit", "undo": "undo"},
}


class DropDeadSession(Session):
    """Computers throw by themselves, unless the dice are real and somebody must type them."""

    @property
    def game(self) -> dropdead.Game:
        assert isinstance(self.sitting.game, dropdead.Game)
        return self.sitting.game

    @property
    def _computer_to_move(self) -> bool:
        return not self.game.over and self.sitting.computers[self.game.position.player] is not None

    def words(self) -> Iterable[str]:
        return _COMMANDS

    def rules_name(self) -> str:
        helped = any(handicap != dropdead.Handicap() for handicap in self.game.position.handicaps)
        return variant_name(self.game.rules) + when(helped, ", handicaps")

    def best_rounds(self) -> Sequence[int | None]:
        return [max(scores) for scores in self.game.scores]

    def begin(self) -> None:
        game = self.game
        self.terminal.say(f"Drop Dead ({variant_name(game.rules)}): {listed(self.names)}.", "bold")
        self.show_commitment()
        self._show_rules()
        self.terminal.say("Type help or quit at any time.")
        self._between_turns()
        for throw, after in game._history[len(game._history) - game.position.throws :]:
            self._show_action(throw, after)
        self._let_computers_play()

    def prompt(self) -> str:
        position = self.game.position
        dice = counted(position.dice_left, "die", "dice")
        what = f"type {dice}" if self.game.real_dice else f"Enter throws {position.dice_left}"
        what += when(position.can_bank and not self._computer_to_move, ", or bank")
        if position.throws and view.has_chances(position):
            what += f" ({view.percent(view.chances_to_win(position)[position.player])} to win)"
        return self.asks(position.player, what)

    def obey(self, line: str) -> None:
        text = tidy(line)
        word, _, rest = ("throw", "", text) if is_faces(text) else text.partition(" ")
        verb = complete(word.lower(), _MEANINGS)
        if verb is None:
            raise UnreadableInputError(unknown("command", word, _COMMANDS))
        if rest and verb not in ("throw", "retype", "set", "help"):
            raise UnreadableInputError(f"{verb} takes nothing after it")
        match verb:
            case "throw" if self.game.real_dice != bool(rest):
                how = "type the faces that you threw" if self.game.real_dice else "press Enter"
                raise IllegalMoveError(f"to throw, {how}")
            case "throw" if rest:
                self.play_typed(self._throw_and_go_on, read_faces(rest))
            case "throw":
                self._throw_and_go_on(None)
            case "retype":
                self.retype(read_faces(rest))
            case "bank" if self._computer_to_move:
                raise IllegalMoveError("the computer decides when it banks")
            case "bank":
                self._bank()
                self._let_computers_play()
            case "hint":
                self.terminal.say(self._hint())
            case "score":
                self.terminal.show(view.scoreboard(self.game, self.names))
            case "log":
                self._show_log()
            case "rules":
                self._show_rules()
            case "set":
                self.change_setting(rest)
            case "help":
                self.terminal.show(table(_COMMANDS.items(), "ll"))
            case "undo":
                raise IllegalMoveError("nothing can be undone in Drop Dead")
            case "quit":
                self.leaving = True

    def _throw_and_go_on(self, faces: Dice | None) -> None:
        self._throw(faces)
        self._let_computers_play()

    def _throw(self, faces: Dice | None) -> None:
        self.game.throw(faces)
        self._after_action()

    def _bank(self) -> None:
        self.game.bank()
        self._after_action()

    def _after_action(self) -> None:
        self.save()
        self._show_action(*self.game._history[-1])
        if not self.game.position.throws:
            self._between_turns()

    def _let_computers_play(self) -> None:
        while self._computer_to_move:
            banks = dropdead.should_bank(self.game.position)
            if self.game.real_dice and not banks:
                return
            self.pause()
            if banks:
                self._bank()
            else:
                self._throw(None)

    def _between_turns(self) -> None:
        position = self.game.position
        if position.player == 0 or not self._computer_to_move:
            self.terminal.show()
            self.terminal.show(view.scoreboard(self.game, self.names))
        if self.game.over:
            self._finish()
        else:
            self.terminal.show()
            self.terminal.show(view.turn_heading(position, self.names[position.player], width()))

    def _finish(self) -> None:
        game = self.game
        self.announce()
        if game.pot:
            takers = listed(self.names[seat] for seat in game.winners)
            share = when(len(game.winners) > 1, f", {float(max(game.payouts)):,.2f} each")
            self.terminal.say(f"The pot of {game.pot:,} goes to {takers}{share}.")
        for seat, best in enumerate(self.best_rounds()):
            if self.sitting.computers[seat] is None:
                self.terminal.say(f"{self.whose(seat)} best single round: {best}.")
        self.close()
        self.leaving = True

    def _show_action(self, throw: dropdead.Throw | None, after: dropdead.Position) -> None:
        if throw is not None:
            self.terminal.show(view.throw_line(throw, after, width()))
        if throw is None or not after.dice_left:
            bonus = after._turn_points - after.turn_score
            ending = (
                self.does(after.player, "drop") + " dead with"
                if throw
                else self.does(after.player, "bank")
            )
            self.terminal.say(
                f"{ending} {after.turn_score}{when(bonus, f', plus {bonus}')}.", "bold"
            )

    def _show_log(self) -> None:
        if not self.game._history:
            self.terminal.say("Nobody has thrown yet.")
        for throw, after in self.game._history:
            if throw is not None and after.throws == 1:
                self.terminal.show(view.turn_heading(after, self.names[after.player], width()))
            self._show_action(throw, after)

    def _show_rules(self) -> None:
        self.terminal.show(explain(self.game.rules))
        for seat, handicap in enumerate(self.game.position.handicaps):
            bonus = when(handicap.bonus, f"{handicap.bonus} more each round")
            helps = [when(handicap.extra_dice, "one more die"), bonus]
            if any(helps):
                self.terminal.say(f"{self.does(seat, 'get')} {listed(filter(None, helps))}.")

    def _hint(self) -> str:
        position, rules = self.game.position, self.game.rules
        dice = counted(position.dice_left, "die", "dice")
        clean = float(dropdead.clean_chance(rules, position.dice_left))
        odds = f"A throw of {dice} is clean with chance {clean:.1%}."
        if not rules.hold:
            more = float(dropdead.expected(rules, position.dice_left))
            return f"Throw: there is no choice. {odds} Expect {more:.1f} more points this turn."
        advice = "Bank" if dropdead.should_bank(position) else "Throw"
        limit = dropdead.bank_from(rules, position.dice_left)
        return f"{advice}. With {dice}, bank a clean throw from {limit} points. {odds}"
