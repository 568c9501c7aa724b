"""A review in words."""

from __future__ import annotations

from collections.abc import Sequence

from .. import OverBudgetError, yatzy
from .output import progress, prose, width
from .tables import Tables, is_quick
from .text import clipped, columns, counted, plain, spaced, table, when
from .wording import card_words, move_words

# A prompt and the line that was typed share a screen of 24 lines with it.
_LINES = 22
_NAME_WIDTH = 14
_TOO_LARGE = "Telling them apart takes over 1 GB, which --yes allows"


def judged(game: yatzy.Game, tables: Tables) -> yatzy.Judgement:
    """The fair review of a game, with progress while its tables are made."""
    tables.cover(game)
    with progress("Reviewing") as draw:
        return yatzy.judge(game, winning=tables.affords_champion(game), progress=draw)


def summary(
    game: yatzy.Game, judgement: yatzy.Judgement, people: Sequence[bool], listing: str
) -> str:
    """One screen, with as many of the people's costliest mistakes as fit.

    `listing` is what to type for all of them.
    """
    verdicts = _of_people(judgement, people)
    lines = _overview(game, judgement, people).splitlines()
    mistakes = [(verdict, mistake) for verdict in verdicts for mistake in verdict.mistakes]
    mistakes.sort(key=lambda pair: -pair[1].loss)
    closing = prose(f"For every mistake, with card and reason: {listing}").splitlines()
    for verdict, mistake in mistakes:
        who = when(len(verdicts) > 1, _name(verdict))
        entry = _decision(mistake, who)
        # A reason is slow to find, so it is asked for only once it is sure to have room.
        with_reason = is_quick(game.rules, mistake.position.card)
        if len(lines) + len(entry) + 2 * with_reason + len(closing) > _LINES:
            break
        lines += entry + (_field("why", reason(mistake))[:2] if with_reason else [])
    return "\n".join(lines + (closing if mistakes else []))


def in_full(game: yatzy.Game, judgement: yatzy.Judgement, people: Sequence[bool]) -> str:
    """Every mistake and gamble of the people, each with its card, its code and its reason."""
    parts = [_overview(game, judgement, people)]
    for verdict in _of_people(judgement, people):
        for kind, decisions in [("mistake", verdict.mistakes), ("gamble", verdict.gambles)]:
            if decisions:
                right = when(kind == "gamble", ", right for winning")
                parts.append(prose(f"{_name(verdict)}: {counted(len(decisions), kind)}{right}"))
            for decision in decisions:
                lines = _decision(decision, "", "better" if kind == "mistake" else "usual")
                lines += _field("why", reason(decision))
                lines += _field("card", card_words(decision.position.card))
                lines += _field("code", decision.position.code)
                parts.append("\n".join(lines))
    return "\n\n".join(parts)


def reason(decision: yatzy.Decision) -> str:
    """Where the best move for the mean gains on the one that was made."""
    try:
        with progress("Explaining") as draw:
            return str(decision.reason(progress=draw))
    except OverBudgetError:
        return "finding it is past the memory budget"


def _of_people(judgement: yatzy.Judgement, people: Sequence[bool]) -> list[yatzy.Verdict]:
    return [
        verdict for verdict, is_person in zip(judgement.verdicts, people, strict=True) if is_person
    ]


def _name(verdict: yatzy.Verdict) -> str:
    return clipped(plain(verdict.player), _NAME_WIDTH)


def _overview(game: yatzy.Game, judgement: yatzy.Judgement, people: Sequence[bool]) -> str:
    lines = [_accounts(game, judgement.verdicts)]
    if judgement.luckiest is not None:
        lines.append(f"{_name(judgement.verdicts[judgement.luckiest])} had the best luck.")
    lines.append(_chances(judgement, people.index(True) if any(people) else 0))
    verdicts = _of_people(judgement, people)
    lines += [prose(_verdict(verdict)) for verdict in verdicts]
    if unjudged := sum(verdict.unjudged_turns for verdict in verdicts):
        lines.append(prose(f"Not judged: {counted(unjudged, 'turn')} with no choices on record."))
    return "\n".join(filter(None, lines))


def _accounts(game: yatzy.Game, verdicts: Sequence[yatzy.Verdict]) -> str:
    """Each total as what was to be expected, luck, and what the moves gave up."""
    all_full = not any(card.open_rows for card in game.position.cards)
    figures = {
        "Total" if all_full else "Outlook": [
            f"{verdict.review.total:.{0 if all_full else 1}f}" for verdict in verdicts
        ],
        "= Expected": [f"{verdict.review.expected:.1f}" for verdict in verdicts],
        "+ Luck": [f"{verdict.luck:+.1f}" for verdict in verdicts],
        "- Loss": [f"{verdict.loss:.1f}" for verdict in verdicts],
    }
    if any(verdict.gambles for verdict in verdicts):
        figures["- Gambles"] = [f"{verdict.gambled:.1f}" for verdict in verdicts]
    room = max(width() - columns("  ".join(["", *figures])), 6)
    names = [clipped(_name(verdict), room) for verdict in verdicts]
    return table([("", *figures), *zip(names, *figures.values(), strict=True)])


def _chances(judgement: yatzy.Judgement, seat: int) -> str:
    """One player's chance of winning, at the start and after each round."""
    players, chances = len(judgement.verdicts), judgement.chances
    if players == 1:
        return ""
    if not chances:
        cause = judgement.not_followed or _TOO_LARGE
        return prose("Gambles count as mistakes here.", cause.removesuffix(".") + ".")
    by_round = [*chances[:-1:players], chances[-1]]
    return prose(
        f"Chance to win by round, for {_name(judgement.verdicts[seat])} (%):",
        *(f"{100 * shares[seat]:.0f}" for shares in by_round),
    )


def _verdict(verdict: yatzy.Verdict) -> str:
    found = [counted(len(verdict.mistakes), "mistake") if verdict.mistakes else "no mistakes"]
    found += [counted(len(verdict.gambles), "gamble")] if verdict.gambles else []
    if verdict.level is None:
        return f"{_name(verdict)}: {found[0]} in {counted(verdict.moves, 'move')}, too few to rate."
    return f"{_name(verdict)} played like {verdict.level.title()}: {', '.join(found)}."


def _decision(decision: yatzy.Decision, who: str, best: str = "better") -> list[str]:
    position = decision.position
    turn = f"{who}, turn" if who else "Turn"
    heading = f"{turn} {decision.turn}, {spaced(position.dice)}, {position.rolls_left} left:"
    return [
        *prose(heading, f"cost {decision.loss:.1f}").splitlines(),
        *_field("played", move_words(decision.move, position)),
        *_field(best, move_words(decision.best, position)),
    ]


def _field(name: str, text: str) -> list[str]:
    return prose(text, heading=f"  {name:6}  ").splitlines()
