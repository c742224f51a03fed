"""Results as JSON, and as tables that spreadsheets read safely."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nengo_lexicon.outputs import Kind, first_bytes, replacing


def _as_text(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a word as a formula."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def write_csv(
    path: Path,
    rows: Iterable[Mapping[str, Any]],
    force: bool | None = None,
    columns: Sequence[str] = (),
) -> None:
    """Write dictionaries as a table, with a column for each key.

    Given `columns`, rows are written as they come, and only a table with just those is replaced.
    """
    rows = rows if columns else list(rows)
    names = list(columns or {key: 0 for row in rows for key in row})

    def is_earlier(file: Path) -> bool:
        """Whether it starts as this table will, or has its numbers beside it as `write_json`'s."""
        head, twin = first_bytes(file).decode(errors="replace"), file.with_suffix(".json")
        if not head.startswith("\ufeff"):
            return False
        headings = next(csv.reader([head[1:].split("\r")[0].split("\n")[0]]))
        if columns:
            return headings == names
        return headings[:1] in ([], names[:1]) or (twin.is_file() and _is_our_json(twin))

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
