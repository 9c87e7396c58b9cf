"""Showing a model: as a web page, and in a notebook."""
