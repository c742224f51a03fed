"""The compiled form of `Rule.errors`: each word's contest with a piece's rivals.

The rivals' scores lie in a table of `LANES` columns, filled column by column. Adding its rows in
turn then gives running sums in every lane at once.
"""

from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.compiling import inlined, kernel
from nengo_lexicon.reference.prediction_error import BLAMED, SIDES
from nengo_lexicon.simd import LANES, aligned, fill, load, prefetch, store, total
from nengo_lexicon.training.products import dot_products, exp, transpose


@inlined
def _accumulate(odds: Array, levels: Array, score: float, ends: Array) -> float:
    """Turn the rivals' dot products into running sums of their odds against a word's `score`."""
    summed, passed = fill(0), np.float32(0)
    for j in range(0, len(odds), LANES):
        summed += exp(load(odds, j) + load(levels, j) - score)
        store(odds, j, summed)
    for lane in range(LANES):
        ends[lane] = passed
        passed += odds[len(odds) - LANES + lane]
    for j in range(0, len(odds), LANES):
        store(odds, j, load(odds, j) + load(ends, 0))
    return float(passed)


@inlined
def _comb(sums: Array, cells: Array, spacing: float, shift: float, teeth: Array) -> None:
    """The rivals at which `sums` pass ``spacing * (shift + 0, 1, ...)``, by branchless halving."""
    for tooth in range(BLAMED):
        teeth[tooth] = 0
    left = len(cells)
    while left > 1:
        half = np.uintp(left // 2)
        for tooth in range(BLAMED):
            last = cells[teeth[tooth] + half - np.uintp(1)]
            teeth[tooth] += half * np.uintp(sums[last] <= spacing * (shift + tooth))
        left -= left // 2


@kernel
def errors(piece: Any, bias: Array, kept: Array, now: Any, work: Any) -> tuple[Array, Array, Array]:
    """The errors that are not zero: the prediction, the word and the size of each.

    A prediction is a row of `work.probes`, and a word is a place among the tokens and then the
    rivals. The probes are zero outside their columns `kept`.
    """
    tokens, rivals, memory, probes = piece.tokens, piece.rivals, now.memory, work.probes
    width, made, k = memory.shape[1], np.flatnonzero(piece.asked), len(rivals)
    cells = np.arange(k).astype(np.uintp).reshape(-1, LANES).T.ravel()  # Of each rival.
    laid = rivals.reshape(LANES, -1).T.ravel()
    transpose(memory, np.maximum(laid, 0), kept, work.columns)
    dot_products(probes, made, work.columns, kept, work.odds)
    levels, ends, teeth = aligned(2 * k).reshape(2, k), aligned(LANES), np.empty(BLAMED, np.uintp)
    for side in range(2):
        for j, row in enumerate(laid):
            levels[side, j] = now.rest[row, 0] + bias[side, row] if row >= 0 else -np.inf
    itself = np.minimum(np.searchsorted(rivals, tokens), k - 1)
    found, room = 0, len(made) * (1 + BLAMED)
    whose, who, sizes = np.empty(room, np.intp), np.empty(room, np.intp), np.empty(room, np.float32)
    for i, prediction in enumerate(made):
        t, side = divmod(int(prediction), 2)
        word, ahead, dot = tokens[t], tokens[made[min(i + 2, len(made) - 1)] // 2], fill(0)
        for c in range(0, width, LANES):
            prefetch(memory, ahead * width + c)
            dot += load(probes, prediction * probes.shape[1] + c) * load(memory, word * width + c)
        if rivals[itself[t]] == word:
            work.odds[i, cells[itself[t]]] = -np.inf
        score = total(dot) + now.rest[word, 0] + bias[side, word]
        odds = _accumulate(work.odds[i], levels[side], score, ends)
        _comb(work.odds[i], cells, odds / BLAMED, piece.shifts[t, side], teeth)
        error = SIDES[side] * odds / (1 + odds)
        whose[found], who[found], sizes[found] = prediction, t, -error
        for tooth in range(BLAMED):  # Teeth on one rival share an entry.
            rival = len(tokens) + np.intp(teeth[tooth])
            same = who[found] == rival
            size = sizes[found] * same + error / BLAMED
            found += not same
            whose[found], who[found], sizes[found] = prediction, rival, size
        found += 1
    return whose[:found], who[:found], sizes[:found]
