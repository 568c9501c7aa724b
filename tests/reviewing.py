"""A check that the tests of reviews share."""

import pytest

from dicecore.yatzy import judge, judge_move, review


def assert_they_agree(game):
    """Checks that `review`, `judge` and `judge_move` agree, and returns the judgement."""
    judgement = judge(game)
    assert [verdict.review for verdict in judgement.verdicts] == review(game)
    for verdict, card in zip(judgement.verdicts, game.position.cards, strict=True):
        played = verdict.review
        assert played.expected + played.luck - played.loss == pytest.approx(played.total, abs=1e-9)
        assert card.open_rows or played.total == card.total
        assert verdict.luck == played.luck
        assert verdict.loss + verdict.gambled == pytest.approx(played.loss, abs=1e-9)
        for decision in played.decisions:
            alone = judge_move(decision.position, decision.move)
            assert (alone.decision, alone.decision.exact) == (decision, decision.exact)
            assert (alone.kind == "mistake") == (decision in verdict.mistakes)
            assert (alone.kind == "gamble") == (decision in verdict.gambles)
    return judgement
