"""One class for each type of tokenizer, and `table`, which lists them."""
