"""Trials of reading on a built circuit: showing the words, and reading out the neurons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.models.reading import FLASH
from nengo_lexicon.models.session import Rig, joined
from nengo_lexicon.models.stimuli import DT, Segment, steps_in
from nengo_lexicon.models.trace import Recording, taper
from nengo_lexicon.reference.expectation import shown_as

#: Seconds of rest before a trial's first word, in which the expectation settles.
LEAD_IN = 0.05
#: A word that has had no response this many seconds after its onset gets none.
DEADLINE = 0.5
#: The N400 is the error neurons' mean activity over this many seconds from a word's onset.
N400_WINDOW = 0.15
#: Seconds of a word's waveform. Every trial lasts at least as long after its last onset.
WAVEFORM = 0.2
#: Steps that are averaged into each sample of the traces that are as wide as the vocabulary.
_BIN = 10
#: Spikes of a word's response neurons are one response until they pause for this many seconds.
_PAUSE = 0.1
#: No word is recognised within this many seconds, so a wrong response is an earlier word's.
_FASTEST = 0.1
#: Seconds by which a trial goes on while a response is awaited.
_STRIDE = 0.04
#: In generation, seconds for each word; the expectation is averaged over the last of them.
_TURN, _CHOOSING = 0.45, 0.2
#: Steps run at a time. Each leaves a value for every word.
_PART = 250


class Outcome(NamedTuple):
    """For each word of a trial: the row responded with (or -1), when, and the N400."""

    responses: Array
    times: Array
    n400: Array
    waveforms: Array


@dataclass(frozen=True, eq=False, repr=False)
class ReadingTrace:
    """Recordings from one trial. Times are in seconds from the first word's onset.

    Attributes
    ----------
    words : sequence of str
        The lexicon's.
    shown : sequence of str
    onsets : (shown,)
    responses : list of (time, word)
        Every one, whether or not it is right.
    t, n400 : (steps,)
        The error neurons' summed activity in each millisecond.
    sampled : (samples,)
        The middles of the 10 ms over which `expected` and `evidence` are averaged.
    expected, evidence : (samples, words)
        The activity of each word's expectation neurons, and of its accumulator.
    stages : dict of Recording
    probes : dict of arrays
        The data of probes that `prepare` added, by their labels.
    """

    words: Sequence[str]
    shown: Sequence[str]
    onsets: Array
    responses: list[tuple[float, str]]
    t: Array
    n400: Array
    sampled: Array
    expected: Array
    evidence: Array
    stages: dict[str, Recording]
    probes: dict[str, Array]

    def __repr__(self) -> str:
        return f"<ReadingTrace of {' '.join(self.shown)!r}, {len(self.responses)} responses>"


def credit(events: Sequence[tuple[int, int]], rows: Array, onsets: Array) -> tuple[Array, Array]:
    """Each word's response (a row, or -1) and its delay in steps, from (step, row) in order.

    At a fast pace a response comes after the next onset. So it goes to the earliest waiting word
    that it names; and one that names none is an error, on the latest that could have caused it.
    """
    responses, delays = np.full(len(rows), -1), np.full(len(rows), np.nan)
    for step, row in events:
        since = step - onsets
        waiting = (responses < 0) & (since > 0) & (since <= steps_in(DEADLINE))
        blamed = np.flatnonzero(waiting & (since >= steps_in(_FASTEST)))[::-1]
        for place in [*np.flatnonzero(waiting & (rows == row)), *blamed][:1]:
            responses[place], delays[place] = row, since[place]
    return responses, delays


def _binned(activity: Array) -> Array:
    whole = activity[: len(activity) // _BIN * _BIN]
    return whole.reshape(-1, _BIN, activity.shape[1]).mean(axis=1)


class ReadingRig(Rig):
    """A built `Recognition` model."""

    def _add_probes(self) -> list[nengo.Probe]:
        model = self.model
        return [*map(nengo.Probe, [model.response, model.n400, model.expected, model.evidence])]

    def _segments(self, words: Sequence[str], soa: float) -> list[Segment]:
        vectors = (shown_as(self.model.lexicon, word) for word in words)
        return [part for e in vectors for part in [(FLASH, {"word": e}), (soa - FLASH, {})]]

    def _show(self, words: Sequence[str], soa: float, seed: int) -> Array:
        """Start a trial. Returns the steps that pass before each onset."""
        self._part = max(_BIN, min(self._part, _PART) // _BIN * _BIN)
        self._stimulus.play([(LEAD_IN, {}), *self._segments(words, soa)])
        self._reset(seed)
        self._events: list[tuple[int, int]] = []
        self._last_spikes = np.full(len(self.model.lexicon), -np.inf)
        each = steps_in(FLASH) + steps_in(soa - FLASH)
        return steps_in(LEAD_IN) + each * np.arange(len(words))

    def _listen(self, until: int, keep: bool) -> list[list[Array]]:
        """Run to a step, noting responses. Returns each part's N400, and if kept, its traces."""
        parts, probes = [], self._probes if keep else self._probes[:2]
        for spikes, n400, *wide in self._advance(until - self.simulator.n_steps, probes, keep):
            first, active = self.simulator.n_steps - len(spikes) + 1, spikes.any(axis=0)
            steps, places = np.nonzero(spikes[:, active])
            for step, row in zip(first + steps, np.flatnonzero(active)[places], strict=True):
                if step - self._last_spikes[row] > steps_in(_PAUSE):
                    self._events.append((int(step), int(row)))
                self._last_spikes[row] = step
            parts.append([n400, *map(_binned, wide)])
        return parts

    def run(self, words: Sequence[str], soa: float, seed: int) -> Outcome:
        """Show one trial. It ends once every word has a response or is past its deadline."""
        rows = self.model.lexicon.rows_in_place(words)
        onsets = self._show(words, soa, seed)
        parts, until, ends = [], onsets[-1] + steps_in(WAVEFORM), onsets + steps_in(DEADLINE)
        while True:
            parts += self._listen(until, keep=False)
            responses, delays = credit(self._events, rows, onsets)
            if not ((responses < 0) & (ends > until)).any():
                break
            until = min(until + steps_in(_STRIDE), ends[-1])
        waveforms = joined(parts)[0][onsets[:, None] + np.arange(steps_in(WAVEFORM)), 0]
        n400 = waveforms[:, : steps_in(N400_WINDOW)].mean(axis=1, dtype=float)
        return Outcome(responses, delays * DT, n400, waveforms)

    def trace(self, words: Sequence[str], soa: float, seed: int) -> ReadingTrace:
        """Show one trial up to its last deadline, and keep the recordings."""
        onsets, known = self._show(words, soa, seed), self.model.lexicon.words
        n400, expected, evidence = joined(self._listen(onsets[-1] + steps_in(DEADLINE), keep=True))
        return ReadingTrace(
            known,
            list(words),
            onsets * DT - LEAD_IN,
            [(step * DT - LEAD_IN, known[row]) for step, row in self._events],
            np.arange(1, len(n400) + 1) * DT - LEAD_IN,
            n400[:, 0],
            (np.arange(len(expected)) + 0.5) * _BIN * DT - LEAD_IN,
            expected,
            evidence,
            *self._recordings(),
        )

    def generate(self, words: Sequence[str], count: int, seed: int) -> list[str]:
        """Read `words`, then show the most active expected word, up to `count` times."""
        said: list[str] = []
        end = self._show(words, _TURN, seed)[-1] + steps_in(_TURN)
        while len(said) < count:
            self._listen(end - steps_in(_CHOOSING), keep=False)
            (expected,) = joined(self._advance(steps_in(_CHOOSING), self._probes[2:3], keep=False))
            activity = taper(len(expected)) @ expected
            if not np.any(activity):
                break
            said.append(self.model.lexicon.words[np.argmax(activity)])
            self._stimulus.play(self._segments(said[-1:], _TURN), end * DT)
            end += steps_in(_TURN)
        return said
