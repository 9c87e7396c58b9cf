"""The category HMM and its moves, against literal versions of their formulas."""

import gzip
import random
import re
from array import array
from collections import Counter
from itertools import pairwise, product
from math import inf, lgamma, log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_cuts, many_words

from morfcore.core._constants import LABELS, PRE, STM, SUF
from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.methods.categories._hmm import ListSegmenter
from morfcore.methods.categories._joins import Joins
from morfcore.methods.categories._splits import Splits
from morfcore.methods.categories.estimation import default_parameters, new_corpus
from morfcore.methods.categories.model import Hmm, ListedWords
from morfcore.methods.categories.tagged_text import read_analyses
from morfcore.models.loading import open_model_or_text
from morfcore.orthography._binding import Binding
from morfcore.orthography.definition import COMPOSED

BOUNDARY = len(LABELS)
FORBIDDEN = {(BOUNDARY, BOUNDARY), (BOUNDARY, SUF), (PRE, BOUNDARY), (PRE, SUF)}
ALL = 10**6


def tagged_corpus(words, listed, threshold, hierarchical=False, alpha=1.0):
    corpus = new_corpus(words, hierarchical, alpha)
    corpus.lexicon.parameters = default_parameters(threshold)
    corpus.recut(ListSegmenter(*listed, None), 0, len(words))
    corpus.count_morphs()
    corpus.estimate_untagged()
    corpus.retag(0, len(words))
    return corpus


def random_corpus(seed, hierarchical=False, alpha=1.0):
    """Real structure and words such as aaaa and abab, all cut at random."""
    chance = random.Random(seed)
    plain = many_words(90, seed).keys() | {
        "".join(chance.choices("aä", k=chance.randint(1, 8))) for _ in range(30)
    }
    words = WordCounts((word, chance.randint(1, 4)) for word in sorted(plain))

    def cut(word):
        ends = [end for end in range(1, len(word)) if chance.random() < 0.25]
        return [(word[start:end], STM) for start, end in pairwise([0, *ends, len(word)])]

    corpus = tagged_corpus(words, ListedWords.of(map(cut, words)), 3, hierarchical, alpha)
    corpus.estimate()
    return corpus


def path_cost(tables, analysis):
    morphs, states = list(tables.morphs), [BOUNDARY, *(tag for _, tag in analysis), BOUNDARY]
    cost = sum(
        inf if p in FORBIDDEN else tables.transitions[5 * p[0] + p[1]] for p in pairwise(states)
    )
    for morph, tag in analysis:
        new = tables.new_stem[0] + len(morph) * tables.new_stem[1] if tag == STM else inf
        cost += min(
            new, tables.emissions[4 * morphs.index(morph) + tag] if morph in morphs else inf
        )
    return cost


def taggings(morphs):
    return (list(zip(morphs, tags, strict=True)) for tags in product(range(4), repeat=len(morphs)))


@pytest.mark.parametrize("seed", range(3))
def test_tagging_equals_brute_force(seed):
    corpus = random_corpus(seed)
    corpus.retag(0, len(corpus.words))
    tables = Hmm(*corpus.lexicon.export())
    tables = tables._replace(morphs=list(tables.morphs), new_stem=[inf, 0])
    for analysis in map(corpus.analysis, range(len(corpus.words))):
        if len(analysis) < 5:
            best = min(path_cost(tables, one) for one in taggings([m for m, _ in analysis]))
            assert path_cost(tables, analysis) == pytest.approx(best)


@given(
    st.sets(st.text("aäb", min_size=1, max_size=3)),
    st.text("aäb", min_size=1, max_size=5),
    st.integers(),
)
def test_segmenting_equals_brute_force(morphs, word, seed):
    def costs(size, chance=random.Random(seed)):  # noqa: B008
        return array("d", [chance.uniform(0, 9) for _ in range(size)])

    tables = Hmm(Strings(sorted(morphs)), None, costs(4 * len(morphs)), costs(25), None, costs(2))
    found = tables.decoder(Binding.NOTHING, expand=False, keep_nonmorphemes=True).label(word)
    best = min(path_cost(tables, one) for cuts in all_cuts(word) for one in taggings(cuts))
    assert path_cost(tables, [(m, LABELS.index(tag)) for m, tag in found]) == pytest.approx(best)


def cost_from_scratch(corpus, hierarchical, alpha):
    """The code length, at the transitions and P(tag | morph) that stand during a pass."""
    morphs, steps = corpus.lexicon.morphs(), corpus.lexicon.coded_transitions()
    letters, counts, tags = Counter(), Counter(), 0

    def use(analysis, states, weight):
        for morph, _ in analysis:
            counts[morph] += weight
        emitted = sum(-log(morphs[morph][3][tag]) for morph, tag in analysis)
        return weight * (emitted + sum(steps[a][b] for a, b in pairwise(states)))

    for id, (word, count) in enumerate(corpus.words.items()):
        analysis = corpus.analysis(id)
        assert "".join(morph for morph, _ in analysis) == word
        tags += use(analysis, [BOUNDARY, *(tag for _, tag in analysis), BOUNDARY], count)
        letters.update([*word, "end"] * count)
    lexicon = 0
    for morph, (_, right, left, _, parts) in morphs.items():
        lexicon += 2 * log(2.865) + log(right) + log(left) + hierarchical * log(2)
        if parts:
            tags += use(parts, [tag for _, tag in parts], 1)
        else:
            lexicon -= sum(log(letters[letter] / letters.total()) for letter in [*morph, "end"])
    assert counts == {morph: entry[0] for morph, entry in morphs.items()}
    n, m = counts.total(), len(counts)
    lexicon += lgamma(n) - lgamma(m) - lgamma(n - m + 1) - lgamma(m + 1)
    return lexicon + alpha * (tags - sum(count * log(count / n) for count in counts.values()))


@pytest.mark.parametrize("hierarchical", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_incremental_cost_equals_cost_from_scratch(seed, hierarchical):
    alpha = (0.5, 1.0, 2.0)[seed % 3]
    corpus = random_corpus(seed, hierarchical, alpha)
    splits, joins, changes = Splits(corpus), Joins(corpus), Counter()
    for kind in ["split", "join"] * 3:
        before = cost_from_scratch(corpus, hierarchical, alpha)
        moves = joins if kind == "join" else splits
        if kind == "join":
            moves.join(0, moves.list_candidates(), ALL)
        elif hierarchical:
            moves.restructure(0, moves.list_candidates(with_uses=False), ALL)
        else:
            moves.split(0, moves.list_candidates(with_uses=True))
        after = cost_from_scratch(corpus, hierarchical, alpha)
        assert before - after == pytest.approx(moves.saved, abs=1e-6)
        changes[kind] += moves.changes
        corpus.count_morphs()
        corpus.estimate()
        corpus.retag(0, len(corpus.words))
        corpus.estimate()
    assert min(changes.values()) > 0


def test_features_probabilities_and_first_tags_are_those_of_categories_map(data):
    def read(name, tagged):
        return read_analyses(
            open_model_or_text(data / "formats" / name, "latin-1"), name, COMPOSED, tagged
        )

    corpus = tagged_corpus(*read("morfessor1-output.latin1.gz", False), threshold=10)
    text = gzip.decompress((data / "formats/catmap-probabilities.latin1.gz").read_bytes())
    rows = re.findall(r'#Features\("(.*)"\)\t(.*)\n#P\(Tag.*?"\)\t(.*)', text.decode("latin-1"))
    morphs = corpus.lexicon.morphs()
    assert len(rows) == len(morphs) == 1646
    for morph, measured, probabilities in rows:
        _, right, left, ours, _ = morphs[morph]
        assert [right, left, len(morph)] == pytest.approx([*map(float, measured.split())], abs=6e-5)
        assert ours == pytest.approx([*map(float, probabilities.split())], abs=1e-10)
    theirs = ListSegmenter(*read("catmap-tagged.latin1.gz", True)[1], None)
    for id, word in enumerate(corpus.words):
        assert [(morph, LABELS[tag]) for morph, tag in corpus.analysis(id)] == theirs.label(word)
