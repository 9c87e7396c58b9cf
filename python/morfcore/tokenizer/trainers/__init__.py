"""Choosing a tokenizer's tokens.

`training` leads from text to a tokenizer. In its `job`, `counting` reads `units`, and `boundaries`
finds the morphs in them; then `unigram` or `bpe` chooses. `morphs` starts from a model instead.
"""
