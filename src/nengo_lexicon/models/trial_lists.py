"""The trials of a reading experiment, as users give them: texts, token lists or a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd

from nengo_lexicon.corpus.formats.records import find_field, listing
from nengo_lexicon.errors import ParameterError, QueryError

#: Seconds from one word's onset to the next: time to store a word, and as long as it is held.
SHORTEST, LONGEST = 0.15, 1.2
#: The columns that hold a trial's words, in order of preference.
FIELDS = (("text",), ("sentence",), ("prime", "target"), ("target",), ("word",))

Field = str | Sequence[str] | None


class Trial(NamedTuple):
    """The words to show, and the seconds from each onset to the next."""

    words: list[str]
    soa: float


def candidates(field: Field) -> Sequence[Sequence[str]]:
    """The sets of columns in which to look for the words."""
    return FIELDS if not field else [[field] if isinstance(field, str) else list(field)]


def text_columns(names: Sequence[Any], field: Field) -> list[Any]:
    """Those of a table's `names` that hold the words, in any case."""
    for wanted in candidates(field):
        if None not in (found := [find_field(names, name) for name in wanted]):
            return found
    raise QueryError(no_words(field) + f", and has {listing(names) or 'none'}")


def no_words(field: Field) -> str:
    """What a table without its words is told."""
    options = (" and ".join(map(repr, wanted)) for wanted in candidates(field))
    named = "" if field else " (or others that you name as the field)"
    return f"a table of trials needs a column {', or '.join(options)}{named}"


def check_soa(soa: Any, place: str = "") -> float:
    """`soa` as a number of seconds, or say what it may be."""
    if not (isinstance(soa, Real) and SHORTEST <= float(soa) <= LONGEST):
        given = f"the text {soa!r}" if isinstance(soa, str) else soa
        raise ParameterError(
            f"{place}soa must be from {SHORTEST} to {LONGEST} seconds, not {given}"
        )
    return float(soa)


def words_of(trial: Any, tokenize: Callable[[str], list[str]], place: str = "a trial") -> list[str]:
    """The words of a text or a token list."""
    words = tokenize(trial) if isinstance(trial, str) else trial
    if isinstance(words, bytes | Mapping | set) or not isinstance(words, Iterable):
        raise QueryError(f"{place} must be a text or a list of words, not {trial!r}")
    if not (words := list(words)):
        raise QueryError(f"{place} has no words: {trial!r}")
    if not all(isinstance(word, str) and word.strip() for word in words):
        raise QueryError(f"{place} must be a text or a list of words, not {trial!r}")
    return words


def parse_trials(
    given: Any, soa: float, field: Field, tokenize: Callable[[str], list[str]]
) -> tuple[list[Trial], pd.DataFrame]:
    """The trials, and a table with a row of conditions for each."""
    soa = check_soa(soa)
    if isinstance(given, PathLike | bytes | set) or not isinstance(given, Iterable):
        raise QueryError(
            f"trials must be texts, token lists or a table, not {given!r}; "
            "read_trials gives a file's table"
        )
    if not isinstance(given, pd.DataFrame | Mapping):
        given = [given] if isinstance(given, str) else list(given)
        if not all(isinstance(trial, Mapping) for trial in given):
            found = [words_of(trial, tokenize, f"trial {i}") for i, trial in enumerate(given)]
            return [Trial(words, soa) for words in found], pd.DataFrame(index=range(len(given)))
    try:
        table = pd.DataFrame(given).reset_index(drop=True)
    except ValueError as error:
        raise QueryError(f"the trials do not make a table: {error}") from error
    if not len(table):
        raise QueryError("there are no trials")
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()]
        raise QueryError(f"the table of trials has two columns called {listing(twice[:1])}")
    texts, pace = text_columns(list(table), field), find_field(list(table), "soa")
    trials = []
    for i, row in enumerate(table.to_dict("records")):
        cells = [row[name] for name in texts if not _is_empty(row[name])] or [""]
        words = [word for cell in cells for word in words_of(cell, tokenize, f"trial {i}")]
        own = soa if pace is None or _is_empty(row[pace]) else row[pace]
        trials.append(Trial(words, check_soa(own, f"trial {i}: ")))
    return trials, table


def _is_empty(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else pd.isna(cell) is True
