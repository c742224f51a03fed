"""Training: choose the words, draw their vectors, and sum the corpus into memory."""

import logging
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from nengo_lexicon.corpus.sources import pieces_of
from nengo_lexicon.corpus.stop_words import ENGLISH, StopWords, stop_list
from nengo_lexicon.corpus.token_ids import Batch, TokenSpool
from nengo_lexicon.corpus.tokens import TOKENIZER_VERSION
from nengo_lexicon.errors import InputError, check_integer
from nengo_lexicon.reference import cluster, meaning
from nengo_lexicon.reference.contents import Contents, Sums
from nengo_lexicon.reference.encoder import Encoder
from nengo_lexicon.reference.encodings import Encoding, create_encoding, inverse_role
from nengo_lexicon.reference.lexicon import Lexicon
from nengo_lexicon.reference.settings import Settings
from nengo_lexicon.system import cores, require_memory

log = logging.getLogger(__name__)

#: Adds a corpus to the sums so far, if any: on threads, on a cluster, or in neurons.
Learner = Callable[[Encoder, Iterable[Batch], Sums | None], Sums]


def train(
    corpus: Any,
    dimensions: int = 1024,
    window: int = 6,
    min_count: int = 2,
    max_words: int | None = None,
    stop_words: StopWords = ENGLISH,
    order_encoding: str = "position",
    seed: int = 0,
    *,
    threads: int | None = None,
    scheduler: Any = None,
) -> Lexicon:
    """Train a lexicon. The corpus is read once, and is never held in memory.

    Parameters
    ----------
    corpus
        From `read_corpus`; any iterable of texts, token lists, paths or trees; or records
        or a table with a field "text".
    dimensions
        D, the length of every vector.
    window
        How many places on each side of a word its order vector covers.
    min_count, max_words
        Words seen less often, or ranked lower, get no row. They keep their place in a sentence.
    stop_words
        Words that give and receive no context: a collection, a file's path, or None.
    order_encoding : {"position", "powers", "ngram", "permutation", "relation"}
        Random position vectors; powers of one vector; BEAGLE; random permutation;
        or (the default for a corpus of trees) one vector for each grammatical relation.
    seed
        With a word, decides its environmental vector.
    threads
        All cores by default. The result does not depend on it.
    scheduler
        A Dask scheduler's address, or a client, whose workers then do the sums.
    """
    stops = stop_list(stop_words)
    settings = Settings(dimensions, window, min_count, max_words, stops, order_encoding, seed)
    with cluster.connect(scheduler) as client:
        return learn(corpus, settings, _learner(threads, client))


def update(
    lexicon: Lexicon,
    corpus: Any,
    max_words: int | None = None,
    *,
    threads: int | None = None,
    scheduler: Any = None,
) -> Lexicon:
    """A new lexicon: `lexicon` with the text and the new words of `corpus` added.

    Old words keep their rows. A new word needs `min_count` occurrences in
    `corpus` and room under `max_words` (by default, the lexicon's own limit).
    """
    settings = lexicon.settings
    if max_words is not None:
        settings = replace(settings, max_words=max_words)
    with cluster.connect(scheduler) as client:
        return learn(corpus, settings, _learner(threads, client), lexicon.contents)


def _learner(threads: int | None, client: Any) -> Learner:
    count = cores() if threads is None else check_integer("threads", threads, 1, 1024)

    def add(encoder: Encoder, batches: Iterable[Batch], start: Sums | None) -> Sums:
        if client is None:
            sums = encoder.encode(batches, count)
        else:
            sums = cluster.encode(client, encoder, batches)
        return sums + start if start else sums

    return add


def learn(
    corpus: Any, settings: Settings, learner: Learner, old: Contents | None = None
) -> Lexicon:
    """Give `learner` the corpus as token ids, and make a lexicon of its sums and `old`'s."""
    version = old.tokenizer_version if old else TOKENIZER_VERSION
    pieces = pieces_of(corpus, version, trees=settings.order_encoding == "relation")
    with TokenSpool(pieces, version) as spool:
        if not spool.n_tokens:
            raise InputError("the corpus is empty: it holds no words")
        if spool.n_trees and settings.order_encoding == "position" and not old:
            settings = replace(settings, order_encoding="relation")
        counts = _count_words(spool, settings, old)
        words = tuple(sorted(counts, key=lambda word: (-counts[word], word)))
        # Six tables of vectors are alive at once (twice that in an update), and the pair counts.
        per_word = 4 * (6 * settings.dimensions + min(len(words), meaning.COLUMNS))
        require_memory(
            len(words) * per_word * (2 if old else 1),
            f"training {len(words):,} words at D = {settings.dimensions:,}",
            "lower --max-words or --dimensions",
        )
        encoding = _encoding(spool, settings, old)
        log.info("the first sentence was read as: %r", textwrap.shorten(spool.first, 200))
        if spool.n_sentences >= spool.n_tokens:
            log.warning("each sentence has one word, so no word has a context or an order")
        environment = encoding.environment(words)
        stop = np.array([word in settings.stop_words for word in words])
        columns = np.full(len(words), -1, np.int32)
        if old:
            places = {word: row for row, word in enumerate(words)}
            rows = np.array([places[word] for word in old.words])
            environment[rows], columns[rows] = old.environment, old.columns
        meaning.assign_columns(columns, stop)
        relations = spool.relations if settings.order_encoding == "relation" else []
        link_roles = [[encoding.index(r), encoding.index(inverse_role(r))] for r in relations]
        encoder = Encoder(encoding, environment, columns, np.array(link_roles))
        start = old.sums.spread(rows, len(words)) if old else None
        sums = learner(encoder, spool.batches(words), start)
    n_tokens, n_sentences = spool.n_tokens, spool.n_sentences
    if old:
        n_tokens, n_sentences = n_tokens + old.n_tokens, n_sentences + old.n_sentences
    totals = np.array([counts[word] for word in words], np.int64)
    parts = words, totals, environment, columns, encoding, sums
    return Lexicon(Contents(*parts, n_tokens, n_sentences, version, old.files if old else {}))


def _count_words(spool: TokenSpool, settings: Settings, old: Contents | None) -> Counter[str]:
    """The words that get a row, with how often each was seen."""
    counts = Counter(dict(zip(old.words, old.counts.tolist(), strict=True)) if old else {})
    candidates = []
    for word, count in zip(spool.words, spool.counts.tolist(), strict=True):
        if word in counts:
            counts[word] += count
        elif count >= settings.min_count:
            candidates.append((-count, word))
    room = None if settings.max_words is None else max(0, settings.max_words - len(counts))
    counts.update({word: -negative for negative, word in sorted(candidates)[:room]})
    if not counts:
        raise InputError(
            f"no word occurs {settings.min_count} times; give more text or lower --min-count"
        )
    if old and room is not None and room < len(candidates):
        log.warning("%d new words were left out: raise --max-words", len(candidates) - room)
    return counts


def _encoding(spool: TokenSpool, settings: Settings, old: Contents | None) -> Encoding:
    """The order encoding, with `old`'s stored vectors in the place of newly drawn ones."""
    if settings.order_encoding != "relation":
        if spool.n_trees:
            raise InputError('trees hold no word order; train them with order_encoding="relation"')
        return replace(old.encoding, settings=settings) if old else create_encoding(settings)
    if spool.n_trees < spool.n_sentences or not spool.relations:
        raise InputError("the relation encoding needs dependency trees, such as a CoNLL-U file's")
    known = old.encoding.roles if old else ()
    encoding = create_encoding(settings, [*{*spool.relations, *map(str, known[::2])}])
    if old:
        rows = [encoding.index(role) for role in known]
        encoding.arrays["positions"][rows] = old.encoding.arrays["positions"]
    return encoding
