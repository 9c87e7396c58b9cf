"""Scoring models and segmentation files against a gold standard."""
