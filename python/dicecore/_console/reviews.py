"""A game's review as text, for the `review` command and the prompt."""

from __future__ import annotations

from .. import yatzy
from .._display.layout import table, text_width
from .._store.session import Session
from .._store.wording import move_words, row_name
from .._text import counted, spaced, tilde, when
from .advice import estimate_note
from .names import Names
from .output import prose, width
from .progress import progress

# The review shares a screen of 24 lines with the line that asked for it and the next prompt.
_LINES = 22
_REASON_LINES = 2


def reason(decision: yatzy.Decision) -> str:
    """Why a move was a mistake, or a sound gamble."""
    with progress("Explaining") as update:
        return str(decision.reason(progress=update))


class ReviewReport:
    """Judges a game. The totals of all players are shown, and the mistakes of the people."""

    def __init__(self, session: Session, *, exact: bool = False) -> None:
        assert isinstance(session.game, yatzy.Game)
        self._game = session.game
        self._names = Names(self._game.players).cut()
        self._people = [seat for seat, level in enumerate(session.computers) if level is None]
        with progress("Reviewing") as update:
            self.judgement = yatzy.judge(self._game, exact=exact, progress=update)
        self._verdicts = self.judgement.verdicts

    def summary(self, command_for_all: str) -> str:
        """One screen, with as many of the costliest mistakes as fit."""
        lines = self._overview().splitlines()
        mistakes = [(seat, m) for seat in self._people for m in self._verdicts[seat].mistakes]
        closing = prose(f"For every mistake, with card and reason: {command_for_all}").splitlines()
        for seat, mistake in sorted(mistakes, key=lambda pair: -pair[1].loss):
            entry = _decision(mistake, when(len(self._people) > 1, self._names[seat]), "better")
            # Finding a reason is slow, so first make sure that there is room for it.
            if len(lines) + len(entry) + _REASON_LINES + len(closing) > _LINES:
                break
            lines += entry + _field("why", reason(mistake))[:_REASON_LINES]
        return "\n".join(lines + (closing if mistakes else []))

    def in_full(self) -> str:
        """Every mistake and gamble, each with its reason, its card and its position's code."""
        parts = [self._overview()]
        for seat in self._people:
            verdict = self._verdicts[seat]
            for decisions, kind, note, best in [
                (verdict.mistakes, "mistake", "", "better"),
                (verdict.gambles, "gamble", ", right for winning", "usual"),
            ]:
                if decisions:
                    parts.append(f"{self._names[seat]}: {counted(len(decisions), kind)}{note}")
                for decision in decisions:
                    lines = _decision(decision, "", best) + _field("why", reason(decision))
                    lines += _field("card", _card_text(decision.position.card))
                    lines += _field("code", decision.position.code)
                    parts.append("\n".join(lines))
        return "\n\n".join(parts)

    def _overview(self) -> str:
        luckiest = self.judgement.luckiest
        unjudged = sum(self._verdicts[seat].unjudged_turns for seat in self._people)
        exact = all(verdict.exact for verdict in self._verdicts)
        lines = [
            self._accounts() + estimate_note(exact),
            "" if luckiest is None else f"{self._names[luckiest]} had the best luck.",
            self._chances(),
            *(prose(_grade(self._names[seat], self._verdicts[seat])) for seat in self._people),
            prose(
                when(unjudged, f"Not judged: {counted(unjudged, 'turn')} without all its moves.")
            ),
        ]
        return "\n".join(filter(None, lines))

    def _accounts(self) -> str:
        """Splits each total into the expected score, luck, and what the moves gave up."""
        finished = not any(card.open_rows for card in self._game.position.cards)
        headings = ["Total" if finished else "Forecast", "= Expected", "+ Luck", "- Loss"]
        if any(verdict.gambles for verdict in self._verdicts):
            headings.append("- Gambles")
        room = max(width() - text_width("  ".join(["", *headings])), 6)
        names, rows = Names(self._names).cut(room), [["", *headings]]
        for name, verdict in zip(names, self._verdicts, strict=True):
            review, mark = verdict.review, tilde(verdict.exact)
            figures = [
                f"{review.total:.0f}" if finished else f"{mark}{review.total:.1f}",
                f"{mark}{review.expected:.1f}",
                f"{mark}{verdict.luck:+.1f}",
                f"{mark}{verdict.loss:.1f}",
                f"{mark}{verdict.gambled:.1f}",
            ]
            rows.append([name, *figures[: len(headings)]])
        return table(rows)

    def _chances(self) -> str:
        """The first person's chance of winning at the start, and after as many rounds as fit."""
        if cause := self.judgement.not_followed:
            return prose(f"Gambles count as mistakes here: {cause.partition('; ')[0]}.")
        if not self.judgement.rounds:
            return ""
        seat = self._people[0] if self._people else 0
        columns = [
            (number, f"{tilde(exact)}{100 * shares[seat]:.0f}")
            for number, shares, exact in self.judgement.rounds
        ]
        headings = ("After round", f"{self._names[seat]}, % to win")
        for step in range(1, len(columns) + 1):
            text = table(zip(headings, *columns[:-1:step], columns[-1], strict=True))
            if max(map(text_width, text.splitlines())) <= width():
                break
        return text


def _grade(name: str, verdict: yatzy.Verdict) -> str:
    mistakes = counted(len(verdict.mistakes), "mistake") if verdict.mistakes else "no mistakes"
    if verdict.level is None:
        return f"{name}: {mistakes} in {counted(verdict.moves, 'move')}, too few to grade."
    gambles = when(verdict.gambles, f", {counted(len(verdict.gambles), 'gamble')}")
    return f"{name} played like {verdict.level.title()}: {mistakes}{gambles}."


def _decision(decision: yatzy.Decision, who: str, best_label: str) -> list[str]:
    position, turn = decision.position, f"{who}, turn" if who else "Turn"
    heading = prose(
        f"{turn} {decision.turn}, {spaced(position.dice)},",
        f"{counted(position.rolls_left, 'roll')} left:",
        f"cost {tilde(decision.exact)}{decision.loss:.1f}",
    )
    return [
        *heading.splitlines(),
        *_field("played", move_words(decision.move, position)),
        *_field(best_label, move_words(decision.best, position)),
    ]


def _card_text(card: yatzy.Card) -> str:
    """`ones 3, fours 12`."""
    entries = [f"{row_name(row)} {points}" for row, points in card.points.items()]
    extras = {"extra yatzys": card.extra_yatzys, "saved rolls": card.saved_rolls}
    entries += [f"{name} {count}" for name, count in extras.items() if count]
    return ", ".join(entries) or "empty"


def _field(name: str, text: str) -> list[str]:
    return prose(text, heading=f"  {name:6}  ").splitlines()
