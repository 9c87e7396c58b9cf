"""The keywords of the API, for `help`, editors and type checkers.

Written by .ci/generate.py from the settings' declarations; do not edit. The declarations
themselves lie with the methods, which are too slow to import for a docstring.
"""

# fmt: off
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal, TypedDict

    from morfcore.io.files import Path
    from morfcore.io.gold.analyses import Gold
    from morfcore.io.sources import Source
    from morfcore.models.model import Model

    class InputKeywords(TypedDict, total=False):
        encoding_errors: Literal["strict", "replace"]
        format: Literal["auto", "list", "text", "lexicon", "jsonl", "json", "csv", "tsv",
            "flextext", "toolbox", "conllu"]
        column: str | int | None
        text_tier: str | None

    class EncodeKeywords(InputKeywords, total=False):
        encoding: str
        scheduler: str | None
        documents: Literal["lines", "files"]
        end_token: str | None
        allow_special: bool

    class WordsKeywords(InputKeywords, total=False):
        count_column: str | int | None
        morpheme_tier: str | None
        gloss_tier: str | None
        translation_tier: str | None
        utterance_ids: bool
        scheduler: str | None

    class SourceKeywords(WordsKeywords, total=False):
        encoding: str

    class SearchKeywords(TypedDict, total=False):
        side: Literal["suffix", "prefix", "both"]
        min_stem_length: int
        stem_ratio: float
        border: Literal["stem", "keep"]
        subsets: Literal["merge", "union", "keep"]
        max_affix_length: int
        min_stems: int
        no_repairs: bool
        sample_size: int
        min_word_length: int
        stem_share: float
        min_cluster: int
        min_entropy: float

    class OovRatesKeywords(InputKeywords, total=False):
        encoding: str
        count_column: str | int | None
        morpheme_tier: str | None
        gloss_tier: str | None
        translation_tier: str | None
        utterance_ids: bool
        keep_case: bool
        lowercase: bool
        letters: str | None
        protect: Sequence[str]
        keep_marks: bool
        transcripts: bool

    class ExportKeywords(WordsKeywords, total=False):
        vocab_size: int | None
        words: Source | None
        min_count: int
        special_tokens: Sequence[str]
        style: Literal["@@", "m+", "+m", "+m+", "<w>", "sentencepiece", "@@ ", "bpe", "w", "▁",
            "+", " + "]
        lexicon: Path | None
        order: int

    class PlainReadKeywords(SourceKeywords, total=False):
        keep_case: bool
        lowercase: bool
        letters: str | None
        protect: Sequence[str]
        keep_marks: bool
        min_count: int

    class CountKeywords(PlainReadKeywords, total=False):
        letter_separator: str

    class SuggestKeywords(CountKeywords, total=False):
        chains: int
        sample_size: int
        seed: int
        size: int

    class TokenizerKeywords(SourceKeywords, total=False):
        style: Literal["@@", "m+", "+m", "+m+", "<w>", "sentencepiece", "report", "leipzig",
            "tsv", "jsonl", "@@ ", "bpe", "w", "▁", "+", " + "]
        tags: bool
        threshold: float | None
        smoothing: float | None
        sample: float | None
        seed: int | None
        nbest: int | None
        probabilities: bool
        vocab_size: int | None
        words: Source | None
        min_count: int
        special_tokens: Sequence[str]

    class TrainTokenizerKeywords(SourceKeywords, total=False):
        vocab_size: int
        type: Literal["unigram", "bpe"]
        morphs: Path | Model | None
        morph_weight: float
        min_count: int
        extend: Path | None
        weights: Sequence[float]
        temperature: float
        special_tokens: Sequence[str]
        unk_token: str
        bos_token: str
        eos_token: str
        pad_token: str
        mask_token: str
        template: Literal["none", "bos", "eos", "both"]
        chat_template: Path | None
        max_length: int | None
        normalize: Literal["none", "nfc", "nfkc"]
        single_digits: bool
        prefix_space: bool
        character_coverage: float | None
        no_bytes: bool

    class ParadigmsKeywords(CountKeywords, SearchKeywords, total=False):
        top: int | None
        unseen: bool

    class ExpandKeywords(OovRatesKeywords, total=False):
        lexicon: Path | None
        kaldi: Path | None
        word_arpa: Path | None
        extended_arpa: Path | None
        oov_share: float | None
        seed: int
        morphs: Path | Model | None
        samples: int | None
        alpha: float
        ngram_classes: int
        hidden: int
        classes: int
        order: int
        save_model: Path | None
        weight: float
        class_weight: float
        affixes: Literal["fixed", "bigram"]
        rerank: Literal["none", "product", "trigram", "boundary"]

    class AffixesKeywords(PlainReadKeywords, SearchKeywords, total=False):
        top: int | None
        examples: int
        model: Path | Model | None
        measure: Literal["entropy", "difference", "squares", "economy"]
        candidates: int
        keep: int
        variety: float

    class TrainKeywords(CountKeywords, SearchKeywords, total=False):
        vocab_size: int | None
        segmentation: Path | None
        annotations: Path | Gold | None
        counts: Literal["types", "log", "ln", "tokens"]
        alpha: float
        cost: Literal["report", "morfessor2"]
        gamma_length: float | None
        gamma_scale: float | None
        zipf_hapax: float | None
        search: Literal["plain", "fast", "deep", "viterbi", "online"]
        seed: int | None
        finish: float | None
        max_epochs: int | None
        force_cuts: str
        forbid_cuts: str | None
        random_cuts: float | None
        smoothing: float | None
        annotation_weight: float | int | None
        tune_on: Path | Gold | None
        morph_length: float | None
        start_from: Path | Model | None
        letter_bits: float
        dreams: int
        candidates: int
        em_steps: int
        rule: Literal["peak", "cutoff", "rise"]
        successors: int
        predecessors: int
        agree: Literal["either", "both"]
        min_edge: int
        mode: Literal["weaker", "weakest", "strict"]
        strip: Literal["once", "repeat", "all"]
        variety: float
        measure: Literal["entropy", "difference", "squares", "economy"]
        keep: int
        productive: int | None
        perplexity_threshold: float | None
        length_threshold: float
        keep_nonmorphemes: bool
        chains: int
        threshold: float | None


_SHARED_1 = """\
        encoding: the encoding of text files (default: utf-8)
        encoding_errors: refuse bytes that are not text in that encoding, or replace them with
            U+FFFD; one of strict, replace (default: strict)
        format: what the input is, whatever its name and its contents; one of auto, list, text,
            lexicon, jsonl, json, csv, tsv, flextext, toolbox, conllu (default: auto)
        column: the column or field of words or text, by name or number from 1
        count_column: the column or field of counts
        text_tier: in interlinear text, the tier of the words
        morpheme_tier: the tier of their morphemes
        gloss_tier: the tier of the morphemes' glosses
        translation_tier: the tier of the free translation
        utterance_ids: the input is text, with an id first on each line
        scheduler: a Dask cluster to spread files over
        keep_case: a capital is another letter, as in Buckwalter's Arabic; do not fold case
        lowercase: lower-case also where case is kept by default: in counts and in token ids
        letters: the signs that are letters, such as an apostrophe (default: as the words show)
        protect: further tokens or regular expressions that pass whole, as <unk> and [noise] do
        keep_marks: never cut a grapheme cluster, such as a consonant with its vowel sign
        min_count: leave out words that occur less often (default: 1)
        letter_separator: parts letters of several characters: _ in k_a_tt_i"""
_SHARED_2 = """\
        variety [dejean]: a first affix borders on more than this share of letters (default:
            0.5)
        candidates [dejean]: start from this many of the most frequent strings (default: 100)
        min_stems [dejean]: the fewest stems that must support an affix (default: 5)"""
_SHARED_3 = """\
        measure [affisix]: what ranks the affixes; one of entropy, difference, squares, economy
            (default: difference)
        candidates [affisix]: start from this many of the most frequent strings (default: 300)
        keep [affisix]: keep this many of the best at each side (default: 250)"""
_SHARED_4 = """\
        stem_ratio [morseus]: the stems that a paradigm needs for each affix; 0 keeps all
            (default: 1.0)
        border [morseus]: give the stems a letter that starts all affixes, or keep the paradigm
            both ways; one of stem, keep (default: stem)
        subsets [morseus]: merge a paradigm into its one nearest superset, also unite several,
            or keep it; one of merge, union, keep (default: merge)
        min_stem_length [linguistica]: the fewest letters of a stem (default: 4)
        max_affix_length [linguistica]: the most letters of an affix (default: 4)
        min_stems [linguistica]: the fewest stems that must support a set of affixes (default:
            5)
        no_repairs [linguistica]: stop at the signatures, as Linguistica 5 does
        sample_size [paramor]: learn from this many of the most frequent words (default: 50000)
        min_word_length [paramor]: the fewest letters of those words (default: 6)
        stem_share [paramor]: the share of a scheme's stems that a further affix must keep
            (default: 0.25)
        min_cluster [paramor]: the word types that a cluster must cover (default: 37)
        min_entropy [paramor]: the bits in the stems' last letters that show a border (default:
            0.5)"""
_SHARED_5 = """\
        letter_separator, encoding, encoding_errors, format, column, count_column, text_tier,
            morpheme_tier, gloss_tier, translation_tier, utterance_ids, scheduler, keep_case,
            lowercase, letters, protect, keep_marks, min_count: as for `count`"""

DESCRIPTIONS = {
    "Train": f"""
        vocab_size: end with exactly this many morphs, every letter among them
        segmentation: also write the training words as 'count m1 + m2'
        annotations: words with their right morphs, to learn from
{_SHARED_1}
        counts [baseline, online-mdl, emprune, catmap, flatcat]: count each word once, as log2(n
            + 1), as int(ln n) + 1, or all its n times; one of types, log, ln, tokens (default:
            types)
        alpha [baseline, online-mdl, emprune]: the corpus weight; higher gives more and longer
            morphs (default: 1.0)
        cost [baseline, emprune]: the code length of Morfessor 1.0's report, or of 2.0; one of
            report, morfessor2 (default: report)
        gamma_length [baseline, emprune]: use a gamma prior with this commonest morph length
        gamma_scale [baseline, emprune]: how flat that prior is (default: 1)
        zipf_hapax [baseline, emprune]: use a Zipfian prior with this share of morphs seen once
        search [baseline]: plain is the report's Algorithm 1; deep takes longer and finds a
            shorter code; viterbi only decodes again and again; online takes one token at a
            time; one of plain, fast, deep, viterbi, online (default: fast)
        seed [baseline]: the seed of the random order of words (default: 0)
        finish [baseline]: stop when an epoch saves fewer bits a word type (default: 0.05 if
            fast, else 0.005)
        max_epochs [baseline]: stop after this many epochs
        force_cuts [baseline]: letters that are always morphs of their own, such as -
        forbid_cuts [baseline]: a regular expression for the two letters around a cut that must
            not be made
        random_cuts [baseline]: start with each cut made with this probability
        smoothing [baseline]: let Viterbi search, in training and after, propose new morphs
        annotation_weight [baseline]: how many words an annotated one weighs (default: together
            as much as all words)
        tune_on [baseline]: tune alpha until precision equals recall on this gold file
        morph_length [baseline]: tune alpha for this mean morph length
        start_from [baseline]: a model or a segmentation to continue on the new words
        letter_bits [online-mdl]: the cost of a letter in the lexicon (default: 5.0)
        dreams [online-mdl]: times to cut the words so far again (default: 4)
        seed [online-mdl]: the seed of the random order of tokens (default: 0)
        candidates [emprune]: start from this many of the most frequent strings (default:
            1000000)
        em_steps [emprune]: EM steps between two prunings (default: 1)
        seed [emprune]: which words a very long list's substrings are taken from (default: 0)
        rule [harris]: cut where variety reaches its cutoff and has a peak or plateau, wherever
            it reaches its cutoff, or where successor variety does so and rises; one of peak,
            cutoff, rise (default: peak)
        successors [harris]: the cutoff of successor variety (default: 2)
        predecessors [harris]: the cutoff of predecessor variety (default: 2)
        agree [harris]: which directions must call for a cut; one of either, both (default:
            either)
        min_edge [harris]: the letters to read in a direction before it may cut (default: 3)
        side [dejean, affisix, morseus, linguistica, paramor]: which affixes to look for; one of
            suffix, prefix, both (default: both)
        min_stem_length [dejean, affisix, morseus, paramor]: the fewest letters of a stem
            (default: 3)
        mode [dejean, affisix]: cut if both stem and affix are known, or even if only the affix
            is; one of weaker, weakest (default: weaker)
        strip [dejean, affisix, paramor]: strip one affix at each end, go on stripping, or make
            every cut at a known stem; one of once, repeat, all (default: all)
{_SHARED_2}
        max_affix_length [dejean, affisix]: the most letters of an affix (default: 6)
{_SHARED_3}
        mode [morseus, linguistica]: cut if stem and affix share a paradigm, if both are known,
            or even if only the affix is; one of strict, weaker, weakest (default: weakest)
        strip [morseus, linguistica]: strip one affix at each end, go on stripping, or make
            every cut at a known stem; one of once, repeat, all (default: repeat)
        productive [morseus, linguistica]: unknown stems take the affixes of this many best
            paradigms (default: 20)
{_SHARED_4}
        perplexity_threshold [catml, catmap, flatcat]: about how many different neighbours make
            an affix; higher gives fewer cuts (default: from the words)
        length_threshold [catml, catmap, flatcat]: about how many letters make a stem (default:
            3.0)
        start_from [catml, catmap, flatcat]: a model or a segmentation whose cuts to start from
            (default: Baseline's)
        keep_nonmorphemes [catml, catmap, flatcat]: leave the tag ZZZ in the results
        seed [catml, catmap, flatcat]: the seed of the Baseline at the start (default: 0)
        alpha [catmap, flatcat]: the corpus weight; higher gives more and longer morphs
            (default: 0.7)
        annotation_weight [flatcat]: how many words an annotated one weighs (default: a fifth of
            all words)
        chains [bayes, crf]: how many Markov chains to average (default: 4)
        sample_size [bayes, crf]: learn from this many of the most frequent words (default:
            100000)
        seed [bayes, crf]: the seed of the sampler (default: 0)
        threshold [bayes]: cut where a boundary is more probable than this; lower cuts more
            (default: 0.4)
        threshold [crf]: cut where a boundary is more probable than this; lower cuts more
            (default: by cross-validation)
        seed [the rest]: any gives the same model, as this method draws nothing at random
            (default: 0)
        counts [the rest]: this method counts each word once (default: types)""",
    "Count": f"""
{_SHARED_1}""",
    "Words": """
        encoding_errors, format, column, count_column, text_tier, morpheme_tier, gloss_tier,
            translation_tier, utterance_ids, scheduler: as for `count`""",
    "Export": """
        vocab_size [tokenizers, transformers, sentencepiece]: exactly this many tokens; needs
            `words` (default: two a morph)
        words [tokenizers, transformers, sentencepiece]: typical text or a word list, which
            decides the tokens that are kept
        min_count [tokenizers, transformers, sentencepiece]: with a size, a token of several
            characters must occur this often (default: 5)
        special_tokens [tokenizers, transformers, sentencepiece]: further tokens after <unk> <s>
            </s> <pad>; they get the last ids
        words [morfessor]: text or a word list, whose words to write with their cuts
        style [kaldi]: how morphs are marked; one of @@, m+, +m, +m+, <w>, sentencepiece
            (default: +m+)
        words [kaldi]: transcripts: write a dictionary folder for them, and not just the units
        lexicon [kaldi]: words with their phones, for the dictionary (default: letters for
            phones)
        order [kaldi]: the order of the folder's n-gram model (default: 3)
        encoding_errors, format, column, count_column, text_tier, morpheme_tier, gloss_tier,
            translation_tier, utterance_ids, scheduler: as for `count`""",
    "Encode": """
        documents: in plain text, a document is each line without its end, or each file as it
            is; one of lines, files (default: lines)
        end_token: a token to put after each document, such as '</s>'
        allow_special: give special tokens in the text their ids (default: they are text)
        encoding, encoding_errors, format, column, text_tier, scheduler: as for `count`""",
    "Tokenizer": """
        style: how morphs are marked; one of @@, m+, +m, +m+, <w>, sentencepiece, report,
            leipzig, tsv, jsonl (default: @@)
        utterance_ids: pass the first token of each line through
        tags: write talo/STM, if the model labels its morphs
        threshold: with bayes or crf, cut where a boundary is more probable than this
        smoothing: let a lexicon model propose new morphs
        sample: draw cuts by their probability to this power; try 0.2
        seed: the seed of the draws (default: 0 in segment; anew each time in a Tokenizer)
        nbest: in jsonl, add each word's N best cuts
        probabilities: in jsonl, add the probability of each cut
        vocab_size: exactly this many tokens; needs `words` (default: two a morph)
        words: typical text or a word list, which decides the tokens that are kept
        min_count: with a size, a token of several characters must occur this often (default: 5)
        special_tokens: further tokens after <unk> <s> </s> <pad>; they get the last ids
        encoding, encoding_errors, format, column, count_column, text_tier, morpheme_tier,
            gloss_tier, translation_tier, utterance_ids, scheduler: as for `count`""",
    "TrainTokenizer": """
        vocab_size: the exact number of tokens, with special tokens (default: 32000)
        type: the kind of model; one of unigram, bpe (default: unigram)
        morphs: a model to take morph boundaries from (default: learn them from the text)
        morph_weight: higher gives cuts nearer the morphs, and more tokens; 0 ignores morphs
            (default: 1.0)
        min_count: a token of several characters must occur this often in the text (default: 5)
        extend: a tokenizer to add tokens to; its ids stay
        weights: how many times each file counts
        temperature: a file's share is its size to the power 1/X; above 1 helps small ones
            (default: 1.0)
        special_tokens: further special tokens; if one of those below is among them, they get
            the first ids
        unk_token: a unigram model's token for unknown characters (default: <unk>)
        bos_token: the token that begins a text; '' for none (default: <s>)
        eos_token: the token that ends a text; '' for none (default: </s>)
        pad_token: the token for padding; '' for none (default: <pad>)
        mask_token: the token for masked language models
        template: the tokens put around each text; one of none, bos, eos, both (default: none)
        chat_template: a Jinja chat template, for transformers
        max_length: the model's longest input, in tokens
        normalize: a Unicode normal form; one of none, nfc, nfkc (default: none)
        single_digits: make each digit a token of its own
        prefix_space: unigram: read each text as if a space came first, as speech models do
        character_coverage: unigram: the share of the text whose characters must be tokens
            (default: 0.9995 as far as there is room; 1 with no bytes)
        no_bytes: unigram: rare characters are unknown, and not bytes
        encoding, encoding_errors, format, column, count_column, text_tier, morpheme_tier,
            gloss_tier, translation_tier, utterance_ids, scheduler: as for `count`""",
    "Paradigms": f"""
        side: which affixes to look for; one of suffix, prefix, both (default: suffix)
        top: list only this many a side (default: all)
        unseen: add the predicted forms that the input lacks
        side [morseus, linguistica, paramor]: which affixes to look for; one of suffix, prefix,
            both (default: both)
        min_stem_length [morseus, paramor]: the fewest letters of a stem (default: 3)
{_SHARED_4}
{_SHARED_5}""",
    "Affixes": f"""
        top: list only this many a side (default: all)
        examples: the number of words to show for each (default: 5)
        model [model]: cut the words with this model, and not with a new one of the method bayes
        side [model]: which affixes to list; one of suffix, prefix, both (default: both)
        side [affisix, dejean, morseus, linguistica, paramor]: which affixes to look for; one of
            suffix, prefix, both (default: both)
        min_stem_length [affisix, dejean, morseus, paramor]: the fewest letters of a stem
            (default: 3)
{_SHARED_3}
        max_affix_length [affisix, dejean]: the most letters of an affix (default: 6)
{_SHARED_2}
{_SHARED_4}
        encoding, encoding_errors, format, column, count_column, text_tier, morpheme_tier,
            gloss_tier, translation_tier, utterance_ids, scheduler, keep_case, lowercase,
            letters, protect, keep_marks, min_count: as for `count`""",
    "Suggest": f"""
        chains: how many Markov chains to average (default: 4)
        sample_size: learn from this many of the most frequent words (default: 100000)
        seed: the seed of the sampler (default: 0)
        size: how many words to suggest (default: 100)
{_SHARED_5}""",
    "Expand": """
        transcripts: read speech transcripts: drop <tags>, [tags], hesita- -tions and asterisks
        lexicon: known words with their phones, to learn the new words' phones from
        kaldi: write a Kaldi dictionary of the known and new words, with lexiconp.txt and
            oov2prob
        word_arpa: a word n-gram model to add the new words to
        extended_arpa: where to write that model with them
        oov_share: their share of its unigram mass (default: that of the words seen once)
        seed [mixture, paper, trigram, rnn, class, affix, syllable]: the seed of all random
            choices (default: 0)
        morphs [paper, trigram, rnn, class, affix]: a model whose cuts to use, in place of
            training one
        samples [paper, trigram, rnn, class]: distinct new words to draw from each model; the
            paper's is 10000000 (default: 10 x size)
        alpha [paper, trigram, rnn, class]: the corpus weight of the segmentation (default: 0.8)
        ngram_classes [paper, class]: the class n-gram's number of morph classes (default: 50)
        hidden [paper, rnn]: the size of the network's hidden layer (default: 20)
        classes [paper, rnn]: the network's number of morph classes (default: 50)
        order [paper, trigram]: the order of the n-gram model (default: 3)
        save_model [paper, trigram]: save the model that cuts words into the morphs of the ARPA
            file
        weight [paper]: the n-gram's share in reranking (default: 0.5)
        class_weight [paper]: add a class n-gram as a third model, with this share (default:
            0.0)
        affixes [affix]: take a word's prefixes, and its suffixes, as one string, or chain
            single ones; one of fixed, bigram (default: fixed)
        rerank [affix]: multiply by a letter trigram, rescore the best by it alone, or multiply
            by it at the cuts; one of none, product, trigram, boundary (default: boundary)
        encoding, encoding_errors, format, column, count_column, text_tier, morpheme_tier,
            gloss_tier, translation_tier, utterance_ids, keep_case, lowercase, letters, protect,
            keep_marks: as for `count`""",
    "OovRates": """
        transcripts: read speech transcripts: drop <tags>, [tags], hesita- -tions and asterisks
        encoding, encoding_errors, format, column, count_column, text_tier, morpheme_tier,
            gloss_tier, translation_tier, utterance_ids, keep_case, lowercase, letters, protect,
            keep_marks: as for `count`""",
}
