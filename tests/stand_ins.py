"""Made-up files on which the manual's examples run where its corpora are absent."""

import gzip
import random
from itertools import islice

from support import STEMS

SUFFIXES = {"ssa": "INE", "sta": "ELA", "lla": "ADE", "lle": "ALL", "ksi": "TRA"}


def random_text(language):
    """Compressed sentences of wordfreq's common words, each drawn by its frequency."""
    from wordfreq import get_frequency_dict

    words, frequencies = zip(*islice(get_frequency_dict(language).items(), 30_000), strict=True)
    drawn = iter(random.Random(0).choices(words, frequencies, k=240_000))
    lines = (" ".join(islice(drawn, 15)).capitalize() + " .\n" for _ in range(16_000))
    return gzip.compress("".join(lines).encode(), 1)


def glossed_text(sentences):
    """Interlinear text in the toy language."""
    chance, records = random.Random(sentences), []
    for _ in range(sentences):
        stems = chance.choices(STEMS.split(), k=4)
        words = [(stem, chance.choice([*SUFFIXES])) for stem in stems]
        tiers = {
            "t": [stem + suffix for stem, suffix in words],
            "m": [f"{stem}-{suffix}" for stem, suffix in words],
            "g": [f"{stem}-{SUFFIXES[suffix]}" for stem, suffix in words],
            "l": stems,
        }
        records.append("".join(f"\\{name} {' '.join(tier)}\n" for name, tier in tiers.items()))
    return "\n".join(records).encode()
