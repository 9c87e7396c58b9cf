"""Words with their counts, from files or from Python objects."""
