"""Reading what users type and save: files, lines and plain data."""
