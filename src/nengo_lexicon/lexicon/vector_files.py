"""Reading word vectors: word2vec's text and binary files, GloVe's, and fastText's ``.vec``.

The contents tell which a file is, not its name.
"""

import itertools
import logging
import re
import statistics
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.charsets import encoding_of
from nengo_lexicon.corpus.files import lines_of, read_bytes, read_chunks
from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike, progress, require_memory

log = logging.getLogger(__name__)

#: Bytes that hold the first line and the first vector, at the largest D.
HEAD = 1 << 20
#: Lines parsed in one call.
_BATCH = 1000
#: No word is this many bytes long.
_LONGEST_WORD = 10_000
#: The share of a binary file's words that may be damaged: word2vec cuts long ones mid-letter.
_DAMAGED_SHARE = 0.01

_HEADER = r"[ \t]*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*"
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I | re.A)
#: Words may hold any other kind of space.
_GAP = re.compile(r"[ \t]+")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_MODELS = {
    b"\xba\x16\x4f\x2f": "a whole fastText model: import its .vec file",
    **dict.fromkeys(
        [bytes([0x80, protocol]) for protocol in range(2, 6)],
        "a pickle, such as gensim saves: load it with gensim, and use Lexicon.from_vectors",
    ),
}


def read_vectors(path: PathLike, most: int | None, encoding: str | None) -> tuple[list[str], Array]:
    """A file's first `most` words, or all, and their vectors (words, width) in float32."""
    head = next(read_bytes(path, first=HEAD))
    for magic, what in _MODELS.items():
        if head.startswith(magic):
            raise InputError(f"{path} is {what}")
    header = re.match(_HEADER.encode() + rb"\n", head)
    if header and _is_binary(head[header.end() :]):
        count, width = _announced(path, header, most)
        return _read_binary(path, header.end(), count, width, most, encoding)
    return _read_text(path, most, encoding)


def _is_binary(start: bytes) -> bool:
    if _numbers_ending(start.lstrip().partition(b"\n")[0].decode("latin-1").rstrip()) > 1:
        return False
    return bool(_CONTROL.search(start)) or "\ufffd" in start[:100].decode(errors="replace")[:-1]


def _announced(
    path: PathLike, header: re.Match[str] | re.Match[bytes], most: int | None
) -> tuple[int, int]:
    count, width = int(header[1]), int(header[2])
    require_memory(4 * min(count, most or count) * width, f"importing {path}", "give --max-words")
    return count, width


def _check_count(path: PathLike, found: int, count: int | None, most: int | None) -> None:
    if count is not None and found < min(count, most or count):
        raise InputError(
            f"{path} is truncated: its first line promises {count:,} words, and it has "
            f"{found:,}; get a new copy, or give --max-words to read only those"
        )
    if count is not None and found > count:
        raise InputError(f"{path} goes on past the {count:,} words that its first line promises")
    if not found:
        raise InputError(f"{path} holds no word vectors")


def _read_binary(
    path: PathLike, start: int, count: int, width: int, most: int | None, encoding: str | None
) -> tuple[list[str], Array]:
    """Each word is followed by a space, `width` floats and perhaps a line end."""
    words: list[bytes] = []
    values, rest, size, wanted = bytearray(), b"", 4 * width, min(count, most or count)
    for chunk in progress(read_bytes(path), "Importing", unit=" blocks"):
        rest += chunk
        while len(words) < wanted and 0 <= (gap := rest.find(b" ", start)) < len(rest) - size:
            words.append(rest[start:gap].lstrip(b"\r\n"))
            start = gap + 1 + size
            values += rest[gap + 1 : start]
        rest, start = rest[start:], 0
        if len(rest) > size + _LONGEST_WORD:
            break
    if len(_CONTROL.findall(b"".join(words))) > len(words) / 10:
        raise InputError(f"{path} is damaged, or its vectors are not {width} 32-bit floats each")
    _check_count(path, len(words) + (len(words) == count and bool(rest.strip())), count, most)
    return _decoded(path, words, encoding), np.frombuffer(values, "<f4").reshape(-1, width)


def _decoded(path: PathLike, words: list[bytes], encoding: str | None) -> list[str]:
    if not encoding:
        accented = b" ".join(word for word in words if not word.isascii())
        if (encoding := encoding_of(accented, True) or "utf-8") != "utf-8":
            log.warning("%s: read as %s (--encoding sets another)", path, encoding)
    try:
        decoded = [word.decode(encoding, "replace") for word in words]
    except (LookupError, UnicodeError) as error:
        raise InputError(f"cannot read {path}: {error}; give another --encoding") from error
    pairs = zip(decoded, words, strict=True)
    if damaged := [
        text for text, raw in pairs if "\ufffd" in text and "\ufffd".encode() not in raw
    ]:
        fault = f"{path}: {len(damaged):,} words, such as {damaged[0]!r}, are not valid {encoding}"
        if len(damaged) > max(1, _DAMAGED_SHARE * len(words)):
            raise InputError(f"{fault}; give another --encoding")
        log.warning("%s, and have \ufffd for their bad bytes", fault)
    return decoded


def _numbers_ending(line: str) -> int:
    """How many numbers end a line, after its first field."""
    return len([*itertools.takewhile(_NUMBER.fullmatch, _GAP.split(line)[:0:-1])])


def _read_text(path: PathLike, most: int | None, encoding: str | None) -> tuple[list[str], Array]:
    numbered = enumerate(lines_of(read_chunks(path, encoding)), 1)
    lines: Iterator[tuple[int, str]] = ((n, s) for n, line in numbered if (s := line.strip(" \t")))
    first, count = list(itertools.islice(lines, 20)), None
    if first and (header := re.fullmatch(_HEADER, first[0][1])):
        count, width = _announced(path, header, most)
        del first[0]
    else:  # A word such as "route 66" ends in a number itself, so several lines decide.
        width = statistics.median_low([_numbers_ending(line) for _, line in first] or [0])
        numbering = [str(i) for i in range(width + 1)]
        if len(first) > 1 and "." in first[1][1] and width > 3:  # A table's numbered columns.
            first = first[_GAP.split(first[0][1])[-width:] in (numbering[1:], numbering[:-1]) :]
    starts = (_GAP.split(line, 1)[0] for _, line in first)
    if first and (width < 2 or all(_NUMBER.fullmatch(s) and "." in s for s in starts)):
        raise InputError(
            f"{path} holds no word vectors: each line needs a word and two or more numbers, "
            f"with decimal points and spaces between them, unlike {first[0][1][:40]!r}"
        )
    lines = itertools.islice(itertools.chain(first, lines), most)
    lines = iter(progress(lines, "Importing", unit=" words", total=count))
    words, values = [], bytearray()
    while batch := list(itertools.islice(lines, _BATCH)):
        names, table = _parse(path, batch, width)
        words += names
        values += table.data
    _check_count(path, len(words), count, most)
    return words, np.frombuffer(values, np.float32).reshape(-1, width)


def _parse(path: PathLike, batch: list[tuple[int, str]], width: int) -> tuple[list[str], Array]:
    """Most lines are a word, a space and the numbers. Halving the batch finds any that are not."""
    words, _, numbers = zip(*(s.replace("\t", " ").partition(" ") for _, s in batch), strict=True)
    if all(numbers):
        with suppress(ValueError):
            if (table := _floats(numbers)).shape == (len(batch), width):
                return list(words), table
    if len(batch) > 1:
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        (left, upper), (right, lower) = (_parse(path, half, width) for half in halves)
        return left + right, np.vstack([upper, lower])
    number, line = batch[0]
    fields, found = _GAP.split(line), _numbers_ending(line)
    # "route 66" is a word, but "route 0.66" is one with a number too many.
    if found < width or (found > width and not fields[-width - 1].isdigit()):
        raise InputError(
            f"{path}, line {number:,}: expected a word and {width} numbers, "
            f"but {line[:30]!r} ends in {found}"
        )
    return [" ".join(fields[:-width])], _floats([" ".join(fields[-width:])])


def _floats(rows: Iterable[str]) -> Array:
    return np.loadtxt(rows, np.float32, comments=None, ndmin=2)
