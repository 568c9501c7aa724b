"""The commands that report, each imported only when it is run."""
