"""Parsers for the rows of word lists and of Morfessor's segmentation files."""

from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t
from libc.string cimport memchr, memcmp

from morfcore._counter cimport WordCounts
from morfcore._letters cimport SPACE, read_letter, skip_spaces, skip_token, starts_letter, traits
from morfcore._strings cimport decode, encode

cdef enum:
    MAX_FIELDS = 64  # the last one takes the rest of a longer row
    NOT_A_COUNT = -1

cdef struct Field:
    const uint8_t* start
    const uint8_t* end
    bint quoted

cdef struct Layout:
    uint8_t separator  # 0 for white space
    bint quotes
    bint optional_count
    int columns, word, count
    int64_t counted_before  # the total of the files before this one


class RowError(Exception):
    """Its arguments are the number of the line within its block, from 0, and the fault."""


def split_row(str line, str separator, bint quotes):
    """The fields of a line as `count_rows` sees them."""
    cdef Field fields[MAX_FIELDS]
    cdef bytes encoded = encode(line)
    cdef const uint8_t* text = encoded
    cdef int size = split(text, text + len(encoded), separator_byte(separator), quotes, fields)
    return [field_text(fields[i]) for i in range(size)]


def count_rows(WordCounts words not None, bytes block not None, table, int64_t counted_before):
    """Add the rows of a word list whose columns `table` describes."""
    cdef Layout layout = Layout(
        separator_byte(table.separator), table.quotes, table.optional_count, table.columns,
        table.word_column, -1 if table.count_column is None else table.count_column, counted_before,
    )
    cdef const uint8_t* text = block
    cdef const uint8_t* end = text + len(block)
    cdef const uint8_t* stop
    cdef Py_ssize_t line = 0
    try:
        with nogil:
            while text < end:
                stop = end_of_line(text, end)
                count_row(words, text, stop, &layout)
                text = stop + 1
                line += 1
    except (ValueError, OverflowError) as fault:
        raise RowError(line, str(fault)) from None


def count_morphs(WordCounts morphs not None, bytes block not None):
    """Add the morphs of `count m1 + m2` lines. Return how many words there were, and tokens."""
    cdef const uint8_t* text = block
    cdef const uint8_t* end = text + len(block)
    cdef Field row
    cdef Py_ssize_t line = 0, words = 0
    cdef int64_t tokens = 0
    try:
        while text < end:
            row = Field(text, end_of_line(text, end), False)
            text = row.end + 1
            row = trimmed(row)
            if row.start < row.end and row.start[0] != c"#":
                tokens += count_analysis(morphs, row)
                words += 1
            line += 1
    except (ValueError, OverflowError) as fault:
        raise RowError(line, str(fault)) from None
    return words, tokens


cdef int64_t count_analysis(WordCounts morphs, Field row) except -1:
    cdef const uint8_t* at = skip_token(row.start, row.end)
    cdef int64_t count = parse_count(Field(row.start, at, False))
    cdef const uint8_t* start = skip_spaces(at, row.end)
    if count == NOT_A_COUNT or start == row.end:
        raise ValueError(f"expected 'count morph + morph', found {excerpt(row)}")
    at = start
    while row.end - at > 3:
        if at > start and memcmp(at, b" + ", 3) == 0:
            morphs.tally(start, at - start, count)
            start = at = at + 3
        else:
            at += 1
    morphs.tally(start, row.end - start, count)
    return count


cdef int count_row(
    WordCounts words, const uint8_t* text, const uint8_t* end, const Layout* layout
) except -1 nogil:
    cdef Field fields[MAX_FIELDS]
    cdef int i, size = split(text, end, layout.separator, layout.quotes, fields)
    cdef int count_at = layout.count, first = layout.word, last = layout.word
    cdef bint is_longer = size > layout.columns == 2 and count_at >= 0
    cdef int64_t count = 1
    if size == 0:
        return 0
    if layout.columns == 1:
        if is_comment(fields[0], size) and fields[0].start[1] in b"# ":  # and no hashtag
            return 0
        last = size - 1
        if size == 2 and parse_count(fields[0]) != NOT_A_COUNT:  # the report's optional count
            count_at, first = 0, 1
    elif is_longer and not layout.separator:  # an entry of several words
        count_at, first, last = (0, 1, size - 1) if count_at == 0 else (size - 1, 0, size - 2)
    if last < size and fields[last].start == fields[last].end:
        return 0
    if count_at >= 0:
        count = parse_count(fields[count_at]) if count_at < size else NOT_A_COUNT
    if count == NOT_A_COUNT or size <= last:
        if is_comment(fields[0], size):
            return 0
        if size == 1 and count != NOT_A_COUNT and not layout.optional_count:
            return 0  # the count of empty lines, as `uniq -c` writes it
        if size > 1 or layout.separator:
            with gil:
                raise ValueError(count_fault(fields, size, count_at, Field(text, end, False)))
        count, first, last = 1, 0, 0
    for i in range(size if is_longer else 0):
        if i != count_at and parse_count(fields[i]) != NOT_A_COUNT:
            with gil:
                raise ValueError(f"which number is the count in {excerpt(Field(text, end, 0))}?")
    if count == words.total - layout.counted_before and is_total(fields[first]):
        return 0
    fields[last].start = fields[first].start
    return count_entry(words, fields[last], count)


cdef bint is_total(Field label) noexcept with gil:
    """A spreadsheet's last row, if its count is also the sum of those above."""
    return field_text(label) in ("Total", "TOTAL", "Sum", "SUM", "Grand Total")


cdef inline int count_entry(WordCounts words, Field entry, int64_t count) except -1 nogil:
    if entry.quoted and memchr(entry.start, c'"', entry.end - entry.start):
        with gil:
            words.add_entries(field_text(entry), count)
        return 0
    return words.tally_each(entry.start, entry.end, count)


cdef str count_fault(const Field* fields, int size, int count_at, Field row):
    if not 0 <= count_at < size or fields[count_at].start == fields[count_at].end:
        return f"a column is missing in {excerpt(row)}"
    value = excerpt(fields[count_at])
    if not any(map(str.isdigit, value)):
        return f"expected a count in column {count_at + 1}, found {excerpt(row)}"
    return f"the count {value} must be a whole number from 0 to 2^63 - 1, in digits alone"


cdef inline bint is_comment(Field first, int size) noexcept nogil:
    return first.start < first.end and first.start[0] == c"#" and size > 1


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
            if text + 1 == end or text[1] == separator or (not separator and text[1] <= c" "):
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


cdef inline const uint8_t* end_of_line(const uint8_t* text, const uint8_t* end) noexcept nogil:
    cdef const uint8_t* stop = <const uint8_t*>memchr(text, c"\n", end - text)
    return stop if stop else end


cdef uint8_t separator_byte(str separator) except? 0:
    return 0 if separator == " " else separator.encode("ascii")[0]


cdef str field_text(Field field):
    text = decode(field.start, field.end - field.start)
    return text.replace('""', '"') if field.quoted else text


cdef str excerpt(Field field):
    text = field_text(field).strip()
    return repr(text if len(text) <= 40 else text[:40] + "...")
