"""Numbering the words of tokenised text without making a Python string for each."""

from collections.abc import Callable

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.simd import kernel

_SPACE, _LINE_END = ord(" "), ord("\n")
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Interner:
    """A hash table from words to numbers. `number` is asked once for each new word.

    Words are told apart by 64-bit hashes: a million distinct words hold two that
    collide with a chance of 3 in 100 million.
    """

    def __init__(self, number: Callable[[str], int], end: int) -> None:
        self._number = number
        self._table = np.zeros((1, 2), np.uint64)  # A hash, and its place in `_numbers`.
        self._numbers = np.array([end], np.int32)

    def __call__(self, lines: str) -> Array:
        """The numbers of the words in `lines`, with `end` after each line that has any."""
        needed = len(self._numbers) + len(lines) // 2 + 1
        if len(self._table) < 1.3 * needed:
            self._table = _moved(self._table, 1 << (2 * needed).bit_length())
        points = np.frombuffer(lines.encode("utf-32-le"), "<u4")
        places, new = _look_up(points, self._table, len(self._numbers))
        numbers = [self._number(lines[start:stop]) for start, stop in new.tolist()]
        self._numbers = np.concatenate([self._numbers, np.array(numbers, np.int32)])
        return self._numbers.take(places)


@kernel
def _slot(table: Array, key: np.uint64) -> int:
    slot = np.intp(key >> np.uint64(32)) & (len(table) - 1)
    while table[slot, 0] != key and table[slot, 1] != 0:
        slot = (slot + 1) & (len(table) - 1)
    return int(slot)


@kernel
def _moved(table: Array, size: int) -> Array:
    larger = np.zeros((size, 2), np.uint64)
    for key, place in table:
        if place:
            slot = _slot(larger, key)
            larger[slot, 0], larger[slot, 1] = key, place
    return larger


@kernel
def _look_up(points: Array, table: Array, known: int) -> tuple[Array, Array]:
    """Each word's place (0 for a line end), and the spans of the words that were added."""
    keys, spans = np.empty(len(points), np.uint64), np.empty((len(points), 2), np.int32)
    count = start = 0
    key = np.uint64(0)
    for i, point in enumerate(points):
        if point != _SPACE and point != _LINE_END:
            key = (key ^ np.uint64(point)) * _MIX
            key ^= key >> np.uint64(29)
            continue
        if i > start:
            keys[count], spans[count, 0], spans[count, 1] = key, start, i
            count += 1
        if point == _LINE_END and count and spans[count - 1, 1]:
            spans[count, 1] = 0
            count += 1
        start, key = i + 1, np.uint64(0)
    # A second loop, whose reads of the table do not wait for one another.
    places, new = np.zeros(count, np.intp), 0
    for i in range(count):
        if spans[i, 1]:
            slot = _slot(table, keys[i])
            if table[slot, 1] == 0:
                table[slot, 0], table[slot, 1] = keys[i], known + new
                spans[new, 0], spans[new, 1] = spans[i, 0], spans[i, 1]
                new += 1
            places[i] = table[slot, 1]
    return places, spans[:new]
