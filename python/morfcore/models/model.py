"""`Model`, which is all that users see of any kind of model."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, final

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.models.base import BaseModel, Tree
from morfcore.models.kinds import unpack_model


@final
class Model:
    """Cuts words into morphs. Get one from `morfcore.train` or `morfcore.load`.

    A model never changes, so threads may share one. It pickles as the bytes of its file. Every
    model can `segment`; `abilities` names what else it can do.

    >>> model = morfcore.train(WORDS)
    >>> model.segment("Walking,")
    ['Walk', 'ing', ',']
    """

    __slots__ = ("__weakref__", "_base", "_segment")
    _base: BaseModel
    _segment: Any  # the kernel's own method, which saves a tenth of a short call

    def __new__(cls, base: BaseModel) -> "Model":
        if not isinstance(base, BaseModel):
            raise TypeError("get a model from morfcore.train or morfcore.load")
        model = super().__new__(cls)
        object.__setattr__(model, "_base", base)
        object.__setattr__(model, "_segment", base.segmenter.segment)
        return model

    def segment(self, word: str) -> list[str]:
        """Cut one word.

        Args:
            word: The word as it is written, with any capitals and punctuation.

        Returns:
            Its morphs, which join to the word as it was given.

        >>> morfcore.train(WORDS).segment("jumped")
        ['jump', 'ed']
        """
        return self._segment(word)  # type: ignore[no-any-return]

    def segment_batch(self, words: Iterable[str], threads: int | None = None) -> list[list[str]]:
        """Cut many words, faster than one by one.

        Args:
            words: The words, as for `segment`.
            threads: How many to use; by default, one for each core, up to 8.

        Returns:
            The morphs of each word.

        >>> morfcore.train(WORDS).segment_batch(["talks", "playing"])
        [['talk', 's'], ['play', 'ing']]
        """
        return self._base.segment_batch(words, threads)

    @property
    def abilities(self) -> frozenset[str]:
        """The names of the members, from `label` to `with_threshold`, that this model supports.

        >>> sorted(morfcore.train(WORDS, "catmap").abilities)
        ['label', 'stems', 'tree']
        """
        return self._base.abilities

    def label(self, word: str) -> list[tuple[str, str]]:
        """Cut one word, and tell what each morph is.

        Args:
            word: As for `segment`.

        Returns:
            Each morph with its category: PRE, STM, SUF, or ZZZ for what is no morpheme.

        >>> morfcore.train(WORDS, "bayes").label("walked")
        [('walk', 'STM'), ('ed', 'SUF')]
        """
        return self._base.label(word)

    def stems(self, word: str) -> list[str]:
        """Find the stems of one word.

        Args:
            word: As for `segment`.

        Returns:
            The morphs that `label` calls STM.

        >>> morfcore.train(WORDS, "bayes").stems("walked")
        ['walk']
        """
        self._base.require("stems")
        return [morph for morph, category in self.label(word) if category == "STM"]

    def morphemes(self, word: str) -> list[str]:
        """Find the morphemes of one word, in the forms that the annotations give them.

        Args:
            word: As for `segment`.

        Returns:
            Its morphemes, which need not join to the word.

        >>> annotations = {"walked": [["walk", "ed"]], "tries": [["try", "s"]]}
        >>> model = morfcore.train(WORDS, "crf", annotations=annotations)
        >>> model.morphemes("tries"), model.segment("tries")
        (['try', 's'], ['trie', 's'])
        """
        return self._base.restorer.morphemes(word)

    def gloss(self, sentence: str, translation: str = "") -> list[list[tuple[str, str | None]]]:
        r"""Find the morphemes of a sentence, and gloss each in its context.

        Args:
            sentence: Its words, with white space between them. Punctuation is left out.
            translation: Its free translation, in the language that the annotations have.

        Returns:
            For each word, its morphemes, each with its gloss; None for an unknown morpheme.

        >>> with open("verbs.igt", "w") as file:
        ...     lines = r"\t walked talks", r"\m walk-ed talk-s", r"\g go-PST say-3SG"
        ...     print(*lines, sep="\n", file=file)
        >>> morfcore.train(WORDS, "crf", annotations="verbs.igt").gloss("talked, jumps")
        [[('talk', 'say'), ('ed', 'PST')], [('jump', None), ('s', '3SG')]]
        """
        return self._base.gloss(sentence, translation)

    def tree(self, word: str) -> list[Tree]:
        """Find the lexicon's entries in one word, with the parts that they consist of.

        Args:
            word: As for `segment`.

        Returns:
            A tree for each entry. Their leaves are the morphs of `label`.

        >>> [tree.morph for tree in morfcore.train(WORDS, "catmap").tree("walking")]
        ['walk', 'ing']
        """
        return self._base.tree(word)

    def boundary_probabilities(self, word: str) -> list[float]:
        """Tell how sure the model is of each cut in one word.

        Args:
            word: As for `segment`.

        Returns:
            The probability of a cut after each letter but the last.

        >>> [round(p) for p in morfcore.train(WORDS).boundary_probabilities("talks")]
        [0, 0, 0, 1]
        """
        return self._base.boundary_probabilities(word)

    def nbest(self, word: str, n: int = 10) -> list[tuple[list[str], float]]:
        """Rank the ways to cut one word.

        Args:
            word: As for `segment`.
            n: The most ways to give.

        Returns:
            The morphs of each way with its natural log probability, the best first.

        >>> morphs, log_probability = morfcore.train(WORDS).nbest("talks", 3)[0]
        >>> morphs, round(log_probability, 1)
        (['talk', 's'], -5.0)
        """
        return self._base.nbest(word, n)

    def log_probability(self, word: str) -> float:
        """Score one word.

        Args:
            word: As for `segment`. Punctuation adds nothing to the score.

        Returns:
            The natural log of the probability of all its cuts into known morphs; -inf if none.

        >>> round(morfcore.train(WORDS).log_probability("talks"), 1)
        -5.0
        """
        return self._base.log_probability(word)

    def sample(
        self, word: str, n: int = 1, power: float = 1.0, seed: int | None = None
    ) -> list[list[str]]:
        """Draw cuts of one word at random, for subword regularisation.

        Args:
            word: As for `segment`.
            n: How many to draw.
            power: A cut is drawn by its probability to this power; lower varies more.
            seed: Makes the draws repeatable. Without it, each call draws anew.

        Returns:
            The morphs of each draw.

        >>> morfcore.train(WORDS).sample("talks", 2, seed=1)
        [['talk', 's'], ['talk', 's']]
        """
        return self._base.sample(word, n, power, seed)

    def with_smoothing(self, smoothing: float) -> "Model":
        """Make a model that may propose morphs outside its lexicon, as Morfessor 2.0 does.

        Args:
            smoothing: The count that any string has in addition to its own; try 1.

        Returns:
            A new model.

        >>> morfcore.train(WORDS).with_smoothing(1).segment("dazzling")
        ['dazzl', 'ing']
        """
        return Model(self._base.with_smoothing(smoothing))

    def with_threshold(self, threshold: float) -> "Model":
        """Make a model that cuts more, or less.

        Args:
            threshold: It cuts where a boundary is more probable than this.

        Returns:
            A new model, which shares this one's weights.

        >>> morfcore.train(WORDS, "bayes").with_threshold(0.999999).segment("walked")
        ['walked']
        """
        return Model(self._base.with_threshold(threshold))

    def lexicon(self) -> Mapping[str, float]:
        """List the morphs.

        Returns:
            A new dictionary of each morph with its count.

        >>> morfcore.train(WORDS).lexicon()["ing"]
        12
        """
        return self._base.lexicon()

    def info(self) -> dict[str, Any]:
        """Describe the model, as `morfcore info --json` does.

        Returns:
            A new dictionary of the method, the number of morphs, the definition of a word, the
            settings and the course of training.

        >>> morfcore.train(WORDS).info()["method"]
        'baseline'
        """
        return self._base.info()

    def save(self, path: Path) -> None:
        """Write the model. An earlier file is replaced only when the new one is complete.

        Args:
            path: The file. A name that ends in .gz, .bz2, .xz or .zst is compressed.

        >>> morfcore.train(WORDS).save("verbs.morf")
        """
        self._base.save(path)

    def to_bytes(self) -> bytes:
        """Serialise the model.

        Returns:
            What `save` writes.

        >>> morfcore.train(WORDS).to_bytes()[1:5]
        b'morf'
        """
        return self._base.to_bytes()

    def __len__(self) -> int:
        """The number of morphs."""
        return len(self._base)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a model cannot change")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a model cannot change")

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<morfcore model: {self._base.method}, {len(self):,} morphs>"

    def _repr_html_(self) -> str:
        from morfcore.reporting.overview import notebook_html

        return notebook_html(self._base)


def base_of(model: Model) -> BaseModel:
    """What the rest of the package works with."""
    if not isinstance(model, Model):
        raise MorfcoreError(f"expected a model or its file, not {model!r:.40}")
    return model._base


def from_bytes(data: bytes) -> Model:
    """The inverse of `Model.to_bytes`. Pickles name this function, so it must never move."""
    return Model(unpack_model(data))
