"""FLEx's interlinear export, `.flextext`. A tier is an item's type, or `type:language`."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.interlinear.elements import Element, end_of_tag, margin_before, parse
from morfcore.io.interlinear.tokens import (
    Filler,
    Sentence,
    Token,
    bare_sentence,
    known,
    spliced,
    without_punctuation,
)
from morfcore.io.settings import Tiers

USUAL_TIER, GLOSS_TIER, LEXEME_TIER = "txt", "gls", "cf"
USUAL_GLOSS_LANGUAGE = "en"  # as in a new FLEx project
TAGS = {"prefix": "PRE", "proclitic": "PRE", "suffix": "SUF", "enclitic": "SUF"} | dict.fromkeys(
    ("root", "stem", "bound root", "bound stem"), "STM"
)
# FLEx knows a type of morph by its GUID, which is the same in every project.
GUIDS = {
    "infix": "d7f713da-e8cf-11d3-9764-00c04f186933",
    "prefix": "d7f713db-e8cf-11d3-9764-00c04f186933",
    "suffix": "d7f713dd-e8cf-11d3-9764-00c04f186933",
    "enclitic": "d7f713e1-e8cf-11d3-9764-00c04f186933",
    "proclitic": "d7f713e2-e8cf-11d3-9764-00c04f186933",
    "stem": "d7f713e8-e8cf-11d3-9764-00c04f186933",
}
# FLEx imports only approved morphemes, and beside any others it drops the word's own gloss. So ours
# have that status, and a comment, which FLEx passes over, tells that they are a guess.
APPROVED, GUESSED = "humanApproved", "guessByStatisticalAnalysis"
GUESS_COMMENT = "guessed by morfcore"
EMPTY = re.compile(rb"\s*(?:</\w+\s*>)?")  # what follows the opening tag of an empty element

Change = tuple[int, int, bytes]  # a span of the file, and its new text
Lines = Iterable[tuple[int, str]]  # lines of XML, each with its depth


class Items(NamedTuple):
    """The tiers of a file: those that the user named, and the usual ones for the rest."""

    text: str
    morphemes: str
    glosses: str
    translation: str | None  # None for the phrase's gloss, in the glosses' language or else any


def read(text: str, name: str, tiers: Tiers, guesses: bool = False) -> Iterator[Sentence]:
    """Each phrase with its words. Without `guesses`, guessed analyses are left out and counted."""
    root = parse(text.encode(), name)
    _check_tiers(root, name, tiers)
    items = _items(root, tiers)
    guessed = [one.line for one in root.find("morphemes") if _is_guess(one) and one.children]
    if guessed and not guesses:
        notice = f"words whose analysis is only a guess count as unanalysed: {len(guessed):,}"
        warnings.warn(f"{name}:{guessed[0]}: {notice}", MorfcoreWarning, stacklevel=2)
    sentences = (_sentence(phrase, items, guesses) for phrase in _phrases(root))
    return (sentence for sentence in sentences if sentence.text)


def fill(text: str, name: str, tiers: Tiers, filler: Filler) -> str:
    """Give each word without morphs some, and each morph without a gloss one."""
    data = text.encode()
    root = parse(data, name)
    _check_tiers(root, name, Tiers(tiers.text, translation=tiers.translation))
    items, changes = _items(root, tiers), list[Change]()
    for phrase in _phrases(root):
        tokens = filler(_sentence(phrase, items, guesses=True), tagged=True)
        if words := _words(phrase, items):
            for word, token in zip(words, tokens, strict=True):
                changes += _fill_word(data, word, token, items)
        elif tokens:
            changes += _add_words(data, phrase, tokens, items)
    return spliced(data, changes).decode()


def _items(root: Element, tiers: Tiers) -> Items:
    """Glosses are read in one language: that of most morphs, or else of most words or phrases."""
    kind, _, language = (tiers.glosses or GLOSS_TIER).partition(":")
    phrases = list(_phrases(root))
    words = [word for phrase in phrases for word in phrase.find("word")]
    for owners in (root.find("morph"), words, phrases):
        if not language:
            items = filter(None, (owner.item(kind) for owner in owners))
            counts = Counter(item.attributes.get("lang", "") for item in items)
            language = max(counts, key=counts.__getitem__, default="")
    glosses = f"{kind}:{language}"
    return Items(
        tiers.text or USUAL_TIER, tiers.morphemes or USUAL_TIER, glosses, tiers.translation
    )


def _phrases(root: Element) -> Iterator[Element]:
    """Old versions of FLEx call a phrase `word`."""
    groups = list(root.find("phrases"))
    return (one for group in groups for one in group.children) if groups else root.find("phrase")


def _words(phrase: Element, tiers: Items) -> list[Element]:
    return [word for word in phrase.find("word") if word.item(tiers.text)]


def _text(element: Element, tier: str) -> str:
    item = element.item(tier)
    return item.text.strip() if item else ""


def _sentence(phrase: Element, tiers: Items, guesses: bool) -> Sentence:
    tokens = [_token(word, tiers, guesses) for word in _words(phrase, tiers)]
    text = " ".join(token.word for token in tokens) or _text(phrase, tiers.text)
    tokens = tokens or bare_sentence(text).tokens
    translation = _text(phrase, tiers.translation or tiers.glosses)
    if not translation and not tiers.translation:
        translation = _text(phrase, GLOSS_TIER)
    language = tiers.glosses.partition(":")[2]
    return Sentence(phrase.line, text, tokens, translation, gloss_language=language)


def _is_guess(element: Element) -> bool:
    status = element.attributes.get("analysisStatus", APPROVED)
    return status != APPROVED or GUESS_COMMENT in element.comments


def _token(word: Element, tiers: Items, guesses: bool) -> Token:
    text, holder = _text(word, tiers.text), next(word.find("morphemes"), word)
    morphs = list(holder.find("morph")) if guesses or not _is_guess(holder) else []
    entries = [_text(morph, tiers.morphemes) for morph in morphs]
    if not entries or not all(entries):
        return Token(text, None)
    tags = (TAGS.get(morph.attributes.get("type", ""), "") for morph in morphs)
    analysis = leipzig.from_entries(text, list(zip(entries, tags, strict=True)))
    glosses = []
    for at in leipzig.entry_places(analysis, entries):
        item = None if at is None else morphs[at].item(tiers.glosses)
        is_usable = item and (guesses or not _is_guess(item))
        glosses.append(known(item.text.strip().strip("-=")) if item and is_usable else "")
    return Token(text, analysis, glosses=tuple(glosses))


def _check_tiers(root: Element, name: str, tiers: Tiers) -> None:
    phrases = list(_phrases(root))
    for owner, tier in zip(("word", "morph", "morph", "phrase"), tiers, strict=True):
        inner = (element for phrase in phrases for element in phrase.find(owner))
        elements = phrases if owner == "phrase" else list(inner) if tier else []
        if tier and not any(element.item(tier) for element in elements):
            items = (one.attributes for element in elements for one in element.children)
            found = {f"{one['type']}:{one.get('lang', '')}" for one in items if "type" in one}
            listed = ", ".join(sorted(found)) or "none"
            raise MorfcoreError(f"{name}: no {owner} has the tier {tier!r}; they have {listed}")


def _fill_word(data: bytes, word: Element, token: Token, tiers: Items) -> Iterator[Change]:
    item, holder = word.item(tiers.text), next(word.find("morphemes"), None)
    assert item is not None
    if any(word.find("morph")):
        if _token(word, tiers, guesses=True).analysis and not _is_guess(holder or word):
            yield from _add_glosses(data, list((holder or word).find("morph")), token, tiers)
    elif without_punctuation(item.text) and (holder is None or _is_empty(data, holder)):
        margin = margin_before(data, item.start)
        step = margin.removeprefix(margin_before(data, word.start))
        new = _indented(_morphemes(token, item.attributes.get("lang", ""), tiers), margin, step)
        if holder:
            yield holder.start, holder.end, new
        else:
            forms = (one for one in word.children if one.attributes.get("type") == USUAL_TIER)
            end = max(one.end for one in (item, *forms))
            yield end, end, margin + new


def _add_glosses(data: bytes, morphs: list[Element], token: Token, tiers: Items) -> list[Change]:
    """A morph whose gloss is empty or a mark such as `***` has it replaced."""
    assert token.analysis is not None
    places = leipzig.entry_places(token.analysis, [_text(one, tiers.morphemes) for one in morphs])
    changes = []
    for at, gloss in zip(places, token.glosses, strict=False):
        if at is None or not gloss or known(_text(morphs[at], tiers.glosses)):
            continue
        new = _item(
            tiers.glosses, USUAL_GLOSS_LANGUAGE, gloss, f' analysisStatus="{GUESSED}"'
        ).encode()
        last = morphs[at].children[-1]
        if blank := next(morphs[at].items(tiers.glosses), None):
            changes.append((blank.start, blank.end, new))
        else:
            changes.append((last.end, last.end, margin_before(data, last.start) + new))
    return sorted(changes)


def _add_words(data: bytes, phrase: Element, tokens: list[Token], tiers: Items) -> Iterator[Change]:
    """Part a phrase that has only its text into words and punctuation."""
    item, holder = phrase.item(tiers.text), next(phrase.find("words"), None)
    assert item is not None
    language, waiting = item.attributes.get("lang", ""), iter(tokens)
    lines = [(0, "<words>")]
    for written in item.text.split():
        word = without_punctuation(written)
        before, _, after = written.partition(word) if word else (written, "", "")
        for kind, text in (("punct", before), (USUAL_TIER, word), ("punct", after)):
            if text:
                inner = _morphemes(next(waiting), language, tiers) if kind == USUAL_TIER else ()
                lines += [(1, "<word>"), (2, _item(kind, language, text))]
                lines += [*((depth + 2, line) for depth, line in inner), (1, "</word>")]
    margin = margin_before(data, item.start)
    step = margin.removeprefix(margin_before(data, phrase.start))
    new = _indented([*lines, (0, "</words>")], margin, step)
    if holder is None:
        yield item.end, item.end, margin + new
    elif _is_empty(data, holder):
        yield holder.start, holder.end, new


def _is_empty(data: bytes, element: Element) -> bool:
    """Whether it holds nothing of the user's, not even a comment."""
    return bool(EMPTY.fullmatch(data, end_of_tag(data, element.start), element.end))


def _indented(lines: Lines, margin: bytes, step: bytes) -> bytes:
    return margin.join(step * depth + line.encode() for depth, line in lines)


def _item(tier: str, usual_language: str, text: str, more: str = "") -> str:
    kind, _, language = tier.partition(":")
    attributes = f'type="{escape(kind)}" lang="{escape(language or usual_language)}"{more}'
    return f"<item {attributes}>{escape(text, quote=False)}</item>"


def _morphemes(token: Token, language: str, tiers: Items) -> Lines:
    """FLEx needs each morph's `txt`, and finds a gloss's sense only through the lexeme, `cf`."""
    assert token.analysis is not None
    kind, _, named_language = tiers.morphemes.partition(":")
    yield 0, f'<morphemes analysisStatus="{APPROVED}"><!-- {GUESS_COMMENT} -->'
    for at, (entry, _) in enumerate(leipzig.to_entries(token.analysis)):
        morph_type, gloss = _type_of(entry), token.glosses[at] if token.glosses else ""
        yield 1, f'<morph type="{morph_type}" guid="{GUIDS[morph_type]}">'
        for tier in dict.fromkeys([USUAL_TIER, kind, LEXEME_TIER if gloss else kind]):
            yield 2, _item(tier, named_language or language, entry)
        if gloss:
            yield 2, _item(tiers.glosses, USUAL_GLOSS_LANGUAGE, gloss)
        yield 1, "</morph>"
    yield 0, "</morphemes>"


def _type_of(entry: str) -> str:
    if entry[0] in "-~":
        return "infix" if entry[-1] == "-" else "suffix"
    if entry[0] == "=":
        return "enclitic"
    return {"-": "prefix", "~": "prefix", "=": "proclitic"}.get(entry[-1], "stem")
