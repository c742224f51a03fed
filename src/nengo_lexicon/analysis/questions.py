"""Multiple-choice synonym questions."""

import logging
import re
from typing import NamedTuple

from nengo_lexicon.analysis.columns import Norms, Table, matching
from nengo_lexicon.analysis.rows import number
from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike

log = logging.getLogger(__name__)

_PROMPT = re.compile(r"(word|question|probe|target|item|stem|prompt|cue)(word)?")
_CHOICE = re.compile(r"(choice|option|distractor|foil|alternative)\w*|[a-h]")
_ANSWER = re.compile(r"(correct|right)?(answer|correct|key|synonym|solution)(choice|option|key)?")
_LABEL = re.compile("[a-h]")


class Question(NamedTuple):
    """Which choice means the same as `word`: `answer`, or one of the `others`?"""

    word: str
    answer: str
    others: list[str]


def analogies_error(path: PathLike) -> InputError:
    """The error for a file of analogies, whose rows look like questions."""
    return InputError(
        f"{path} seems to hold analogies, which cannot be scored; if its rows are synonym "
        "questions, head the columns 'word', 'answer', 'foil1' and 'foil2'"
    )


def heads_questions(cells: list[str]) -> bool:
    """Whether a row is the heading of a table of questions."""
    if not matching(_PROMPT, cells) or any(number(cell) is not None for cell in cells):
        return False
    return bool(matching(_ANSWER, cells)) or len(matching(_CHOICE, cells)) > 1


def _are_analogies(rows: list[list[str]]) -> bool:
    """Whether rows of four words are headed a, b, c, or use their pairs of words again."""
    pairs = {(a, b) for a, b, _, _ in rows}
    reused = sum((c, d) in pairs for _, _, c, d in rows)
    return rows[0][:3] == list("abc") or 2 * len(pairs) <= len(rows) or 2 * reused > len(rows)


def read_questions(table: Table, is_spaced: bool = False) -> Norms:
    """With no heading, the answer is the second cell, or a last cell that names a choice.

    Four words with only spaces between them are refused, since analogies are published so.
    """
    path, texts, is_headed = table.path, table.texts, any(table.heading)
    prompts = [i for i in matching(_PROMPT, table.heading) if i not in table.numeric]
    if is_headed and not prompts:
        raise InputError(f"{path}: head the column of words that are asked about 'word'")
    prompt = prompts[0] if prompts else texts[0]
    keys = matching(_ANSWER, table.heading) if is_headed else texts[-1:]
    if len(keys) != 1:
        raise InputError(f"{path}: head one column 'answer', with the right choice or its letter")
    key = keys[0]
    columns = matching(_CHOICE, table.heading) or [i for i in texts if i not in (prompt, key)]
    rows = [(line, [*map(fold_case, cells)]) for line, cells in table.rows]
    if not is_headed and len(texts) == 3 and any(number(c[key]) is not None for _, c in rows):
        raise InputError(f"{path}: most of the ratings are missing or are not numbers")
    repeats = any(cells[key] in (cells[i] for i in columns if cells[i]) for _, cells in rows)
    labelled = 2 * sum(bool(_LABEL.fullmatch(cells[key])) for _, cells in rows) > len(rows)
    names_choice = repeats or labelled or key in table.numeric
    if not is_headed and not names_choice:
        key, columns = texts[1], texts[2:]
        if len(texts) == 4 and (
            is_spaced or _are_analogies([[c[i] for i in texts] for _, c in rows])
        ):
            raise analogies_error(path)
        if len(texts) == 3 and 4 * len({c[texts[2]] for _, c in rows}) <= len(rows):
            raise InputError(f"{path}: column {texts[2] + 1} holds labels, not ratings or choices")
    questions = []
    for line, cells in rows:
        answer, choices = cells[key], [cells[i] for i in columns]
        if names_choice and answer not in choices:
            labels = [*zip("abcdefgh", choices, strict=False), *enumerate(choices, 1)]
            answer = next(
                (choice for label, choice in labels if label in (answer, number(answer))), ""
            )
        others = [choice for choice in choices if choice and choice != answer]
        if not (cells[prompt] and answer and others):
            raise InputError(
                f"{path}, line {line}: expected a word, its choices and an answer that is one of "
                f"them, found {', '.join(map(repr, filter(None, cells)))}"
            )
        questions.append(Question(cells[prompt], answer, others))
    if not is_headed and not names_choice:
        log.warning(
            "%s has no heading, so it was read as synonym questions, not analogies: a word in "
            "column %d, its synonym in column %d, and then wrong choices",
            *(path, prompt + 1, key + 1),
        )
    return Norms(questions, table.labels([prompt, key, *columns]))
