"""The cache of solved tables, and the memory that it may use."""
