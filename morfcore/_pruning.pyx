"""The kernels of EM+Prune (Grönroos, Virpioja and Kurimo 2020): seed, expectation and pruning."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free

from morfcore._costs cimport MAX_LETTERS, Cost
from morfcore._counter cimport WordCounts
from morfcore._index cimport NONE
from morfcore._lattice cimport Lattice
from morfcore._letters cimport count_letters, read_letter, starts_letter
from morfcore._paths cimport Edges, best_path, flow, normalize
from morfcore._segmenter cimport Piece, Pieces, Segmenter

cdef enum:
    LONGEST_SEED = 30  # letters
    MAX_BYTES = 4 * MAX_LETTERS


def add_suffixes(WordCounts suffixes not None, WordCounts words not None, ids):
    """Count the ends of the given words, each cut off after LONGEST_SEED letters."""
    cdef const uint8_t* text
    cdef const uint8_t* stop
    cdef const uint8_t* end
    cdef uint32_t letter
    cdef int32_t id
    for id in ids:
        if not (0 <= id < words.size and words.fits(id, MAX_LETTERS)):
            continue
        text, stop, end = words.text(id), words.text(id), words.text(id + 1)
        for _ in range(LONGEST_SEED):
            stop += read_letter(stop, &letter) if stop < end else 0
        while text < end:
            suffixes.tally(text, stop - text, words.count(id))
            text += read_letter(text, &letter)
            stop += read_letter(stop, &letter) if stop < end else 0


def maximal_substrings(WordCounts suffixes not None):
    """From sorted suffixes, the substrings that are no start or end of one with the same count."""
    cdef WordCounts found = WordCounts(), maximal = WordCounts()
    cdef int widths[4 * LONGEST_SEED + 2]  # a stack of the starts of the current suffix
    cdef int64_t counts[4 * LONGEST_SEED + 2]
    cdef const uint8_t* text
    cdef int32_t id, other
    cdef int shared, top = 0
    cdef uint32_t letter
    widths[0], counts[0] = 0, 0
    for id in range(suffixes.size):
        text, top, shared = suffixes.text(id), top + 1, 0
        widths[top], counts[top] = suffixes.width(id), suffixes.count(id)
        if id + 1 < suffixes.size:
            limit = min(suffixes.width(id), suffixes.width(id + 1))
            while shared < limit and text[shared] == suffixes.text(id + 1)[shared]:
                shared += 1
            while shared < limit and not starts_letter(text[shared]):
                shared -= 1
        while widths[top] > shared:
            found.tally(text, widths[top], counts[top])
            if widths[top - 1] < shared:
                widths[top] = shared
            else:
                top -= 1
                counts[top] += counts[top + 1]
    redundant = bytearray(found.size)
    cdef uint8_t[::1] is_redundant = redundant
    for id in range(found.size):
        shared = read_letter(found.text(id), &letter)
        other = found.find(found.text(id) + shared, found.width(id) - shared)
        if other != NONE and found.count(other) == found.count(id):
            is_redundant[other] = True
    for id in range(found.size):
        if not is_redundant[id]:
            maximal.tally(found.text(id), found.width(id), found.count(id))
    return maximal


def add_expected_counts(
    Lattice lattice not None, WordCounts words not None, Py_ssize_t start, Py_ssize_t stop,
    int64_t[::1] sums not None, double unit,
):
    """The E step over some words. Sums are whole multiples of 1 / `unit`, so order is no matter."""
    cdef Edges edges = Edges(NULL, 0, 0)
    cdef Piece room[MAX_BYTES + 1]
    cdef Py_ssize_t id, i
    if sums.shape[0] != lattice.lexicon.size:
        raise ValueError("there must be one sum for each morph")
    try:
        with nogil:
            for id in range(max(start, 0), min(stop, words.size)):
                if words.fits(id, MAX_LETTERS):
                    lattice.list_edges(words.text(id), words.width(id), &edges)
                    normalize(&edges, words.width(id), room, 1)
                    flow(&edges, words.width(id), room)
                    for i in range(edges.size):
                        if edges.items[i].id != NONE and edges.items[i].cost > 1e-7:
                            sums[edges.items[i].id] += <int64_t>(
                                edges.items[i].cost * unit * words.count(id)
                            )
    finally:
        free(edges.items)


def morph_counts(
    Segmenter segmenter not None, WordCounts words not None, Py_ssize_t start, Py_ssize_t stop,
    bint first_only=False,
):
    """The morphs of some words, as the segmenter cuts them; or only each word's first."""
    cdef WordCounts morphs = WordCounts()
    cdef Pieces pieces = Pieces()
    cdef Py_ssize_t id, i
    cdef uint32_t at
    with nogil:
        for id in range(max(start, 0), min(stop, words.size)):
            if words.fits(id, MAX_LETTERS):
                segmenter.split(words.text(id), words.width(id), pieces)
                at = 0
                for i in range(1 if first_only else pieces.size):
                    morphs.tally(words.text(id) + at, pieces.items[i].end - at, words.count(id))
                    at = pieces.items[i].end
    return morphs


def removal_prices(
    Lattice lattice not None, const int64_t[::1] counts, Cost cost not None, double[::1] prices
):
    """What it costs to hand each morph's count to its best pieces; infinite if it has none."""
    cdef Edges edges = Edges(NULL, 0, 0)
    cdef Piece pieces[MAX_BYTES + 1]
    cdef Py_ssize_t id, i, k, size, width
    cdef int64_t count, before
    if not counts.shape[0] == prices.shape[0] == lattice.lexicon.size:
        raise ValueError("there must be one count and one price for each morph")
    try:
        for id in range(counts.shape[0]):
            count, width, prices[id] = counts[id], lattice.lexicon.width(id), INFINITY
            if count_letters(lattice.lexicon.text(id), width) > MAX_LETTERS or count < 1:
                raise ValueError("a morph is too long, or unused")
            lattice.list_edges(lattice.lexicon.text(id), width, &edges)
            for i in range(edges.size):
                if edges.items[i].id == id:
                    edges.items[i].cost = 1e300
            size = best_path(&edges, width, pieces)
            if size == 1:
                continue
            prices[id] = cost.exact_size_step((size - 1) * count, -1) - cost.count_step(0, count)
            prices[id] -= cost.spelling(lattice.lexicon.text(id), width)
            for i in range(size):
                if pieces[i].id == NONE:
                    prices[id] = INFINITY
                    break
                before = counts[pieces[i].id]
                for k in range(i):
                    before += count * (pieces[k].id == pieces[i].id)
                prices[id] += cost.count_step(before, count)
    finally:
        free(edges.items)
