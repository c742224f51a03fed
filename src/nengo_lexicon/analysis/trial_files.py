"""A file of trials, as spreadsheets save it and people type it."""

import re
from contextlib import suppress
from pathlib import Path

import pandas as pd

from nengo_lexicon.analysis.rows import number
from nengo_lexicon.corpus.files import NotTextError
from nengo_lexicon.corpus.formats.delimited import read_rows
from nengo_lexicon.corpus.formats.records import find_field
from nengo_lexicon.corpus.formats.source import Source
from nengo_lexicon.errors import InputError
from nengo_lexicon.models.trial_lists import Field, candidates, no_words, text_columns
from nengo_lexicon.system import PathLike

#: Cells that stay text though they could be numbers: codes such as 007, and 1,500.
_CODE = re.compile(r"0\d+|[1-9]\d{0,2},\d{3}|\d{16,}")


def read_trials(path: PathLike, field: Field = None, encoding: str | None = None) -> pd.DataFrame:
    """The table of a CSV or TSV file, for `Reader.run`, which says what `field` is.

    Words stay as they are, even "null" or "NA". A column of numbers becomes numeric.
    """
    source = Source(Path(path), str(path), encoding)
    source.text()  # Refuses a file that is not text, for its own reason.
    names, *rows = _rows(source, field)
    if not rows:
        raise InputError(f"{path} has a heading, but no trials")
    cells = [[*map(str.strip, row), *[""] * len(names)][: len(names)] for row in rows]
    columns = [
        (n.strip(), each) for n, *each in zip(names, *cells, strict=True) if n.strip() or any(each)
    ]
    names = [name or f"column {i + 1}" for i, (name, _) in enumerate(columns)]
    texts = text_columns(names, field)
    paces = next((each for name, each in columns if name.casefold() == "soa"), [])
    if wrong := [cell for cell in paces if cell and number(cell) is None]:
        raise InputError(f"{path} has {wrong[0]!r} under soa, which takes a number of seconds")
    values = [each if name in texts else _typed(each) for name, each in columns]
    return pd.concat([pd.Series(v, name=n) for n, v in zip(names, values, strict=True)], axis=1)


def _rows(source: Source, field: Field) -> list[list[str]]:
    for wanted in candidates(field):
        with suppress(NotTextError):
            rows = read_rows(source._replace(field=wanted[0]))
            if (names := next(rows, None)) is None:
                raise InputError(f"{source.name} is empty")
            if all(find_field(names, name) for name in wanted):
                return [names, *rows]
    raise InputError(f"{source.name} has no heading for its words: {no_words(field)}")


def _typed(cells: list[str]) -> object:
    values = [number(cell) for cell in cells]
    pairs = list(zip(cells, values, strict=True))
    if any(cell and (value is None or _CODE.fullmatch(cell)) for cell, value in pairs):
        return cells
    whole = all(value is not None and cell.lstrip("+-−").isdigit() for cell, value in pairs)
    return pd.Series(values, dtype=int if whole else float)
