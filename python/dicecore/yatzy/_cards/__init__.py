"""Scorecards, positions, moves and events, and their forms as arrays, codes and files."""
