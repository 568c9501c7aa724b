"""What the console and the web board share: a game in play, and the data folder that keeps it.

docs/data-folder.md describes the files.
"""
