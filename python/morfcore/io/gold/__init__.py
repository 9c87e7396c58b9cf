"""Gold standards and annotations: words with their right morphs."""
