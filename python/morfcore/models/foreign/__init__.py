"""Models in other programs' formats: Morfessor's text and pickles, and tables of morphs."""
