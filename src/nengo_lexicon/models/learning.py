"""Equation 1 in neurons: a lexicon learned in synapses."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import nengo
import numpy as np

from nengo_lexicon.backend import Simulator
from nengo_lexicon.corpus.stop_words import ENGLISH, StopWords, stop_list
from nengo_lexicon.corpus.token_ids import Batch
from nengo_lexicon.errors import ParameterError
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models.model import require_room
from nengo_lexicon.models.session import build_settings
from nengo_lexicon.models.settings import SpikingSettings
from nengo_lexicon.models.stimuli import DT, Segment, Stimulus
from nengo_lexicon.networks import (
    Bank,
    CircularConvolution,
    MemorySynapses,
    Normalization,
    VectorState,
    tuning,
)
from nengo_lexicon.networks.binding import RANDOM_RADIUS
from nengo_lexicon.networks.neurons import SYNAPSE, VectorNetwork
from nengo_lexicon.networks.normalization import SHORTEST
from nengo_lexicon.reference.contents import Sums
from nengo_lexicon.reference.encodings import Encoding, Sentence
from nengo_lexicon.reference.meaning import PairCounts
from nengo_lexicon.reference.memory import Encoder
from nengo_lexicon.reference.rivals import encoding_class
from nengo_lexicon.reference.settings import Settings
from nengo_lexicon.system import progress
from nengo_lexicon.training.encoder import FastEncoder
from nengo_lexicon.training.lexicons import learn

#: Memories average over occurrences, so learning needs fewer neurons than retrieval.
NEURONS = SpikingSettings(per_dimension=24, per_square=36, per_sum=60)

#: For each occurrence, in seconds: the vectors settle, and then the target's neurons fire.
SETTLE_TIME, LEARN_TIME = 0.04, 0.034
#: A context word's population represents its count, over √(context words), up to this.
_CONTEXT_RANGE = 2.5
_CONTEXT_NEURONS = 30
#: Its neurons start to fire, and are fitted, at geometric steps over these shares of the range,
#: so that a word of a long sentence is as exact as one of a short sentence.
_CONTEXT_STARTS, _CONTEXT_FITTED = (0.004, 0.8), (0.01, 1.0)
#: Each reaches its peak rate at this many times its start.
_CONTEXT_REACH = 25.0
#: Its few spikes need a slower synapse than the other stages', as a multiple of theirs.
_CONTEXT_SMOOTHING = 1.5
#: Chance overlaps make an order vector up to this much longer than √(words in the window).
_HEADROOM = 1.15


class Learning(VectorNetwork):
    """Neurons make an occurrence's context and order vectors, and PES adds them to synapses.

    The two vectors, at unit length, are the rule's error signal. Only the
    synapses of neurons that fire change, and those are the target word's.

    Parameters
    ----------
    start : Sums, optional
        The memories that the synapses hold at first.

    Attributes
    ----------
    ports : dict of Node
        "word k" and "position k" (D,) for each offset k; "context", "context target"
        and "order target" (words,).
    states : dict of VectorState
    stores : dict of MemorySynapses
        For "context" and "order".
    """

    def __init__(
        self,
        encoder: Encoder,
        settings: SpikingSettings = NEURONS,
        start: Sums | None = None,
        **kwargs: Any,
    ) -> None:
        n_words, size = encoder.environment.shape
        super().__init__(size, **settings.neurons() | kwargs)
        if settings.ideal:
            raise ParameterError("learning has no ideal stages; nl.train is its ideal form")
        self.encoder, self.settings = encoder, settings
        self.states: dict[str, VectorState] = {}
        encoder.encoding.require_word_order()
        offsets = encoder.encoding.settings.offsets
        self._positions = {f"position {k}": encoder.encoding.position(k) for k in offsets}
        per_dimension = len(offsets) * (2 * settings.per_dimension + 3 * settings.per_square)
        require_room(
            size * per_dimension + n_words * _CONTEXT_NEURONS,
            size * (8 * n_words + 3 * len(offsets) * size),
            "lower max_words or dimensions",
        )
        with self:
            self.vectors = {"context": self._context(), "order": self._order(offsets)}
            self.stores = {}
            for space, vector in self.vectors.items():
                memories = getattr(start, space) if start else np.zeros((n_words, size))
                self.stores[space] = store = MemorySynapses(
                    memories, LEARN_TIME, label=f"{space} memory"
                )
                nengo.Connection(vector.output, store.teacher, self.neurons.synapse)
        self.ports = {name: state.input for name, state in self.states.items()}
        self.ports |= {f"{space} target": store.items.input for space, store in self.stores.items()}
        self.ports["context"] = self.context.input

    def _context(self) -> Normalization:
        """Each word's population sends out its environmental vector, and the dendrites add them."""
        environment = self.encoder.environment
        starts = np.geomspace(*_CONTEXT_STARTS, _CONTEXT_NEURONS)
        curves = tuning.rising(starts, np.minimum(1, _CONTEXT_REACH * starts))
        self.context = Bank(len(environment), curves, _CONTEXT_RANGE, True, label="context words")
        unit = Normalization(self.vocab, (SHORTEST, _CONTEXT_RANGE), label="context vector")
        counts = self.context.decode(x=np.geomspace(*_CONTEXT_FITTED, 300))
        synapse = _CONTEXT_SMOOTHING * SYNAPSE
        nengo.Connection(counts, unit.input, transform=environment.T, synapse=synapse)
        return unit

    def _order(self, offsets: list[int]) -> Normalization:
        """One convolution for each position, all feeding one population."""
        longest = _HEADROOM * len(offsets) ** 0.5
        self.order = VectorState(self.vocab, self.settings.per_sum, longest, label="order sum")
        with nengo.Network(label="binding") as self.binding:
            for k in offsets:
                bound = CircularConvolution(
                    self.vocab, self.settings.per_square, radius=RANDOM_RADIUS, label=f"binding {k}"
                )
                for name, port in (f"word {k}", bound.input_a), (f"position {k}", bound.input_b):
                    self.states[name] = VectorState(
                        self.vocab, self.settings.per_dimension, label=name
                    )
                    nengo.Connection(self.states[name].output, port, self.neurons.synapse)
                nengo.Connection(bound.output, self.order.input, self.neurons.synapse)
        unit = Normalization(self.vocab, (SHORTEST, longest), label="order vector")
        nengo.Connection(self.order.output, unit.input, self.neurons.synapse)
        return unit

    def memories(self, simulator: Any) -> Sums:
        """What the synapses hold."""
        context, order = (store.memories(simulator) for store in self.stores.values())
        return Sums(context, order, PairCounts.empty(len(order)))

    def lesson(self, sentence: Sentence) -> Iterator[Segment]:
        """The stimulus for each word of `sentence` in turn: only words and positions."""
        n_words = len(self.encoder.environment)
        for place in np.flatnonzero(sentence.rows >= 0).tolist():
            around = self.encoder.around(sentence, place)
            shown = self._positions | {f"word {k}": e for k, e in around.items()}
            if len(others := self.encoder.context_words(sentence, place)):
                shown["context"] = np.bincount(others, minlength=n_words) / np.sqrt(len(others))
            # With no words to learn from, the target stays silent and its memory unchanged.
            target = np.arange(n_words) == sentence.rows[place]
            taught = {"context": len(others), "order": len(around)}
            firing = {f"{space} target": target for space, count in taught.items() if count}
            yield from [(SETTLE_TIME, shown), (LEARN_TIME, shown | firing)]


def train_spiking(
    corpus: Any,
    dimensions: int = 256,
    window: int = 6,
    min_count: int = 2,
    max_words: int | None = None,
    stop_words: StopWords = ENGLISH,
    order_encoding: str | type[Encoding] = "position",
    seed: int = 0,
    *,
    start: Lexicon | None = None,
    neurons: SpikingSettings = NEURONS,
    simulator: Callable[..., Any] = Simulator,
    on_sentence: Callable[[Sums], None] | None = None,
) -> Lexicon:
    """Train a lexicon in spiking neurons. The options are those of `train`.

    Each occurrence takes 74 ms of simulated time, so this suits hundreds of sentences.

    Parameters
    ----------
    start : Lexicon, optional
        Go on from this lexicon, with its settings: its memories are the starting synapses.
    on_sentence : callable
        Gets the memories in the synapses after each sentence, with rows as in the result.
    """
    stops = stop_list(stop_words)
    settings = Settings(dimensions, window, min_count, max_words, stop_words=stops, seed=seed)
    encoding = start.encoding if start else encoding_class(order_encoding).create(settings)

    def in_neurons(encoder: FastEncoder, batches: Iterable[Batch], old: Sums | None) -> Sums:
        with build_settings():
            with nengo.Network(seed=seed % 2**31, add_to_container=False) as network:
                model = Learning(encoder, neurons, old)
                stimulus = Stimulus(model.ports)
                stimulus.connect()
            sim = simulator(network, dt=DT, progress_bar=False)
        with sim:
            sentences = [sentence for batch in batches for sentence in encoder.sentences(batch)]
            for sentence in progress(sentences, "Learning", unit=" sentences"):
                sim.run_steps(stimulus.play(model.lesson(sentence), sim.time))
                if on_sentence:
                    on_sentence(model.memories(sim))
            sim.run_steps(2)  # The last changes reach the weights.
            learned = model.memories(sim)
        return replace(learned, pairs=old.pairs) if old else learned

    return learn(corpus, encoding, in_neurons, start)
