"""The forward-backward algorithm of a semi-Markov CRF, for both cutting and training."""

from libc.math cimport exp

from morfcore.methods.tagging._substrings cimport ROOM

cdef enum:  # an arc's score is clipped to these, so that no sum over paths is 0 or infinite
    LOWEST = -200
    HIGHEST = 16


cdef inline Py_ssize_t cell_of(Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    """The place of a span among a word's arcs. Spans with one stop lie side by side."""
    return stop * (stop - 1) // 2 + start


cdef inline double posteriors(int size, double* arcs, double* cuts) noexcept nogil:
    """Turn the odds of all morphs of a word into probabilities, and return Z.

    cuts[i] receives the probability of a boundary after i letters.
    """
    cdef double forward[ROOM]
    cdef double backward[ROOM]
    cdef double* arc
    cdef int start, stop
    forward[0], backward[0] = 1, 0
    for stop in range(1, size + 1):
        forward[stop] = backward[stop] = 0
        arc = arcs + cell_of(0, stop)
        for start in range(stop):
            arc[start] = min(max(arc[start], exp(LOWEST)), exp(HIGHEST))
            forward[stop] += forward[start] * arc[start]
    backward[size] = 1 / forward[size]
    for stop in range(size, 0, -1):
        cuts[stop] = min(forward[stop] * backward[stop], 1)
        arc = arcs + cell_of(0, stop)
        for start in range(stop):
            arc[start] *= backward[stop]
            backward[start] += arc[start]
            arc[start] *= forward[start]
    return forward[size]
