"""Tables, read as spreadsheets save them and written so that spreadsheets read them safely."""

import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.corpus.files import read_text
from nengo_lexicon.errors import InputError
from nengo_lexicon.outputs import Kind, first_bytes, replacing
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


def read_table(path: PathLike, encoding: str | None = None) -> list[Row]:
    """The rows of a table of three or more columns, less titles, comments and empty rows."""
    return parse_table(read_text(path, encoding), path)


def parse_table(text: str, path: PathLike) -> list[Row]:
    """As `read_table`, given the file's text. All rows get the same number of cells."""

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


def _as_text(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a word as a formula."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def write_csv(path: Path, rows: Iterable[Mapping[str, Any]], force: bool | None = None) -> None:
    """Write dictionaries as a table, with a column for each key."""
    rows = list(rows)
    names = list({key: 0 for row in rows for key in row})

    def is_earlier(file: Path) -> bool:
        """Whether it starts as this table will, or has its numbers beside it as `write_json`'s."""
        head, twin = first_bytes(file).decode(errors="replace"), file.with_suffix(".json")
        if not head.startswith("\ufeff"):
            return False
        first = next(csv.reader([head[1:].split("\r")[0].split("\n")[0]]))[:1]
        return first in ([], names[:1]) or (twin.is_file() and _is_our_json(twin))

    with (
        replacing(path, Kind("an earlier table of these results", is_earlier), force) as scratch,
        scratch.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.DictWriter(file, names)
        writer.writeheader()
        writer.writerows({key: _as_text(value) for key, value in row.items()} for row in rows)


def plain(value: Any) -> Any:
    """`value` in JSON's types: named tuples become objects, and undefined numbers null."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def _is_our_json(path: Path) -> bool:
    """Whether a file is JSON with `write_json`'s unusual indent of one space."""
    return bool(re.match(rb"[\[{](?:\r?\n \S|[\]}]\Z)", first_bytes(path)))


def write_json(path: Path, value: Any, force: bool | None = None) -> None:
    """Write `plain` of `value`, a collection."""
    with replacing(path, Kind("an earlier file of results", _is_our_json), force) as scratch:
        scratch.write_text(json.dumps(plain(value), indent=1), encoding="utf-8")
