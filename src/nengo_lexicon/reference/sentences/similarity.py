"""Comparing sentences, and searching among them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nengo_lexicon.algebra import Array, cosine
from nengo_lexicon.corpus.tokens import tokenize
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.corpus.treebanks import as_tree, is_brackets, parse_sentences
from nengo_lexicon.errors import InputError, QueryError, check_choice
from nengo_lexicon.reference.lexicon import Lexicon
from nengo_lexicon.reference.ranking import Matches, rank
from nengo_lexicon.reference.sentences import DECAY, METHODS, SEARCH_METHODS
from nengo_lexicon.reference.sentences.compression import TreeEncoder
from nengo_lexicon.reference.sentences.kernel import gram_matrix
from nengo_lexicon.reference.sentences.tensor import tensor_similarity
from nengo_lexicon.reference.sentences.words import report_unknown, unit_vectors

Sentence = Tree | str


def _bag(sentence: Sentence) -> Sequence[str]:
    """The words of a sentence, with no need for a parser."""
    if isinstance(sentence, str) and not is_brackets(sentence):
        return tokenize(sentence)
    return as_tree(sentence).words


def _content_vectors(lexicon: Lexicon, words: Sequence[str], space: str) -> Array:
    content = [word for word in words if word not in lexicon.settings.stop_words]
    found = unit_vectors(lexicon, content or words, space)
    return found[found.any(axis=1)]


def sentence_similarity(
    lexicon: Lexicon,
    tree: Sentence,
    other: Sentence,
    method: str = "kernel",
    decay: float = DECAY,
    space: str = "meaning",
) -> float:
    """How alike two sentences are: trees, bracket notation, or raw text for spaCy to parse.

    Parameters
    ----------
    method : {"kernel", "tensor", "compressed", "addition", "multiplication"}
        The kernel over all fragments; equation 2, for trees of one type; the
        cosine of `TreeEncoder` vectors; or the cosine of the sum, or of the
        element-wise product, of the content words' vectors.
    """
    check_choice("method", method, METHODS)
    if method in ("addition", "multiplication"):
        bags = _bag(tree), _bag(other)
        report_unknown(lexicon, bags, space)
        parts = [_content_vectors(lexicon, bag, space) for bag in bags]
        if not all(map(len, parts)):
            return 0.0
        if method == "addition":
            return float(cosine(*(part.sum(axis=0) for part in parts)))
        # Elements are scaled to about 1, so that a long product does not underflow.
        return float(cosine(*((part * part.shape[1] ** 0.5).prod(axis=0) for part in parts)))
    trees = as_tree(tree), as_tree(other)
    report_unknown(lexicon, trees, space)
    if method == "tensor":
        return tensor_similarity(lexicon, *trees, space)
    if method == "compressed":
        return float(cosine(*map(TreeEncoder(lexicon, decay=decay, space=space).encode, trees)))
    return float(gram_matrix(lexicon, trees, None, decay, space)[0, 1])


def label(sentence: Sentence) -> str:
    """A sentence as it is shown in an answer."""
    return getattr(sentence, "text", "") or str(sentence)


def search(
    lexicon: Lexicon,
    query: Sentence,
    sentences: Sequence[Sentence],
    method: str = "kernel",
    top: int = 5,
    decay: float = DECAY,
    space: str = "meaning",
) -> Matches:
    """Rank `sentences` against `query` by the kernel, by the sum of word vectors, or by TF-IDF."""
    check_choice("method", method, SEARCH_METHODS)
    if not len(sentences):
        raise InputError("there are no sentences to search")
    if method == "kernel":
        raw = [s for s in sentences if isinstance(s, str) and not is_brackets(s)]
        parsed = dict(zip(raw, parse_sentences(raw) if raw else [], strict=True))
        trees = [parsed[s] if s in parsed else as_tree(s) for s in sentences]
        report_unknown(lexicon, [query := as_tree(query)], space)
        scores = gram_matrix(lexicon, [query], trees, decay, space)[0]
    elif method == "sum":
        report_unknown(lexicon, [_bag(query)], space)
        probe = _content_vectors(lexicon, _bag(query), space).sum(axis=0)
        if not probe.any():
            raise QueryError("no word of the query is in the lexicon")
        sums = (_content_vectors(lexicon, _bag(s), space).sum(axis=0) for s in sentences)
        scores = np.array([cosine(probe, vector) for vector in sums])
    else:
        scores = _tfidf(Counter(_bag(query)), [Counter(_bag(s)) for s in sentences])
    return rank([label(sentence) for sentence in sentences], scores, top)


def _tfidf(query: Counter[str], documents: list[Counter[str]]) -> Array:
    """Cosines under the weights ``count x (1 + log((1 + N) / (1 + documents with the word)))``."""
    spread = Counter(word for document in documents for word in document)
    rarity = {word: 1 + np.log((1 + len(documents)) / (1 + n)) for word, n in spread.items()}

    def dot(a: Counter[str], b: Counter[str]) -> float:
        return sum(n * b[word] * rarity.get(word, 0) ** 2 for word, n in a.items())

    if not (own := dot(query, query)):
        raise QueryError("no word of the query occurs in the sentences")
    return np.array([dot(query, d) / (own * dot(d, d)) ** 0.5 if d else 0.0 for d in documents])
