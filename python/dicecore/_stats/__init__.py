"""Distributions of scores, and statistics of samples."""
