"""Plumbing that knows nothing of morphs: memory, strings, threads and progress."""
