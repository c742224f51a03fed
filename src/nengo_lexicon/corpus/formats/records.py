"""Records with a field of text: JSON Lines, JSON and Parquet."""

import io
import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nengo_lexicon.corpus.files import NotTextError, read_bytes, suffixes_of
from nengo_lexicon.corpus.formats.source import Source
from nengo_lexicon.errors import InputError, LexiconError, import_extra

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 1024


def find_field(names: Iterable[Any], field: str) -> Any:
    """The one of `names` that is `field`, or else that is so in another case. None if none is."""
    alike = [name for name in names if str(name).strip().casefold() == field.casefold()]
    return field if field in alike else next(iter(alike), None)


def listing(names: Iterable[Any]) -> str:
    """The first few of some fields' names, for a message."""
    return ", ".join(repr(str(name)[:30]) for name in list(names)[:10])


def no_field(source: Source, names: Iterable[Any]) -> NotTextError:
    """The error for a file that has only the fields `names`."""
    return NotTextError(
        f"{source.name} has no field {source.field!r}: name one with --field ({listing(names)}), "
        "add one, or give --format text if it is plain text"
    )


def _texts(source: Source, records: Iterable[tuple[str, Any]]) -> Iterator[str]:
    """The text of each record, which comes with its place in the file."""
    names: dict[str, None] = {}
    found = lacking = 0
    for place, record in records:
        if isinstance(record, Mapping):
            key = source.field if source.field in record else find_field(record, source.field)
            if key is None:
                names, lacking = names or dict.fromkeys(record), lacking + 1
                continue
            record = record[key]
        if isinstance(record, str):
            found += 1
            yield record
        elif record is not None and record == record:  # pandas writes NaN for null.
            raise (InputError if found else NotTextError)(
                f"{source.name}, {place}: expected text but found a {type(record).__name__}; "
                "name a field of text with --field"
            )
    if lacking and not found:
        raise no_field(source, names)
    if lacking:
        log.warning("%s: left out %d records with no field %r", source.name, lacking, source.field)


def read_json_lines(source: Source) -> Iterator[str]:
    """A JSON object, or string, on each line."""

    def records() -> Iterator[tuple[str, Any]]:
        for number, line in enumerate(source.lines(), 1):
            try:
                if line := line.strip("\ufeff \t"):
                    yield f"line {number}", json.loads(line, strict=False)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{source.name}, line {number}: not a whole JSON record "
                    f"({getattr(error, 'msg', error)}); mend or remove the line"
                ) from error

    return _texts(source, records())


def read_json(source: Source) -> Iterator[str]:
    """An array of records, or one record; or JSON Lines, which often has this suffix."""
    lines = (line.strip() for line in source.lines() if line.strip())
    first = next(lines, "{}")
    if first.startswith("{") and first.endswith("}"):
        return read_json_lines(source)
    try:
        value = json.loads("\n".join([first, *lines]), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source.name} is not valid JSON ({error}): mend it") from error
    records = value if isinstance(value, list) else [value]
    return _texts(source, ((f"record {i}", record) for i, record in enumerate(records, 1)))


def read_parquet(source: Source) -> Iterator[str]:
    """One column, a batch of rows at a time."""
    parquet = import_extra("pyarrow.parquet", "parquet")
    try:
        file: Any = source.path
        if suffixes_of(source.path)[1]:  # Parquet is read from its end.
            file = io.BytesIO(b"".join(read_bytes(source.path, source.name)))
        with parquet.ParquetFile(file) as table:
            if (key := find_field(table.schema_arrow.names, source.field)) is None:
                raise no_field(source, table.schema_arrow.names)
            batches = table.iter_batches(_ROWS_AT_ONCE, columns=[key])
            values = (value for batch in batches for value in batch.column(0).to_pylist())
            yield from _texts(source, ((f"row {i}", value) for i, value in enumerate(values, 1)))
    except LexiconError:
        raise
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{source.name} is not Parquet, or is damaged ({error})") from error
