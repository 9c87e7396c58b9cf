"""The method `crf`: a boundary tagger, and the morphemes behind the morphs."""
