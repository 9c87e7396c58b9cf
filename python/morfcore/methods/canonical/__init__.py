"""Canonical segmentation: the morphemes behind the morphs, as `crf` learns them."""
