"""The regular expressions that the kernel's split patterns stand for."""

from morfcore.tokenizer.runtime._units import Pattern

SPACE_SIGN = "▁"  # stands for a space in the tokens of a unigram model

_BLANK = rf"[{SPACE_SIGN}\t\r\n]"
_SIGN = rf"[^{SPACE_SIGN}\t\r\n\p{{L}}\p{{M}}\p{{N}}]"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_HEAD = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_TAIL = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
# `Pattern.BLANKS`, before it parts the names of bytes. Each blank starts a unit.
BLANK_AND_WORD = rf"{_BLANK}[^{SPACE_SIGN}\t\r\n]*"


def _words(number: str) -> str:
    # Two neighbouring letters alone decide whether a unit ends between them. So no part of one
    # unit can match across two, and SentencePiece, which has no pattern, finds the same tokens.
    return (
        rf"{_BLANK}*[\r\n](?!{_BLANK})|{_BLANK}*{_SIGN}*[\p{{L}}\p{{M}}]+|{_BLANK}*{_SIGN}+"
        rf"|{number}|{_BLANK}+"
    )


def _cased(contraction: str, number: str) -> str:
    return (
        rf"{_LEAD}{_HEAD}*{_TAIL}+{contraction}|{_LEAD}{_HEAD}+{_TAIL}*{contraction}|{number}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )


def _uncased(number: str) -> str:
    return (
        rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|{_LEAD}\p{{L}}+|{number}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )


# The first two see text in which spaces and space signs have changed places.
EXPRESSIONS = {
    Pattern.WORDS: _words(rf"{_BLANK}*\p{{N}}+"),
    Pattern.WORDS_SINGLE_DIGITS: _words(r"\p{N}"),
    Pattern.O200K: _cased("(?i:'s|'t|'re|'ve|'m|'ll|'d)?", r"\p{N}{1,3}"),
    Pattern.TEKKEN: _cased("", r"\p{N}"),
    Pattern.GPT2: r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    Pattern.LLAMA3: _uncased(r"\p{N}{1,3}"),
    Pattern.QWEN: _uncased(r"\p{N}"),
    Pattern.SMOLLM: (
        r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s+"
    ),
}
# A zero-width joiner starts a unit of the four that training uses, and so parts conjuncts, as in
# Sinhala. Each has a variant that adds such a unit to the one before it.
JOINER = "\u200d"
JOINED = {
    Pattern.WORDS: Pattern.JOINED_WORDS,
    Pattern.WORDS_SINGLE_DIGITS: Pattern.JOINED_SINGLE_DIGITS,
    Pattern.O200K: Pattern.JOINED_O200K,
    Pattern.TEKKEN: Pattern.JOINED_TEKKEN,
}
EXPRESSIONS |= {
    joined: f"(?:{EXPRESSIONS[plain]})(?:(?={JOINER})(?:{EXPRESSIONS[plain]}))*"
    for plain, joined in JOINED.items()
}
