"""Reading speech transcripts."""

from morfcore.core.progress import Observer
from morfcore.expansion.reading import TextSettings, read_text


def test_transcript_conventions():
    lines = ["<no-speech> Ali *geldi* gel- -di (()) [laugh] e-posta geldi ha-,"]
    words = read_text(lines, TextSettings(transcripts=True), 1, Observer())
    spoken = {word: count for word, count in words.items() if word[0].isalpha()}
    assert spoken == {"Ali": 1, "geldi": 2, "e-posta": 1}


def test_an_utterance_id_is_no_hesitation():
    lines = ["-a1 one <noise> tw- two", "b2- three", " [c] -ur four", "d4"]
    words = read_text(lines, TextSettings(transcripts=True, utterance_ids=True), 1, Observer())
    assert set(words) == {"one", "two", "three", "four"}
