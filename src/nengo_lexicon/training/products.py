"""Small dense operations for kernels.

A BLAS would start threads of its own, and could round differently with their number.
"""

from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.compiling import kernel
from nengo_lexicon.simd import LANES, as_bits, as_floats, fill, if_greater, load, prefetch, store

#: The columns that `add_up` keeps in registers.
BLOCK = 4 * LANES

#: Adding this to a float32 rounds it to a whole number, which is then its lowest bits.
_ROUND = 1.5 * 2**23
#: `exp` saturates here, well before products of its results would be slow denormal numbers.
_LARGEST_EXPONENT = 30.0


@kernel
def exp(x: Any) -> Any:
    """``e^x`` in each lane, to five digits, for x clipped to ±30."""
    x = if_greater(x, -_LARGEST_EXPONENT, x, -_LARGEST_EXPONENT)
    x = if_greater(x, _LARGEST_EXPONENT, _LARGEST_EXPONENT, x)
    octaves = x * (1 / np.log(2)) + _ROUND
    r = x - (octaves - _ROUND) * np.log(2)
    series = ((((r * (1 / 120) + 1 / 24) * r + 1 / 6) * r + 1 / 2) * r + 1) * r + 1
    return series * as_floats((as_bits(octaves) + 127) * 2**23)


@kernel
def dot_products(a: Array, rows: Array, b: Array, places: Array, out: Array) -> None:
    """``out[:len(rows)] = a[rows][:, places] @ b[:len(places)]``, as far as `out` is wide.

    Six sums at a time are the most that fit the registers of a processor with AVX2.
    """
    stride, last, width = b.shape[1], len(rows) - 1, out.shape[1]
    for i in range(0, len(rows), 6):
        a0, a1, a2 = a[rows[i]], a[rows[min(i + 1, last)]], a[rows[min(i + 2, last)]]
        a3, a4 = a[rows[min(i + 3, last)]], a[rows[min(i + 4, last)]]
        a5 = a[rows[min(i + 5, last)]]
        for c in range(0, width, LANES):
            s0 = s1 = s2 = s3 = s4 = s5 = fill(0)
            for step in range(np.uintp(len(places))):  # Unsigned indices need no test for a sign.
                v, k = load(b, np.intp(step) * stride + c), np.uintp(places[step])
                s0, s1, s2 = s0 + v * a0[k], s1 + v * a1[k], s2 + v * a2[k]
                s3, s4, s5 = s3 + v * a3[k], s4 + v * a4[k], s5 + v * a5[k]
            for row, value in enumerate((s0, s1, s2, s3, s4, s5)):
                store(out, min(i + row, last) * width + c, value)


@kernel
def add_up(table: Array, rows: Array, weights: Array, targets: Array, out: Array) -> None:
    """Make each row of `out` the weighted sum of the `rows` of `table` that have it as target.

    Only whole `BLOCK`s of columns are summed.
    """
    starts = np.cumsum(np.bincount(targets, minlength=len(out) + 1))
    places, factors = np.empty_like(rows), np.empty_like(weights)
    for i in range(len(rows) - 1, -1, -1):  # A counting sort, which turns the ends into starts.
        starts[targets[i]] -= 1
        places[starts[targets[i]]] = rows[i] * table.shape[1]
        factors[starts[targets[i]]] = weights[i]
    for target in range(len(out)):
        for c in range(0, out.shape[1] // BLOCK * BLOCK, BLOCK):
            s0 = s1 = s2 = s3 = fill(0)
            for entry in range(np.uintp(starts[target]), np.uintp(starts[target + 1])):
                at, x = places[entry] + c, factors[entry]
                s0, s1 = s0 + load(table, at) * x, s1 + load(table, at + LANES) * x
                s2, s3 = s2 + load(table, at + 2 * LANES) * x, s3 + load(table, at + 3 * LANES) * x
            for part, value in enumerate((s0, s1, s2, s3)):
                store(out, target * out.shape[1] + c + part * LANES, value)


@kernel
def transpose(a: Array, rows: Array, places: Array, out: Array) -> None:
    """``out[:len(places), :len(rows)] = a[rows][:, places].T``, for rows in fours."""
    for i in range(0, len(rows), 4):
        for later in rows[i + 4 : i + 8]:
            for c in range(0, a.shape[1], LANES):
                prefetch(a, later * a.shape[1] + c)
        four = a[rows[i]], a[rows[i + 1]], a[rows[i + 2]], a[rows[i + 3]]
        for step in range(np.uintp(len(places))):
            k = np.uintp(places[step])
            for j, row in enumerate(four):
                out[step, np.uintp(i + j)] = row[k]
