"""Trees from files, and from raw text through spaCy."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from nengo_lexicon.corpus.dependencies import Word, to_tree
from nengo_lexicon.corpus.files import open_text
from nengo_lexicon.corpus.sentences import SentenceReader
from nengo_lexicon.corpus.tree import Tree, find_fault
from nengo_lexicon.errors import LexiconError, TreeError, import_extra
from nengo_lexicon.system import PathLike, progress

DEFAULT_PARSER = "en_core_web_sm"

_BRACKETS = re.compile(r'\s*(?:"(?:[^"\\]|\\.)*"|[^\s(),"]+)\(')
_CONLLU_ROW = re.compile(r"[\d.-]+(?:\t| {2,})")
_CONLLU_FIELDS = 10

Lines = Iterable[tuple[int, str]]


def _numbered(file: Iterable[str]) -> Lines:
    return enumerate((line.strip("\ufeff \t\n") for line in file), 1)


def _first_line(path: PathLike, encoding: str | None) -> str:
    with open_text(path, encoding) as file:
        return next((line for _, line in _numbered(file) if line and line[0] != "#"), "")


def is_brackets(text: str) -> bool:
    """Whether `text` starts like bracket notation: a word, and a bracket that touches it."""
    return "(" in text and bool(_BRACKETS.match(text))


def _holds_trees(path: PathLike, encoding: str | None) -> bool:
    """Whether a file is CoNLL-U or bracket notation, not running text."""
    first = _first_line(path, encoding)
    return is_brackets(first) or bool(_CONLLU_ROW.match(first) and first.count("\t") > 6)


def read_sentences(
    path: PathLike, layout: str = "auto", encoding: str | None = None
) -> list[Tree] | list[str]:
    """A file's trees if it holds trees, and otherwise its sentences as they were typed."""
    if _holds_trees(path, encoding):
        return read_trees(path, encoding=encoding)
    with open_text(path, encoding) as file:
        return SentenceReader(file, layout, str(path)).as_typed()


def read_trees(path: PathLike, lemmas: bool = True, encoding: str | None = None) -> list[Tree]:
    """Read a CoNLL-U file, or a file with one tree a line in bracket notation.

    With `lemmas`, CoNLL-U words are replaced by their lemmas where it gives any.
    """
    return list(iterate_trees(path, lemmas, encoding))


def iterate_trees(
    path: PathLike, lemmas: bool = True, encoding: str | None = None
) -> Iterator[Tree]:
    """As `read_trees`, one tree at a time."""
    with open_text(path, encoding) as file:
        is_conllu = None
        for filled, group in itertools.groupby(_numbered(file), lambda line: bool(line[1])):
            block = list(group)
            rows = [(number, line) for number, line in block if filled and line[0] != "#"]
            if not rows:
                continue
            is_conllu = bool(_CONLLU_ROW.match(rows[0][1])) if is_conllu is None else is_conllu
            if is_conllu:
                texts = (re.match(r"#\s*text\s*=\s*(.*)", line) for _, line in block)
                yield _from_conllu(path, rows, lemmas, next((m[1] for m in texts if m), ""))
                continue
            for number, line in rows:
                try:
                    yield Tree.parse(line)
                except TreeError as error:
                    raise TreeError(f"{path}, line {number}: {error}") from error


def _from_conllu(path: PathLike, rows: Lines, lemmas: bool, text: str) -> Tree:
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS, parse_line

    words: list[Word] = []
    numbers: list[int] = []
    for number, line in rows:
        try:
            token = parse_line(line, DEFAULT_FIELDS)
            if len(token) != _CONLLU_FIELDS:
                raise ParseException(f"expected {_CONLLU_FIELDS} fields, found {len(token)}")
            if isinstance(token["id"], tuple):  # A multi-word token or an empty node.
                continue
            if token["id"] != len(words) + 1:
                raise ParseException(f"expected word {len(words) + 1}, found {token['id']}")
            if token["head"] is None:
                raise ParseException("the word has no head")
        except ParseException as error:
            raise TreeError(f"{path}, line {number}: {error}") from error
        words.append(
            Word(token["form"], token["lemma"], token["head"] - 1, token["deprel"].lower())
        )
        numbers.append(number)
    if fault := find_fault([word.head for word in words]):
        raise TreeError(f"{path}, line {[*numbers, number][fault[0]]}: {fault[1]}")
    return to_tree(words, lemmas, text or " ".join(word.form for word in words))


@cache
def _parser(model: str) -> Any:
    spacy = import_extra("spacy", "spacy")
    try:
        return spacy.load(model, exclude=["ner"])
    except OSError as error:
        raise LexiconError(
            f"spaCy's model {model} is missing: run python -m spacy download {model}"
        ) from error


def parse_sentences(
    sentences: Iterable[str], lemmas: bool = True, model: str = DEFAULT_PARSER
) -> list[Tree]:
    """Parse raw sentences with spaCy, one tree for each."""
    parser, trees = _parser(model), []

    def as_one_sentence(text: str) -> Any:
        document = parser.make_doc(" ".join(text.split()))
        for token in document:
            token.is_sent_start = token.i == 0
        return document

    for document in parser.pipe(map(as_one_sentence, progress(sentences, "Parsing"))):
        words = [Word(t.text, t.lemma_, t.head.i if t.head != t else -1, t.dep_) for t in document]
        if fault := find_fault([word.head for word in words]):
            raise TreeError(f"cannot parse {document.text[:60]!r}: {fault[1]}")
        trees.append(to_tree(words, lemmas, document.text))
    return trees


def as_tree(sentence: Tree | str) -> Tree:
    """A tree as it is; bracket notation, or a single word, read; other text parsed by spaCy."""
    if isinstance(sentence, Tree):
        return sentence
    if not isinstance(sentence, str):
        raise TreeError(f"a sentence must be a Tree or a string, not a {type(sentence).__name__}")
    if is_brackets(sentence) or len(sentence.split()) <= 1:
        return Tree.parse(sentence)
    return parse_sentences([sentence])[0]
