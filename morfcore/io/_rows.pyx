"""Counts the rows of a word list, whose columns a `ListLayout` gives.

A block is whole lines of well-formed UTF-8, and a `Field` points into it without copying. Each row
that is not blank adds an entry, is counted as skipped, or is refused with its line: none is dropped
in silence. `split_row` cuts a line by the same code, so the layout is found from the very fields
that are then counted.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp

from morfcore.core._counter cimport Batch, WordCounts
from morfcore.core._letters cimport (
    SPACE,
    end_of_line,
    read_letter,
    skip_spaces,
    skip_token,
    starts_letter,
    traits,
)
from morfcore.core._strings cimport decode, encode

cdef enum:
    MAX_FIELDS = 64  # the last one takes the rest of a longer row
    NO_COLUMN = -1


class RowError(Exception):
    """Its arguments are the number of the line within its block, from 0, and the fault."""


def split_row(str line, str separator, bint quotes):
    """The fields of a line as `RowCounter` sees them."""
    cdef Field fields[MAX_FIELDS]
    cdef bytes encoded = encode(line)
    cdef const uint8_t* text = encoded
    cdef int size = split(text, text + len(encoded), separator_byte(separator), quotes, fields)
    return [field_text(fields[i]) for i in range(size)]


@cython.final
cdef class RowCounter:
    """Adds the rows of one word list to `words`, and counts the rows that it skips.

    Without `words` it only checks the rows, and counts the entries that are `phrases`.
    """

    cdef WordCounts words
    # These are the fields of a `ListLayout`.
    cdef uint8_t separator  # 0 for white space
    cdef int columns, word_column, count_column
    cdef bint quotes, literal, total_row
    cdef uint64_t total  # of the counts so far
    cdef readonly int64_t entries, phrases
    cdef int64_t comments, wordless, zeros, totals  # rows of each kind so far
    cdef const uint8_t* block_end
    cdef Batch batch

    def __cinit__(self, WordCounts words, table):
        self.words = words
        self.separator = separator_byte(table.separator)
        self.columns, self.word_column = table.columns, table.word_column
        self.count_column = NO_COLUMN if table.count_column is None else table.count_column
        self.quotes, self.literal, self.total_row = table.quotes, table.literal, table.total_row
        if self.word_column < 0 or self.count_column < NO_COLUMN:
            raise ValueError("a column cannot be negative")

    def add(self, bytes block not None):
        """Add a block of whole rows."""
        cdef const uint8_t* text = block
        cdef const uint8_t* stop
        cdef Py_ssize_t line = 0
        self.block_end = text + len(block)
        self.batch.size = 0
        try:
            with nogil:
                while text < self.block_end:
                    stop = end_of_line(text, self.block_end)
                    self.add_row(Field(text, stop, False))
                    text = stop + 1
                    line += 1
                if self.words is not None:
                    self.words.tally_batch(&self.batch)
        except (ValueError, OverflowError) as fault:
            raise RowError(line, str(fault)) from None

    def skipped(self):
        """The number of rows that gave no word, by cause."""
        return {
            "comments": self.comments,
            "rows without a word": self.wordless,
            "rows with the count 0": self.zeros,
            "rows that hold the total": self.totals,
        }

    cdef inline int add_row(self, Field row) except -1 nogil:
        cdef Field fields[MAX_FIELDS]
        cdef int size = split(row.start, row.end, self.separator, self.quotes, fields)
        if size == 0:
            return 0
        if starts_with_hash(fields[0]) and self.is_comment(row, fields, size):
            self.comments += 1
            return 0
        if self.columns == 1 or (self.separator == c"\t" and is_lone_word(row, fields, size)):
            return self.add_plain_row(row, fields, size)
        if self.columns == 2 and self.count_column != NO_COLUMN:
            if size > 2:
                check_one_number(row, fields, size, self.separator, self.count_column)
            if not self.separator:
                return self.add_spaced_row(row, fields, size)
        return self.add_columns(row, fields, size)

    cdef bint is_comment(self, Field row, const Field* fields, int size) noexcept nogil:
        """`# a remark` is a comment, but `#tag`, `#` and `# 12` are entries."""
        if self.literal and self.count_column == NO_COLUMN:
            return False
        cdef const uint8_t* text = fields[0].start
        while text < row.end and text[0] == c"#":
            text += 1
        if text == row.end or text[0] != c" ":
            return False
        if self.separator:
            return text < fields[0].end
        if self.count_column != NO_COLUMN and size == self.columns:
            return self.count_column < size and not is_count(fields[self.count_column])
        return size > 1

    cdef int add_plain_row(self, Field row, const Field* fields, int size) except -1 nogil:
        """In a list without counts, some rows may still have one."""
        if size == 2 and is_count(fields[0]):
            return self.add_entry(row, fields[1], parse_count(fields[0]))
        if size == 2 and is_count(fields[1]):
            return self.add_entry(row, fields[0], parse_count(fields[1]))
        return self.add_entry(row, span(fields, 0, size - 1), 1)

    cdef inline int add_spaced_row(
        self, Field row, const Field* fields, int size
    ) except -1 nogil:
        """The count is first or last, and the rest is an entry of any number of words."""
        cdef bint is_first = self.count_column == 0
        cdef int count_at = 0 if is_first else size - 1
        cdef int64_t count = parse_count(fields[count_at])
        cdef bint has_gap
        if size == 1:
            # A count beside white space: `uniq -c` writes one for empty lines.
            has_gap = fields[0].end < row.end if is_first else row.start < fields[0].start
            if count != NOT_A_COUNT and has_gap:
                self.wordless += 1
                return 0
            return self.add_entry(row, fields[0], 1)
        if count == NOT_A_COUNT:
            if self.literal and not has_digit(fields[count_at].start, fields[count_at].end):
                return self.add_entry(row, span(fields, 0, size - 1), 1)
            return self.lacks_count(row, fields, size, count_at)
        if is_first:
            return self.add_entry(row, span(fields, 1, size - 1), count)
        return self.add_entry(row, span(fields, 0, size - 2), count)

    cdef int add_columns(self, Field row, const Field* fields, int size) except -1 nogil:
        cdef int64_t count = 1
        cdef int word_at = self.word_column, count_at = self.count_column
        if count_at != NO_COLUMN:
            if count_at >= size or not is_count(fields[count_at]):
                return self.lacks_count(row, fields, size, count_at)
            count = parse_count(fields[count_at])
        if word_at >= size or fields[word_at].start == fields[word_at].end:
            self.wordless += 1
            return 0
        if size > self.columns and not self.separator:
            with gil:
                raise ValueError(f"expected {self.columns} columns, found {excerpt(row)}")
        return self.add_entry(row, fields[word_at], count)

    cdef int lacks_count(
        self, Field row, const Field* fields, int size, int count_at
    ) except -1 nogil:
        cdef int word_at = self.word_column
        if starts_with_hash(fields[0]) and size != self.columns:
            self.comments += 1
        elif word_at < size and fields[word_at].start == fields[word_at].end:
            self.wordless += 1
        else:
            with gil:
                raise ValueError(count_fault(fields, size, count_at, row))
        return 0

    cdef inline int add_entry(self, Field row, Field entry, int64_t count) except -1 nogil:
        if count == 0:
            self.zeros += 1
            return 0
        if <uint64_t>count == self.total and self.is_total(row, entry):
            self.totals += 1
            return 0
        self.entries += 1
        self.total += count
        if self.words is None:
            self.phrases += skip_token(entry.start, entry.end) < entry.end
            return 0
        if entry.quoted and memchr(entry.start, c'"', entry.end - entry.start):
            self.words.tally_batch(&self.batch)  # first, to keep the order of the rows
            with gil:
                self.words.add_entries(field_text(entry), count)
            return 0
        return self.words.tally_each(&self.batch, entry.start, entry.end, count)

    cdef bint is_total(self, Field row, Field entry) noexcept with gil:
        """Whether a row whose count is the sum of those above is a spreadsheet's last row."""
        if not self.total_row or self.entries < 2 or has_digit(row.end, self.block_end):
            return False
        return field_text(entry) in ("Total", "TOTAL", "Sum", "SUM", "Grand Total")


cdef int check_one_number(
    Field row, const Field* fields, int size, uint8_t separator, int count_at
) except -1 nogil:
    """Refuse `1 234 talo` and `talo,1,234`."""
    cdef int i
    if count_at and not separator:
        count_at = size - 1
    for i in range(size):
        if i != count_at and is_count(fields[i]):
            with gil:
                raise ValueError(f"which number is the count in {excerpt(row)}?")
    return 0


cdef inline Field span(const Field* fields, int first, int last) noexcept nogil:
    return Field(fields[first].start, fields[last].end, fields[last].quoted)


cdef inline bint is_lone_word(Field row, const Field* fields, int size) noexcept nogil:
    return size == 1 and skip_token(row.start, row.end) == row.end and not is_count(fields[0])


cdef inline bint is_count(Field field) noexcept nogil:
    return parse_count(field) != NOT_A_COUNT


cdef inline bint starts_with_hash(Field field) noexcept nogil:
    return field.start < field.end and field.start[0] == c"#"


cdef bint has_digit(const uint8_t* text, const uint8_t* end) noexcept nogil:
    while text < end:
        if c"0" <= text[0] <= c"9":
            return True
        text += 1
    return False


cdef str count_fault(const Field* fields, int size, int count_at, Field row):
    if not 0 <= count_at < size or fields[count_at].start == fields[count_at].end:
        return f"a column is missing in {excerpt(row)}"
    value = excerpt(fields[count_at])
    if not any(map(str.isdigit, value)):
        return f"expected a count in column {count_at + 1}, found {excerpt(row)}"
    return f"the count {value} must be a whole number from 0 to 2^63 - 1, in digits alone"


cdef int split(
    const uint8_t* text, const uint8_t* end, uint8_t separator, bint quotes, Field* fields
) noexcept nogil:
    """Cut a line into trimmed fields; return their number, less any empty ones at the end."""
    cdef const uint8_t* stop
    cdef int size = 0, filled = 0
    if not separator:
        text = skip_spaces(text, end)
    while text < end:
        while text < end and text[0] == c" ":
            text += 1
        stop = closing_quote(text, end, separator) if quotes else NULL
        if size == MAX_FIELDS - 1:
            stop = end
            fields[size] = trimmed(Field(text, end, False))
        elif stop:
            fields[size] = trimmed(Field(text + 1, stop, True))
            stop += 1
        elif separator:
            stop = text
            while stop < end and stop[0] != separator:
                stop += 1
            fields[size] = trimmed(Field(text, stop, False))
        else:
            stop = skip_token(text, end)
            fields[size] = Field(text, stop, False)
        if fields[size].start < fields[size].end:
            filled = size + 1
        size += 1
        text = stop + 1 if separator else skip_spaces(stop, end)
    return filled


cdef const uint8_t* closing_quote(
    const uint8_t* text, const uint8_t* end, uint8_t separator
) noexcept nogil:
    """Where a field that is quoted as in CSV ends, or NULL."""
    if text == end or text[0] != c'"':
        return NULL
    text += 1
    while text < end:
        if text[0] == c'"':
            if text + 1 == end or text[1] == separator or text[1] in b"\r\n":
                return text
            if not separator and text[1] <= c" ":
                return text
            if text[1] != c'"':
                return NULL
            text += 1
        text += 1
    return NULL


cdef inline Field trimmed(Field field) noexcept nogil:
    cdef const uint8_t* last
    cdef uint32_t letter
    field.start = skip_spaces(field.start, field.end)
    while field.start < field.end:
        last = field.end - 1
        while not starts_letter(last[0]):
            last -= 1
        read_letter(last, &letter)
        if not traits(letter) & SPACE:
            break
        field.end = last
    return field


cdef int64_t parse_count(Field field) noexcept nogil:
    """Read 1234, 1 234, 1234.0 or 1e+05. "1.234" and "1,234" are ambiguous, and so no count."""
    cdef const uint8_t* text = field.start
    cdef const uint8_t* after
    cdef int64_t count = 0
    cdef int digit
    while text < field.end:
        digit = text[0] - c"0"
        if 0 <= digit <= 9:
            if count >= INT64_MAX // 10 and count > (INT64_MAX - digit) // 10:
                return NOT_A_COUNT
            count = 10 * count + digit
            text += 1
        elif text == field.start:
            return NOT_A_COUNT
        elif memchr(text, c"+", field.end - text):
            return parse_exponent(field)
        elif text[0] in b".,":
            after = text + 1
            if 1 <= field.end - after <= 2 and memcmp(after, b"00", field.end - after) == 0:
                return count
            return NOT_A_COUNT
        else:
            after = text + 1 if text[0] == c"'" else skip_spaces(text, field.end)
            if after == text or digits_at(after, field.end) != 3:
                return NOT_A_COUNT
            text = after
    return count if field.start < field.end else NOT_A_COUNT


cdef int64_t parse_exponent(Field field) noexcept with gil:
    try:
        value = float(field_text(field))
    except ValueError:
        return NOT_A_COUNT
    return <int64_t>value if value < 1e18 and value.is_integer() else NOT_A_COUNT


cdef Py_ssize_t digits_at(const uint8_t* text, const uint8_t* end) noexcept nogil:
    cdef Py_ssize_t size = 0
    while text + size < end and c"0" <= text[size] <= c"9":
        size += 1
    return size


cdef uint8_t separator_byte(str separator) except? 0:
    return 0 if separator == " " else separator.encode("ascii")[0]


cdef str field_text(Field field):
    text = decode(field.start, field.end - field.start)
    return text.replace('""', '"') if field.quoted else text


cdef str excerpt(Field field):
    text = field_text(field).strip()
    return repr(text if len(text) <= 40 else text[:40] + "...")
