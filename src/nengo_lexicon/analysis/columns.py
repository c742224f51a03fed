"""A table of judgements: its heading, and what its columns hold."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from nengo_lexicon.analysis.rows import Row, number
from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike

_SAMPLE_ROWS = 50
_NAME_THEM = "name the two words and the rating with --columns, by heading or number"


class Norms(list[Any]):
    """Ratings or questions. `columns` has the heading, or else the number, of each column used."""

    def __init__(self, items: Iterable[Any], columns: list[str]) -> None:
        super().__init__(items)
        self.columns = columns


def bare(cell: str) -> str:
    """A heading in lower case, with only its letters and digits."""
    return "".join(filter(str.isalnum, fold_case(cell)))


def matching(pattern: re.Pattern[str], cells: Sequence[str]) -> list[int]:
    """The cells that `pattern` matches whole, as `bare` gives them."""
    return [i for i, cell in enumerate(cells) if pattern.fullmatch(bare(cell))]


class Table:
    """A file's rows below its heading, and which columns hold numbers and which text."""

    def __init__(self, path: PathLike, rows: list[Row], heading: Row | None) -> None:
        self.path = path
        self.heading = heading.cells if heading else [""] * len(rows[0].cells)
        below = rows[rows.index(heading) + 1 :] if heading else rows
        self.rows = [row for row in below if row.cells != self.heading]
        if not self.rows:
            raise InputError(f"{path} has a heading but no ratings or questions")
        self.numeric, self.texts = kinds_of_column(self.rows)

    def labels(self, columns: Iterable[int]) -> list[str]:
        """Each column's heading, or else its number."""
        return [self.heading[i] or str(i + 1) for i in columns]

    def doubt(self, what: str) -> InputError:
        """The error for columns that the user must name."""
        names = ", ".join(self.labels(range(len(self.heading))))
        return InputError(f"{self.path}: {what}; {_NAME_THEM} (there are: {names})")

    def column(self, given: str | int) -> int:
        """The column with this number, counting from 1, or else with this heading."""
        given = str(given).strip()
        if given.isdecimal() and 0 < int(given) <= len(self.heading):
            return int(given) - 1
        found = [i for i, cell in enumerate(self.heading) if bare(cell) == bare(given) != ""]
        if len(found) != 1:
            raise self.doubt(f"{len(found)} columns are called {given!r}")
        return found[0]


def kinds_of_column(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns that hold mostly numbers, and the others that are not empty."""
    columns = zip(*(row.cells for row in rows[:_SAMPLE_ROWS]), strict=True)
    filled = {i: [*filter(None, cells)] for i, cells in enumerate(columns) if any(cells)}
    numeric = [i for i, c in filled.items() if 2 * [*map(number, c)].count(None) <= len(c)]
    return numeric, [i for i in filled if i not in numeric]
