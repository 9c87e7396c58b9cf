"""What a corpus shows of its own spelling: which signs are letters, and which variants it uses."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from unicodedata import is_normalized

from morfcore.core._counter import WordCounts
from morfcore.orthography._lists import fold_words, inner_signs, with_apostrophes
from morfcore.orthography._orthography import RESPELLINGS, Orthography, is_marked

APOSTROPHES = "'‘’"
TRANSLITERATION_SIGNS = "$%&*+<=>@\\^`{|}~"  # as & is for ł in Inuktitut
DOTLESS_SHARE = 0.05  # text is Turkish if this share of its i's are dotless; Turkish has over 0.3
TRANSLITERATION_SHARE = 0.002  # a symbol is a letter if this share of a list's entries hold it
FEWEST_USES = 3
EDGE_SHARE = 0.01  # an apostrophe is a letter only if this share of word types have it at an edge
FREQUENT_SHARE = 0.05  # of the tokens; if so many hold the apostrophe, a tenth of those types do
NEIGHBOUR_SHARE = 2 / 3  # beside one letter; more shows an ending, as English has 's and s'
QUOTING_SHARE = 0.75  # of apostrophes at the edges of words; letters pair up by chance less often
STRAY_SHARE = 1e-4  # of the letters; an optional mark that is rarer teaches a model nothing
GERESHES = "\u05f3\u05f4"  # Hebrew's own forms of ' and "
HEBREW_LETTERS = frozenset(map(chr, range(ord("א"), ord("ת") + 1)))


def letter_apostrophes(entries: WordCounts, quoting: int) -> tuple[str, str]:
    """Part the apostrophes at the edges of words into those that are letters and the others.

    A quotation mark pairs up within its line, as `quoting` of them did, and stands beside a word
    that is commoner without it. A letter does neither.
    """
    found = with_apostrophes(entries)
    tokens = {s: sum(count for entry, count in found.items() if s in entry) for s in APOSTROPHES}
    edged = [item for item in found.items() if item[0].strip(APOSTROPHES) != item[0]]
    edges = sum(count * _apostrophes_at_edges(entry) for entry, count in edged)
    letters = others = ""
    for sign in APOSTROPHES:
        uses = {entry: count for entry, count in edged if sign in (entry[0], entry[-1])}
        own = [count for entry, count in uses.items() if _needs_apostrophe(entry, count, entries)]
        is_frequent = tokens[sign] > FREQUENT_SHARE * entries.total
        least_types = EDGE_SHARE * len(entries) / (10 if is_frequent else 1)
        # An ending may hide the closing mark inside a word, as in Korean.
        is_opening = sign == "‘" and 2 * tokens["’"] > tokens["‘"]
        if (
            len(own) >= least_types
            and sum(own) >= max(FEWEST_USES, sum(uses.values()) / 2)
            and quoting < QUOTING_SHARE * edges
            and not is_opening
            and _has_various_neighbours(sign, found)
        ):
            letters += sign
        elif uses:
            others += sign
    return letters, others


def _has_various_neighbours(sign: str, entries: Iterable[str]) -> bool:
    words = [entry.lower() for entry in entries if sign in entry and len(entry) > 1]
    neighbours: Counter[str] = Counter()
    for word in words:
        at = word.index(sign)
        neighbours.update(set(word[max(at - 1, 0) : at + 2]) - {sign})
    return max(neighbours.values(), default=1) <= NEIGHBOUR_SHARE * len(words)


def _apostrophes_at_edges(entry: str) -> int:
    ends = entry if len(entry) == 1 else entry[0] + entry[-1]
    return sum(letter in APOSTROPHES for letter in ends)


def _needs_apostrophe(entry: str, count: int, entries: WordCounts) -> bool:
    if entry[0] in APOSTROPHES and not set(entry[1:]).isdisjoint(APOSTROPHES):
        return False  # a quoted word, perhaps with an ending after it
    bare = entry.strip(APOSTROPHES)
    return bool(bare) and count > max(entries.get(bare), entries.get(bare.lower()))


def transliteration_letters(entries: WordCounts) -> str:
    """The signs inside many entries of a word list, whose maker took them for letters."""
    found = inner_signs(entries, TRANSLITERATION_SIGNS)
    least = max(FEWEST_USES, TRANSLITERATION_SHARE * len(entries))
    return "".join(sign for sign, uses in found.items() if uses >= least)


def alphabet_of(words: WordCounts) -> dict[str, float]:
    """Each letter with its count."""
    return words.letter_counts(sys.maxsize)[0]


def has_dotless_i(alphabet: Mapping[str, float]) -> bool:
    """Whether I is the capital of ı, as in Turkish."""
    turkic, others = (sum(alphabet.get(letter, 0) for letter in pair) for pair in ("ıİ", "iI"))
    return turkic > DOTLESS_SHARE * (turkic + others)


def missing_variants(alphabet: Mapping[str, float]) -> str:
    """The letters that the words lack, but have another form of, as wordfreq has σ for ς."""
    known = {*alphabet, *"".join(alphabet).lower()}
    if "Σ" in alphabet and "σ" not in alphabet:  # capitals do not show the final form
        known.add("ς")
    return "".join(
        letter
        for letter, form in RESPELLINGS.items()
        if letter not in "I" + GERESHES and letter not in known and known.issuperset(form)
    )


def with_respellings(orthography: Orthography, alphabet: Mapping[str, float]) -> Orthography:
    """The orthography that folds all spellings of a word into the one that these letters show."""
    respelled = missing_variants(alphabet)
    if not HEBREW_LETTERS.isdisjoint(alphabet):
        respelled += GERESHES
    if not orthography.keep_case:
        respelled += "ß"  # its capital is SS
        if has_dotless_i(alphabet):
            respelled += "I"
    return _respelling(orthography, respelled)


def with_shown_respellings(orthography: Orthography, alphabet: Mapping[str, float]) -> Orthography:
    """Do as `with_respellings` but keep the text's own letters, for words that are shown."""
    respelled = with_respellings(orthography, alphabet).respelled
    return _respelling(orthography, "".join(set(respelled) - {"ß", *GERESHES}))


def with_earlier_respellings(
    earlier: Orthography, orthography: Orthography, alphabet: Mapping[str, float]
) -> Orthography:
    """The orthography for a model's further words, which must be spelled as its lexicon is."""
    is_turkic = not orthography.keep_case and has_dotless_i(alphabet)
    return _respelling(orthography, earlier.respelled + ("I" if is_turkic else ""))


def _respelling(orthography: Orthography, respelled: str) -> Orthography:
    """What is read as an apostrophe that is a letter, is a letter too."""
    variants = {letter for letter in respelled if RESPELLINGS[letter] in orthography.letters}
    letters = "".join(sorted({*orthography.letters, *variants}))
    return orthography.replace(respelled=respelled, letters=letters)


def with_marks_of(
    orthography: Orthography, alphabet: Mapping[str, float], also: Iterable[str] = ()
) -> Orthography:
    """The orthography that drops the optional marks which these letters, and those `also`, lack.

    A letter with a mark of its own, such as é, is kept however rare it is.
    """
    if orthography.whole_tokens:
        return orthography
    least = STRAY_SHARE * sum(alphabet.values())
    kept = [x for x, count in alphabet.items() if count >= least or not is_normalized("NFD", x)]
    return orthography.replace(marks="".join(sorted(filter(is_marked, {*kept, *also}))))


def with_lexicon_marks(orthography: Orthography, lexicon: Mapping[str, float]) -> Orthography:
    """Do as `with_marks_of` for a model whose training words are not known."""
    letters = set("".join(lexicon))
    if not any(is_marked(letter) and is_normalized("NFD", letter) for letter in letters):
        return with_marks_of(orthography, dict.fromkeys(letters, 1))  # counts would not matter
    morphs = WordCounts((morph, max(1, round(count))) for morph, count in lexicon.items())
    return with_marks_of(orthography, alphabet_of(morphs))


def implied_orthography(morphs: WordCounts, given: Orthography) -> Orthography:
    """The orthography of a lexicon that came without one. Any capitals in it stay distinct."""
    alphabet = alphabet_of(morphs)
    letters = "".join(alphabet)
    keep_case = letters != letters.lower() or (given.whole_tokens and not given.lowercase)
    respelled = "" if given.whole_tokens else missing_variants(alphabet)
    if not keep_case and has_dotless_i(alphabet):
        respelled += "I"
    found, signs = with_apostrophes(morphs), ""
    for sign in APOSTROPHES:
        edged = sum(sign in (morph[0], morph[-1]) for morph in found)
        if edged >= EDGE_SHARE * len(morphs) and _has_various_neighbours(sign, found):
            signs += sign
    signs += transliteration_letters(morphs)
    return _respelling(given.replace(keep_case=keep_case, letters=signs), respelled)


def spelled_lexicon(
    morphs: WordCounts, orthography: Orthography | None
) -> tuple[WordCounts, Orthography]:
    """The morphs of a text model, folded by an orthography; by default, by the one they imply."""
    orthography = orthography or implied_orthography(morphs, Orthography())
    return fold_words(morphs, orthography)[0], orthography
