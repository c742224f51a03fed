"""The CoNLL-U format, which is read both as text and as trees."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from nengo_lexicon.errors import TreeError

ROW = re.compile(r"[\d.-]+(?:\t| {2,})")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_FIELDS = 10

#: Lines, each with its number.
Rows = list[tuple[int, str]]


def sentences(lines: Iterable[str]) -> Iterator[tuple[Rows, str]]:
    """Each run of lines between blank ones, less its comments; and its ``# text``, if any."""
    numbered = enumerate((line.strip("\ufeff \t") for line in lines), 1)
    for filled, group in itertools.groupby(numbered, lambda line: bool(line[1])):
        block = list(group)
        if rows := [(number, line) for number, line in block if filled and line[0] != "#"]:
            texts = (_TEXT.match(line) for _, line in block)
            yield rows, next((match[1] for match in texts if match), "")


def tokens(name: str, rows: Rows) -> Iterator[tuple[int, Any]]:
    """Each row's line number, and its fields by name."""
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS, parse_line

    for number, line in rows:
        try:
            token = parse_line(line, DEFAULT_FIELDS)
            if len(token) != _FIELDS:
                raise ParseException(f"expected {_FIELDS} fields, found {len(token)}")
        except ParseException as error:
            raise TreeError(f"{name}, line {number}: {error} (it must be CoNLL-U)") from error
        yield number, token


def surface(numbered: Iterable[tuple[int, Any]]) -> str:
    """A sentence as it was written: multi-word tokens whole, and no empty nodes."""
    parts, covered = [], 0
    for _, token in numbered:
        first, kind, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "", 0)
        if kind != "." and (first or 0) > covered:
            covered = max(first, last)
            parts += [token["form"], " " * ((token["misc"] or {}).get("SpaceAfter") != "No")]
    return "".join(parts).strip()
