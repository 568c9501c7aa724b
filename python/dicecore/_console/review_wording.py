"""A review in words."""

from collections.abc import Sequence

from ..yatzy import Decision, Review, resembles
from .output import prose
from .text import counted, plain, spaced, table
from .wording import move_words

_SHOWN_MISTAKES = 3
_NAME_WIDTH = 14


def describe(reviews: Sequence[Review], over: bool, people: Sequence[bool]) -> str:
    """The identity for each player, who had the luck, and the people's costliest mistakes."""
    heading = ("", "Total" if over else "Heading for", "= Expected", "+ Luck", "- Loss")
    rows = [
        (
            plain(review.player)[:_NAME_WIDTH],
            f"{review.total:.{0 if over else 1}f}",
            *(f"{review.expected:.1f}", f"{review.luck:+.1f}", f"{review.loss:.1f}"),
        )
        for review in reviews
    ]
    parts = [table([heading, *rows])]
    # Only a player who has not rolled yet has no luck at all.
    if len(rolled := [review for review in reviews if review.luck]) > 1:
        best, runner_up, *_ = sorted(rolled, key=lambda review: -review.luck)
        lead = best.luck - runner_up.luck
        parts.append(prose(f"{plain(best.player)} had the best luck, by {lead:.1f} points."))
    for review, is_person in zip(reviews, people, strict=True):
        if is_person and (level := resembles(review)):
            mistakes = review.mistakes
            found = (
                f"{counted(len(mistakes), 'move')} gave up points" if mistakes else "no mistakes"
            )
            parts.append(prose(f"{plain(review.player)} played like {level.title()}: {found}."))
            parts += map(_mistake, mistakes[:_SHOWN_MISTAKES])
    return "\n".join(parts)


def _mistake(decision: Decision) -> str:
    position = decision.position
    made, best = (move_words(m, position) for m in (decision.move, decision.best))
    left = counted(position.rolls_left, "roll")
    return (
        f"  Turn {decision.turn}, {spaced(position.dice)}, {left} left: cost {decision.loss:.1f}\n"
        f"    played  {made}\n    better  {best}"
    )
