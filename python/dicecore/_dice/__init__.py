"""The seeded dice, and statistical tests of them."""
