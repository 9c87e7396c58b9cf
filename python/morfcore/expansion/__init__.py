"""Vocabulary expansion: words that a text has not shown."""
