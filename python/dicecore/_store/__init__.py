"""What the console keeps in the data folder. docs/data-folder.md defines the formats."""
