"""What the console keeps in the data folder. docs/saves.md defines the formats."""
