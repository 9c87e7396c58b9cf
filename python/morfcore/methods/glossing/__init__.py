"""Glossing: the glosses that annotated texts give a morpheme, chosen by its context."""
