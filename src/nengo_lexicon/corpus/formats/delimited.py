"""The rows of a CSV or TSV file, and a column of text in it."""

import csv
import itertools
from collections.abc import Iterable, Iterator

from nengo_lexicon.corpus.formats.records import find_field, no_field
from nengo_lexicon.corpus.formats.source import Source
from nengo_lexicon.errors import InputError

_SEPARATORS = "\t,;|"
#: Lines among which the heading is looked for; those above it are titles.
_TITLE_LINES = 20
#: What R, pandas and databases write for a missing value.
_NULLS = {"NA", "NaN", "NULL", "\\N", "#N/A"}


def _rows(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=separator != "\t", strict=strict)


def _heading(source: Source, lines: list[str]) -> tuple[int, str, list[str]]:
    """The heading's line number, separator and names."""
    splits = [
        (number, separator, next(_rows([line], separator)))
        for number, line in enumerate(lines, 1)
        for separator in _SEPARATORS
    ]
    headings = [split for split in splits if find_field(split[2], source.field) is not None]
    if not headings:
        raise no_field(source, next((s[2] for s in splits if len(s[2]) > 1), splits[0][2]))
    # A line with the field's name alone is a title if a fuller heading follows.
    return next((heading for heading in headings if len(heading[2]) > 1), headings[0])


def _unquoted(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Rows in which a quotation mark is a character like any other, unless it wraps a cell."""
    for line in lines:
        yield [
            cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[-1:] else cell
            for cell in line.split(separator)
        ]


def read_rows(source: Source) -> Iterator[list[str]]:
    """The heading that holds the source's field, and then the rows below it that are not empty."""
    csv.field_size_limit(2**31 - 1)
    lines = source.lines()
    top = list(itertools.islice(lines, _TITLE_LINES))
    if not any(map(str.strip, top)):
        return
    start, separator, names = _heading(source, top)
    yield names
    column = names.index(find_field(names, source.field))
    body = itertools.chain(top[start:], lines)
    # Most TSV files have no quoting, so a stray quotation mark must not join their rows.
    if separator == "\t" and all(
        line.count("\t") == len(names) - 1
        for line in itertools.islice(source.lines(), start, None)
        if line.strip()
    ):
        rows = _unquoted(body, separator)
    else:
        rows = _rows(body, separator, strict=True)
    line = start + 1
    try:
        for cells in rows:
            if any(map(str.strip, cells)) and cells != names:
                if len(cells) <= column or any(map(str.strip, cells[len(names) :])):
                    raise csv.Error(f"{len(cells)} cells under {len(names)} headings")
                yield cells
            line = start + 1 + getattr(rows, "line_num", line - start)
    except csv.Error as error:
        raise InputError(
            f"{source.name}, line {line}: {error}; put text that holds the separator or a line "
            "end in double quotes, and double the quotes inside it"
        ) from error


def read_table(source: Source) -> Iterator[str]:
    """The cells under the heading that is the source's field."""
    rows = read_rows(source)
    if names := next(rows, None):
        column = names.index(find_field(names, source.field))
        yield from (cells[column] for cells in rows if cells[column] not in _NULLS)
