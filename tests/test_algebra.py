import nengo_spa as spa
import numpy as np
import pytest

from nengo_lexicon import algebra


@pytest.mark.parametrize("size", [2, 7, 64])
def test_agrees_with_nengo_spa(size, rng):
    theirs = spa.algebras.HrrAlgebra()
    a, b = rng.normal(size=(2, size))
    assert np.allclose(algebra.bind(a, b), theirs.bind(a, b))
    assert np.allclose(algebra.unbind(a, b), theirs.bind(a, theirs.invert(b)))
    assert np.allclose(algebra.unitary(a), theirs.make_unitary(a))
    unit = algebra.unitary(a)
    assert np.allclose(algebra.power(unit, -3), theirs.binding_power(unit, -3))


def test_only_unitary_vectors_unbind_exactly(rng):
    a, b = algebra.normalize(rng.normal(size=(2, 128)))
    unit = algebra.unitary(b)
    assert np.allclose(algebra.unbind(algebra.bind(a, unit), unit), a)
    assert algebra.cosine(algebra.unbind(algebra.bind(a, b), b), a) < 0.9


@pytest.mark.parametrize("size", [2, 9, 16])
def test_fourier_basis_is_orthonormal(size):
    basis = algebra.to_fourier(np.eye(size))
    assert np.allclose(basis @ basis.T, np.eye(size))


def test_zero_stays_zero():
    assert algebra.normalize(np.array([[0.0, 0.0], [3.0, 4.0]])).tolist() == [[0, 0], [0.6, 0.8]]


def test_cosine_ignores_both_lengths():
    assert algebra.cosine(np.array([2.0, 0.0]), np.array([3.0, 4.0])) == pytest.approx(0.6)


def test_the_layout_of_the_fourier_basis():
    angles = 2 * np.pi * np.arange(8) / 8
    wave = np.cos(angles) - 3 * np.sin(2 * angles)  # Each term has a length of 2.
    assert algebra.to_fourier(wave) == pytest.approx([0, 2, 0, 0, 0, 0, 6, 0])
