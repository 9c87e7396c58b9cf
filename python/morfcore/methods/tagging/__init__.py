"""The methods whose model is a boundary tagger, and what they share."""
