"""The command line: a thin front end that uses only the library's public names.

`main` runs one of the modules in `commands`; start there to add a command. `play` holds the games
at the prompt. The other modules are what several commands share.
"""
