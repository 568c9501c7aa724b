"""What both games share: the log of a game, its save and its standings."""
