"""Running text to marked morphs and back, line for line."""
