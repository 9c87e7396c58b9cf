"""The phones of a Kaldi dictionary. They stay the user's, so that an acoustic model still fits."""

import os
import re
import warnings
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, TypeAlias

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.expansion.pronunciation.lexicon import Lexicon
from morfcore.io.files import read_lines

Phones: TypeAlias = tuple[str, ...]

SILENCE_FILE, NONSILENCE_FILE = "silence_phones.txt", "nonsilence_phones.txt"
OPTIONAL_FILE, QUESTIONS_FILE = "optional_silence.txt", "extra_questions.txt"
FILES = (SILENCE_FILE, NONSILENCE_FILE, OPTIONAL_FILE, QUESTIONS_FILE)
LEXICON_FILES = ("lexicon.txt", "lexiconp.txt")
SILENCE, SPOKEN_NOISE = "SIL", "SPN"  # Kaldi's usual names
RESERVED_PHONE = re.compile(r"#.*|.*_[BESI]|<eps>")


class PhoneSet(NamedTuple):
    """The rows of each of `FILES`, and two special pronunciations.

    Attributes:
        silence: That of a pause and of punctuation.
        noise: That of the unknown word, and of anything else that cannot be pronounced.
    """

    rows: dict[str, list[Phones]]
    silence: Phones
    noise: Phones

    def lines(self, used: Iterable[str]) -> dict[str, Iterable[str]]:
        """The lines of each file. Phones that are `used` and not listed yet count as speech."""
        listed = _phones_in(self.rows)
        further = sorted(set(used) - listed)
        if reserved := sorted(filter(RESERVED_PHONE.fullmatch, [*listed, *further])):
            fault = "Kaldi keeps #, <eps> and the endings _B, _E, _I and _S for itself"
            raise MorfcoreError(f"no phone can be called {reserved[0]!r}: {fault}")
        lines = {name: [" ".join(row) for row in rows] for name, rows in self.rows.items()}
        return {**lines, NONSILENCE_FILE: lines[NONSILENCE_FILE] + further}


def phone_set_of(lexicon: Lexicon | None) -> PhoneSet:
    """The set of the Kaldi dictionary that the lexicon is part of, or else that of its entries."""
    if lexicon is None:
        return _listing([], [], (SILENCE,), (SPOKEN_NOISE,))
    decode = lexicon.alphabet.decode
    speech = set(decode("".join({phone for entry in lexicon.entries for phone in entry.phones})))
    noises = {entry.word.strip("<>[]{}!").lower(): decode(entry.phones) for entry in lexicon.noises}
    others = {phone for entry in lexicon.noises for phone in decode(entry.phones)} - speech
    if rows := _rows_beside(lexicon, speech | others):
        silence, others = rows[OPTIONAL_FILE][0], set(chain.from_iterable(rows[SILENCE_FILE]))
        return PhoneSet(rows, silence, noises.get("unk") or _noise_among(others, silence))
    named_silence = noises.get("sil") or noises.get("silence") or _named(SILENCE, speech | others)
    silence = named_silence[:1] or (SILENCE,)
    if others and not named_silence:
        fault = f"the lexicon has noises but no silence, so the phone {SILENCE} is added"
        warnings.warn(f"{fault}; to name your own, add a line like '!SIL sil'", MorfcoreWarning, 7)
    noise = noises.get("unk") or _named(SPOKEN_NOISE, speech)
    if not noise:
        noise = _noise_among(others, silence) if others else (SPOKEN_NOISE,)
    return _listing(speech, others, silence, noise)


def _listing(
    speech: Iterable[str], others: Iterable[str], silence: Phones, noise: Phones
) -> PhoneSet:
    """A set with each phone on a row of its own, and a question that tells silence from speech."""
    silent = sorted({*others, *silence, *set(noise).difference(speech)})
    rows: dict[str, list[Phones]] = {
        SILENCE_FILE: [(phone,) for phone in silent],
        NONSILENCE_FILE: [(phone,) for phone in sorted(set(speech).difference(silent))],
        OPTIONAL_FILE: [silence],
        QUESTIONS_FILE: [tuple(silent)],
    }
    return PhoneSet(rows, silence, noise)


def _named(name: str, phones: Iterable[str]) -> Phones:
    """The phone of this name in any letter case, if there is one."""
    return tuple(sorted(phone for phone in phones if phone.upper() == name)[:1])


def _noise_among(phones: set[str], silence: Phones) -> Phones:
    return _named(SPOKEN_NOISE, phones) or tuple(sorted(phones.difference(silence))[:1]) or silence


def _phones_in(rows: dict[str, list[Phones]]) -> set[str]:
    return set(chain(*rows[SILENCE_FILE], *rows[NONSILENCE_FILE]))


def _rows_beside(lexicon: Lexicon, used: set[str]) -> dict[str, list[Phones]] | None:
    """The rows of `FILES`, if the lexicon is that of a dictionary folder."""
    folder, lexicon_name = os.path.split(lexicon.path)
    paths = {name: os.path.join(folder, name) for name in FILES}
    present = {name for name in FILES if os.path.isfile(paths[name])}
    if lexicon_name not in LEXICON_FILES or set(FILES) - present - {QUESTIONS_FILE}:
        return None
    rows: dict[str, list[Phones]] = {name: [] for name in FILES}
    for name in present:
        lines = read_lines(paths[name], lexicon.encoding)
        rows[name] = [tuple(line.split()) for _, line in lines]
    optional = [*chain(*rows[OPTIONAL_FILE])]
    if len(optional) != 1 or optional[0] not in chain(*rows[SILENCE_FILE]):
        raise MorfcoreError(f"{paths[OPTIONAL_FILE]}: expected one phone of {SILENCE_FILE}")
    if unlisted := used - _phones_in(rows):
        fault = f"the phone {min(unlisted)!r} is in neither {SILENCE_FILE} nor {NONSILENCE_FILE}"
        raise MorfcoreError(f"{lexicon.path}: {fault} beside it")
    return rows
