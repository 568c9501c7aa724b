"""Showing results as text, tables and charts."""
