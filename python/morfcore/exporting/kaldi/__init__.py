"""A model's marked units as the dictionary, transcripts and n-gram model of a Kaldi recipe."""
