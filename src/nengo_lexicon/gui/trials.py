"""Queries as trials, and the stimulus that plays one after another."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import nengo

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import LexiconError
from nengo_lexicon.models.stimuli import DT, Segment, Stimulus, steps_in

#: Seconds of silence before a trial, in which the last winner fades and a memory is cleared.
REST = 0.25
#: Seconds from a trial's last segment to the next trial: long enough to read its answer.
_DWELL = 3.0
_LONGEST_QUERY = 500


@dataclass(frozen=True, eq=False)
class Trial:
    """A query as a stimulus.

    Attributes
    ----------
    reference
        The exact answer, in the form that the scene's readout takes. It is only displayed.
    segments : sequence of (seconds, dict)
        Vectors for the ports, in turn.
    held : dict
        Vectors for the ports from then on.
    pointers : dict
        The named vectors that Nengo GUI's semantic pointer views compare a stage with.
    rotated : bool
        They are as the stages carry them, and need no change to a cortical model's basis.
    length, zero
        As in `Trace`.
    """

    title: str
    reference: Any
    segments: Sequence[Segment] = ()
    held: Mapping[str, Any] = field(default_factory=dict)
    pointers: Mapping[str, Array] = field(default_factory=dict)
    rotated: bool = False
    length: float | None = 1.0
    zero: float = 0.0

    @property
    def steps(self) -> int:
        """How long the segments last."""
        return sum(steps_in(seconds) for seconds, _ in self.segments)


class Player(Stimulus):
    """Plays the examples in turn, or a typed query over and over.

    With `once`, as for learning, each is played a single time and is never cut short.

    Attributes
    ----------
    started : deque of (int, Trial, bool)
        For the display, which may be a block behind: the step after which each trial's rest
        begins, and whether it merely repeats the one before.
    complaint : str
        Why the last query was refused.
    """

    #: The compiled simulator can then run the neurons a block at a time.
    independent = True

    def __init__(
        self,
        ports: Mapping[str, nengo.Node],
        ask: Callable[[str], Trial],
        examples: Sequence[str],
        once: bool,
    ) -> None:
        super().__init__(ports)
        self._ask, self.once, self.complaint = ask, once, ""
        self._examples = [ask(text) for text in examples]
        self._typed: deque[Trial | None] = deque(maxlen=None if once else 1)
        self._chosen: Trial | None = None
        self._last: Trial | None = None
        self.started: deque[tuple[int, Trial, bool]] = deque()

    def type(self, text: str) -> None:
        """Take a query, from any thread. An empty one goes back to the examples."""
        text = " ".join(text[:_LONGEST_QUERY].split())
        try:
            self._typed.append(self._ask(text) if text else None)
            self.complaint = ""
        except LexiconError as error:
            self.complaint = str(error)

    def again(self) -> None:
        """Start the present query afresh, and stay with it."""
        if not self.once and not self._typed:
            self._typed.append(self._last)

    def make_step(self, *_: Any) -> Callable[[float], Array]:
        """Nengo calls this at every build and reset."""
        self._next: Iterator[Trial] = (iter if self.once else itertools.cycle)(self._examples)
        self._last = None
        self._end, self._waiting = 0, False
        self.started.clear()
        self.play([])
        return self._step

    def _step(self, t: float) -> Array:
        done = steps_in(float(t)) - 1
        if self._typed and not (self.once and done < self._end - steps_in(_DWELL - REST)):
            typed = self._typed.popleft()
            self._chosen, self._waiting = None if self.once else typed, typed is not None
            self._begin(typed or next(self._next, None), done, False)
        elif done >= self._end and self._chosen:
            self._begin(self._chosen, done, self._chosen is self._last)
        elif done >= self._end and not self._waiting:
            self._begin(next(self._next, None), done, False)
        return self.at(t)

    def _begin(self, trial: Trial | None, done: int, repeats: bool) -> None:
        if trial:
            segments = [(REST, {"clear": 1}), *trial.segments, (_DWELL, trial.held)]
            self._last, self._end = trial, done + self.play(segments, done * DT)
            self.started.append((done, trial, repeats))
