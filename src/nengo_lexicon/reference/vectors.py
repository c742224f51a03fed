"""Random vectors, each a function of the seed and its name alone."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from nengo_lexicon.algebra import Array, unitary

#: Non-zero entries in a ternary vector: few, yet two words rarely share more than two.
TERNARY_ENTRIES = 16
_CHUNK = 1024


def _streams(seed: int, kind: str, names: Iterable[str]) -> Iterator[np.random.Generator]:
    """One generator, restarted for each name: ten times cheaper than making a new one."""
    bits = np.random.PCG64(0)
    generator, state = np.random.Generator(bits), bits.state
    for name in names:
        key = f"{seed}\0{kind}\0{name}".encode(errors="surrogatepass")
        state["state"]["state"] = int.from_bytes(hashlib.blake2b(key, digest_size=16).digest())
        bits.state = state
        yield generator


def gaussian(names: Sequence[str], dimensions: int, seed: int, kind: str = "word") -> Array:
    """Vectors with independent elements of variance 1/D: (names, D) float32."""
    vectors = np.empty((len(names), dimensions), np.float32)

    def fill(start: int) -> None:
        part = slice(start, start + _CHUNK)
        for vector, stream in zip(vectors[part], _streams(seed, kind, names[part]), strict=True):
            stream.standard_normal(dtype=np.float32, out=vector)
        vectors[part] *= dimensions**-0.5

    if len(names) <= _CHUNK:
        fill(0)
    else:
        with ThreadPoolExecutor(2) as pool:  # More threads would only wait for the interpreter.
            list(pool.map(fill, range(0, len(names), _CHUNK)))
    return vectors


def ternary(names: Sequence[str], dimensions: int, seed: int) -> Array:
    """Sparse unit vectors with as many positive entries as negative: (names, D) float32."""
    half = min(TERNARY_ENTRIES, max(2, dimensions // 4)) // 2
    values = np.repeat([1.0, -1.0], half) / np.sqrt(2 * half)
    vectors = np.zeros((len(names), dimensions), np.float32)
    for vector, stream in zip(vectors, _streams(seed, "ternary", names), strict=True):
        vector[stream.choice(dimensions, 2 * half, replace=False)] = values
    return vectors


def unitaries(names: Sequence[str], dimensions: int, seed: int, kind: str) -> Array:
    """Random unitary vectors: (names, D) float64."""
    return unitary(gaussian(names, dimensions, seed, kind).astype(np.float64))


def permutations(names: Sequence[str], dimensions: int, seed: int, kind: str) -> Array:
    """Random orders of the D elements: (names, D) int32."""
    return np.array([s.permutation(dimensions) for s in _streams(seed, kind, names)], np.int32)
