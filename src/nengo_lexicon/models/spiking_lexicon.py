"""The Lexicon's queries, answered by neurons."""

import itertools
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.backend import Simulator
from nengo_lexicon.errors import LexiconError, check_choice, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models import stimuli
from nengo_lexicon.models.completion import Completion
from nengo_lexicon.models.retrieval import Decoding, Neighbors, Resonance, Retrieval
from nengo_lexicon.models.session import Session, Trials, Turns
from nengo_lexicon.models.settings import PRECISE, SpikingSettings, stage_names
from nengo_lexicon.models.trace import READ_SHARE, Trace
from nengo_lexicon.reference import vectors
from nengo_lexicon.reference.encodings import Role
from nengo_lexicon.reference.lexicon import Words, listed
from nengo_lexicon.reference.phrases import Phrase
from nengo_lexicon.reference.ranking import Matches

TASKS = ("decode", "resonate", "neighbors", "complete", "read")


class Reading(NamedTuple):
    """The ranking after one more word of a phrase, and the time in seconds when it was read."""

    word: str
    time: float
    matches: Matches


class SpikingLexicon:
    """Answers a lexicon's queries in spiking neurons, over its whole vocabulary.

    One network is built for each task and space, on first use. Words whose
    neurons stay silent are left out, so an answer holds a hundred words or so,
    a few with cortical neurons, and none if there is no evidence.
    Threads may share it, and take turns.

    Parameters
    ----------
    seed : int
        Decides the tuning curves, the starting voltages and the noise. A repeated query gets
        fresh noise, and the n-th repeat gets the same whatever else was asked.
    simulator : callable
        A Nengo backend, such as `nengo.Simulator`.
    settings : SpikingSettings
        Any of its fields may also be given by keyword. `nengo.Config` is read now.
    prepare : callable, optional
        Called with each model before it is built, to add probes, noise or lesions.
    record : str or sequence of str
        Stages of which a `Trace` holds every neuron, and not a sample.
    output : bool
        Add the winner-take-all, whose vector is then a trace's ``probes["output"]``.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        seed: int = 0,
        simulator: Callable[..., Any] = Simulator,
        settings: SpikingSettings = PRECISE,
        prepare: Callable[[Any], None] | None = None,
        *,
        record: str | Iterable[str] = (),
        output: bool = False,
        **changes: Any,
    ) -> None:
        self.lexicon, self.settings = lexicon, settings.resolved(**changes)
        self.seed = check_integer("seed", seed, 0)
        self._simulator, self._prepare = simulator, prepare
        self._record, self._output = stage_names("record", record), output
        self._trials = Trials(self.seed)
        self._sessions: dict[tuple[type[Retrieval], Hashable], Session] = {}
        self._closed, self._turns = False, Turns()

    def neighbors(
        self, word: str, space: str = "combined", top: int = 5, negate: Words = ()
    ) -> Matches:
        """As `Lexicon.neighbors`."""
        return self._answer(top, "neighbors", word, space, negate)

    def decode(
        self, word: str, position: Role, top: int = 5, space: str = "order", noise: float = 0.0
    ) -> Matches:
        """As `Lexicon.decode`. With lexical access, a random vector of length `noise` is added."""
        return self._answer(top, "decode", word, position, space, noise)

    def resonate(self, phrase: Phrase, top: int = 5, space: str = "order") -> Matches:
        """As `Lexicon.resonate`."""
        return self._answer(top, "resonate", phrase, space)

    def complete(self, phrase: Phrase, top: int = 5, exclude: Words = ()) -> Matches:
        """As `Lexicon.complete`."""
        return self._answer(top, "complete", phrase, exclude)

    def read(self, phrase: Phrase, top: int = 5, space: str = "order") -> list[Reading]:
        """Resonance as the words of `phrase` arrive: the ranking after each."""
        trace, rows = self.trace("read", phrase, space), self.lexicon.cues(phrase).values()
        readings = []
        for count, row in enumerate(rows, 1):
            time = float(trace.t[-1]) * count / len(rows)
            matches = replace(trace, length=trace.length and count**0.5).matches(top, time)
            readings.append(Reading(self.lexicon.words[row], time, matches))
        return readings

    def trace(self, task: str, *query: Any, **options: Any) -> Trace:
        """Run the method named `task` on a query (given without `top`), and keep the recordings."""
        check_choice("task", task, TASKS)
        with self._turns.take():
            trace: Trace = getattr(self, f"_{task}")(*query, **options)
        return trace

    def session(self, model: type[Retrieval], variant: Any) -> Session:
        """The built network of a `model` class for a space, with its simulator."""
        if self._closed:
            raise LexiconError("this SpikingLexicon is closed")
        if (model, variant) not in self._sessions:
            self._sessions[model, variant] = Session(
                lambda: model(self.lexicon, variant, self.settings, output=self._output),
                self.seed,
                self._simulator,
                self._prepare,
                self._record,
            )
        return self._sessions[model, variant]

    def networks(self) -> dict[str, Retrieval]:
        """The models built so far, by task."""
        return {model.__name__.lower(): s.model for (model, _), s in self._sessions.items()}

    def _answer(self, top: int, task: str, *query: Any) -> Matches:
        check_integer("top", top, 1)
        return self.trace(task, *query).matches(top)

    def _run(self, model: type[Retrieval], variant: Any, segments: Any, **reading: Any) -> Trace:
        read_time = READ_SHARE * self.settings.answer_time
        trace = self.session(model, variant).run(segments, self.lexicon.words, read_time)
        adapts = "adaptation" in getattr(self.settings.neuron_type, "state", ())
        if adapts and model is not Completion:
            reading["length"] = None  # Their gain depends on how fast the input changes.
        return replace(trace, **reading)

    def _then_wait(self, turns: list[list[stimuli.Segment]]) -> list[stimuli.Segment]:
        return [*itertools.chain(*turns), (READ_SHARE * self.settings.answer_time, {})]

    def _neighbors(self, word: str, space: str = "combined", negate: Words = ()) -> Trace:
        negate = listed(negate)
        shown = {"memory": self.lexicon.vector(word, space, negate)}
        shown["exclude"] = np.isin(range(len(self.lexicon)), self.lexicon.rows([word, *negate]))
        # Neighbours match at up to 0.99, and the threshold takes longer to climb that far.
        return self._run(Neighbors, space, [(2 * self.settings.answer_time, shown)])

    def _decode(self, word: str, position: Role, space: str = "order", noise: float = 0.0) -> Trace:
        name = self.lexicon.words[self.lexicon.index(word)]
        seed = self._trials.next_seed(ascii((name, position, space, noise)).encode())
        blur = noise * vectors.gaussian([name], self.lexicon.dimensions, seed, "noise")[0]
        segments = stimuli.decoding(self.lexicon, word, position, space, self.settings, blur)
        return self._run(Decoding, space, segments)

    def _resonate(self, phrase: Phrase, space: str = "order") -> Trace:
        turns = stimuli.resonance(self.lexicon, phrase, self.settings)
        return self._run(Resonance, space, self._then_wait(turns), length=len(turns) ** 0.5)

    def _read(self, phrase: Phrase, space: str = "order") -> Trace:
        turns = stimuli.resonance(self.lexicon, phrase, self.settings)
        segments = [segment for turn in turns for segment in self._then_wait([turn])]
        return self._run(Resonance, space, segments, length=len(turns) ** 0.5)

    def _complete(self, phrase: Phrase, exclude: Words = ()) -> Trace:
        segments = self._then_wait(stimuli.completion(self.lexicon, phrase, self.settings))
        barred = np.isin(range(len(self.lexicon)), self.lexicon.rows(exclude))
        segments = [(time, {**shown, "exclude": barred}) for time, shown in segments]
        model: Any = self.session(Completion, ()).model
        return self._run(Completion, (), segments, length=1 / model.unit, zero=model.zero)

    def close(self) -> None:
        """Free the networks."""
        with self._turns.take():
            while self._sessions:
                self._sessions.popitem()[1].simulator.close()
            self._closed = True

    def __getstate__(self) -> dict[str, Any]:
        """A copy, such as a spawned process gets, starts afresh and builds its own networks."""
        return vars(self) | {"_sessions": {}, "_trials": Trials(self.seed)}

    def __enter__(self) -> "SpikingLexicon":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return (
            f"<SpikingLexicon of {len(self.lexicon):,} words, {len(self._sessions)} networks built>"
        )
