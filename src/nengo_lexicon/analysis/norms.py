"""Files of human judgements: ratings of word pairs, and multiple-choice synonym questions."""

import re
from typing import NamedTuple

from nengo_lexicon.analysis.tables import Row, number, read_table
from nengo_lexicon.corpus.tokens import fold
from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike

_SAMPLE_ROWS = 50
_SCORE = re.compile(r"score|rating|sim|related|mean|human")
_WORD = re.compile(r"(word|w|term|item)[12ab]")
_MISSING = re.compile(r"(?i)(nan?|n/a|null|none|-?inf(inity)?|[-?.]+)$|#")
_PROMPT = re.compile(r"(word|question|probe|target|item|stem|prompt|cue)(word)?")
_CHOICE = re.compile(r"choice|option|distractor|foil|alternative|[a-h]$")
_ANSWER = re.compile(r"(correct|right)?(answer|correct|key|synonym|solution)")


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


def read_norms(
    path: PathLike, column: str | None = None, encoding: str | None = None
) -> list[Rating] | list[Question]:
    """Read ratings (two words and a number) or questions (a word, and its choices).

    `column` names the ratings, by heading or counting from 1, if several columns could.
    """
    rows = read_table(path, encoding)
    if all(map(_is_heading, rows)):
        raise InputError(f"{path} has a heading but no ratings")
    width = len(rows[0].cells)
    columns = zip(*(row.cells for row in rows[:_SAMPLE_ROWS]), strict=True)
    numeric = [
        i for i, cells in enumerate(columns) if 2 * [*map(number, cells)].count(None) <= len(cells)
    ]
    texts = [i for i in range(width) if i not in numeric]
    for place, row in enumerate(rows[:20] if len(texts) > 2 and column is None else []):
        if any(map(_ANSWER.fullmatch, _names(row))) and any(map(_PROMPT.fullmatch, _names(row))):
            return _questions(path, rows[place + 1 :], _names(row), texts)
    if len(texts) >= 3 and numeric in ([], [0]) and column is None:
        if (
            any(number(row.cells[i]) is not None for row in rows for i in texts[2:])
            and len(texts) == 3
        ):
            raise InputError(f"{path}: most of the ratings are missing or are not numbers")
        headed = any(map(_PROMPT.fullmatch, _names(rows[0]))) and any(
            _CHOICE.match(name) for name in _names(rows[0])
        )
        return _questions(path, rows[headed:], [], texts)
    if len(texts) < 2 or not numeric:
        raise InputError(f"{path} needs two columns of words and one of ratings")
    return _ratings(path, rows, texts, numeric, column)


def _names(row: Row) -> list[str]:
    return ["".join(filter(str.isalnum, fold(cell))) for cell in row.cells]


def _is_heading(row: Row) -> bool:
    return sum(bool(_WORD.fullmatch(name)) for name in _names(row)) == 2


def _ratings(
    path: PathLike, rows: list[Row], texts: list[int], numeric: list[int], column: str | None
) -> list[Rating]:
    start = next(i for i, r in enumerate(rows) if number(r.cells[numeric[-1]]) is not None)
    # Only one row above the first rating is the heading: any other is a title, or a bad rating.
    above = [
        r for r in rows[:start] if r.cells[numeric[-1]] and not _MISSING.match(r.cells[numeric[-1]])
    ]
    heading = next((r for r in above if _is_heading(r)), above[0] if above else None)
    names = _names(heading) if heading else [""] * len(rows[0].cells)
    if column is not None:
        (wanted,) = _names(Row(0, [str(column)]))
        scores = [i for i in numeric if wanted in (names[i], str(i + 1))]
    else:
        scores = [i for i in numeric if i > texts[0]] or numeric
        scores = [i for i in numeric if _SCORE.search(names[i])] or scores
    if len(scores) != 1:
        choices = ", ".join(names[i] or str(i + 1) for i in numeric)
        raise InputError(f"{path}: say with --column which holds the ratings: {choices}")
    words = [i for i in texts if _WORD.fullmatch(names[i])]
    first, second = words if len(words) == 2 else texts[:2]
    ratings = []
    for line, cells in rows[rows.index(heading) + 1 if heading else 0 :]:
        if heading and cells == heading.cells:
            continue
        score = number(cells[scores[0]])
        if score is None or not cells[first] or not cells[second]:
            found = ", ".join(map(repr, (cells[first], cells[second], cells[scores[0]])))
            raise InputError(f"{path}, line {line}: expected two words and a number, found {found}")
        ratings.append(Rating(fold(cells[first]), fold(cells[second]), score))
    return ratings


def _questions(
    path: PathLike, rows: list[Row], names: list[str], texts: list[int]
) -> list[Question]:
    """With no heading, the answer is the second cell, or a last cell that names a choice."""
    prompt = next((i for i in texts if names and _PROMPT.fullmatch(names[i])), texts[0])
    key = next((i for i, name in enumerate(names) if _ANSWER.fullmatch(name)), None)
    if key is None:
        last = [(fold(r.cells[texts[-1]]), [fold(r.cells[i]) for i in texts[1:-1]]) for r in rows]
        key = texts[-1] if all(a in others or len(a) == 1 for a, others in last) else texts[1]
    columns = [i for i in texts if i not in (prompt, key)]
    columns = [i for i in columns if names and _CHOICE.match(names[i])] or columns
    questions = []
    for line, cells in rows:
        answer = fold(cells[key])
        choices = [fold(cells[i]) for i in columns if cells[i]]
        if answer not in choices and re.fullmatch("[a-h1-9]", answer):
            place = int(answer) - 1 if answer.isdigit() else ord(answer) - ord("a")
            answer = choices[place] if place < len(choices) else ""
        others = [choice for choice in choices if choice != answer]
        if not (cells[prompt] and answer and others):
            raise InputError(f"{path}, line {line}: expected a word, its answer and other choices")
        questions.append(Question(fold(cells[prompt]), answer, others))
    if not questions:
        raise InputError(f"{path} has a heading but no questions")
    return questions
