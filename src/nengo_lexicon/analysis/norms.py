"""Files of human judgements: ratings of word pairs, and multiple-choice synonym questions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nengo_lexicon.analysis.columns import Norms, Table, kinds_of_column, matching
from nengo_lexicon.analysis.questions import analogies_error, heads_questions, read_questions
from nengo_lexicon.analysis.tables import Row, number, parse_table
from nengo_lexicon.corpus.files import read_text
from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import InputError, ParameterError
from nengo_lexicon.system import PathLike

# Headings, for `matching`.
_SCORE = re.compile(
    r"(mean|avg|average|human|gold)*(score|rating|sim|similarity|relatedness|judge?ment|human)s?"
    r"(score|rating)?(mean|avg|average)?|simlex999"
)
_NO_SCORE = re.compile(r"id|\w+id|index|no|nr|n|trial|item|pair|row|sd\w*|std\w*|\w+sd|se|sem")
_TIME = re.compile(r"(mean|median|log|z)*(rt|reactiontime|responsetime|latency)(ms|mean|z)*")
_PAIR = re.compile(r"(word|w|term|item|concept)[12ab]|(first|second)(word)?|prime|cue|target")
_NO_WORD = re.compile(r"condition|cond|pos|group|type|list|block|subject|participant|id|relation")
_MISSING = re.compile(r"(?i)(nan?|n/a|null|none|-?inf(inity)?|[-?.]+)$|#")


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
    if not named and column is None:
        for row in rows[:20]:
            if heads_questions(row.cells):
                return read_questions(Table(path, rows, row))
        numeric, texts = kinds_of_column(rows)
        if len(texts) > 2 and numeric in ([], [0]) and not _heading(rows, numeric, strict=True):
            return read_questions(Table(path, rows, None))
    table = Table(path, rows, _heading(rows, kinds_of_column(rows)[0]))
    chosen = [*map(table.column, named)] or [*_words(table), _score(table, column)]
    if len(set(chosen)) < 3 or set(chosen[:2]) & set(table.numeric):
        raise table.doubt("the columns must be two of words and then one of ratings")
    return _ratings(table, *chosen)


def _heading(rows: list[Row], numeric: list[int], strict: bool = False) -> Row | None:
    """The row that names a pair of words; or else the last with words above all the numbers."""
    found = None
    for row in rows[:20]:
        if len(matching(_PAIR, row.cells)) >= 2 and (
            found
            or any(number(c) is None for i, c in enumerate(row.cells) if i in numeric and c)
            or not numeric
        ):
            return row
        cells = [row.cells[i] for i in numeric if row.cells[i]]
        if cells and all(number(cell) is not None for cell in cells):
            break
        if any(number(cell) is None and not _MISSING.match(cell) for cell in cells):
            found = found or row
    return None if strict else found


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
    if len(scores) > 1 or scores[0] in matching(_TIME, table.heading):
        scores = [i for i in matching(_SCORE, table.heading) if i in scores]
    if len(scores) != 1:
        raise table.doubt("it is not clear which column holds the ratings")
    return scores[0]


def _ratings(table: Table, first: int, second: int, rating: int) -> Norms:
    ratings = []
    width = max((i + 1 for i, cell in enumerate(table.heading) if cell), default=None)
    for line, cells in table.rows:
        score = number(cells[rating])
        # A decimal comma in a comma-separated file makes one more number than there are headings.
        extra = [cell for cell in cells[width:] if width and number(cell) is not None]
        if score is None or not cells[first] or not cells[second] or extra:
            found = ", ".join(map(repr, (cells[first], cells[second], cells[rating], *extra)))
            raise InputError(
                f"{table.path}, line {line}: expected two words and a number, found {found}"
            )
        ratings.append(Rating(fold_case(cells[first]), fold_case(cells[second]), score))
    return Norms(ratings, table.labels([first, second, rating]))
