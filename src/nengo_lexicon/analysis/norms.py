"""Files of human judgements: ratings of word pairs, and multiple-choice synonym questions."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from nengo_lexicon.analysis.columns import Norms, Table, bare, kinds_of_column, matching
from nengo_lexicon.analysis.questions import analogies_error, heads_questions, read_questions
from nengo_lexicon.analysis.rows import Row, number, parse_table
from nengo_lexicon.corpus.files import read_text
from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import InputError, ParameterError
from nengo_lexicon.system import PathLike

#: Rows among which the heading is looked for.
_TITLE_ROWS = 20
# Headings, for `matching`.
_SCORE = re.compile(
    r"(mean|avg|average|human|gold)*(score|rating|sim|similarity|relatedness|judge?ment|human)s?"
    r"(score|rating)?(mean|avg|average)?|simlex999"
)
_NO_SCORE = re.compile(r"id|\w+id|index|no|nr|n|trial|item|pair|row|sd\w*|std\w*|\w+sd|se|sem")
_PAIR = re.compile(r"(word|w|term|item|concept)[12ab]|(first|second)(word)?|prime|cue|target")
_NO_WORD = re.compile(r"condition|cond|pos|group|type|list|block|subject|participant|id|relation")
_LABEL = re.compile(rf"{_PAIR.pattern}|word|response|stimulus|associate|noun|verb|[a-z]|\D+[12]")
_MEASURE = re.compile(
    rf"{_SCORE.pattern}"
    r"|\w*(score|rating|similarity|relatedness|mean|strength|value|cosine)\w*"
)
#: Searched for in a heading as it was typed.
_TIME = re.compile(
    r"(?i)(?<![a-z])((mean|median|log|z)*rts?(ms|mean|z)*|ms|msec|soa)(?![a-z])"
    r"|(reaction|response|reading).?time|latenc"
)


class Rating(NamedTuple):
    """How alike people find two words."""

    first: str
    second: str
    score: float


def read_norms(
    path: PathLike,
    column: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> Norms:
    """Read ratings (two words and a number) or questions (a word, and its choices).

    `column` names the ratings, or `columns` both words and the ratings: by heading, or counting
    from 1. Without them, a file that could be read in two ways is refused.
    """
    named = columns.split(",") if isinstance(columns, str) else list(columns or ())
    if named and (len(named) != 3 or column is not None):
        raise ParameterError("columns takes three, as in word1,word2,rating, and no column besides")
    text = read_text(path, encoding)
    if re.search(r"(?m)^: \S+ *\n(\S+[ \t]+){3}\S+ *$", text):
        raise analogies_error(path)
    rows = parse_table(text, path)
    numeric, texts = kinds_of_column(rows)
    heading = _heading(rows, numeric, named if column is None else [column])
    if not named and column is None and len(texts) > 2:
        for row in rows[:_TITLE_ROWS]:
            if heads_questions(row.cells):
                return read_questions(Table(path, rows, row))
        if numeric in ([], [0]) and not (heading and len(matching(_PAIR, heading.cells)) > 1):
            return read_questions(Table(path, rows, None), is_spaced=not re.search("[\t;,|]", text))
    table = Table(path, rows if heading else _untitled(rows), heading)
    chosen = [*map(table.column, named)] or [*_words(table), _score(table, column)]
    if len(set(chosen)) < 3 or set(chosen[:2]) & set(table.numeric):
        raise table.doubt("the columns must be two of words and then one of ratings")
    return _ratings(table, *chosen)


def _heading(rows: list[Row], numeric: list[int], given: Sequence[str | int]) -> Row | None:
    """The row above the numbers that names columns; one that names a pair of words, at best.

    A word in the place of a number is not enough, since it may be a mistyped rating.
    """
    names = {bare(str(name)) for name in given if not str(name).strip().isdecimal()}
    found = None
    for row in rows[:_TITLE_ROWS]:
        cells = [row.cells[i] for i in numeric if row.cells[i]]
        words = [cell for cell in cells if number(cell) is None]
        if cells and not words:
            break
        if len(matching(_PAIR, row.cells)) > 1:
            return row
        is_named = names & {*map(bare, row.cells)} or len(matching(_LABEL, row.cells)) > 1
        if words and (is_named or len(words) > 1 or matching(_MEASURE, words)):
            found = found or row
    return found


def _untitled(rows: list[Row]) -> list[Row]:
    """`rows` less the first ones, if those have no number and are wider than the last."""

    def is_title(row: Row) -> bool:
        is_wider = row.cells.count("") < rows[-1].cells.count("")
        return is_wider and all(number(cell) is None for cell in row.cells)

    return list(itertools.dropwhile(is_title, rows))


def _words(table: Table) -> list[int]:
    pair = [i for i in matching(_PAIR, table.heading) if i in table.texts]
    if len(pair) == 2:
        return pair
    if len(table.texts) != 2 or set(table.texts) & set(matching(_NO_WORD, table.heading)):
        raise table.doubt("it is not clear which two columns hold the words")
    return table.texts


def _score(table: Table, column: str | None) -> int:
    if column is not None:
        return table.column(column)

    def counts_rows(i: int) -> bool:
        values = [row.cells[i] for row in table.rows]
        counts = ([*map(str, range(start, start + len(values)))] for start in (0, 1))
        return i < table.texts[0] and not table.heading[i] and values in counts

    others = matching(_NO_SCORE, table.heading)
    scores = [i for i in table.numeric if i not in others and not counts_rows(i)]
    if not scores:
        raise InputError(f"{table.path}: most of the ratings are missing or are not numbers")
    if len(scores) > 1 or _TIME.search(table.heading[scores[0]]):
        scores = [i for i in matching(_SCORE, table.heading) if i in scores]
    if len(scores) != 1:
        raise table.doubt("it is not clear which column holds the ratings")
    return scores[0]


def _ratings(table: Table, first: int, second: int, rating: int) -> Norms:
    ratings: list[Rating] = []
    width = max((i + 1 for i, cell in enumerate(table.heading) if cell), default=None)
    for line, cells in table.rows:
        score = number(cells[rating])
        # A decimal comma in a comma-separated file makes one more number than there are headings.
        extra = [cell for cell in cells[width:] if width and number(cell) is not None]
        if score is None or not cells[first] or not cells[second] or extra:
            found = ", ".join(map(repr, (cells[first], cells[second], cells[rating], *extra)))
            may_head = not width and not ratings
            raise InputError(
                f"{table.path}, line {line}: expected two words and a number, found {found}; "
                + ("mend it, or if it is a heading name its --columns" if may_head else "mend it")
            )
        ratings.append(Rating(fold_case(cells[first]), fold_case(cells[second]), score))
    return Norms(ratings, table.labels([first, second, rating]))
