"""What the answer panel makes of a trial's recordings."""

import itertools
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import Any

import nengo
import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.analysis.chance import best_random_cosine
from nengo_lexicon.gui import markup
from nengo_lexicon.gui.markup import Html, Line
from nengo_lexicon.gui.trials import Trial
from nengo_lexicon.models.stimuli import DT, steps_in
from nengo_lexicon.models.trace import Trace, read_nodes, taper
from nengo_lexicon.networks import Cleanup
from nengo_lexicon.reference.ranking import Matches

#: Seconds: an answer is the mean over the first, and a point of a curve over the second.
_READ, _SPAN = 0.25, 0.075
_TOP = 5


class Readout(ABC):
    """Gets the values of `sources` from each trial's onset until `wait` s after its segments.

    Attributes
    ----------
    once : bool
        A trial changes the model, and so is neither repeated nor cut short.
    times : list of float
        When each batch of rows ended, in seconds from the onset.
    """

    sources: Sequence[Any]
    wait, once = 0.35, False

    def reset(self) -> None:  # noqa: B027 - most remember nothing between trials
        """The model is back at time 0."""

    def start(self, trial: Trial) -> None:
        """Forget the last trial."""
        self.trial, self.end = trial, trial.steps * DT + self.wait
        self.times: list[float] = []
        self._batches: deque[Array] = deque()

    def take(self, rows: Array) -> None:
        """The next few steps' values (steps, all sources)."""
        self.times.append(len(rows) * DT + (self.times[-1] if self.times else 0))
        self._batches.append(rows)
        while sum(map(len, self._batches)) - len(self._batches[0]) >= steps_in(_READ):
            self._batches.popleft()

    def recent(self, columns: Any = slice(None)) -> Array:
        """The rows that an answer is read from."""
        return np.vstack([rows[:, columns] for rows in self._batches])[-steps_in(_READ) :]

    @abstractmethod
    def html(self) -> Html:
        """What there is to show so far."""


class Ranking(Readout):
    """The best of a clean-up's `words`, beside a trial's reference `Matches`, and their race.

    If the scores' `unit` is the cosine, those that luck could give are greyed.
    """

    def __init__(self, cleanup: Cleanup, words: Sequence[str], unit: str = "cosine") -> None:
        self.sources, self._scale = read_nodes(cleanup), cleanup.competition.scale
        self._words, self._unit = words, unit
        luck = best_random_cosine(len(words), cleanup.dimensions)
        self._chance = luck if unit == "cosine" else -np.inf

    def start(self, trial: Trial) -> None:
        super().start(trial)
        self._followed = [self._words.index(word) for word, _ in trial.reference[:_TOP]]
        self._race: list[Array] = []
        self._matches = Matches()
        self._last_fired = np.full(len(self._words), -np.inf)

    def take(self, rows: Array) -> None:
        super().take(rows)
        count, now = len(self._words), self.times[-1]
        self._last_fired[self._followed] = self._last_fired[rows[:, :count].any(axis=0)] = now
        active = np.flatnonzero(self._last_fired > now - _READ)  # The silent need no arithmetic.
        rest = self.recent(slice(count, None))
        trace = Trace(
            [self._words[row] for row in active.tolist()],
            activity=self.recent(active),
            threshold=rest[:, 0],
            probe=rest[:, 1:],
            stages={},
            probes={},
            scale=self._scale,
            per_spike=np.zeros(0),
            read_time=_READ,
            length=self.trial.length,
            zero=self.trial.zero,
        )
        self._matches = trace.matches(_TOP)
        self._race.append(trace.scores(span=_SPAN)[np.searchsorted(active, self._followed)])

    def _cells(self, kind: str, word: str, score: float) -> tuple[Any, ...]:
        cells = markup.span(kind, word), f"{score:.3f}"
        return cells if score > self._chance else tuple(markup.span("chance", c) for c in cells)

    def html(self) -> Html:
        reference = self.trial.reference[:_TOP]
        sides = (
            [self._cells(kind, word, score) for word, score in matches]
            for kind, matches in (("spiking", self._matches), ("reference", reference))
        )
        rows = [a + b for a, b in itertools.zip_longest(*sides, fillvalue=("", ""))]
        if self.times and not self._matches:
            rows[0] = ("no word fires", *rows[0][1:])
        race = np.reshape(self._race, (len(self.times), len(reference))).T
        lines = [Line(w, curve, score) for (w, score), curve in zip(reference, race, strict=True)]
        note = (
            f"Scores ({self._unit}) on the left are read from spikes, so silent words have none. "
            "The reference is exact arithmetic, and never reaches the neurons."
        ) + f" Grey is chance: {self._chance:.2f} or less." * bool(np.isfinite(self._chance))
        return markup.table(["spiking", "", "reference", ""], rows, note) + markup.chart(
            self.times, self.end, lines, self._unit, "(dashed: reference)"
        )


class Likeness(Readout):
    """How near the vector at `node` is to a trial's reference vector."""

    def __init__(self, node: nengo.Node) -> None:
        self.sources = [node]

    def start(self, trial: Trial) -> None:
        super().start(trial)
        self._cosines: list[Any] = []

    def take(self, rows: Array) -> None:
        super().take(rows)
        self._cosines.append(algebra.cosine(self._mean(_SPAN), self.trial.reference))

    def _mean(self, seconds: float) -> Array:
        rows = self.recent()[-steps_in(seconds) :]
        return np.einsum("t,td->d", taper(len(rows)), rows)

    def html(self) -> Html:
        exact = self.trial.reference
        mean = self._mean(_READ) if self.times else np.zeros_like(exact)
        rows = [
            ("cosine", markup.span("cosine", f"{algebra.cosine(mean, exact):.3f}"), "1.000"),
            ("length", f"{algebra.length(mean):.2f}", f"{algebra.length(exact):.2f}"),
        ]
        note = "The vector read from spikes, against the one that exact arithmetic gives."
        line = Line("cosine to the reference", self._cosines)
        return markup.table(["", "spiking", "reference"], rows, note) + markup.chart(
            self.times, self.end, [line], "cosine"
        )
