"""Pronunciation lexicons, as Kaldi, CMUdict and WikiPron have them: a word, then its phones."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from morfcore.io.files import Block, numbered_lines
from morfcore.io.gold.notations import are_annotations
from morfcore.io.grid import NUMBER, Lines, share, without_comments

COMMENTS = (";;;", "# ", "## ")  # how a line that is no entry starts
MOST_PHONES = 150
# Unlike the short words of prose: AH0, a syllable with its tone, or one Latin or IPA letter.
SURE_PHONE = re.compile(r"[A-Z]+\d?|[a-z]+\d|[ˈˌ]?[!-\u02afβθχ][\u02b0-\u036f:]*")
VARIANT_NUMBER = re.compile(r"(?<=.)\(\d+\)$")  # CMUdict's read(2)
IPA_LETTERS = frozenset("ːˈˌɔɪʊɛʃʒθŋɑɒʌɹɾʔ")


def is_lexicon(lines: Lines) -> bool:
    """Whether each line is a word and its phones, which are short, few and as many as letters."""
    texts = [line[:1000] for _, line in without_comments(lines)]
    rows = [text.split() for text in texts]
    if share(map(_has_transcription, rows)) > 0.6:
        return True
    # Kaldi may put probabilities before the phones, and a position after each: AH0_B.
    entries = [
        (word, [phone.partition("_")[0] for phone in rest if not NUMBER.fullmatch(phone)])
        for word, *rest in filter(None, rows)
        if word[0] not in "!<["  # silence and noise
    ]
    if len(entries) < 3 or share(_may_be_pronounced(*entry) for entry in entries) < 0.7:
        return False
    if share(_is_spelled_out(*entry) for entry in entries) > 0.9:
        return True
    phones = [phone for _, pronunciation in entries for phone in pronunciation]
    are_short = share(len(phone.rstrip("012345")) < 3 for phone in phones) >= 0.7
    are_phones = are_short and share(map(SURE_PHONE.fullmatch, phones)) > 0.4
    return are_phones and len(set(phones)) <= MOST_PHONES and not are_annotations(texts)


def _has_transcription(row: list[str]) -> bool:
    """Whether a word has /slashes/ after it, or one string of IPA."""
    if len(row) < 2:
        return False
    if row[1].startswith("/") and row[-1].endswith("/"):
        return True
    return len(row) == 2 and IPA_LETTERS.isdisjoint(row[0]) and not IPA_LETTERS.isdisjoint(row[1])


def _is_spelled_out(word: str, phones: list[str]) -> bool:
    """In a graphemic lexicon, the letters serve as phones."""
    return " ".join(word).lower() == " ".join(phones).lower()


def _may_be_pronounced(word: str, phones: list[str]) -> bool:
    size = len(word.encode("utf-8", "replace"))  # a Chinese character stands for several phones
    is_id_or_cell = re.search(r"\d\d|[,;|]", word) is not None
    return size > 1 and not is_id_or_cell and max(2, len(word) / 3) <= len(phones) <= size + 2


def headwords(blocks: Iterable[Block], skipped: Counter[str]) -> Iterator[Block]:
    """Each word once, on a line of its own, however many pronunciations it has."""
    seen: set[str] = set()
    for block in blocks:
        words = []
        for _, line in numbered_lines([block]):
            if line.startswith(COMMENTS):
                skipped["comments"] += 1
                continue
            entry = line.strip().split("\t" if "\t" in line else None)[0]
            word = VARIANT_NUMBER.sub("", entry)
            if word not in seen:
                seen.add(word)
                words += word.split()
        yield Block("\n".join([*words, ""]).encode("utf-8", "surrogatepass"), block.line)
