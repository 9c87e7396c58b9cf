"""What a tokenizer keeps between calls."""

import mmap
from pathlib import Path

import pytest

import morfcore

STATM = Path("/proc/self/statm")


def resident_megabytes():
    return int(STATM.read_text().split()[1]) * mmap.PAGESIZE / 2**20


@pytest.mark.skipif(not STATM.exists(), reason="needs Linux's account of memory")
def test_the_buffers_of_a_long_text_are_released():
    tokenizer = morfcore.Tokenizer(morfcore.train(["walk", "walks", "talk", "talks"]))
    text = "1 2 3 4 " * 1_500_000
    short = tokenizer.encode("walks").tolist()
    before = resident_megabytes()
    assert tokenizer.decode(tokenizer.encode(text)) == text
    assert resident_megabytes() - before < 40  # The ids alone take 48.
    assert tokenizer.encode("walks").tolist() == short
