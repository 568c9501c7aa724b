"""The way to the native module: rules compiled to tables, and the cache of solved ones."""
