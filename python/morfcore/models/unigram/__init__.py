"""A lexicon of morphs with counts, and the lattice that cuts words by it."""
