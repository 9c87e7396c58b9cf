"""Analyses for people: morphemes or morphs with their tags, in the styles that Python writes."""

import re
from collections.abc import Callable, Collection, Sequence

from morfcore.core.seeds import random_state
from morfcore.io import leipzig
from morfcore.io.files import Block
from morfcore.io.leipzig import Morphemes
from morfcore.models.base import BaseModel
from morfcore.segmenting._render import MarkedText
from morfcore.segmenting.settings import SPACE, SegmentSettings
from morfcore.segmenting.styles import LEIPZIG, STYLES, TABLE

TOKEN = f"[^{SPACE}]+"
CUT = " "  # stands for a cut within a token, which holds no space
CACHED_TOKENS = 1 << 18

AnalysedSpan = tuple[Morphemes, bool]  # the analysis of a span, and whether it is a word


class Analyser:
    """Gives the morphemes of tokens if `canonical`, and else their morphs."""

    def __init__(self, model: BaseModel, settings: SegmentSettings) -> None:
        self.model, self.canonical, self.tags = model, settings.canonical, settings.tags
        self.segmenter = model.segmenter

    def spans(self, token: str) -> list[AnalysedSpan]:
        """The words of a token, and the punctuation around them."""
        if self.canonical:
            spans = self.model.restorer.spans(token)
            return [(self._morphemes(written, parts), bool(parts)) for written, parts in spans]
        if self.model.orthography.is_folded_word(token):
            return [(self._morphs(token), True)]
        parsed = self.model.orthography.parse(token)
        return [(self._morphs(written), word is not None) for written, word, _ in parsed]

    def word(self, word: str) -> Morphemes:
        """One analysis of a word of a text. Punctuation within it joins its neighbours."""
        parts: list[str] = []
        tags: list[str] = []
        is_open = False  # whether the next part continues the last
        for analysis, is_word in self.spans(word):
            own_parts, own_tags = _without_hyphens(analysis) if is_word else analysis
            first = 0
            if parts and (is_open or not is_word):
                parts[-1], first = parts[-1] + own_parts[0], 1
                if own_tags and tags[-1] == "ZZZ":
                    tags[-1] = own_tags[0]
            parts, tags = [*parts, *own_parts[first:]], [*tags, *own_tags[first:]]
            is_open = not is_word
        return Morphemes(tuple(parts), tuple(tags))

    def joined(self, tokens: Collection[str], glue: str) -> dict[str, str]:
        """The morphemes or morphs of each token, with any tags and without signs."""
        if self.canonical and not self.tags:
            return self.model.restorer.joined(tokens, glue)
        listed = self._tagged if self.tags else self.segmenter.segment
        return {token: glue.join(listed(token)) for token in tokens}

    def _tagged(self, token: str) -> list[str]:
        if not self.canonical:
            return [f"{morph}/{tag}" for morph, tag in self.segmenter.label(token)]
        wholes = (leipzig.whole_morphemes(analysis) for analysis, _ in self.spans(token))
        pairs = (pair for whole in wholes for pair in zip(*whole, strict=True))
        return [f"{leipzig.letters(part)}/{tag}" for part, tag in pairs]

    def in_leipzig(self, token: str) -> str:
        """A token in Leipzig style. Its own hyphens are doubled, so that it can be rejoined."""
        spans = []
        for analysis, is_word in self.spans(token):
            parts, tags = _without_hyphens(analysis) if self.canonical else analysis
            if tags and is_word:
                parts = tuple(map(_with_tag, parts, tags))
            spans.append(leipzig.write(parts) if self.canonical else CUT.join(parts))
        text = "".join(spans)
        if self.canonical:
            return text
        if "-" in text:
            text = text.replace(f"{CUT}-", "-").replace(f"-{CUT}", "-")
            text = re.sub("(?<=.)-(?=.)", "--", text)
        return text.replace(CUT, "-")

    def _morphs(self, written: str) -> Morphemes:
        if not self.tags:
            return Morphemes(tuple(self.segmenter.segment(written)))
        morphs, tags = zip(*self.segmenter.label(written), strict=True)
        return Morphemes(morphs, tags)

    def _morphemes(self, written: str, parts: Sequence[str]) -> Morphemes:
        if not parts:
            return Morphemes((written,), ("ZZZ",) if self.tags else ())
        return Morphemes(
            tuple(parts), self.model.restorer.tags(written, parts) if self.tags else ()
        )


def _without_hyphens(analysis: Morphemes) -> Morphemes:
    """Strip hyphens beside cuts, where the notation's hyphen stands for the word's own."""
    kept = [at for at, part in enumerate(analysis.parts) if part.strip("-")]
    if len(analysis.parts) == 1 or not kept:
        return analysis
    tags = tuple(analysis.tags[at] for at in kept) if analysis.tags else ()
    return Morphemes(tuple(analysis.parts[at].strip("-") for at in kept), tags)


def _with_tag(part: str, tag: str) -> str:
    letters = leipzig.letters(part)
    letters = letters.rstrip("-") or letters  # the word's own hyphen stays at the cut
    return part.replace(letters, f"{letters}/{tag}", 1)


def analysis_renderer(model: BaseModel, settings: SegmentSettings) -> Callable[[Block], bytes]:
    """The counterpart of `renderer` for morphemes, and for the styles `leipzig` and `tsv`."""
    if settings.sample:
        return _sampling_renderer(model, settings, settings.sample)
    analyser, tokens = Analyser(model, settings), re.compile(f"({TOKEN})")
    closing = STYLES[settings.style].closing if settings.style in STYLES else ""
    first = 3 if settings.utterance_ids else 1
    known: dict[str, str] = {}  # how recent tokens were written

    def render(block: Block) -> bytes:
        text = block.text.decode("utf-8", "surrogatepass")
        lines = text.split("\n") if closing or settings.utterance_ids else [text]
        rows = [tokens.split(line) for line in lines]  # white space, and every second one a token
        if len(known) > CACHED_TOKENS:
            known.clear()
        new = dict.fromkeys(token for row in rows for token in row[first::2] if token not in known)
        known.update(_written(analyser, new, settings.style))
        for row in rows:
            row[first::2] = map(known.__getitem__, row[first::2])
            if closing and len(row) > first:
                row[-2] += closing
        if settings.style == TABLE:
            text = "".join(["".join(row[first::2]) for row in rows])
        else:
            text = "\n".join(map("".join, rows))
        return text.encode("utf-8", "surrogatepass")

    return render


def _sampling_renderer(
    model: BaseModel, settings: SegmentSettings, power: float
) -> Callable[[Block], bytes]:
    """A renderer that samples each token anew, seeded by line, so threads do not matter."""
    analyser, tokens = Analyser(model, settings), re.compile(f"({TOKEN})")
    first, is_table = 3 if settings.utterance_ids else 1, settings.style == TABLE

    def render(block: Block) -> bytes:
        lines = []
        text = block.text.decode("utf-8", "surrogatepass")
        for number, line in enumerate(text.split("\n"), block.line):
            analyser.segmenter = model.sampler(power, random_state(settings.seed or 0, number))
            row = tokens.split(line)
            row[first::2] = [_written(analyser, [t], settings.style)[t] for t in row[first::2]]
            lines.append("".join(row[first::2] if is_table else row))
        return ("" if is_table else "\n").join(lines).encode("utf-8", "surrogatepass")

    return render


def _written(analyser: Analyser, tokens: Collection[str], name: str) -> dict[str, str]:
    """Each token in a style."""
    if name == LEIPZIG:
        return {token: analyser.in_leipzig(token) for token in tokens}
    if name == TABLE:
        return {token: f"{token}\t{text}\n" for token, text in analyser.joined(tokens, CUT).items()}
    style = STYLES[name]
    if not style.marker:
        return analyser.joined(tokens, style.glue)
    escaped = MarkedText(analyser.segmenter, style).escaped
    return {
        token: style.opening + style.glue.join(map(escaped, text.split(CUT)))
        for token, text in analyser.joined(tokens, CUT).items()
    }
