"""Multiplication and circular convolution."""

from functools import lru_cache
from typing import Any

import nengo
import nengo_spa as spa
import numpy as np
from scipy import sparse

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import check_integer
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank, VectorNetwork, transform

#: A `radius` that is enough for binding random vectors.
RANDOM_RADIUS = 4.0
#: Spike noise from the populations upstream, as a share of the radius.
_INPUT_NOISE = 0.02
#: The three directions in the complex plane along which coefficients are multiplied.
_PHASES = np.exp(2j * np.pi * np.arange(3) / 3)


class Product(nengo.Network):
    """Multiplies two vectors element by element, as ``((a + b)² - (a - b)²) / 4``.

    Both squares use the same tuning curves, so the product is zero whenever a factor is.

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
            curves = tuning.quadratic(check_integer("n_neurons", n_neurons, 2))
            decoders = radius**2 / 4 * curves.decoders(np.square, blur=_INPUT_NOISE)
            for sign, label in (1, "(a + b)²"), (-1, "(a - b)²"):
                squares = Bank(size, curves, radius, label=label)
                nengo.Connection(self.input_a, squares.input, synapse=None)
                nengo.Connection(self.input_b, squares.input, transform=sign, synapse=None)
                nengo.Connection(squares.add_output(sign * decoders), self.output, synapse=None)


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
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.input_a, self.input_b = self.new_input("a"), self.new_input("b")
        self.output = self.new_output()
        fourier, split, split_inverted, join = transforms(self.dimensions)
        with self:
            self.product = Product(split.shape[0], n_neurons, radius, label="product")
            for port, factor, parts in (
                (self.input_a, self.product.input_a, split / lengths[0]),
                (
                    self.input_b,
                    self.product.input_b,
                    (split_inverted if invert_b else split) / lengths[1],
                ),
            ):
                spectrum = nengo.Node(size_in=self.dimensions, label=f"spectrum of {port.label}")
                nengo.Connection(port, spectrum, transform=fourier, synapse=None)
                nengo.Connection(spectrum, factor, transform=transform(parts), synapse=None)
            spectrum = nengo.Node(size_in=self.dimensions, label="spectrum of the product")
            joined = transform(join * np.prod(lengths))
            nengo.Connection(self.product.output, spectrum, transform=joined, synapse=None)
            nengo.Connection(spectrum, self.output, transform=fourier.T, synapse=None)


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
