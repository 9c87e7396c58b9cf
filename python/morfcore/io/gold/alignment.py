"""Finding the cuts in a word whose morphemes do not spell it: `funny est` gives `funni est`."""

from collections.abc import Sequence
from itertools import pairwise

# The costs of an edit distance (Wagner and Fischer 1974). They differ a little, so that equal cases
# are cut alike: a change belongs to the end of a morpheme sooner than to the start of the next.
SUBSTITUTION = 14
INSERTION_AFTER = 9
INSERTION_WITHIN = 11
DELETION_OF_LAST = 8
DELETION_WITHIN = 9
DELETION_OF_FIRST = 12
LEAST_SHARED = 0.4  # of the letters of the shorter, the word or its morphemes
LONGEST_ALIGNED = 200  # letters; the work grows with the square


def align(word: str, morphemes: Sequence[str]) -> tuple[str, ...] | None:
    """The letters of the word that stand for each morpheme; none may, as for a zero.

    Returns None if the word and the morphemes have too little in common.

    >>> align("stopped", ["stop", "ed"]), align("typed", ["type", "ed"])
    (('stopp', 'ed'), ('typ', 'ed'))
    """
    if "".join(morphemes) == word:
        return tuple(morphemes)
    letters = [letter.lower() for letter in word]
    steps = _steps(morphemes)
    if not steps or not word or max(len(word), len(steps)) > LONGEST_ALIGNED:
        return None
    places, shared = _trace(letters, steps, _distances(letters, steps))
    if shared < LEAST_SHARED * min(len(word), len(steps)):
        return None
    ends, done = [0], 0
    for morpheme in morphemes:
        done += len(morpheme)
        ends.append(places[done] if done else 0)
    return tuple(word[start:end] for start, end in pairwise(ends))


Step = tuple[str, int, int]  # a morpheme's letter, the cost to delete it, and to insert after it


def _steps(morphemes: Sequence[str]) -> list[Step]:
    steps = []
    for morpheme in morphemes:
        for at, letter in enumerate(morpheme):
            is_last = at == len(morpheme) - 1
            deletion = DELETION_OF_LAST if is_last else DELETION_WITHIN
            insertion = INSERTION_AFTER if is_last else INSERTION_WITHIN
            steps.append((letter.lower(), deletion if at else DELETION_OF_FIRST, insertion))
    return steps


def _distances(letters: list[str], steps: list[Step]) -> list[list[int]]:
    """Row i, column j: the cost of making the word's first j letters from the first i steps."""
    rows = [[INSERTION_WITHIN * size for size in range(len(letters) + 1)]]
    for wanted, deletion, insertion in steps:
        above = rows[-1]
        row = [cost := above[0] + deletion]
        for letter, diagonal, straight in zip(letters, above, above[1:], strict=False):
            kept = diagonal if letter == wanted else diagonal + SUBSTITUTION
            row.append(cost := min(kept, straight + deletion, cost + insertion))
        rows.append(row)
    return rows


def _trace(letters: list[str], steps: list[Step], rows: list[list[int]]) -> tuple[list[int], int]:
    """How much of the word each number of steps has made, and how many letters were kept."""
    places = [0] * len(steps) + [len(letters)]
    done, made, shared = len(steps), len(letters), 0
    while done and made:
        wanted, deletion, _ = steps[done - 1]
        cost, is_same = rows[done][made], letters[made - 1] == wanted
        if cost == rows[done - 1][made - 1] + (0 if is_same else SUBSTITUTION):
            done, made, shared = done - 1, made - 1, shared + is_same
        elif cost == rows[done - 1][made] + deletion:
            done -= 1
        else:
            made -= 1
            continue
        places[done] = made
    return places, shared
