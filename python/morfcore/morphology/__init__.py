"""The morphology of a word list, for people to read."""
