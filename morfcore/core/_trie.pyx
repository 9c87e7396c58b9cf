"""Building the trie, depth first, from sorted strings.

The children of a cell get their places all at once, at the first base where all of them are free.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint8_t

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings

cdef enum:
    BYTE_VALUES = 256
    GAP_SEARCH = 256  # the cells searched for a gap before the array is extended

cdef struct Branch:  # the strings first to stop - 1 share `depth` bytes, which lead to `cell`
    int32_t cell, first, stop
    Py_ssize_t depth


@cython.final
cdef class Trie:
    def __cinit__(self, Strings strings not None):
        """`strings` must be distinct and in code point order."""
        cdef Buffer stack_memory = Buffer()
        cdef Branch* stack = <Branch*>stack_memory.reserve((strings.size + 1) * sizeof(Branch))
        cdef Branch branch
        cdef uint8_t next_bytes[BYTE_VALUES]
        cdef int32_t firsts[BYTE_VALUES + 1]
        cdef int32_t id, base
        cdef Py_ssize_t waiting = 1
        cdef int i, count
        self.memory = Buffer()
        self.size = BYTE_VALUES
        self.cells = <Cell*>self.memory.reserve(4 * (strings.size + BYTE_VALUES) * sizeof(Cell))
        stack[0] = Branch(ROOT, 0, strings.size, 0)
        while waiting:
            waiting -= 1
            branch = stack[waiting]
            self.cells[branch.cell].id = NONE
            if branch.first < branch.stop and strings.width(branch.first) == branch.depth:
                self.cells[branch.cell].id = branch.first
                branch.first += 1
            count = 0
            for id in range(branch.first, branch.stop):
                if strings.width(id) <= branch.depth or (
                    count and strings.text(id)[branch.depth] < next_bytes[count - 1]
                ):
                    raise ValueError("the morphs are out of order")
                if not count or strings.text(id)[branch.depth] > next_bytes[count - 1]:
                    next_bytes[count] = strings.text(id)[branch.depth]
                    firsts[count] = id
                    count += 1
            firsts[count] = branch.stop
            base = self.place(branch.cell, next_bytes, count) if count else 0
            self.cells[branch.cell].base = base
            for i in range(count - 1, -1, -1):
                self.cells[base + next_bytes[i]].parent = branch.cell
                stack[waiting] = Branch(
                    base + next_bytes[i], firsts[i], firsts[i + 1], branch.depth + 1
                )
                waiting += 1

    cdef int32_t place(self, int32_t parent, const uint8_t* next_bytes, int count) except -1:
        """A base at which these bytes' cells are free; near the parent, for the cache."""
        cdef Py_ssize_t base
        cdef int i = 0
        if self.size > INT32_MAX - 4 * BYTE_VALUES:
            raise OverflowError("the morphs pass the limit of 2 GB")
        self.cells = <Cell*>self.memory.reserve((self.size + 2 * BYTE_VALUES) * sizeof(Cell))
        base = max(parent + 1, self.size - GAP_SEARCH, BYTE_VALUES) - next_bytes[0]
        while i < count:
            if self.cells[base + next_bytes[i]].parent:
                base, i = base + 1, 0
            else:
                i += 1
        self.size = max(self.size, base + next_bytes[count - 1] + 1)
        return base
