"""Files of human judgements: ratings of word pairs, and multiple-choice synonym questions."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from nengo_lexicon.analysis.tables import Row, number, parse_table
from nengo_lexicon.corpus.files import read_text
from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import InputError, ParameterError
from nengo_lexicon.system import PathLike

_SAMPLE_ROWS = 50
# Headings, in lower case and without spaces or punctuation. Each pattern must match a whole one.
_SCORE = re.compile(
    r"(mean|avg|average|human|gold)*(score|rating|sim|similarity|relatedness|judge?ment|human)s?"
    r"(score|rating)?(mean|avg|average)?|simlex999"
)
_NO_SCORE = re.compile(r"id|\w+id|index|no|nr|n|trial|item|pair|row|sd\w*|std\w*|\w+sd|se|sem")
_PAIR = re.compile(r"(word|w|term|item|concept)[12ab]|(first|second)(word)?|prime|cue|target")
_NO_WORD = re.compile(r"condition|cond|pos|group|type|list|block|subject|participant|id|relation")
_PROMPT = re.compile(r"(word|question|probe|target|item|stem|prompt|cue)(word)?")
_CHOICE = re.compile(r"(choice|option|distractor|foil|alternative)\w*|[a-h]")
_ANSWER = re.compile(r"(correct|right)?(answer|correct|key|synonym|solution)(choice|option|key)?")
_MISSING = re.compile(r"(?i)(nan?|n/a|null|none|-?inf(inity)?|[-?.]+)$|#")
_LABEL = re.compile("[a-h1-9]")
_NAME_THEM = "name the two words and the rating with --columns, by heading or number"


class Rating(NamedTuple):
    """How alike people find two words."""

    first: str
    second: str
    score: float


class Question(NamedTuple):
    """Which choice means the same as `word`: `answer`, or one of the `others`?"""

    word: str
    answer: str
    others: list[str]


class Norms(list[Any]):
    """Ratings or questions. `columns` has the heading, or else the number, of each column used."""

    def __init__(self, items: Iterable[Any], columns: list[str]) -> None:
        super().__init__(items)
        self.columns = columns


def _name(cell: str) -> str:
    return "".join(filter(str.isalnum, fold_case(cell)))


def _matching(pattern: re.Pattern[str], cells: Sequence[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if pattern.fullmatch(_name(cell))]


class _Table:
    """A file's rows below its heading, and which columns hold numbers and which text."""

    def __init__(self, path: PathLike, rows: list[Row], heading: Row | None) -> None:
        self.path = path
        self.heading = heading.cells if heading else [""] * len(rows[0].cells)
        below = rows[rows.index(heading) + 1 :] if heading else rows
        self.rows = [row for row in below if row.cells != self.heading]
        if not self.rows:
            raise InputError(f"{path} has a heading but no ratings or questions")
        self.numeric, self.texts = _kinds_of_column(self.rows)

    def labels(self, columns: Iterable[int]) -> list[str]:
        return [self.heading[i] or str(i + 1) for i in columns]

    def doubt(self, what: str) -> InputError:
        names = ", ".join(self.labels(range(len(self.heading))))
        return InputError(f"{self.path}: {what}; {_NAME_THEM} (there are: {names})")

    def column(self, given: str | int) -> int:
        """The column with this number, counting from 1, or else with this heading."""
        given = str(given).strip()
        if given.isdecimal() and 0 < int(given) <= len(self.heading):
            return int(given) - 1
        found = [i for i, cell in enumerate(self.heading) if _name(cell) == _name(given) != ""]
        if len(found) != 1:
            raise self.doubt(f"{len(found)} columns are called {given!r}")
        return found[0]


def _kinds_of_column(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns that hold mostly numbers, and the others that are not empty."""
    columns = zip(*(row.cells for row in rows[:_SAMPLE_ROWS]), strict=True)
    filled = {i: [*filter(None, cells)] for i, cells in enumerate(columns) if any(cells)}
    numeric = [i for i, c in filled.items() if 2 * [*map(number, c)].count(None) <= len(c)]
    return numeric, [i for i in filled if i not in numeric]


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
        raise _analogies(path)
    rows = parse_table(text, path)
    if not named and column is None:
        for row in rows[:20]:
            if _heads_questions(row.cells):
                return _questions(_Table(path, rows, row))
        numeric, texts = _kinds_of_column(rows)
        if len(texts) > 2 and numeric in ([], [0]) and not _heading(rows, numeric, strict=True):
            return _questions(_Table(path, rows, None))
    table = _Table(path, rows, _heading(rows, _kinds_of_column(rows)[0]))
    chosen = [*map(table.column, named)] or [*_words(table), _score(table, column)]
    if len(set(chosen)) < 3 or set(chosen[:2]) & set(table.numeric):
        raise table.doubt("the columns must be two of words and then one of ratings")
    return _ratings(table, *chosen)


def _analogies(path: PathLike) -> InputError:
    return InputError(f"{path} holds analogies; give word-pair ratings or synonym questions")


def _heading(rows: list[Row], numeric: list[int], strict: bool = False) -> Row | None:
    """The row that names a pair of words; or else the last with words above all the numbers."""
    found = None
    for row in rows[:20]:
        if len(_matching(_PAIR, row.cells)) >= 2 and (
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


def _words(table: _Table) -> list[int]:
    pair = [i for i in _matching(_PAIR, table.heading) if i in table.texts]
    if len(pair) == 2:
        return pair
    if len(table.texts) != 2 or set(table.texts) & set(_matching(_NO_WORD, table.heading)):
        raise table.doubt("it is not clear which two columns hold the words")
    return table.texts


def _score(table: _Table, column: str | None) -> int:
    if column is not None:
        return table.column(column)

    def counts_rows(i: int) -> bool:
        values = [row.cells[i] for row in table.rows]
        counts = ([*map(str, range(start, start + len(values)))] for start in (0, 1))
        return i < table.texts[0] and not table.heading[i] and values in counts

    others = _matching(_NO_SCORE, table.heading)
    scores = [i for i in table.numeric if i not in others and not counts_rows(i)]
    if not scores:
        raise InputError(f"{table.path}: most of the ratings are missing or are not numbers")
    if len(scores) > 1:
        scores = [i for i in _matching(_SCORE, table.heading) if i in scores]
    if len(scores) != 1:
        raise table.doubt("it is not clear which column holds the ratings")
    return scores[0]


def _ratings(table: _Table, first: int, second: int, rating: int) -> Norms:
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


def _heads_questions(cells: list[str]) -> bool:
    if not _matching(_PROMPT, cells) or any(number(cell) is not None for cell in cells):
        return False
    return bool(_matching(_ANSWER, cells)) or len(_matching(_CHOICE, cells)) > 1


def _questions(table: _Table) -> Norms:
    """With no heading, the answer is the second cell, or a last cell that names a choice."""
    path, texts, is_headed = table.path, table.texts, any(table.heading)
    prompts = [i for i in _matching(_PROMPT, table.heading) if i in texts]
    prompt = prompts[0] if prompts else texts[0]
    keys = _matching(_ANSWER, table.heading) if is_headed else texts[-1:]
    if len(keys) != 1:
        raise InputError(f"{path}: head one column 'answer', with the right choice or its letter")
    key = keys[0]
    columns = _matching(_CHOICE, table.heading) or [i for i in texts if i not in (prompt, key)]
    rows = [(line, [*map(fold_case, cells)]) for line, cells in table.rows]
    if not is_headed and len(texts) == 3 and any(number(c[key]) is not None for _, c in rows):
        raise InputError(f"{path}: most of the ratings are missing or are not numbers")
    repeats = any(cells[key] in (cells[i] for i in columns if cells[i]) for _, cells in rows)
    names_choice = repeats or 2 * sum(bool(_LABEL.fullmatch(c[key])) for _, c in rows) > len(rows)
    if not is_headed and not names_choice:
        key, columns = texts[1], texts[2:]
        if len(texts) == 4 and 2 * len({(c[prompt], c[key]) for _, c in rows}) <= len(rows):
            raise _analogies(path)
        if len(texts) == 3 and 4 * len({c[texts[2]] for _, c in rows}) <= len(rows):
            raise InputError(f"{path}: column {texts[2] + 1} holds labels, not ratings or choices")
    questions = []
    for line, cells in rows:
        answer, choices = cells[key], [cells[i] for i in columns]
        if names_choice and answer not in choices:
            labels = [*zip("abcdefgh", choices, strict=False), *enumerate(choices, 1)]
            answer = next((choice for label, choice in labels if str(label) == answer), "")
        others = [choice for choice in choices if choice and choice != answer]
        if not (cells[prompt] and answer and others):
            raise InputError(
                f"{path}, line {line}: expected a word, its choices and an answer that is one of "
                f"them, found {', '.join(map(repr, filter(None, cells)))}"
            )
        questions.append(Question(cells[prompt], answer, others))
    return Norms(questions, table.labels([prompt, key, *columns]))
