"""Questions about play: odds, distributions, reviews, verdicts and puzzles."""
