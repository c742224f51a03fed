"""The compiled loops of training: `reference.memory`, at speed.

Vectors are padded rows of float32, so that they can be read `LANES` at a time.
Each call adds only to the words that `mine` marks, in corpus order, which is
why the result does not depend on how many threads share the work.
"""

from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.token_ids import END
from nengo_lexicon.reference.meaning import SPAN
from nengo_lexicon.simd import LANES, aligned, fill, kernel, load, prefetch, store, total

#: Rows are a whole number of slices: 2 x (LANES real parts, then LANES imaginary parts).
SLICE = 4 * LANES
#: Occurrences bound together, a slice at a time, so that their windows stay in the L1 cache.
GROUP = 16
#: How many content words on each side usually fall within the span of the pair counts.
_NEAR = 8

#: Occurrences, as (targets, starts, terms): ``terms[starts[i]:starts[i + 1]]`` are the
#: (role, word) pairs in the window of the word ``targets[i]``.
Windows = tuple[Array, Array, Array]


@kernel
def _add_unit(memory: Array, word: int, vectors: Array, row: int) -> None:
    """Equation 1 for one occurrence: add a vector, scaled to unit length, to a word's memory."""
    width = memory.shape[1]
    source, target = row * width, word * width
    even = odd = fill(0)
    for i in range(source, source + width, 2 * LANES):
        a, b = load(vectors, i), load(vectors, i + LANES)
        even += a * a
        odd += b * b
    squared = total(even + odd)
    if squared > 0:
        scale = fill(1 / np.sqrt(squared))
        for i in range(0, width, LANES):
            store(memory, target + i, load(memory, target + i) + scale * load(vectors, source + i))


@kernel
def _add_context(
    sentence: Array, content: Array, mine: Array, spectra: Array, scratch: Array, context: Array
) -> None:
    """``c``: the sum of the other content words, found as the sum of all less one's own."""
    width = spectra.shape[1]
    for f in range(0, width, SLICE):
        a = b = c = d = fill(0)
        for t in content:
            at = sentence[t] * width + f
            a, b = a + load(spectra, at), b + load(spectra, at + LANES)
            c, d = c + load(spectra, at + 2 * LANES), d + load(spectra, at + 3 * LANES)
            if mine[sentence[t]]:
                _prefetch_slice(context, at)
        for i, part in enumerate((a, b, c, d)):
            store(scratch, f + i * LANES, part)
    for t in content:
        word = sentence[t]
        if mine[word]:
            for i in range(0, width, LANES):
                store(scratch, width + i, load(scratch, i) - load(spectra, word * width + i))
            _add_unit(context, word, scratch, 1)


@kernel
def _fetch_pairs(
    sentence: Array, content: Array, mine: Array, columns: Array, pairs: Array
) -> None:
    """Start fetching most of the counts that `_count_pairs` will change."""
    for i, t in enumerate(content):
        if mine[sentence[t]]:
            for j in range(max(0, i - _NEAR), min(len(content), i + _NEAR + 1)):
                prefetch(pairs, sentence[t] * pairs.shape[1] + columns[sentence[content[j]]])


@kernel
def _count_pairs(
    sentence: Array, content: Array, mine: Array, columns: Array, pairs: Array
) -> None:
    """Count each content word's neighbours, from `SPAN` when adjacent down to 1."""
    first = 0
    for t in content:
        while content[first] < t - SPAN:
            first += 1
        if mine[sentence[t]]:
            for u in content[first : first + 2 * SPAN + 1]:
                if u > t + SPAN:
                    break
                pairs[sentence[t], columns[sentence[u]]] += (u != t) * (SPAN + 1 - abs(u - t))


@kernel
def _prefetch_slice(rows: Array, start: int) -> None:
    for line in range(0, SLICE, LANES):
        prefetch(rows, start + line)


@kernel
def _add_product(sums: Any, roles: Array, p: int, spectra: Array, e: int) -> Any:
    a, b = load(roles, p), load(roles, p + LANES)
    c, d = load(spectra, e), load(spectra, e + LANES)
    return sums[0] + a * c, sums[1] + b * d, sums[2] + a * d, sums[3] + b * c


@kernel
def add_bound(
    windows: Windows, spectra: Array, roles: Array, scratch: Array, order: Array, upcoming: Array
) -> None:
    """Equation 2, as products of spectra, for `GROUP` occurrences at a time.

    Meanwhile the memories are fetched, and the vectors of the `upcoming` words.
    """
    (targets, starts, terms), width = windows, spectra.shape[1]
    for first in range(0, len(targets), GROUP):
        group, bounds, ahead = targets[first : first + GROUP], starts[first:], upcoming[2 * first :]
        for f in range(0, width, SLICE):
            for i in range(len(group)):
                _prefetch_slice(order, group[i] * width + f)
                for j in range(2 * i, min(2 * i + 2, len(ahead))):
                    _prefetch_slice(spectra, max(ahead[j], 0) * width + f)
                # (a + ib)(c + id), with each of the four sums apart so that none waits for another.
                low = high = fill(0), fill(0), fill(0), fill(0)
                for j in range(np.uintp(bounds[i]), np.uintp(bounds[i + 1])):
                    p, e = terms[j, 0] * width + f, terms[j, 1] * width + f
                    low = _add_product(low, roles, p, spectra, e)
                    high = _add_product(high, roles, p + 2 * LANES, spectra, e + 2 * LANES)
                at = i * width + f
                for ac, bd, ad, bc in low, high:
                    store(scratch, at, ac - bd)
                    store(scratch, at + LANES, ad + bc)
                    at += 2 * LANES
        add_vectors(group, scratch, order)


@kernel
def window_terms(tokens: Array, mine: Array, window: int) -> Windows:
    """`Encoding.window` for each occurrence of the words that `mine` marks."""
    targets = np.empty(len(tokens), np.intp)
    starts = np.zeros(len(tokens) + 1, np.intp)
    terms = np.empty((2 * window * len(tokens), 2), np.intp)
    n = used = first = 0
    for t, word in enumerate(tokens):
        if word == END:
            first = t + 1
        elif word >= 0 and mine[word]:
            for u in range(max(first, t - window), t + window + 1):
                if tokens[u] == END:
                    break
                if u != t and tokens[u] >= 0:
                    terms[used, 0], terms[used, 1] = u - t + window - (u > t), tokens[u]
                    used += 1
            targets[n], starts[n + 1] = word, used
            n += 1
    return targets[:n], starts[: n + 1], terms[:used]


@kernel
def add_permuted(
    windows: Windows, entries: Array, values: Array, moves: Array, order: Array
) -> None:
    """``o = Σ Π^k e_k`` for sparse ``e``: position k sends element i to ``moves[k, i]``."""
    (targets, starts, terms), scratch = windows, aligned(order.shape[1])
    for i, word in enumerate(targets):
        scratch[:] = 0
        for j in range(starts[i], starts[i + 1]):
            role, other = np.uintp(terms[j, 0]), np.uintp(terms[j, 1])
            for k in range(len(values)):
                scratch[moves[role, entries[other, k]]] += values[k]
        _add_unit(order, word, scratch, 0)


@kernel
def add_vectors(targets: Array, vectors: Array, order: Array) -> None:
    """Add order vectors that are already made."""
    for i, word in enumerate(targets):
        _add_unit(order, word, vectors, i)


@kernel
def add_sentences(
    tokens: Array,
    mine: Array,
    spectra: Array,
    context: Array,
    is_content: Array,
    columns: Array,
    pairs: Array,
    positions: Array,
    order: Array,
) -> None:
    """Add whole sentences' context vectors and pair counts.

    If there are `positions`, add their order vectors too, while the same rows are in cache.
    """
    scratch = aligned(GROUP * spectra.shape[1])
    content = np.empty(len(tokens), np.intp)
    n = first = 0
    for t, word in enumerate(tokens):
        if word == END:
            _fetch_pairs(tokens, content[:n], mine, columns, pairs)
            if len(positions):
                windows = window_terms(tokens[first : t + 1], mine, len(positions) // 2)
                add_bound(windows, spectra, positions, scratch, order, tokens[t + 1 :])
            _add_context(tokens, content[:n], mine, spectra, scratch, context)
            _count_pairs(tokens, content[:n], mine, columns, pairs)
            n, first = 0, t + 1
        elif word >= 0 and is_content[word]:
            content[n] = t
            n += 1


@kernel
def nonzero_rows(table: Array) -> tuple[Array, Array, Array]:
    """`table` as compressed rows: values, their columns, and where each row starts."""
    starts = np.zeros(len(table) + 1, np.int64)
    for row in range(len(table)):
        starts[row + 1] = starts[row] + np.count_nonzero(table[row])
    # One spare entry lets the loop write every value and keep only those that count.
    values, columns = np.empty(starts[-1] + 1, table.dtype), np.empty(starts[-1] + 1, np.uint16)
    used = 0
    for row in range(len(table)):
        for column in range(table.shape[1]):
            values[used], columns[used] = table[row, column], column
            used += table[row, column] != 0
    return values[:-1], columns[:-1], starts
