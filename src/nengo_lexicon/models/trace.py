"""What the neurons did during one query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array, length
from nengo_lexicon.models.stimuli import DT, steps_in
from nengo_lexicon.networks import Cleanup
from nengo_lexicon.networks.tuning import MAX_RATE
from nengo_lexicon.reference.ranking import Matches, rank

#: The answer is read from this share of the answer time; before it, the threshold is settling.
READ_SHARE = 0.75
#: A probe shorter than this has not arrived, and its noise is not scaled up.
_NO_PROBE = 0.1


def taper(steps: int) -> Array:
    """Weights for a mean over time. Tapered ends make a rate far finer than a spike count."""
    weights = np.hanning(steps + 2)[1:-1].astype(np.float32)
    return weights / weights.sum()


def read_nodes(cleanup: Cleanup) -> list[Any]:
    """The nodes that an answer is read from: activity, threshold and probe."""
    return [cleanup.activity, cleanup.threshold, cleanup.input]


def read_scores(cleanup: Cleanup, means: Sequence[Array], scale: float | None) -> Array:
    """Cosines from the means of `read_nodes`, for a probe of length `scale` (None: as read)."""
    activity, threshold, probe = means
    return cleanup.scores(activity, threshold) / (scale or max(float(length(probe)), _NO_PROBE))


@dataclass(frozen=True, eq=False)
class Trace:
    """Recordings from one query, as arrays with a row for each millisecond.

    Attributes
    ----------
    words : sequence of str
    activity : (steps, words)
        Each word's clean-up spikes, as a share of the most that it can fire.
    threshold : (steps,)
        The inhibition on all words, as a match.
    probe : (steps, D)
        The vector that the clean-up receives.
    spikes : dict of (steps, neurons) bool
        A sample of the neurons of each input population.
    read_time : float
        The answer is read from this many seconds at the end.
    length : float or None
        Scores are matches divided by this: √n for n words, or if None the probe's own length.
    without : sequence of int
        Rows that are no answer, such as a word among its own neighbours.
    """

    words: Sequence[str]
    activity: Array
    threshold: Array
    probe: Array
    spikes: dict[str, Array]
    cleanup: Cleanup
    read_time: float
    length: float | None = 1.0
    without: Sequence[int] = ()

    @property
    def t(self) -> Array:
        """The time of each row, in seconds."""
        return DT * np.arange(1, len(self.activity) + 1)

    def mean(self, signal: Array, end: float | None = None, span: float | None = None) -> Array:
        """The tapered mean of `signal` over `span` seconds up to `end` (the answer's)."""
        stop = len(signal) if end is None else steps_in(end)
        rows = signal[max(0, stop - steps_in(span or self.read_time)) : stop]
        # Not `@`: BLAS threads would go on spinning, and slow the next query down.
        return np.einsum("t,t...->...", taper(len(rows)), rows)

    def scores(self, end: float | None = None, span: float | None = None) -> Array:
        """Every word's cosine as read from the spikes (words,); -inf for silent words."""
        means = [self.mean(s, end, span) for s in (self.activity, self.threshold, self.probe)]
        return read_scores(self.cleanup, means, self.length)

    def matches(self, top: int = 5, end: float | None = None) -> Matches:
        """The answer; or, with `end`, the ranking at that time."""
        return rank(self.words, self.scores(end), top, self.without)

    def race(
        self, words: Sequence[str], span: float = 0.04, every: float = 0.005
    ) -> tuple[Array, Array]:
        """Times (n,), and the scores (n, words) over the `span` before each; NaN while silent."""
        times = self.t[steps_in(every) - 1 :: steps_in(every)]
        few = replace(self, activity=self.activity[:, [self.words.index(word) for word in words]])
        scores = np.array([few.scores(end, span) for end in times])
        return times, np.where(np.isfinite(scores), scores, np.nan)

    def spike_times(self, name: str) -> list[Array]:
        """Spike times in seconds, for each recorded neuron of an input population."""
        return [self.t[fired] for fired in self.spikes[name].T]

    def word_spike_times(self, word: str) -> Array:
        """The times of all spikes of a word's clean-up neurons, in seconds."""
        per_spike = 1 / (self.cleanup.tuning.gain.size * MAX_RATE * DT)
        counts = np.rint(self.activity[:, self.words.index(word)] / per_spike)
        return np.repeat(self.t, counts.astype(int))
