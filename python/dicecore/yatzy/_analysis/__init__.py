"""Odds, distributions, reviews and practice."""
