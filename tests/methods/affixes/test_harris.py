"""Successor variety: the lecture's example, and the rules of cutting."""

from hypothesis import given
from hypothesis import strategies as st
from support import (
    SHORT_WORD_LISTS,
    SHORT_WORDS,
    cut_places,
    successors,
)

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods.affixes.building import variety_table
from morfcore.methods.affixes.sides import build_sides
from morfcore.methods.job import Job


@given(
    SHORT_WORD_LISTS,
    SHORT_WORDS,
    st.sampled_from(["peak", "cutoff"]),
    st.sampled_from(["either", "both"]),
)
def test_harris_cuts_by_its_rules(words, unseen, rule, agree):
    def calls(words, word, cutoff):
        variety = [len(successors(words, word[:at])) for at in range(len(word) + 1)]
        return {
            at
            for at in range(2, len(word))
            if variety[at] >= cutoff
            and (rule == "cutoff" or variety[at] == max(variety[at - 1 : at + 2]))
        }

    options = {"rule": rule, "agree": agree, "predecessors": 3, "min_edge": 2}
    model = morfcore.train(dict.fromkeys(words, 1), "harris", **options)
    for one in [unseen, *words]:
        forward = calls(words, one, 2)
        backward = {len(one) - at for at in calls([w[::-1] for w in words], one[::-1], 3)}
        assert cut_places(model, one) == (
            forward & backward if agree == "both" else forward | backward
        )


def test_the_successors_of_direct():
    words = ["direction", "directly", "director", "directed"]
    table = variety_table(build_sides(WordCounts((word, 1) for word in words), Job(None))[0].stems)
    strings, _, variety = table.rows()
    assert dict(zip(strings, variety, strict=True)) == {"direct": 4}  # direc has only t
    assert morfcore.train(words, "harris").segment("directly") == ["direct", "ly"]
    false_friends = morfcore.train(["started", "startled", "startling"], "harris")
    assert false_friends.segment("startled")[0] == "start"


def test_a_rise_cuts_the_lectures_words_as_it_does():
    cuts = [
        "direct ion",
        "direct ly",
        "direct or",
        "direct ed",
        "start ed",
        "start led",
        "start ling",
    ]
    words = [cut.replace(" ", "") for cut in cuts]
    model = morfcore.train(words, "harris", rule="rise")
    assert [" ".join(model.segment(word)) for word in words] == cuts
