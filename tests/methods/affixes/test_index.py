"""The letter trie and the stem-by-affix index, against their literal definitions."""

from array import array
from collections import Counter
from itertools import combinations
from math import log2

import pytest
from hypothesis import given
from support import (
    SHORT_WORD_LISTS,
    affix_sets,
    successors,
)

from morfcore.core._counter import WordCounts
from morfcore.methods.affixes._affix_index import AffixIndex
from morfcore.methods.affixes.sides import build_sides
from morfcore.methods.job import Job


def sides_of(words):
    """Each side, with the words as it reads them."""
    for side in build_sides(WordCounts((word, 1) for word in words), Job(None)):
        yield side, [side.written(word) for word in words]


@given(SHORT_WORD_LISTS)
def test_tries_count_what_follows_each_string(words):
    for side, read in sides_of(words):
        trie = side.stems
        strings = list(trie.spell(array("i", range(trie.size))))
        assert strings == sorted({"", *affix_sets(read)})
        assert trie.words.letter_counts(100, by_types=True)[0] == Counter("".join(words))
        for node, string in enumerate(strings):
            following = successors(read, string)
            total = following.total()
            assert trie.successors(node) == [following[key] for key in sorted(following)]
            assert (trie.depth(node), trie.variety[node]) == (len(string), len(following))
            assert strings[trie.parent(node)] == string[:-1]
            bits = sum(n / total * log2(total / n) for n in following.values())
            assert trie.entropy(node) == pytest.approx(bits, abs=1e-5)


@given(SHORT_WORD_LISTS)
def test_the_index_finds_stems_partners_and_squares(words):
    for side, read in sides_of(words):
        index, sets = AffixIndex(side.stems, side.affixes), affix_sets(read)
        texts = side.spell_affixes(index, range(len(index.affix_nodes)))
        assert set(texts) == set().union(*sets.values())
        for column, affix in enumerate(texts):
            stems = [stem for stem in sorted(sets) if affix in sets[stem]]
            assert list(side.spell_stems(index, index.stems_of(column))) == stems
            partners = {text for n, text in enumerate(texts) if index.partners(column) >> n & 1}
            assert partners == set().union(*map(sets.get, stems))
            squares = sum(len(sets[a] & sets[b]) - 1 for a, b in combinations(stems, 2))
            assert index.squares(column) == 2 * squares
            shared = Counter(other for stem in stems for other in sets[stem] - {affix})
            best, kept = index.best_extension(index.stems_of(column), [column])
            assert len(kept) == max(shared.values(), default=0)
            assert not kept or shared[texts[best]] == len(kept)
