"""Yatzy at the prompt."""

from collections.abc import Iterable

from ... import IllegalMoveError, yatzy
from ..._checks import DICE, Dice
from ...yatzy import Keep, Write
from ...yatzy.text import VERBS, Command, describe_rules, joker_note, parse, show_dice
from .. import review_wording, wording
from ..output import width
from ..text import counted, listed, spaced, when
from . import yatzy_guide as guide
from .session import Session
from .yatzy_dice import held_after, keep_for, thrown
from .yatzy_view import draw_dice, draw_sheet

# Tips on what to type are shown for this many of a player's turns.
_TUTORED_TURNS = 2


class YatzySession(Session):
    """Nothing rolls until somebody asks, so a write can be undone until then."""

    # The row in which a zero awaits a yes.
    _doubtful: Write | None = None

    @property
    def game(self) -> yatzy.Game:
        assert isinstance(self.sitting.game, yatzy.Game)
        return self.sitting.game

    @property
    def _level(self) -> str | None:
        """The level of the computer whose turn it is."""
        return None if self.game.over else self.sitting.computers[self.game.position.player]

    def words(self) -> Iterable[str]:
        rows = [wording.row_name(row) for row in self.game.rules.rows]
        verbs = (verb for verb in VERBS if verb not in ("yes", "no"))
        return (*verbs, "hint win", *rows, *(f"write {row}" for row in rows))

    def rules_name(self) -> str:
        rules = self.game.rules
        for preset in yatzy.ALL_PRESETS:
            if rules == yatzy.Rules(preset):
                return preset
        # Two houses may give different rules one name.
        return f"{rules.name} {rules.fingerprint[:6]}"

    def warn(self, text: str) -> None:
        for row in self.game.rules.rows:
            text = text.replace(row, wording.row_name(row))
        super().warn(text)

    def begin(self) -> None:
        seats = zip(self.names, self.sitting.computers, strict=True)
        players = listed(name + when(level, " (computer)") for name, level in seats)
        self.terminal.say(f"Yatzy ({self.game.rules.name}): {players}.", "bold")
        self.show_commitment()
        if not self.game._actions:
            self.terminal.say(
                f"Roll up to {counted(self.game.rules.rolls, 'time')}, keeping the dice you like,"
                " then fill a row. Type help, rules or quit at any time."
            )
        self._show_turn()

    def prompt(self) -> str:
        position, player = self.game.position, self.game.position.player
        if self._doubtful:
            return "Write the zero? (y/n)> "
        if self.game.over:
            return f"Type review{when(self._may_undo(), ', undo')}, or press Enter to finish> "
        if self.game.real_dice and (self._level or not position.dice):
            return self.asks(player, "type the dice rolled")
        if self._level:
            or_undo = when(self._may_undo(), ", or undo")
            return f"Press Enter for {self.names[player]}'s turn{or_undo}> "
        if not position.dice:
            return self.asks(player, "press Enter to roll")
        return self.asks(player, f"{counted(position.rolls_left, 'roll')} left")

    def obey(self, line: str) -> None:
        doubtful, self._doubtful = self._doubtful, None
        said = parse(line, self.game.rules)
        match said:
            case _ if doubtful and said in (doubtful, Command("yes")):
                self._write(doubtful)
            case Command("" | "no") if doubtful:
                self.terminal.say("Nothing written.")
            case Command("yes" | "no"):
                raise IllegalMoveError("there is no question to answer")
            case Command("quit"):
                self.leaving = True
            case Command("help"):
                self.terminal.show(guide.help_text(self.game.real_dice))
            case Command("rules"):
                self.terminal.show(describe_rules(self.game.rules, width=width()))
            case Command("card"):
                self._show_table()
            case Command("set", words=words):
                self.change_setting(words)
            case Command("review"):
                self._review()
            case Command("undo"):
                self._undo()
            case Command("") if self.game.over:
                self.leaving = True
            case Command("retype", faces):
                self.retype(faces)
            case _ if self.game.over:
                raise IllegalMoveError("the game is over")
            case Command("" | "roll" | "dice", faces) if self._level and self.game.real_dice:
                self.play_typed(self._let_computers_play, faces)
            case Command("" | "roll" as verb, ()) if self._level:
                self._let_computers_play(())
                if verb and not self.game.over:
                    self._roll(None)
            case _ if self._level:
                raise IllegalMoveError(f"it is {self.names[self.game.position.player]}'s turn")
            case _:
                self._take_turn(said)

    def _take_turn(self, said: yatzy.Move | Command) -> None:
        position = self.game.position
        match said:
            case Write():
                self._offer_write(said)
            case Keep(faces) if self.game.real_dice:
                self._hold(faces)
                self.terminal.say(
                    f"Roll {counted(DICE - len(faces), 'die', 'dice')} and type the faces."
                )
            case Keep():
                self._roll(said)
            case Command("reroll" | "keep every" as verb, faces):
                self._take_turn(keep_for(position, verb, faces))
            case Command("hint", words=words):
                advice = guide.hint(position, words)
                self.note_hint()
                self.terminal.show(advice)
            case Command("hold" | "release" as verb, faces):
                self._hold(held_after(position, verb, faces))
            case Command("") if position.dice:
                self.terminal.say(guide.next_step(position))
            case Command(faces=faces) if self.game.real_dice:
                self.play_typed(self._roll_free_dice, faces)
            case Command(faces=()):
                self._roll_free_dice(())
            case Command(faces=faces):
                position._check_rolled()
                raise IllegalMoveError(
                    f"type keep {spaced(faces)} to keep those faces, or reroll {spaced(faces)}"
                )

    def _roll_free_dice(self, typed: Dice) -> None:
        position = self.game.position
        position._dice_to_roll()
        self._roll(Keep(position.held) if position.dice else None, typed)

    def _throw(self, keep: Keep | None, typed: Dice) -> str:
        """Rolls and saves, and says what happened."""
        faces = thrown(typed, keep.faces if keep else ()) if self.game.real_dice else None
        if keep is None:
            self.game.roll(faces)
        else:
            self.game.play(keep, faces)
        self.save()
        position = self.game.position
        if keep is None:
            return f"{self.does(position.player, 'roll')} {show_dice(position)}"
        kept = spaced(keep.faces) or "nothing"
        return f"{self.does(position.player, 'keep')} {kept}: {show_dice(position)}"

    def _roll(self, keep: Keep | None, typed: Dice = ()) -> None:
        before = self.game.position
        told = self._throw(keep, typed)
        if keep is not None:
            self.terminal.say(told)
        self._show_turn()
        if keep is not None:
            self._coach(before, keep)

    def _hold(self, faces: Dice) -> None:
        self.game.hold(faces)
        self.save()
        self.terminal.show(draw_dice(self.game.position))

    def _offer_write(self, move: Write) -> None:
        position = self.game.position
        options = position.card.options(position.dice) if position.dice else {}
        if options.get(move.row) == 0 and any(options.values()):
            best = max(options, key=options.__getitem__)
            row, other = wording.row_name(move.row), wording.row_name(best)
            self.warn(f"these dice score 0 in {row}, but {options[best]} in {other}")
            self._doubtful = move
        else:
            self._write(move)

    def _write(self, move: Write) -> None:
        before = self.game.position
        points = self.game.write(move.row)
        self.save()
        card, rules = self.game.position.cards[before.player], before.rules
        paid = card.extra_yatzys > before.card.extra_yatzys
        extras = when(paid, f" Extra Yatzy: {rules.extra_yatzy}!")
        extras += when(card.bonus > before.card.bonus, f" Upper bonus: {card.bonus}!")
        wrote = f"{self.does(before.player, 'write')} {points} in {wording.row_name(move.row)}"
        self.terminal.say(f"{wrote}.{extras} Total {card.total}.", "bold")
        if self.sitting.computers[before.player] is None:
            self._coach(before, move)
        if not self._level:
            self._show_turn()

    def _let_computers_play(self, typed: Dice) -> None:
        """Plays until a person must act. With real dice that is at each roll."""
        while level := self._level:
            position = self.game.position
            move = yatzy.computer(level).choose(position) if position.dice else None
            if not isinstance(move, Write) and self.game.real_dice and not typed:
                kept = move.faces if move else ()
                keeps = f"{self.does(position.player, 'keep')} {spaced(kept) or 'nothing'}. "
                count = counted(DICE - len(kept), "die", "dice")
                self.terminal.say(
                    f"{when(move, keeps)}Roll {count} for {self.names[position.player]}."
                )
                return
            self.pause()
            if isinstance(move, Write):
                self._write(move)
            else:
                self.terminal.say(self._throw(move, typed))
                typed = ()

    def _may_undo(self) -> bool:
        position = self.game.position
        last_mover = position.player if position.dice else position.player - 1
        return self.game.can_undo and self.sitting.computers[last_mover] is None

    def _undo(self) -> None:
        if self.game.real_dice and self.game._just_rolled():
            raise IllegalMoveError("a roll is never taken back, but retype corrects its faces")
        if self.game.can_undo and not self._may_undo():
            raise IllegalMoveError("the computer's moves cannot be undone")
        self.game.undo()
        self.save()
        self.terminal.say("Undone.")
        self._show_table()

    def _review(self) -> None:
        if self.game.over:
            self.close()
        people = [level is None for level in self.sitting.computers]
        self.terminal.show(review_wording.describe(yatzy.review(self.game), self.game.over, people))

    def _coach(self, before: yatzy.Position, move: yatzy.Move) -> None:
        if self.sitting.coach and (note := guide.coaching(before, move)):
            self.note_hint()
            self.terminal.say(note, "magenta")

    def _show_table(self) -> None:
        position = self.game.position
        self.terminal.show()
        self.terminal.show(draw_sheet(position, self.names, width()))
        if position.dice:
            self.terminal.show(draw_dice(position))

    def _show_turn(self) -> None:
        """The table, and whatever the moment calls for."""
        self._show_table()
        position = self.game.position
        if self.game.over:
            self.announce()
            # The seed would give away the next roll, so it waits while a write can be undone.
            if not self._may_undo():
                self.close()
        elif note := joker_note(position):
            self.terminal.say(note, "cyan")
        elif position.dice and not self._level and len(position.card.points) < _TUTORED_TURNS:
            self.terminal.say(guide.next_step(position), "dim")
