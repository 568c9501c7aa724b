"""Scorecards, positions and moves."""
