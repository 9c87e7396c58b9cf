"""Files that give words with their morphs: gold standards, annotations and segmentations."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, islice, pairwise

from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.files import (
    Path,
    display_name,
    read_lines,
)
from morfcore.words.notations import (
    COUNTED,
    SEPARATORS,
    Analysis,
    Columns,
    Entry,
    filled_fields,
    parse_entry,
    possible_columns,
)

Analyses = dict[str, list[Analysis]]
Gold = Mapping[str, Sequence[Sequence[str]]]

COMPOSE, LOWERCASE = Folding(), Folding(lowercase=True)
MOST_HEADER_LINES = 5
MOST_NAMED_LINES = 20
SAMPLE_LINES = 60
COLUMN_NAMES = "word|token|form|segment|morph|analys"
DRAFT_NAMES = "propos|suggest|correct|predict|guess"
Lines = Sequence[tuple[int, str]]


def read_gold(
    source: Path | Gold, encoding: str = "utf-8", folding: Folding | None = None
) -> Analyses:
    """A gold standard or annotations, from a file or a mapping, with the spellings folded."""
    if isinstance(source, Mapping):
        entries = list(source.items())
    else:
        lines = ((number, COMPOSE.fold(line)) for number, line in read_lines(source, encoding))
        entries = list(read_analyses(lines, display_name(source)).items())
    for word, analyses in entries:
        if not analyses or any(isinstance(one, str) or "".join(one) != word for one in analyses):
            raise MorfcoreError(f"{analyses!r} is not a list of analyses that spell {word!r}")
    return _merged(entries, lambda _: folding or COMPOSE)


def match_case(gold: Analyses, words: WordCounts) -> Analyses:
    """Lower-case the annotated words that the training words have only so, or could have."""
    if all(word == word.lower() for word in gold):
        return gold
    caseless = words.folded(LOWERCASE) is words

    def folding(word: str) -> Folding:
        lower = caseless or (not words.get(word) and words.get(LOWERCASE.fold(word)))
        return LOWERCASE if lower else COMPOSE

    return _merged(gold.items(), folding)


def _merged(
    entries: Iterable[tuple[str, Sequence[Sequence[str]]]], folding: Callable[[str], Folding]
) -> Analyses:
    found: Analyses = {}
    for word, analyses in entries:
        fold = folding(word).fold
        known = found.setdefault(fold(word), [])
        known[:] = dict.fromkeys([*known, *(_folded(analysis, fold) for analysis in analyses)])
    return found


def _folded(morphs: Sequence[str], fold: Callable[[str], str]) -> Analysis:
    """A morph can fold differently alone, so fold the word and cut it again."""
    word = fold("".join(morphs))
    ends = sorted({0, *(len(fold(start)) for start in accumulate(morphs))})
    return tuple(word[start:end] for start, end in pairwise(ends))


def read_analyses(lines: Iterable[tuple[int, str]], name: str) -> Analyses:
    """Repeated words gather their alternatives. Comments and a header are passed over."""
    rows = [(number, line) for number, line in lines if not _is_blank(line)]
    if not rows:
        raise MorfcoreError(f"{name}: holds no words")
    parse = _choose_parser(rows[:SAMPLE_LINES], name)
    first = _skip_heading(rows, parse, name)
    found: Analyses = {}
    for at, (number, line) in enumerate(rows[first:], first):
        if not (entry := parse(line)):
            later = (n for n, other in rows[at + 1 :] if not parse(other))
            raise _refusal(name, number, line, list(islice(later, MOST_NAMED_LINES)))
        known = found.setdefault(entry[0], [])
        known += [analysis for analysis in dict.fromkeys(entry[1]) if analysis not in known]
    if all(COUNTED.fullmatch(line) and " + " not in line for _, line in rows[first:]):
        raise MorfcoreError(f"{name}: this is a word list with counts, and holds no cuts")
    return found


def _choose_parser(sample: Lines, name: str) -> Callable[[str], Entry | None]:
    """Columns are chosen once for a file: in a single row, a lemma can pass for an analysis."""
    whole = [bool(parse_entry(line)) for _, line in sample]
    heading = "" if whole[0] else sample[0][1].lower()
    if whole[-1] and all(whole[1:]) and not re.search(DRAFT_NAMES, heading):
        return parse_entry
    fitting, cutting = Counter[Columns](), Counter[Columns]()
    for _, line in sample:
        for columns in possible_columns(line):
            fitting[columns] += 1
            cutting[columns] += _has_cut(columns.parse(line))
    best = max(fitting, key=lambda columns: (fitting[columns], cutting[columns]), default=None)
    if best is None or fitting[best] < sum(whole):
        return parse_entry
    rivals = [c.morphs + 1 for c in fitting if c[:2] == best[:2] and cutting[c]]
    if len(rivals) > 1 and (fitting[best] > sum(whole) or re.search(DRAFT_NAMES, heading)):
        listed = " and ".join(map(str, sorted(rivals)))
        raise MorfcoreError(f"{name}: columns {listed} each hold morphs; keep only the right one")
    return best.parse if fitting[best] > sum(whole) else parse_entry


def _has_cut(entry: Entry | None) -> bool:
    return entry is not None and any(len(analysis) > 1 for analysis in entry[1])


def _skip_heading(rows: Lines, parse: Callable[[str], Entry | None], name: str) -> int:
    """The number of rows above the first entry. An entry with a slip must not pass for a title."""
    size = next((at for at, row in enumerate(rows[: MOST_HEADER_LINES + 1]) if parse(row[1])), None)
    above = rows[: size if size is not None else MOST_HEADER_LINES]
    unnamed = [row for row in above if not re.search(COLUMN_NAMES, row[1].lower())]
    slips = [row for row in above if _is_misspelled_entry(row[1])]
    if size is None:
        raise _refusal(name, *(slips or unnamed or above)[0])
    separator = next((mark for mark in SEPARATORS if mark in rows[size][1]), "\t")
    tabular = [row for row in above if len(filled_fields(row[1], separator)) > 1]
    if len(tabular) > 1:  # a table has one header
        slips += [row for row in tabular if row in unnamed]
    if slips:
        raise _refusal(name, *min(slips))
    for number, line in unnamed if unnamed[-1:] == above[-1:] else ():
        notice = f"{name}:{number}: taken for a heading: {line.strip()[:60]!r}"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    return size


def _is_blank(line: str) -> bool:
    return line.lstrip('"').startswith("#") or not line.strip(',;\t "')


def _is_misspelled_entry(line: str) -> bool:
    """A first row with a slip must not pass for a header."""
    word, *morphs = re.split(r"[\s,;]+", line.strip().lower())
    spelled = "".join(morphs)
    return (
        len(word) > 2 and word != "word" and (spelled[:3] == word[:3] or spelled[-3:] == word[-3:])
    )


def _refusal(name: str, number: int, line: str, later: Sequence[int] = ()) -> MorfcoreError:
    fault = f"expected a word and morphs that spell it, found {line.strip()[:60]!r}"
    if len(re.findall(r"[^\s,;]+", line)) == 1:
        fault += " (a word of one morph is written twice)"
    others = f"; see also line{'s' * (len(later) > 1)} {', '.join(map(str, later))}"
    return line_error(name, number, fault + others * bool(later))
