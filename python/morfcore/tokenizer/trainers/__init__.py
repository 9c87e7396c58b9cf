"""Choosing a tokenizer's tokens.

`training` leads from text to a tokenizer: `counting` reads `units`, `boundaries` finds the morphs
in them, and `unigram` or `bpe` chooses. `morphs` makes a token of every morph of a model instead.
"""
