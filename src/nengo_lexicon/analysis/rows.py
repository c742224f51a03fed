"""The rows of a table of three or more columns, as spreadsheets save it and people type it."""

import csv
import io
import itertools
import re
import unicodedata
from typing import NamedTuple

from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike

_SAMPLE_ROWS = 30
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?", re.IGNORECASE)


class Row(NamedTuple):
    """The cells of a table's row, and the line of the file on which it ends."""

    line: int
    cells: list[str]


def number(cell: str) -> float | None:
    """The value of a cell, with a decimal point or comma; None if it is not a number."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def parse_table(text: str, path: PathLike) -> list[Row]:
    """The rows of a table, less titles, comments and empty rows, all with as many cells."""

    def split(separator: str, most: int | None = None) -> list[Row]:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = (Row(reader.line_num, [*map(str.strip, cells)]) for cells in reader)
        kept = (row for row in rows if any(row.cells) and not row.cells[0].startswith(("#", "```")))
        return list(itertools.islice(kept, most))

    def is_wide(row: Row) -> bool:
        return len(row.cells) - row.cells.count("") >= 3

    def fit(separator: str) -> float:
        """The share of the first rows that it gives three cells; spaces are the last resort."""
        rows = split(separator, _SAMPLE_ROWS)
        return sum(map(is_wide, rows)) / max(1, len(rows)) * (0.4 if separator == " " else 1)

    try:
        rows = split(max("\t;,| ", key=fit))
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}") from error
    rows = list(itertools.dropwhile(lambda row: not is_wide(row), rows))
    if not rows:
        raise InputError(f"{path} has no rows of three or more columns")
    used = range(1 + max(i for row in rows for i, cell in enumerate(row.cells) if cell))
    return [Row(line, [cells[i] if i < len(cells) else "" for i in used]) for line, cells in rows]
