"""What a word and a letter are, and the word list that a corpus becomes."""
