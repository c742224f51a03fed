"""Holographic reduced representations: binding by circular convolution.

Every function works on the last axis and broadcasts over the others.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def bind(a: Array, b: Array) -> Array:
    """Circular convolution: (..., D), (..., D) -> (..., D)."""
    return np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b), n=np.shape(a)[-1])


def invert(a: Array) -> Array:
    """The involution: the exact inverse of a unitary vector, approximate for others."""
    return np.roll(np.flip(a, axis=-1), 1, axis=-1)


def unbind(a: Array, b: Array) -> Array:
    """``a ⊛ b⁻¹``: what was bound to `b` in `a`."""
    return bind(a, invert(b))


def unitary(a: Array) -> Array:
    """`a` with every Fourier coefficient at magnitude 1, so that binding keeps lengths."""
    return np.fft.irfft(np.exp(1j * np.angle(np.fft.rfft(a))), n=np.shape(a)[-1])


def power(a: Array, exponent: int) -> Array:
    """The unitary vector `a` bound with itself `exponent` times (its inverse if negative)."""
    return np.fft.irfft(np.fft.rfft(a) ** exponent, n=np.shape(a)[-1])


def length(a: Array) -> Array:
    """Euclidean length, without a temporary the size of `a`: (..., D) -> (...)."""
    return np.sqrt(np.vecdot(a, a))


def normalize(a: Array) -> Array:
    """Scale to unit length. Zero stays zero."""
    size = length(a)[..., None]
    return a / np.where(size > 0, size, 1)


def cosine(a: Array, b: Array) -> Array:
    """Cosine of the angle between vectors; 0 if either is empty."""
    return np.vecdot(normalize(a), normalize(b))


def fourier_weights(dimensions: int) -> Array:
    """Factors on the ``D // 2 + 1`` coefficients of `rfft` that preserve dot products."""
    weights = np.full(dimensions // 2 + 1, np.sqrt(2 / dimensions))
    weights[0] = np.sqrt(1 / dimensions)
    if dimensions % 2 == 0:
        weights[-1] = weights[0]
    return weights


def to_fourier(a: Array) -> Array:
    """Rotate into the orthonormal real Fourier basis: (..., D) -> (..., D).

    The layout is the ``D // 2 + 1`` real parts, then the imaginary parts that
    are not always zero, from frequency 1 up.
    """
    dimensions = np.shape(a)[-1]
    spectrum = np.fft.rfft(a)
    spectrum *= fourier_weights(dimensions)
    return np.concatenate([spectrum.real, spectrum.imag[..., 1 : (dimensions + 1) // 2]], axis=-1)


def from_fourier(a: Array) -> Array:
    """The inverse of `to_fourier`: (..., D) -> (..., D)."""
    dimensions = np.shape(a)[-1]
    spectrum = a[..., : dimensions // 2 + 1] + 0j
    spectrum[..., 1 : (dimensions + 1) // 2] += 1j * a[..., dimensions // 2 + 1 :]
    spectrum /= fourier_weights(dimensions)
    return np.fft.irfft(spectrum, dimensions)
