"""Small dense operations for kernels.

A BLAS would start threads of its own, and could round differently with their number.
"""

from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.compiling import kernel
from nengo_lexicon.simd import LANES, as_bits, as_floats, fill, if_greater, load, store

#: The columns that `multiply` keeps in registers, for each of four rows.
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
def _add_scaled(s: Any, x: float, v: Any) -> Any:
    return s[0] + v[0] * x, s[1] + v[1] * x, s[2] + v[2] * x, s[3] + v[3] * x


@kernel
def multiply(a: Array, b: Array, out: Array) -> None:
    """``out = a @ b``, for rows of `a` in fours. Columns past the last whole `BLOCK` are left."""
    stride, zero = b.shape[1], fill(0)
    for c in range(0, stride // BLOCK * BLOCK, BLOCK):
        for i in range(0, len(a), 4):
            s0 = s1 = s2 = s3 = zero, zero, zero, zero
            r0, r1, r2, r3 = np.uintp(i), np.uintp(i + 1), np.uintp(i + 2), np.uintp(i + 3)
            for k in range(np.uintp(a.shape[1])):  # Unsigned indices need no test for a sign.
                j = np.intp(k) * stride + c
                v = load(b, j), load(b, j + LANES), load(b, j + 2 * LANES), load(b, j + 3 * LANES)
                s0, s1 = _add_scaled(s0, a[r0, k], v), _add_scaled(s1, a[r1, k], v)
                s2, s3 = _add_scaled(s2, a[r2, k], v), _add_scaled(s3, a[r3, k], v)
            for row, sums in enumerate((s0, s1, s2, s3)):
                for part, value in enumerate(sums):
                    store(out, (i + row) * out.shape[1] + c + part * LANES, value)


@kernel
def transpose(a: Array, out: Array) -> None:
    """Fill `out` with the first columns of `a`, a multiple of `LANES` of them."""
    for start in range(0, len(out), LANES):
        for row in range(np.uintp(len(a))):
            for c in range(LANES):
                out[np.uintp(start + c), row] = a[row, np.uintp(start + c)]
