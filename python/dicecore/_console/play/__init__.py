"""Playing at the prompt.

`game_loop` has what both games share. Each game has a `_loop` module, whose `handle` method is
where a new typed command goes, and a `_view` module that draws it.
"""
