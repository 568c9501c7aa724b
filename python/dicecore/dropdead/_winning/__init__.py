"""The chance of winning, and when to bank for it."""
