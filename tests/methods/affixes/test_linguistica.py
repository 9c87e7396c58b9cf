"""Linguistica: signatures, and the repairs that shorten their description."""

import random
from collections import Counter, defaultdict
from itertools import combinations
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    SHORT_WORD_LISTS,
    VERBS,
    affix_sets,
    in_order,
    paradigm_table,
    word_forms,
)

import morfcore
from morfcore.methods.affixes import linguistica
from morfcore.methods.affixes.sides import SideParadigm


@given(SHORT_WORD_LISTS, st.integers(1, 3))
def test_signatures_come_from_pairs_of_words(words, least):
    pairs = defaultdict(set)
    for stem, affixes in affix_sets(words).items():
        for one, other in combinations(sorted(affixes), 2):
            if one[:1] != other[:1] and max(len(one), len(other)) <= 3:
                pairs[one, other].add(stem)
    signatures, expected = defaultdict(set), defaultdict(set)
    for pair, stems in pairs.items():
        for stem in stems if len(stems) >= least else ():
            signatures[stem].update(pair)
    for stem, affixes in signatures.items():
        expected[tuple(sorted(affixes))].add(stem)
    options = {"min_stem_length": 1, "max_affix_length": 3, "min_stems": least, "no_repairs": True}
    found = morfcore.paradigms(dict.fromkeys(words, 1), "linguistica", **options)
    assert {paradigm.affixes: set(paradigm.stems) for paradigm in found} == {
        affixes: stems for affixes, stems in expected.items() if len(stems) >= least
    }


def description_bits(signatures, words):
    """Goldsmith's stem, suffix and signature lists over word types, term by term."""
    uses = Counter(affix for signature in signatures.values() for affix in signature)
    bits = sum(log2(26) * len(t) + log2(words / len(g)) for t, g in signatures.items())
    bits += sum(log2(26) * len(affix) + log2(words / count) for affix, count in uses.items())
    for signature, stems in Counter(signatures.values()).items():
        size = stems * len(signature)
        bits += log2(words / size) + log2(stems) + log2(len(signature))
        bits += stems * log2(words / len(signature)) + len(signature) * log2(size / stems)
    return bits


def test_a_repair_is_kept_just_when_it_shortens_the_description():
    chance, outcomes = random.Random(0), Counter()
    grammar = linguistica.Grammar([SideParadigm(["", "s"], VERBS.split())], 1000)
    for _ in range(200):
        changes = {
            stem: frozenset(chance.sample(["", "s", "ed", "ing", "er"], chance.randint(0, 4)))
            for stem in chance.sample(VERBS.split(), 2)
        }
        before = dict(grammar.signatures)
        after = {stem: affixes for stem, affixes in (before | changes).items() if affixes}
        shorter = description_bits(after, 1000) < description_bits(before, 1000) - 1e-6
        assert grammar.try_changes(changes) == shorter
        assert grammar.signatures == (after if shorter else before)
        outcomes[shorter] += 1
    assert min(outcomes[True], outcomes[False]) > 5


def test_linguistica_repairs_borders_and_double_suffixes():
    stems = "discuss convict exhibit adopt suggest"
    words = word_forms(stems, "ing ion ive") | word_forms(VERBS, "0 ing ion ive")
    assert paradigm_table(words, "linguistica", no_repairs=True)["ng on ve"].startswith("adopti")
    assert paradigm_table(words, "linguistica")["ing ion ive"] == in_order(stems)
    words = word_forms(VERBS, "0 ing s") | word_forms("jump walk kill pour wash", "ings")
    assert "0 ing ings s" in paradigm_table(words, "linguistica", no_repairs=True)
    assert paradigm_table(words, "linguistica") == {
        "0 ing s": in_order(VERBS),
        "0 s": "jumping killing pouring walking washing",
    }


def test_signatures_agree_with_the_linguistica_package(data):
    peer = pytest.importorskip("linguistica")
    words = morfcore.count(data / "accuracy/eng/words.txt")
    ours = {
        tuple(sorted(affix or "NULL" for affix in found.affixes)): set(found.stems)
        for found in morfcore.paradigms(words, "linguistica", no_repairs=True, letters="'-")
    }
    assert len(ours) > 300
    assert ours == peer.from_wordlist(list(words)).signatures_to_stems()
