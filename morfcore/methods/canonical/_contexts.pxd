"""The features of a logistic classifier of cuts: the letters before a place, after it, and both."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from morfcore.core._letters cimport starts_letter
from morfcore.methods.canonical._statistics cimport MOST_BYTES, mix

cdef enum:
    REACH = 6  # letters on one side of a cut
    JOINT_REACH = 3  # and on both sides at once
    CUT_FEATURES = 2 * REACH + JOINT_REACH * JOINT_REACH + 1


cdef struct Letters:
    int count
    int places[MOST_BYTES + 1]  # the byte at which each starts
    uint64_t codes[REACH + MOST_BYTES + REACH]  # one for each, between zeros


cdef inline void read_letters(const uint8_t* word, int size, Letters* letters) noexcept nogil:
    """Find the letters of a word of at most MOST_BYTES bytes."""
    cdef int at, count = 0
    for at in range(size):
        if starts_letter(word[at]) or not count:
            letters.places[count], letters.codes[REACH + count] = at, 1
            count += 1
        letters.codes[REACH + count - 1] = letters.codes[REACH + count - 1] << 8 | word[at]
    letters.count, letters.places[count] = count, size
    for at in range(REACH):
        letters.codes[at] = letters.codes[REACH + count + at] = 0


cdef inline void describe_cut(
    const Letters* letters, int place, int shift, uint32_t* features
) noexcept nogil:
    """Describe the cut after `place` letters. A feature is a hash, less its last `shift` bits."""
    cdef uint64_t before[REACH]
    cdef uint64_t after[REACH]
    cdef uint64_t left = 1, right = 2
    cdef int i, j
    for i in range(REACH):
        before[i] = left = mix(left, letters.codes[REACH + place - 1 - i])
        after[i] = right = mix(right, letters.codes[REACH + place + i])
        features[i], features[REACH + i] = left >> shift, right >> shift
    for i in range(JOINT_REACH):
        for j in range(JOINT_REACH):
            features[2 * REACH + JOINT_REACH * i + j] = mix(before[i], after[j]) >> shift
    features[CUT_FEATURES - 1] = 0
