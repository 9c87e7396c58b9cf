"""Interlinear text: FLEx exports, Toolbox files and CoNLL-U, to read and to fill in."""
