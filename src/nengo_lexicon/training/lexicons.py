"""Training: choose the words, draw their vectors, and sum the corpus into memory."""

import itertools
import logging
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nengo_lexicon.corpus.sources import pieces_of
from nengo_lexicon.corpus.stop_words import ENGLISH, StopWords, stop_list
from nengo_lexicon.corpus.token_ids import Batch, TokenSpool
from nengo_lexicon.corpus.tokens import TOKENIZER_VERSION
from nengo_lexicon.errors import InputError
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.reference import meaning
from nengo_lexicon.reference.contents import Contents, Sums
from nengo_lexicon.reference.encodings import Encoding, PositionEncoding, RelationEncoding
from nengo_lexicon.reference.rivals import encoding_class
from nengo_lexicon.reference.settings import Settings
from nengo_lexicon.system import require_memory, thread_count
from nengo_lexicon.training import cluster
from nengo_lexicon.training.encoder import FastEncoder

log = logging.getLogger(__name__)

#: Batches in a shard (2M tokens): enough work to pay for sending its sums back from a cluster.
SHARD_BATCHES = 8

#: For each word at the greatest width: two vectors, and their copies while changing basis.
_PREDICTOR_BYTES = 12_000

#: Adds a corpus to the sums so far, if any: on threads, on a cluster, or in neurons.
Learner = Callable[[FastEncoder, Iterator[Batch], Sums | None], Sums]


def train(
    corpus: Any,
    dimensions: int = 1024,
    window: int = 6,
    min_count: int = 2,
    max_words: int | None = None,
    stop_words: StopWords = ENGLISH,
    order_encoding: str | type[Encoding] = "position",
    seed: int = 0,
    *,
    epochs: int = 0,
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
    order_encoding : {"position", "powers", "ngram", "permutation", "relation"} or Encoding subclass
        Random position vectors; powers of one vector; BEAGLE; random permutation;
        or (the default for a corpus of trees) one vector for each grammatical relation.
    seed
        With a word, decides its environmental vector.
    epochs
        Further passes, in which a predictor learns from its errors. 3 suits a few million words.
    threads
        All cores by default. The result does not depend on it.
    scheduler
        A Dask scheduler's address, or a client, whose workers then do the sums.
        A predictor is learned on this machine.
    """
    stops = stop_list(stop_words)
    sizes = dimensions, window, min_count, max_words
    settings = Settings(*sizes, stop_words=stops, seed=seed, epochs=epochs)
    return _train(corpus, encoding_class(order_encoding).create(settings), threads, scheduler)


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
    A lexicon with a predictor is refused.
    """
    limit = lexicon.settings.max_words if max_words is None else max_words
    encoding = replace(lexicon.encoding, settings=replace(lexicon.settings, max_words=limit))
    return _train(corpus, encoding, threads, scheduler, lexicon)


def _train(
    corpus: Any, encoding: Encoding, threads: int | None, scheduler: Any, old: Lexicon | None = None
) -> Lexicon:
    count = thread_count(threads)

    def add(encoder: FastEncoder, batches: Iterator[Batch], start: Sums | None) -> Sums:
        if client is None:
            sums = encoder.encode(batches, count)
        else:  # Memories are sums, so the sums of shards add.
            shards = iter(lambda: list(itertools.islice(batches, SHARD_BATCHES)), [])
            parts = cluster.map_in_order(client, FastEncoder.encode, encoder, shards)
            sums = sum(parts, next(parts))
        return sums + start if start else sums

    with cluster.connect(scheduler) as client:
        if client is not None and encoding.settings.epochs and not old:
            log.warning("the cluster does the sums, but the predictor is learned on this machine")
        return learn(corpus, encoding, add, old, count)


def learn(
    corpus: Any, encoding: Encoding, learner: Learner, old: Lexicon | None = None, threads: int = 1
) -> Lexicon:
    """Give `learner` the corpus as token ids, and make a lexicon of its sums and `old`'s.

    The settings' epochs, if any, are run here on `threads`.
    """
    settings, predictor = encoding.settings, None
    if old and old.predictor:
        raise InputError(
            "text cannot be added to a lexicon with a predictor, which would forget the old "
            "text: train again on both"
        )
    old_sums = old.contents.require_sums() if old else None
    version = old.contents.tokenizer_version if old else TOKENIZER_VERSION
    with TokenSpool(pieces_of(corpus, version, encoding.reads_trees), version) as spool:
        if not spool.n_tokens:
            raise InputError("the corpus is empty: it holds no words")
        if spool.n_trees and type(encoding) is PositionEncoding and not old:
            encoding = RelationEncoding.create(settings)
        counts = _count_words(spool, settings, old)
        words = tuple(sorted(counts, key=lambda word: (-counts[word], word)))
        # Six tables of vectors are alive at once (twice that in an update), and the pair counts.
        per_word = 4 * (6 * settings.dimensions + min(len(words), meaning.COLUMNS))
        per_word += _PREDICTOR_BYTES if settings.epochs else 0
        require_memory(
            len(words) * per_word * (2 if old else 1),
            f"training {len(words):,} words at D = {settings.dimensions:,}",
            "lower --max-words or --dimensions",
        )
        _check_sentences(spool, encoding)
        encoding = encoding.with_relations(spool.relations)
        environment, is_content = encoding.environment(words), settings.is_content(words)
        columns, start = np.full(len(words), -1, np.int32), None
        if old and old_sums:
            places = {word: row for row, word in enumerate(words)}
            rows = np.array([places[word] for word in old.words])
            environment[rows], columns[rows] = old.environment, old.contents.columns
            start = old_sums.spread(rows, len(words))
        meaning.assign_columns(columns, is_content)
        encoder = FastEncoder(encoding, environment, is_content, columns, spool.relations)
        sums = learner(encoder, spool.batches(words), start)
        totals = np.array([counts[word] for word in words], np.int64)
        if settings.epochs:
            from nengo_lexicon.training.epochs import learn_predictor

            predictor = learn_predictor(spool.batches(words), totals, settings, threads)
    n_tokens = spool.n_tokens + (old.contents.n_tokens if old else 0)
    n_sentences = spool.n_sentences + (old.contents.n_sentences if old else 0)
    parts = words, totals, environment, columns, encoding, sums, n_tokens, n_sentences, version
    return Lexicon(Contents(*parts, predictor), old.files if old else None)


def _count_words(spool: TokenSpool, settings: Settings, old: Lexicon | None) -> Counter[str]:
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


def _check_sentences(spool: TokenSpool, encoding: Encoding) -> None:
    """Refuse sentences of a kind that `encoding` cannot read, and say how the first was read."""
    if spool.n_trees and not encoding.reads_trees:
        raise InputError('trees hold no word order; train them with order_encoding="relation"')
    if encoding.reads_trees and (spool.n_trees < spool.n_sentences or not spool.relations):
        raise InputError(f"the {encoding.name()} encoding needs dependency trees, as in CoNLL-U")
    if encoding.settings.epochs and (encoding.reads_trees or not encoding.has_word_order):
        raise InputError(f"the {encoding.name()} encoding holds no word order to learn in epochs")
    log.info("the first sentence was read as: %r", textwrap.shorten(spool.first, 200))
    if spool.n_sentences >= spool.n_tokens:
        log.warning("each sentence has one word, so no word has a context or an order")
