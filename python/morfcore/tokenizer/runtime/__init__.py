"""Text to token ids and back, and the files of tokenizers. Nothing here knows of morphs."""
