"""What the listings of paradigms and of affixes share: their methods, and reading the words."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.core.threads import thread_count
from morfcore.io.reader import Reader
from morfcore.io.settings import PlainReadSettings, ReadSettings
from morfcore.io.sources import Source
from morfcore.methods.affixes.sides import SideSettings
from morfcore.methods.job import Job
from morfcore.methods.table import METHODS
from morfcore.morphology import model_affixes
from morfcore.orthography.conventions import with_shown_respellings
from morfcore.settings import Settings, check_choice, refuse_others

PARADIGM_METHODS = ("morseus", "linguistica", "paramor")
BY_MODEL = "model"
AFFIX_METHODS = (BY_MODEL, "affisix", "dejean", *PARADIGM_METHODS)


def listing_method(method: str, choices: tuple[str, ...]) -> Any:
    """A method's module, whose class `SearchSettings` holds the settings that affect a listing."""
    check_choice("method", method, choices)
    return model_affixes if method == BY_MODEL else import_module(METHODS[method])


def prepare_search(
    source: Source,
    method: str,
    options: Mapping[str, Any],
    listing: Settings,
    threads: int | None,
    observer: Observer,
) -> tuple[WordCounts, SideSettings, Job]:
    """Check the options and read the words. Return them with the search's settings and its job."""
    search = listing_method(method, AFFIX_METHODS).SearchSettings
    refuse_others(options, f"a listing by {method}", PlainReadSettings, search, type(listing))
    settings = search.pick(options)
    threads = thread_count(threads)
    corpus = Reader(ReadSettings.pick(options), threads, observer).read_folded(
        source, with_shown_respellings
    )
    return corpus.words, settings, Job(corpus.orthography, threads, observer.progress)
