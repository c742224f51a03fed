"""What the neurons did during one query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.algebra import Array, length
from nengo_lexicon.errors import ParameterError, UnknownWordError, check_choice, import_extra
from nengo_lexicon.models.stimuli import DT, steps_in
from nengo_lexicon.networks import Cleanup
from nengo_lexicon.networks.competition import Scale
from nengo_lexicon.reference.ranking import Matches, rank
from nengo_lexicon.system import PathLike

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


def read_scores(scale: Scale, means: Sequence[Array], size: float | None) -> Array:
    """Cosines from the means of `read_nodes`, for a probe of length `size` (None: as read)."""
    activity, threshold, probe = means
    return scale.scores(activity, threshold) / (size or max(float(length(probe)), _NO_PROBE))


class Recording(NamedTuple):
    """Some or all of a stage's neurons.

    Attributes
    ----------
    neurons : (n,) int
        Their places in the stage. In the clean-up, word i has those from ``i * per_word`` on.
    rates : (n,)
        Their mean rates over the query, in Hz.
    spikes : (steps, n) bool
        With no rows for rate neurons.
    """

    neurons: Array
    rates: Array
    spikes: Array


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Recordings from one query, as arrays with a row for each millisecond.

    Attributes
    ----------
    words : sequence of str
    activity : (steps, words)
        Each word's clean-up spikes, as a share of its full rate.
    threshold : (steps,)
        The inhibition on all words, as a match.
    probe : (steps, D)
        The vector that the clean-up receives.
    stages : dict of Recording
        For each stage that has neurons: a sample, or all of those that `record` names.
    probes : dict of arrays
        The data of the probes added in `prepare`, by their labels; and "output", if there is one.
    scale : Scale
    per_spike : (words,)
        What one spike adds to each word's activity; empty if the clean-up has no spikes.
    read_time : float
        The answer is read from this many seconds at the end.
    length : float or None
        Scores are matches divided by this: √n for n words, or if None the probe's own length.
    zero : float
        Added to every score: a predictor's log odds are counted from it.
    """

    words: Sequence[str]
    activity: Array
    threshold: Array
    probe: Array
    stages: dict[str, Recording]
    probes: dict[str, Array]
    scale: Scale
    per_spike: Array
    read_time: float
    length: float | None = 1.0
    zero: float = 0.0

    @property
    def t(self) -> Array:
        """The time of each row, in seconds."""
        return DT * np.arange(1, len(self.activity) + 1)

    @property
    def spikes(self) -> dict[str, Array]:
        """The recorded spikes (steps, neurons) of each stage that spikes."""
        return {name: stage.spikes for name, stage in self.stages.items() if len(stage.spikes)}

    def mean(self, signal: Array, end: float | None = None, span: float | None = None) -> Array:
        """The tapered mean of `signal` over `span` seconds up to `end` (the answer's)."""
        stop = len(signal) if end is None else steps_in(end)
        rows = signal[max(0, stop - steps_in(span or self.read_time)) : stop]
        # Not `@`: BLAS threads would go on spinning, and slow the next query down.
        return np.einsum("t,t...->...", taper(len(rows)), rows)

    def scores(self, end: float | None = None, span: float | None = None) -> Array:
        """Every word's cosine as read from the spikes (words,); -inf for silent words."""
        activity, probe = (self.mean(signal, end, span) for signal in (self.activity, self.probe))
        # Where inhibition comes in waves, the threshold that counts is the one at the spikes.
        best = self.activity[:, activity.argmax()]
        threshold = self.mean(best * self.threshold, end, span) / (activity.max() or 1)
        return self.zero + read_scores(self.scale, (activity, threshold, probe), self.length)

    def matches(self, top: int = 5, end: float | None = None) -> Matches:
        """The answer; or, with `end`, the ranking at that time."""
        return rank(self.words, self.scores(end), top)

    def race(
        self, words: Sequence[str], span: float = 0.04, every: float = 0.005
    ) -> tuple[Array, Array]:
        """Times (n,), and the scores (n, words) over the `span` before each; NaN while silent."""
        times = self.t[steps_in(every) - 1 :: steps_in(every)]
        if not words:
            return times, np.zeros((len(times), 0))
        few = replace(self, activity=self.activity[:, [*map(self._row, words)]])
        scores = np.array([few.scores(end, span) for end in times])
        return times, np.where(np.isfinite(scores), scores, np.nan)

    def _row(self, word: str) -> int:
        if word not in self.words:
            raise UnknownWordError.among(word, self.words)
        return self.words.index(word)

    def spike_times(self, stage: str) -> list[Array]:
        """Spike times in seconds, for each recorded neuron of a stage."""
        check_choice("stage", stage, self.stages)
        if stage not in self.spikes:
            raise ParameterError(f"rate neurons have no spikes; see trace.stages[{stage!r}].rates")
        neurons, steps = np.nonzero(self.spikes[stage].T)
        ends = np.searchsorted(neurons, np.arange(1, len(self.stages[stage].neurons)))
        return np.split(self.t[steps], ends)

    def word_spike_times(self, word: str) -> Array:
        """The times of all spikes of a word's clean-up neurons, in seconds."""
        if not len(self.per_spike):
            raise ParameterError("this clean-up has no spikes; see trace.activity")
        row = self._row(word)
        counts = np.rint(self.activity[:, row] / (self.per_spike[row] or 1))
        return np.repeat(self.t, counts.astype(int))

    def to_neo(self, stage: str) -> list[Any]:
        """A ``neo.SpikeTrain`` for each recorded neuron, annotated with its stage and place."""
        train, stop = import_extra("neo", "neo").SpikeTrain, self.t[-1]
        pairs = zip(self.spike_times(stage), self.stages[stage].neurons.tolist(), strict=True)
        return [train(times, stop, "s", stage=stage, neuron=place) for times, place in pairs]

    def save(self, path: PathLike, force: bool = False) -> None:
        """Write one compressed ``.npz`` file. Only `force` replaces a file that is no trace."""
        from nengo_lexicon.models import trace_files

        trace_files.save(self, path, force)

    @staticmethod
    def load(path: PathLike) -> "Trace":
        """Read what `save` wrote."""
        from nengo_lexicon.models import trace_files

        return trace_files.load(path)

    def __repr__(self) -> str:
        answer = "".join(f"{word!r} at {score:.2f}" for word, score in self.matches(1))
        recorded = ", ".join(f"{name} ({len(s.neurons):,})" for name, s in self.stages.items())
        return (
            f"<Trace of {len(self.t):,} ms over {len(self.words):,} words: "
            f"{answer or 'no answer'}; neurons recorded: {recorded or 'none'}>"
        )
