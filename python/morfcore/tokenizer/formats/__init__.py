"""The files of tokenizers and of ids."""
