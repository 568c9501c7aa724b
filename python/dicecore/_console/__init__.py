"""The command line. Nothing outside this package prints, prompts or opens the data folder."""
