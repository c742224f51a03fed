"""The errors that a user can cause."""

import difflib
import importlib
from collections.abc import Iterable
from numbers import Integral
from types import ModuleType


class LexiconError(Exception):
    """Base class. The command line prints these as one line and exits with status 2."""


class ParameterError(LexiconError, ValueError):
    """An option has a value that cannot be used."""


class InputError(LexiconError):
    """A corpus or data file cannot be read."""


class StorageError(LexiconError):
    """A lexicon cannot be loaded, or an output cannot be written."""


class TooLargeError(LexiconError):
    """A request cannot fit in memory."""


class QueryError(LexiconError, ValueError):
    """A query has no answer in this lexicon."""


class TreeError(LexiconError, ValueError):
    """A dependency tree is malformed, or two trees cannot be compared."""


class UnknownWordError(QueryError):
    """A word has no row in the lexicon."""

    @classmethod
    def among(cls, word: str, known: Iterable[str]) -> "UnknownWordError":
        """The error for `word`, with the closest spellings in `known`."""
        close = difflib.get_close_matches(word[:100], known, n=3, cutoff=0.7)
        hint = f"; did you mean {', '.join(map(repr, close))}?" if close else ""
        return cls(f"{word[:100]!r} is not in the lexicon{hint}")


def check_integer(name: str, value: object, low: int, high: int | None = None) -> int:
    """Return `value` as an int, or say which range the parameter `name` takes."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    span = f"of at least {low}" if high is None else f"from {low} to {high:,}"
    raise ParameterError(f"{name} must be a whole number {span}, not {value!r}")


def check_choice(name: str, value: object, choices: Iterable[str]) -> None:
    """Say what the parameter `name` takes, unless `value` is one of `choices`."""
    options = list(choices)
    if value not in options:
        raise ParameterError(f"{name} must be one of {', '.join(options)}, not {value!r}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise LexiconError(
            f"this needs the {extra!r} extra: in a clone of nengo-lexicon, "
            f'run pip install ".[{extra}]"'
        ) from error
