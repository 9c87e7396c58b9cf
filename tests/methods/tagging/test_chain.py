"""The sampler of `bayes`, against a slow one that is written from the model's definition."""

from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from math import prod

import numpy as np
from support import toy_counts

from morfcore.core._constants import PRE, STM, SUF
from morfcore.core._counter import WordCounts
from morfcore.methods.job import Job
from morfcore.methods.tagging._chain import CUT_KINDS, LETTER_GROUPS
from morfcore.methods.tagging.posterior import PRIORS, sample_posterior
from morfcore.methods.tagging.sample import Sample
from morfcore.orthography._orthography import Orthography

CATEGORIES, EDGE = (PRE, STM, SUF), 3
AFTER_PREFIXES, BEFORE_SUFFIXES, IN_COMPOUND, AMONG_PREFIXES, AMONG_SUFFIXES = range(CUT_KINDS)
LONGEST_RUN, LONGEST_AFFIX, DISCOUNT, REFRESH_EVERY, RUN_SWEEPS = 8, 4, 0.5, 32, 3


def splitmix(state):
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield ((bits ^ bits >> 31) >> 11) / 2**53


class LiteralChain:
    """Stands in for `Chain`. It takes the same random numbers, and so must draw the same parts."""

    def __init__(self, table, spelling, shortest_stems, prior, stem, run, affix, seed):
        text = "".join(map(chr, table.letters))
        self.words, self.firsts = text.split(), [start + 1 for start in table.starts]
        self.groups = dict(zip(text, spelling.groups, strict=True))
        self.shares = {letter: float(spelling.shares[ord(letter)]) for letter in text}
        self.shortest_stems, self.transitions = shortest_stems, prior.copy()
        self.strengths, self.affix_strength = {PRE: run, STM: stem, SUF: run}, affix
        self.random = splitmix(seed)
        self.analyses = [[] for _ in self.words]
        self.parts = {category: Counter() for category in CATEGORIES}
        self.tokens = Counter()
        self.runs = {PRE: {}, SUF: {}}  # the affixes of each distinct run
        self.affixes = {PRE: Counter(), SUF: Counter()}
        self.votes = np.zeros((CUT_KINDS + len(CATEGORIES), len(text)), np.uint8)

    def draw(self, weights):
        limit = next(self.random) * sum(weights)
        return next(at for at, total in enumerate(accumulate(weights)) if total > limit)

    def trigrams(self, text):
        groups = [0, 0, *map(self.groups.get, text), 0]
        return list(zip(groups, groups[1:], groups[2:], strict=False))

    def count_trigrams(self, texts):
        counts = np.zeros((LETTER_GROUPS,) * 3, np.float32)
        for text in texts:
            for trigram in self.trigrams(text):
                counts[trigram] += 1
        return counts

    def word_trigrams(self):
        return self.count_trigrams(self.words)

    def stem_trigrams(self):
        return self.count_trigrams(+self.parts[STM])

    def spell_stems(self, trigram):
        @cache
        def stem_base(text):
            groups = prod(float(trigram[three]) for three in self.trigrams(text))
            return groups * prod(map(self.shares.get, text))

        self.stem_base = stem_base

    def spell_affixes(self, bigram, prefix_bonus, suffix_bonus, letter_bonus):
        @cache
        def affix_base(text):
            pairs = pairwise([0, *map(self.groups.get, text)])
            groups = prod(float(bigram[pair]) / 2 for pair in pairs)
            return groups * prod(map(self.shares.get, text))

        def run_base(text, side):
            if side == PRE:
                return affix_base(text) * prefix_bonus
            return affix_base(text) * suffix_bonus * (letter_bonus if len(text) == 1 else 1)

        self.affix_base, self.run_base = affix_base, run_base

    def run_model(self):
        """A run's probability under the present counts: by its first affix's size, and in all."""
        strength = self.affix_strength
        totals = {side: counts.total() + strength for side, counts in self.affixes.items()}

        def as_affix(text, side):
            """The Dirichlet process, and the even odds that a run ends here."""
            return (self.affixes[side][text] + strength * self.affix_base(text)) / totals[side] / 2

        def by_size(text, side):
            sizes = range(1, min(len(text), LONGEST_AFFIX) + 1)
            return [as_affix(text[:size], side) * as_run(text[size:], side) for size in sizes]

        @cache
        def as_run(text, side):
            return sum(by_size(text, side)) if text else 1

        return by_size, as_run

    def resample_runs(self):
        for side, runs in self.runs.items():
            listed = sorted({*runs, *+self.parts[side]}, key=lambda run: (len(run), run))
            for run in listed * RUN_SWEEPS:
                self.affixes[side].subtract(runs.pop(run, []))
                if self.parts[side][run]:
                    runs[run] = list(self.draw_affixes(run, side))
                    self.affixes[side].update(runs[run])
        _, self.run_base = self.run_model()

    def draw_affixes(self, rest, side):
        by_size, _ = self.run_model()
        while rest:
            size = 1 + self.draw(by_size(rest, side))
            yield rest[:size]
            rest = rest[size:]

    def sweep(self, order, forget, vote):
        forgotten = {STM: len(+self.parts[STM])} if forget else {}
        if forget:
            self.parts[STM].clear()
        for turn, number in enumerate(order):
            if turn % REFRESH_EVERY == 0:
                self.refresh(forgotten)
            self.count(self.analyses[number], -1, forgotten)
            self.analyses[number] = list(self.draw_parts(self.words[number], self.firsts[number]))
            self.count(self.analyses[number], 1)
            if vote:
                self.vote_on(self.analyses[number], self.firsts[number])

    def refresh(self, forgotten):
        self.going_on = (self.transitions / self.transitions.sum(1, keepdims=True)).tolist()
        self.totals = {one: self.tokens[one] + self.strengths[one] for one in CATEGORIES}
        types = {one: max(len(+self.parts[one]), forgotten.get(one, 0)) for one in CATEGORIES}
        self.novelty = {one: self.strengths[one] + DISCOUNT * types[one] for one in CATEGORIES}

    def count(self, analysis, step, forgotten=()):
        for text, category in analysis:
            self.tokens[category] += step
            self.parts[category][text] += step * (category not in forgotten)
        if analysis:
            for pair in pairwise([EDGE, *(category for _, category in analysis), EDGE]):
                self.transitions[pair] += step

    def as_part(self, text, category):
        """The Pitman-Yor process."""
        if category != STM and len(text) > LONGEST_RUN:
            return 0
        base = self.stem_base(text) if category == STM else self.run_base(text, category)
        seen = max(self.parts[category][text] - DISCOUNT, 0)
        return (seen + self.novelty[category] * base) / self.totals[category]

    def draw_parts(self, word, first):
        def is_allowed(start, stop, category):
            text = word[start:stop]
            if "-" in text:
                return text == "-"
            is_whole = f"-{word}-"[start] == f"-{word}-"[stop + 1] == "-"
            return category != STM or is_whole or len(text) >= self.shortest_stems[first + start]

        @cache
        def by_size(start, new):
            return [
                is_allowed(start, stop, new) and self.as_part(word[start:stop], new) * on(stop, new)
                for stop in range(start + 1, len(word) + 1)
            ]

        def by_category(start, old):
            return [self.going_on[old][new] * sum(by_size(start, new)) for new in CATEGORIES]

        @cache
        def on(start, old):
            return sum(by_category(start, old)) if start < len(word) else self.going_on[old][EDGE]

        start, category = 0, EDGE
        while start < len(word):
            category = self.draw(by_category(start, category))
            stop = start + 1 + self.draw(by_size(start, category))
            yield word[start:stop], category
            start = stop

    def vote_on(self, analysis, place):
        previous = EDGE
        for text, category in analysis:
            if category == SUF:
                self.votes[BEFORE_SUFFIXES, place] += 1
            elif previous != EDGE:
                self.votes[AFTER_PREFIXES if previous == PRE else IN_COMPOUND, place] += 1
            self.votes[CUT_KINDS + category, place : place + len(text)] += 1
            if category != STM:
                kind = AMONG_PREFIXES if category == PRE else AMONG_SUFFIXES
                for end in accumulate(map(len, self.runs[category].get(text, [])[:-1])):
                    self.votes[kind, place + end] += 1
            place, previous = place + len(text), category


def test_the_chains_draw_as_the_model_says(monkeypatch):
    signs = "".join(map(chr, range(0x4E00, 0x4E00 + LETTER_GROUPS)))  # so some share a group
    words = [*list(toy_counts())[::37], "a", "x-talo", "-kin", "talo--on-", "epätalo", "epäkissa"]
    words += [signs[at : at + 4] for at in range(0, len(signs), 4)]
    sample = Sample(WordCounts((word, 1) for word in words), len(words), 0)
    found = sample_posterior(sample, len(PRIORS), 0, Job(Orthography()))
    monkeypatch.setattr("morfcore.methods.tagging.posterior.Chain", LiteralChain)
    expected = sample_posterior(sample, len(PRIORS), 0, Job(Orthography()))
    assert expected.votes.any(1).all()  # every kind of cut occurs
    assert np.array_equal(found.votes, expected.votes)
