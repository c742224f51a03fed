"""BEAGLE's order vectors for many occurrences at once."""

import numpy as np
from scipy import fft

from nengo_lexicon.algebra import Array
from nengo_lexicon.reference.encodings import Encoding

#: Occurrences folded together: enough to share each FFT call, few enough to stay in cache.
_GROUP = 48


class NgramFolder:
    """Folds n-grams as spectra, returning to the time domain only to permute.

    An n-gram that holds an unknown word or a sentence end is zero, and is dropped.
    """

    def __init__(self, encoding: Encoding, environment: Array) -> None:
        self._first, second = encoding.arrays["permutations"]
        self._window, self._size = encoding.settings.window, encoding.settings.dimensions
        # The placeholder is the last row.
        rows = np.vstack([environment, encoding.arrays["placeholder"]])
        self._as_first = fft.rfft(rows.take(self._first, axis=1))
        self._as_next = fft.rfft(rows.take(second, axis=1))

    def _permuted(self, spectra: Array) -> Array:
        return fft.rfft(fft.irfft(spectra, self._size).take(self._first, axis=1), overwrite_x=True)

    def order_spectra(self, tokens: Array, places: Array) -> Array:
        """The spectra (places, D // 2 + 1) of the order vectors at `places` in `tokens`."""
        tokens = np.pad(tokens, self._window, constant_values=-1)
        return np.concatenate(
            [
                self._fold(tokens, places[i : i + _GROUP] + self._window)
                for i in range(0, len(places), _GROUP)
            ]
        )

    def _fold(self, tokens: Array, places: Array) -> Array:
        total = np.zeros((len(places), self._as_next.shape[1]), np.complex64)
        # `before` holds P1 of the run of `left` words that ends just before each of `ends`.
        # Neighbouring targets share these prefixes, so each is folded once.
        ends = np.unique(places[:, None] - np.arange(self._window))
        for left in range(self._window + 1):
            if left == 0:
                alive, run = np.arange(len(places)), self._as_first[np.full(len(places), -1)]
            else:
                if left == 1:
                    ends = ends[tokens[ends - 1] >= 0]
                    before = self._as_first[tokens[ends - 1]]
                else:
                    grows = (tokens[ends] >= 0) & np.isin(
                        ends + 1, places[:, None] - np.arange(self._window - left + 1)
                    )
                    before = self._permuted(before[grows] * self._as_next[tokens[ends[grows]]])
                    ends = ends[grows] + 1
                alive = np.flatnonzero(np.isin(places, ends))
                run = before[np.searchsorted(ends, places[alive])] * self._as_next[-1]
                total[alive] += run
            for right in range(1, self._window - left + 1):
                following = tokens[places[alive] + right]
                if not (known := following >= 0).all():
                    alive, run, following = alive[known], run[known], following[known]
                if left or right > 1:
                    run = self._permuted(run)
                run *= self._as_next[following]
                total[alive] += run
        return total
