"""Threads keep the order of results and of failures, and may share a word list."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest
from support import many_words

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.threads import ITEMS_PER_WORKER, Team, stream


def slow_at_first(item):
    time.sleep(0.02 if item < 2 else 0)
    if item in (1, 3):
        raise ValueError(item)
    return item


def test_results_are_delivered_in_order():
    results = []
    stream([0, *range(4, 50)], [slow_at_first] * 4, results.append)
    assert results == [0, *range(4, 50)]


def test_the_first_failure_in_the_input_is_raised():
    results = []
    with pytest.raises(ValueError, match="1"):
        stream(range(50), [slow_at_first] * 4, results.append)
    assert results == [0]


def test_a_team_does_each_part_once_and_passes_failures_on():
    done = []
    with Team(3) as team:
        team.run(lambda part, parts: done.append((part, parts)), 7)
        with pytest.raises(ValueError, match="3"):
            team.run(lambda part, _: slow_at_first(part + 2), 4)
    assert sorted(done) == [(part, 7) for part in range(7)]


def test_threads_may_search_a_list_that_has_no_index_yet():
    counts = many_words(40_000)
    words, wanted = WordCounts(counts.items()), Strings(counts)
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            words.drop_index()
            for found in pool.map(lambda _: words.counts_of(wanted), range(4)):
                assert list(found) == list(counts.values())


@pytest.mark.parametrize("from_pipe", [False, True])
@pytest.mark.parametrize("good", [0, 1, 2, 30])
def test_a_failure_to_read_comes_after_the_results_before_it(good, from_pipe):
    results, before = [], threading.enumerate()
    items = (item if item < good else 1 // 0 for item in range(50))
    with pytest.raises(ZeroDivisionError):
        stream(items, [abs] * 3, results.append, from_pipe=from_pipe)
    assert (results, threading.enumerate()) == (list(range(good)), before)


@pytest.mark.parametrize(("items", "workers"), [(5, 1), (1, 4)])
def test_one_worker_or_one_item_needs_no_thread(items, workers):
    results = []
    stream(range(items), [lambda _: threading.get_ident()] * workers, results.append)
    assert results == [threading.get_ident()] * items


@pytest.mark.parametrize("from_pipe", [False, True])
def test_reading_stays_a_few_items_ahead(from_pipe):
    read, leads = [], []
    items = (read.append(item) or item for item in range(200))
    stream(items, [abs] * 3, lambda item: leads.append(len(read) - item), from_pipe=from_pipe)
    assert max(leads) <= 3 * ITEMS_PER_WORKER


def test_a_pipe_is_answered_before_its_next_item():
    answers = SimpleQueue()

    def questions():
        for item in range(20):
            yield item
            assert answers.get(timeout=20) == item

    stream(questions(), [abs] * 3, answers.put, from_pipe=True)


def test_ctrl_c_stops_nested_work_and_leaves_no_thread():
    def work(item):
        if item:
            stream(itertools.count(), [abs] * 2)

    def interrupt(_):
        raise KeyboardInterrupt

    before = threading.enumerate()
    with pytest.raises(KeyboardInterrupt):
        stream(range(9), [work] * 3, interrupt)
    assert threading.enumerate() == before
