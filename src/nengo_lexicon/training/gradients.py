"""`prediction_error.Rule` at speed: one piece's gradients, and a step down them.

Vectors are Fourier coefficients, in alternating runs of `LANES` real and imaginary parts. A
piece has two probes for each token, in rows ``2 t`` (from before) and ``2 t + 1`` (both sides).
"""

from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.compiling import kernel
from nengo_lexicon.corpus.token_ids import END
from nengo_lexicon.reference.prediction_error import SIDES
from nengo_lexicon.simd import LANES, fill, load, prefetch, store, total
from nengo_lexicon.training.products import exp, multiply, transpose

_PAIR = 2 * LANES


class Tables(NamedTuple):
    """A predictor's arrays, or their gradients for each place in a piece.

    `rest` uses the first of `LANES` columns, and `positions` is the decay and then `following`.
    The gradients of `memory` and `rest` are the tokens' and then the rivals'.
    """

    words: Array
    memory: Array
    rest: Array
    positions: Array


class Scratch(NamedTuple):
    """One thread's working space, for n tokens and k rivals. X is W and a little padding."""

    states: Array  # (n, W)
    probes: Array  # (2 n, X)
    misses: Array  # (2 n, X): the probes' gradients.
    errors: Array  # (2 n, k): the rivals' scores, and then those scores' gradients.
    rivals: Array  # (k, X)
    columns: Array  # (W, k): the same, transposed.
    levels: Array  # (k,)


@kernel
def _get(array: Array, i: int) -> Any:
    return load(array, i), load(array, i + LANES)


@kernel
def _put(array: Array, i: int, z: Any) -> None:
    store(array, i, z[0])
    store(array, i + LANES, z[1])


@kernel
def _add_bound(z: Any, a: Any, b: Any) -> Any:
    return z[0] + a[0] * b[0] - a[1] * b[1], z[1] + a[0] * b[1] + a[1] * b[0]


@kernel
def _add_unbound(z: Any, a: Any, b: Any) -> Any:
    return z[0] + a[0] * b[0] + a[1] * b[1], z[1] + a[1] * b[0] - a[0] * b[1]


@kernel
def _scaled(z: Any, gain: Any) -> Any:
    return z[0] * gain, z[1] * gain


@kernel
def _reach(tokens: Array, place: int, direction: int, window: int) -> int:
    """How many of the next `window` places in `direction` are in the sentence of `place`."""
    for k in range(window):
        other = place + (k + 1) * direction
        if other < 0 or other == len(tokens) or END in (tokens[place], tokens[other]):
            return k
    return window


@kernel
def _probe(tokens: Array, gains: Any, p: Array, u: Array, states: Array, probes: Array) -> None:
    """Fill `states` and `probes` from the tokens' vectors, `u`."""
    width, stride, none = u.shape[1], probes.shape[1], (fill(0), fill(0))
    table, picks = gains
    for t in range(len(tokens)):
        goes_on, ahead = _reach(tokens, t, -1, 1), _reach(tokens, t, 1, len(p) - 1)
        first, second = picks[t, 0] * table.shape[1], picks[t, 1] * table.shape[1]
        for c in range(0, width, _PAIR):
            at, z = t * width + c, none
            if goes_on:
                z = _add_bound(_get(u, at - width), _get(p, c), _get(states, at - width))
            _put(states, at, z)
            _put(probes, 2 * t * stride + c, _scaled(z, load(table, first + c // 2)))
            for k in range(1, ahead + 1):
                z = _add_bound(z, _get(p, k * width + c), _get(u, at + k * width))
            _put(probes, (2 * t + 1) * stride + c, _scaled(z, load(table, second + c // 2)))


@kernel
def _compete(tokens: Array, rivals: Array, bias: Array, now: Any, out: Any, work: Any) -> Array:
    """Turn the rivals' scores into their errors, and return the tokens' own errors (2 n,)."""
    width, stride, n, k = now.words.shape[1], work.probes.shape[1], len(tokens), len(rivals)
    probes, memory, errors, levels = work.probes, now.memory, work.errors, work.levels
    own, sums = np.zeros(2 * n, np.float32), np.zeros(k, np.float32)
    for i in range(2 * n):
        word = tokens[i // 2]
        if word < 0:
            errors[i] = 0
            continue
        dot, odds = fill(0), fill(0)
        for c in range(0, width, LANES):
            dot += load(probes, i * stride + c) * load(memory, word * width + c)
        score = total(dot) + now.rest[word, 0] + bias[word]
        for j in range(0, k, LANES):
            store(errors, i * k + j, exp(load(errors, i * k + j) + load(levels, j) - score))
        itself = np.searchsorted(rivals, word)
        if itself < k and rivals[itself] == word:
            errors[i, itself] = 0
        for j in range(0, k, LANES):
            odds += load(errors, i * k + j)
        share = SIDES[i % 2] / (1 + total(odds))
        own[i] = -total(odds) * share
        for j in range(0, k, LANES):
            store(errors, i * k + j, load(errors, i * k + j) * share)
            store(sums, j, load(sums, j) + load(errors, i * k + j))
    out.rest[:n, 0], out.rest[n:, 0] = own[::2] + own[1::2], sums
    return own


@kernel
def _blame_probes(
    tokens: Array, gains: Any, own: Array, memory: Array, out: Any, work: Any
) -> None:
    """Add the tokens' own errors. Leaves the gradient of each state, and of each second probe."""
    width, stride, (table, picks) = memory.shape[1], work.probes.shape[1], gains
    probes, misses, answers = work.probes, work.misses, out.memory
    for t in range(len(tokens)):
        row, one, two = max(tokens[t], 0) * width, own[2 * t], own[2 * t + 1]
        first, second = picks[t, 0] * table.shape[1], picks[t, 1] * table.shape[1]
        for c in range(0, width, LANES):
            at, m, gain = 2 * t * stride + c, load(memory, row + c), c // _PAIR * LANES
            store(answers, t * width + c, load(probes, at) * one + load(probes, at + stride) * two)
            both = (load(misses, at + stride) + m * two) * load(table, second + gain)
            store(misses, at + stride, both)
            store(misses, at, both + (load(misses, at) + m * one) * load(table, first + gain))


@kernel
def _blame_cues(tokens: Array, p: Array, u: Array, wanted: Array, work: Any) -> None:
    """Go back through the piece: replace `u` by its gradient, and put `p`'s in `wanted`."""
    width, stride, none = u.shape[1], work.probes.shape[1], (fill(0), fill(0))
    states, misses = work.states, work.misses
    wanted[:] = 0
    for t in range(len(tokens) - 1, -1, -1):
        goes_on, behind = _reach(tokens, t, 1, 1), _reach(tokens, t, -1, len(p) - 1)
        for c in range(0, width, _PAIR):
            at, here, z = t * width + c, 2 * t * stride + c, none
            if goes_on:
                z = _get(misses, here + 2 * stride)
                _put(misses, here, _add_unbound(_get(misses, here), z, _get(p, c)))
                _put(wanted, c, _add_unbound(_get(wanted, c), z, _get(states, at)))
            word = _get(u, at)
            for k in range(1, behind + 1):
                miss, role = _get(misses, here + (1 - 2 * k) * stride), k * width + c
                z = _add_unbound(z, miss, _get(p, role))
                _put(wanted, role, _add_unbound(_get(wanted, role), miss, word))
            _put(u, at, z)


@kernel
def _gather(table: Array, rows: Array, out: Array) -> None:
    """Copy `rows` of `table`; zeros for a negative one."""
    width, stride = table.shape[1], out.shape[1]
    for i, row in enumerate(rows):
        ahead = max(rows[min(i + 2, len(rows) - 1)], 0)
        for c in range(0, width, LANES):
            prefetch(table, ahead * width + c)
            store(out, i * stride + c, load(table, row * width + c) if row >= 0 else fill(0))


@kernel
def gradients(piece: Any, bias: Array, gains: Array, now: Tables, out: Tables, work: Any) -> None:
    """Put a piece's gradients in `out`.

    `bias` (words,) is minus the log of `Rule.chances`; `gains` (filters, W / 2) are the spectra
    of `Rule.filters`. The numbers of tokens and rivals, and W, are multiples of 64.
    """
    tokens, rivals, dropout = piece.tokens, piece.rivals, (gains, piece.filters)
    _gather(now.words, tokens, out.words)
    _gather(now.memory, rivals, work.rivals)
    for j, row in enumerate(rivals):
        work.levels[j] = now.rest[row, 0] + bias[row] if row >= 0 else -np.inf
    _probe(tokens, dropout, now.positions, out.words, work.states, work.probes)
    transpose(work.rivals, work.columns)
    multiply(work.probes[:, : len(work.columns)], work.columns, work.errors)
    own = _compete(tokens, rivals, bias, now, out, work)
    multiply(work.errors, work.rivals, work.misses)
    multiply(work.errors.T, work.probes, out.memory[len(tokens) :])
    _blame_probes(tokens, dropout, own, now.memory, out, work)
    _blame_cues(tokens, now.positions, out.words, out.positions, work)


@kernel
def descend(
    table: Array, squares: Array, rows: Array, slopes: Array, move: Any, share: Any
) -> None:
    """AdaGrad on the rows of `table` that are ``share[0]`` modulo ``share[1]``.

    `slopes` has a gradient for each of `rows`. Those of one row are added in a fixed order.
    `move` is the step's size, and the share of a row that is kept.
    """
    width, (size, kept) = table.shape[1], move
    places = np.flatnonzero((rows >= 0) & (rows % share[1] == share[0]))
    places = np.sort(rows[places].astype(np.intp) * len(rows) + places)
    first = -1
    for i, key in enumerate(places):
        row, place = divmod(key, len(rows))
        later, other = divmod(places[min(i + 1, len(places) - 1)], len(rows))
        if first < 0:
            first = int(place)
        else:
            for c in range(0, width, LANES):
                at = first * width + c
                store(slopes, at, load(slopes, at) + load(slopes, place * width + c))
        if later == row and i + 1 < len(places):
            continue
        squared = fill(0)
        for c in range(0, width, LANES):
            prefetch(slopes, other * width + c)
            squared += load(slopes, first * width + c) * load(slopes, first * width + c)
        squares[row] += total(squared)
        step = size / np.sqrt(squares[row])
        for c in range(0, width, LANES):
            prefetch(table, later * width + c)
            at = row * width + c
            store(table, at, load(table, at) * kept - load(slopes, first * width + c) * step)
        first = -1
