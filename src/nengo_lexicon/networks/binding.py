"""Multiplication and circular convolution."""

from functools import lru_cache
from typing import Any

import nengo
import nengo_spa as spa
import numpy as np
from scipy import sparse

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank, transform
from nengo_lexicon.networks.neurons import NeuralNetwork, VectorNetwork

#: A `radius` that is enough for binding random vectors.
RANDOM_RADIUS = 4.0
#: Spike noise from the populations upstream, as a share of the radius. It matters only to the
#: precise design, whose decoders are finely balanced.
_INPUT_NOISE = 0.02
#: The three directions in the complex plane along which coefficients are multiplied.
_PHASES = np.exp(2j * np.pi * np.arange(3) / 3)


class Product(NeuralNetwork):
    """Multiplies two vectors element by element, as ``((a + b)² - (a - b)²) / 4``.

    Where both squares use the same tuning curves, the product is exactly zero if a factor is.

    Parameters
    ----------
    n_neurons : int
        For each of an element's two squares.
    radius : float
        The largest ``|a| + |b|``.

    Attributes
    ----------
    input_a, input_b, output : Node (size,)
    """

    def __init__(self, size: int, n_neurons: int = 80, radius: float = 2.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self:
            self.input_a = nengo.Node(size_in=size, label="a")
            self.input_b = nengo.Node(size_in=size, label="b")
            self.output = nengo.Node(size_in=size, label="output")
            varied, curves = self.neurons.design.varied, tuning.quadratic(n_neurons, size)
            for sign, label in (1, "(a + b)²"), (-1, "(a - b)²"):
                if varied and sign < 0:
                    curves = tuning.quadratic(n_neurons, size)
                squares = Bank(size, curves, radius, label=label)
                nengo.Connection(self.input_a, squares.input, synapse=None)
                nengo.Connection(self.input_b, squares.input, transform=sign, synapse=None)
                squared = squares.decode(np.square, blur=0 if varied else _INPUT_NOISE)
                nengo.Connection(squared, self.output, transform=sign / 4, synapse=None)


class CircularConvolution(VectorNetwork):
    """Binds two vectors, or with `invert_b` unbinds the second from the first.

    Convolution multiplies Fourier coefficients. Each complex product takes three
    real ones: with ω a cube root of unity, ``z w = 4/3 Σ_k ω^2k Re(z ω^-k) Re(w ω^-k)``.

    Parameters
    ----------
    n_neurons : int
        For each squaring population; there are three to a dimension.
    lengths : (float, float)
        The lengths of the vectors expected. Much longer ones saturate the neurons.
    radius : float
        The range of the squaring populations, in spreads of the values that they square. The
        default allows for the long tails of a memory vector.
    fourier : bool
        The ports carry vectors in the basis of `algebra.to_fourier`.

    Attributes
    ----------
    input_a, input_b, output : Node (D,)
    """

    def __init__(
        self,
        vocab: int | spa.Vocabulary,
        n_neurons: int = 80,
        invert_b: bool = False,
        lengths: tuple[float, float] = (1.0, 1.0),
        radius: float = 6.5,
        fourier: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.input_a, self.input_b = self.new_input("a"), self.new_input("b")
        self.output = self.new_output()
        rotation, split, split_inverted, join = transforms(self.dimensions)
        into, back = (1, 1) if fourier else (rotation, rotation.T)
        splits = split / lengths[0], (split_inverted if invert_b else split) / lengths[1]
        radius *= self.neurons.design.product_range
        with self:
            self.product = product = Product(split.shape[0], n_neurons, radius, label="product")
            ports, factors = (self.input_a, self.input_b), (product.input_a, product.input_b)
            for port, factor, parts in zip(ports, factors, splits, strict=True):
                spectrum = nengo.Node(size_in=self.dimensions, label=f"spectrum of {port.label}")
                nengo.Connection(port, spectrum, transform=into, synapse=None)
                nengo.Connection(spectrum, factor, transform=transform(parts), synapse=None)
            spectrum = nengo.Node(size_in=self.dimensions, label="spectrum of the product")
            joined = transform(join * np.prod(lengths))
            nengo.Connection(product.output, spectrum, transform=joined, synapse=None)
            nengo.Connection(spectrum, self.output, transform=back, synapse=None)


@lru_cache(maxsize=1)
def transforms(dimensions: int) -> tuple[Array, Any, Any, Any]:
    """The linear maps around the products.

    ``bind(a, b) = fourier.T @ join @ ((split @ fourier @ a) * (split @ fourier @ b))``.
    Returns `fourier` (D, D), and the sparse `split`, `split` for an inverted vector, and `join`.
    """
    weights = algebra.fourier_weights(dimensions)
    count, imaginary = len(weights), dimensions - len(weights)
    # Takes the real Fourier layout to the weighted complex coefficients.
    to_complex = sparse.hstack(
        [sparse.eye_array(count), 1j * sparse.eye_array(count, imaginary, k=-1)]
    )
    plain = sparse.diags_array(1 / weights) @ to_complex
    split, split_inverted = (
        sparse.vstack([(z / phase).real for phase in _PHASES], format="csr")
        for z in (plain, plain.conj())
    )
    back = to_complex.conj().T @ sparse.diags_array(weights)
    join = sparse.hstack([(back * (4 / 3 * phase**2)).real for phase in _PHASES], format="csr")
    return algebra.to_fourier(np.eye(dimensions)).T, split, split_inverted, join
