"""Trees from files, and from raw text through spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from nengo_lexicon.corpus import conll
from nengo_lexicon.corpus.dependencies import Word, to_tree
from nengo_lexicon.corpus.files import File, lines_of, name_of, read_chunks
from nengo_lexicon.corpus.formats import foreign
from nengo_lexicon.corpus.tokens import tokenize
from nengo_lexicon.corpus.tree import Tree, find_fault, is_brackets
from nengo_lexicon.errors import LexiconError, TreeError, import_extra
from nengo_lexicon.system import progress

DEFAULT_PARSER = "en_core_web_sm"


def holds_trees(head: str) -> bool:
    """Whether a file that starts so is CoNLL-U or bracket notation, not running text."""
    blocks = conll.sentences(head[: foreign.SAMPLE].split("\n"))
    lines = [line for rows, _ in blocks for _, line in rows]
    is_conllu = bool(lines and conll.ROW.match(lines[0]) and lines[0].count("\t") > 6)
    return is_conllu or foreign.holds_brackets(lines)


def read_trees(path: File, lemmas: bool = True, encoding: str | None = None) -> list[Tree]:
    """Read CoNLL-U, or one tree a line in bracket notation, from a path or an open file.

    With `lemmas`, CoNLL-U words are replaced by their lemmas where it gives any.
    """
    return list(iterate_trees(lines_of(read_chunks(path, encoding)), name_of(path), lemmas))


def iterate_trees(lines: Iterable[str], name: str, lemmas: bool = True) -> Iterator[Tree]:
    """As `read_trees`, one tree at a time, from the lines of the file `name`."""
    is_conllu = None
    for rows, text in conll.sentences(lines):
        is_conllu = bool(conll.ROW.match(rows[0][1])) if is_conllu is None else is_conllu
        if is_conllu:
            yield _from_conllu(name, rows, lemmas, text)
            continue
        for number, line in rows:
            try:
                yield Tree.parse(line)
            except TreeError as error:
                raise TreeError(f"{name}, line {number}: {error}") from error


def _from_conllu(name: str, rows: conll.Rows, lemmas: bool, text: str) -> Tree:
    words: list[Word] = []
    numbers: list[int] = []
    for number, token in conll.tokens(name, rows):
        if isinstance(token["id"], tuple):  # A multi-word token or an empty node.
            continue
        if token["id"] != len(words) + 1:
            raise TreeError(
                f"{name}, line {number}: expected word {len(words) + 1}, found {token['id']}"
            )
        if token["head"] is None:
            raise TreeError(f"{name}, line {number}: the word has no head")
        head, label = token["head"] - 1, token["deprel"].lower()
        words.append(Word(token["form"], token["lemma"], head, label, token["upos"] or ""))
        numbers.append(number)
    if fault := find_fault([word.head for word in words]):
        raise TreeError(f"{name}, line {[*numbers, number][fault[0]]}: {fault[1]}")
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


def _find_verb(parser: Any, document: Any) -> None:
    """Mend "A dog bit a man", in which spaCy takes the object to be in apposition to a "dog bit".

    A common noun's apposition needs a comma, so one that follows at once is an object.
    """
    root = next((token for token in document if token.head == token), None)
    if root is None or root.pos_ not in ("NOUN", "VERB") or not 0 < root.i < len(document) - 1:
        return
    before, after = root.nbor(-1), root.nbor()
    if after.dep_ != "det" or after.head.dep_ != "appos" or after.head.head != root:
        return
    if before.dep_ == "compound":
        for modifier in [*root.lefts]:
            modifier.head = root if modifier == before else before
        before.dep_, root.pos_ = "nsubj", "VERB"
        root.set_morph("Tense=Past|VerbForm=Fin")
        if parser.has_pipe("lemmatizer"):
            root.lemma_ = parser.get_pipe("lemmatizer").lemmatize(root)[0]
    if root.pos_ == "VERB":
        after.head.dep_ = "dobj"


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
        _find_verb(parser, document)
        words = [
            Word(t.text, t.lemma_, t.head.i if t.head != t else -1, t.dep_, t.pos_)
            for t in document
        ]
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
    if is_brackets(sentence):
        return Tree.parse(sentence)
    if len(sentence.split()) <= 1:
        try:
            return Tree.parse(sentence)
        except TreeError:  # "Yes," or "Student(s)"
            if not (words := tokenize(sentence, version=1)):
                raise
            if len(words) == 1:
                return Tree.from_heads(words, [-1], [""], sentence)
    return parse_sentences([sentence])[0]
