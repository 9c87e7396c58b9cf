"""Text to token ids and back. Nothing here knows of morphs."""
