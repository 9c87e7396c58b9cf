"""The conditional likelihood of annotated words under a semi-Markov CRF.

An arc is a span of a word that could be a morph. Its score is that of the morph plus that of the
cut after it (Sarawagi and Cohen 2004).
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.io.gold.notations import Analyses
from morfcore.methods.tagging._likelihood import HIGHEST_SCORE, add_products, infer
from morfcore.methods.tagging._regression import REACH
from morfcore.methods.tagging._tagger import MORPH_OFFSET
from morfcore.methods.tagging.lbfgs import dot, minimise
from morfcore.methods.tagging.sample import Array, Sample, Spans, ranges
from morfcore.methods.tagging.shapes import shapes
from morfcore.methods.tagging.tallies import TALLY_PARAMETERS, Tallies
from morfcore.methods.tagging.weights import OFFSETS, Weights, feature_keys

CONTEXT = 3  # letters on one side of a boundary
ACROSS = 4  # letters in a pattern that spans one
SHORT_MORPH = 3  # longer strings get a weight as morphs only if an annotation has them as such
# The prior's width for morphs and for evidence, against that for letter contexts.
MORPH_SCALE = 1.2
DENSE_SCALE = 0.4
TOLERANCE = 0.01
BLOCK = 1 << 15  # spans whose features are sifted at once

Entries = tuple[Array, Array, Array]  # the rows, columns and values of a sparse matrix


def cell_of(start: Any, stop: Any) -> Any:
    """The place of a span among a word's arcs, as in _forward_backward.pxd; also for arrays."""
    return stop * (stop - 1) // 2 + start


class _Features(NamedTuple):
    """Each occurrence of a feature in the annotated words."""

    rows: Array  # the score that it adds to
    keys: Array
    learned: Array  # whether it has a parameter of its own, beside its share of the evidence


class _Matrix:
    """A sparse matrix. Its parts are never joined, as it takes most of the memory."""

    def __init__(self, height: int, width: int, parts: Iterable[Entries]) -> None:
        self.height, self.width = height, width
        self.parts = [
            (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False), values)
            for rows, columns, values in parts
        ]

    def times(self, vector: Array) -> Array:
        """The product with a column."""
        sums = np.zeros(self.height)
        for rows, columns, values in self.parts:
            add_products(rows, columns, values, vector, sums)
        return sums

    def transposed(self) -> "_Matrix":
        """The transpose, which shares the entries."""
        parts = ((columns, rows, values) for rows, columns, values in self.parts)
        return _Matrix(self.width, self.height, parts)


class _Lattices:
    """Numbers the cuts and the arcs of the annotated words. A word's end counts as a cut."""

    def __init__(self, annotations: Analyses) -> None:
        self.sizes = sizes = np.array([len(word) for word in annotations], np.int64)
        arc_counts = cell_of(0, sizes + 1)
        self.first_cuts, self.first_arcs = sizes.cumsum() - sizes, arc_counts.cumsum() - arc_counts
        self.cut_count, self.arc_count = int(sizes.sum()), int(arc_counts.sum())
        # By arc: its word, the cut at its end, and its letters
        cut_words, last_letters = ranges(sizes)
        self.arc_cuts, starts = ranges(last_letters + 1)
        self.arc_words = cut_words[self.arc_cuts]
        self.arc_sizes = last_letters[self.arc_cuts] + 1 - starts

        # An analysis is a path. The arcs of all paths lie end to end.
        path_words, paths = [], []
        for number, analyses in enumerate(annotations.values()):
            for morphs in analyses:
                spans = pairwise(accumulate(map(len, morphs), initial=0))
                path_words.append(number)
                paths.append([self.first_arcs[number] + cell_of(*span) for span in spans])
        self.path_words = np.array(path_words)
        self.first_paths = np.searchsorted(self.path_words, np.arange(len(sizes)))
        self.gold_arcs = np.concatenate(paths)
        self.gold_paths = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        self.row_words = np.r_[cut_words, self.arc_words]  # by cut, and then by arc

    def gold_shares(self) -> Array:
        """For each cut and then for each arc, the share of its word's analyses that have it."""
        shares = 1 / np.bincount(self.path_words)[self.path_words]
        arcs = np.bincount(self.gold_arcs, shares[self.gold_paths], self.arc_count)
        return np.concatenate([np.bincount(self.arc_cuts, arcs), arcs])

    def features(self, spans: Spans) -> _Features:
        """The features of cuts, and then those of morphs."""
        firsts = range(0, len(spans.ids), BLOCK)
        blocks = (Spans(*(column[at : at + BLOCK] for column in spans)) for at in firsts)
        parts = [*map(self._cut_features, blocks), self._morph_features(spans)]
        return _Features(*map(np.concatenate, zip(*parts, strict=True)))

    def _cut_features(self, spans: Spans) -> _Features:
        """The features of the patterns that touch a cut inside a word.

        Nothing weighs a pattern past `REACH`, unless it is all that stands on one side of the cut.
        """
        is_side = (spans.starts == 0) | (spans.stops == self.sizes[spans.words] + 2)
        weighed = np.flatnonzero(is_side | (spans.stops - spans.starts <= REACH))
        owners, offsets = ranges((spans.stops - spans.starts)[weighed] + 1)
        words, starts, stops, ids = (column[weighed][owners] for column in spans)
        letters_before, widths = starts + offsets - 1, stops - starts
        beside = (offsets == 0) | (offsets == widths)
        inside = (letters_before > 0) & (letters_before < self.sizes[words])
        kept = inside & (beside | (widths <= REACH))
        rows = self.first_cuts[words] + letters_before - 1
        learned = widths <= np.where(beside, CONTEXT, ACROSS)
        return _Features(rows[kept], feature_keys(ids, offsets)[kept], learned[kept])

    def _morph_features(self, spans: Spans) -> _Features:
        """The features of the patterns that spell an arc, with or without the pads beside it."""
        starts = np.maximum(spans.starts - 1, 0)
        stops = np.minimum(spans.stops - 1, self.sizes[spans.words])
        arcs = (self.first_arcs[spans.words] + cell_of(starts, stops))[starts < stops]
        keys = feature_keys(spans.ids[starts < stops], MORPH_OFFSET)
        annotated = np.isin(keys, keys[np.isin(arcs, self.gold_arcs)])
        return _Features(
            self.cut_count + arcs, keys, annotated | (self.arc_sizes[arcs] <= SHORT_MORPH)
        )

    def infer(self, arcs: Array) -> tuple[Array, Array, Array]:
        """From the arcs' scores: their probabilities, those of the cuts, and each word's log Z."""
        arcs, cuts, log_sums = arcs.copy(), np.empty(self.cut_count), np.empty(len(self.sizes))
        infer(self.sizes, arcs, cuts, log_sums)
        return arcs, cuts, log_sums


class Likelihood:
    """Scores, one for each cut and then for each arc, are a sparse matrix times the parameters.

    The parameters are the weights of the features in `keys`, of each kind of shape, of each piece
    of evidence, of the priors and of the tallies; each divided by its item of `scales`. Without
    annotations they would stay at `centre`, where the CRF cuts as the first piece of evidence does.

    For the first two kinds the matrix is in two factors, as most features recur: `to_features`
    gives each distinct feature its weight, and `from_features` adds those to the scores.
    """

    def __init__(self, sample: Sample, annotations: Analyses, evidence: Sequence[Weights]) -> None:
        self.evidence, self.shapes = evidence, list(shapes(sample))
        self.lattices = lattices = _Lattices(annotations)
        features = lattices.features(
            sample.spans(np.array([sample.numbers[w] for w in annotations]))
        )
        distinct, inverse = np.unique(features.keys, return_inverse=True)
        self.keys = distinct[np.bincount(inverse, features.learned) > 0]
        self.seen_shapes = [np.setdiff1d(kind.features.at(distinct), 0) for kind in self.shapes]
        self.tallies = Tallies(sample, features.rows, distinct, inverse, lattices.gold_shares())

        kinds = zip(self.shapes, self.seen_shapes, strict=True)
        scales = [
            np.where(self.keys % OFFSETS == MORPH_OFFSET, MORPH_SCALE, 1),
            *(np.full(len(seen), kind.scale) for kind, seen in kinds),
            np.full(len(evidence), DENSE_SCALE),
            np.full(LONGEST_TAGGED_WORD + 1, DENSE_SCALE),
            np.full(TALLY_PARAMETERS, DENSE_SCALE),
        ]
        self.scales = np.concatenate(scales)
        self.firsts = np.cumsum([len(part) for part in scales[:-1]])  # of each later kind
        self.centre = np.zeros(len(self.scales))
        *_, shares, priors, _ = np.split(self.centre, self.firsts)
        shares[0], priors[1:] = 1, evidence[0].priors[0]
        self.centre /= self.scales

        height, width = lattices.cut_count + lattices.arc_count, len(self.scales)
        self.to_features = _Matrix(len(distinct), width, self._feature_entries(distinct))
        weighed = (self.to_features.times(np.ones(width)) > 0)[inverse]
        self.from_features = _Matrix(
            height,
            len(distinct),
            [(features.rows[weighed], inverse[weighed], np.ones(weighed.sum()))],
        )
        self.fixed = _Matrix(height, width, self._fixed_entries(features.rows, distinct, inverse))
        del features, inverse  # the tallies need their memory
        self._tally(np.ones(len(annotations), bool))

    def tallying(self, chosen: Array) -> Self:
        """The same, but tallies count only the words of a mask, so that the rest are held out."""
        other = copy(self)
        other._tally(chosen)
        return other

    def fit(self, chosen: Array, penalty: float, start: Array | None = None) -> Array:
        """The parameters that best explain the words of a mask, under a Gaussian prior."""

        def objective(parameters: Array) -> tuple[float, Array]:
            loss, gradient = self.loss(parameters, chosen)
            shift = parameters - self.centre
            return loss + penalty * dot(shift, shift) / 2, gradient + penalty * shift

        return minimise(objective, self.centre if start is None else start, TOLERANCE)

    def loss(self, parameters: Array, chosen: Array) -> tuple[float, Array]:
        """Minus the log probability that the words of a mask are cut right, and its gradient."""
        lattices, scores = self.lattices, self._arc_scores(parameters)
        expected, _, log_sums = lattices.infer(scores)
        paths = np.bincount(lattices.gold_paths, scores[lattices.gold_arcs])
        gold = np.logaddexp.reduceat(paths, lattices.first_paths)
        path_shares = np.exp(paths - gold[lattices.path_words])
        observed = np.bincount(lattices.gold_arcs, path_shares[lattices.gold_paths], len(scores))
        counted = chosen[lattices.arc_words] & (scores < HIGHEST_SCORE)
        arc_errors = np.where(counted, expected - observed, 0)
        errors = np.concatenate([np.bincount(lattices.arc_cuts, arc_errors), arc_errors])
        gradient = self.to_features.transposed().times(
            self.from_features.transposed().times(errors)
        )
        gradient += self.direct.transposed().times(errors)
        return float((log_sums - gold)[chosen].sum()), gradient * self.scales

    def probabilities(self, parameters: Array) -> list[Array]:
        """For each word, the probability of a boundary after each letter."""
        _, cuts, _ = self.lattices.infer(self._arc_scores(parameters))
        return np.split(cuts, self.lattices.first_cuts[1:])

    def weights(self, parameters: Array) -> Weights:
        """The tagger that the parameters stand for."""
        own, *of_shapes, shares, priors, of_tallies = np.split(
            parameters * self.scales, self.firsts
        )
        pieces = [self.tallies.weights(of_tallies)]
        for kind, seen, values in zip(self.shapes, self.seen_shapes, of_shapes, strict=True):
            pieces.append(
                Weights(kind.features.keys, Weights(seen, values).at(kind.features.values))
            )
        for piece, share in zip(self.evidence, shares, strict=True):
            pieces.append(Weights(piece.keys, share * piece.values))
        return Weights(self.keys, own, priors).plus(pieces)

    def _tally(self, chosen: Array) -> None:
        """Make `direct`, which is the matrix of the other kinds: the fixed ones and the tallies."""
        entries = self.tallies.entries(chosen[self.lattices.row_words])
        tallied = ((rows, self.firsts[-1] + columns, values) for rows, columns, values in entries)
        self.direct = _Matrix(self.fixed.height, self.fixed.width, chain(self.fixed.parts, tallied))

    def _feature_entries(self, distinct: Array) -> Iterator[Entries]:
        """By distinct feature: its own parameter, and those of its shapes."""
        own = np.arange(len(self.keys))
        yield np.searchsorted(distinct, self.keys), own, np.ones(len(own))
        for kind, seen, first in zip(self.shapes, self.seen_shapes, self.firsts, strict=False):
            numbers = kind.features.at(distinct)
            shaped = np.flatnonzero(numbers)
            yield shaped, first + np.searchsorted(seen, numbers[shaped]), np.ones(len(shaped))

    def _fixed_entries(
        self, feature_rows: Array, distinct: Array, inverse: Array
    ) -> Iterator[Entries]:
        """By score: each piece of evidence, and the priors."""
        *_, first_piece, first_prior, _ = self.firsts
        for column, piece in enumerate(self.evidence, first_piece):
            sums = np.bincount(feature_rows, piece.at(distinct)[inverse])
            rows = np.flatnonzero(sums)
            yield rows, np.full(len(rows), column), sums[rows]
        # Priors of lengths suffice: a word has one morph more than it has cuts.
        lengths = first_prior + self.lattices.arc_sizes
        yield self.lattices.cut_count + np.arange(len(lengths)), lengths, np.ones(len(lengths))

    def _arc_scores(self, parameters: Array) -> Array:
        lattices, weights = self.lattices, parameters * self.scales
        scores = self.from_features.times(self.to_features.times(weights)) + self.direct.times(
            weights
        )
        arcs: Array = scores[lattices.cut_count :] + scores[lattices.arc_cuts]
        return arcs.clip(max=HIGHEST_SCORE)
