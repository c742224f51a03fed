"""Sentences in spikes: neurons compose a tree's vector and find the most similar stored one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import nengo
import numpy as np
from scipy import sparse

from nengo_lexicon.algebra import Array, normalize
from nengo_lexicon.backend import Simulator
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.corpus.treebanks import as_tree
from nengo_lexicon.errors import InputError, TreeError, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models.model import Model, require_room
from nengo_lexicon.models.session import Session, Turns
from nengo_lexicon.models.settings import PRECISE, SpikingSettings, stage_names
from nengo_lexicon.models.stimuli import Segment
from nengo_lexicon.models.trace import Trace
from nengo_lexicon.networks import CircularConvolution, VectorState
from nengo_lexicon.networks.bank import transform
from nengo_lexicon.networks.neurons import NeuralNetwork
from nengo_lexicon.reference.ranking import Matches
from nengo_lexicon.reference.sentences import DECAY
from nengo_lexicon.reference.sentences.compression import TreeEncoder, compose
from nengo_lexicon.reference.sentences.weighting import FUNCTIONS
from nengo_lexicon.reference.sentences.words import report_unknown
from nengo_lexicon.sentences.similarity import Sentence, label

#: Content words. A function word weighs little, and so adds little noise.
MAX_WORDS = 7
#: Between convolutions, in seconds: slower than usual, since each passes its noise to the next.
_STAGE_SYNAPSE = 0.01
#: Seconds for the deepest tree's vector to settle before the answer is read.
SETTLE_TIME = 0.15
#: Similar or repeated words make a tree's vector up to this much longer than unrelated ones do.
_HEADROOM = 1.5


class _Signal(NamedTuple):
    """A node, and the length of its vector if the tree's words were unrelated."""

    node: nengo.Node
    length: float


class Composition(Model):
    """Composes trees of one type, and ranks the `stored` tree vectors against the result.

    The wiring follows the type of `tree`: a convolution for each attachment, a
    signed permutation for each relation and role, and sums where connections converge.
    Articles have no weight, and so no place.

    Attributes
    ----------
    states : dict of VectorState
        "word 0", "word 1", ...: one for each place in the tree.
    sentence : VectorState
        The tree's vector, scaled by its type alone to about unit length.
    """

    rotates = False  # A permutation of elements would be a dense matrix among coefficients.

    def __init__(
        self,
        encoder: TreeEncoder,
        tree: Tree,
        stored: Array,
        settings: SpikingSettings = PRECISE,
        **kwargs: Any,
    ) -> None:
        super().__init__(settings, encoder.dimensions, **kwargs)
        tree = encoder.weighting.pruned(tree)
        if (count := sum(r not in FUNCTIONS for r in tree.relations)) > MAX_WORDS:
            raise TreeError(f"neurons compose up to {MAX_WORDS} content words, not {count}")
        self.encoder = encoder
        size = self.dimensions
        bindings = sum(
            len(c) * (len(c) + 1) // 2 for node in tree.branches() for c in node.values()
        )
        require_room(
            3 * size * settings.per_square * bindings + len(stored) * settings.per_word,
            size * (3 * size * bindings + len(stored)),
            "use fewer dimensions",
        )
        with self:
            names = [f"word {i}" for i in range(len(tree))]
            for name in names:
                self._state(name)
            with self._stage("binding", NeuralNetwork, label="composition") as self.composition:
                leaves = [
                    _Signal(nengo.Node(size_in=size, label=name), encoder.weighting.ceiling(r))
                    for name, r in zip(names, tree.relations, strict=True)
                ]
                total = compose(tree, leaves, self._attach, self._add, self._turn)
            for state, leaf in zip(self.states.values(), leaves, strict=True):
                nengo.Connection(state.output, leaf.node, transform=leaf.length, synapse=None)
            self.sentence = self._stage(
                "sentence", VectorState, self.vocab, settings.per_sum, _HEADROOM
            )
            scale = 1 / total.length
            nengo.Connection(
                total.node, self.sentence.input, transform=scale, synapse=_STAGE_SYNAPSE
            )
            self._clean_up(normalize(stored), {self.sentence.output: _HEADROOM}, _HEADROOM)

    def _add(self, parts: Sequence[_Signal]) -> _Signal:
        node = nengo.Node(size_in=self.dimensions, label="sum")
        for part in parts:
            nengo.Connection(part.node, node, synapse=None)
        return _Signal(node, float(np.linalg.norm([part.length for part in parts])))

    def _attach(self, head: _Signal, dependent: _Signal, relation: str, k: int) -> _Signal:
        lengths = head.length, dependent.length
        binding = CircularConvolution(
            self.vocab, self.settings.per_square, lengths=lengths, label="binding"
        )
        mark = transform(_permutation(*self.encoder.mark(relation, k)))
        nengo.Connection(head.node, binding.input_a, synapse=_STAGE_SYNAPSE)
        nengo.Connection(dependent.node, binding.input_b, transform=mark, synapse=_STAGE_SYNAPSE)
        return _Signal(binding.output, head.length * dependent.length)

    def _turn(self, fragments: _Signal, side: int) -> _Signal:
        kept, order, gains = self.encoder.role(side)
        if not gains.any():
            return fragments
        node = nengo.Node(size_in=self.dimensions, label="role")
        turn = transform(kept * sparse.eye_array(self.dimensions) + _permutation(order, gains))
        nengo.Connection(fragments.node, node, transform=turn, synapse=None)
        return _Signal(node, fragments.length)


def _permutation(order: Array, gains: Array) -> Any:
    return sparse.csr_array((gains, order, np.arange(len(order) + 1)))


def presentation(encoder: TreeEncoder, tree: Tree, seconds: float) -> list[Segment]:
    """Each word of `tree` at its port, scaled by its weight as a share of that port's greatest."""
    weighting = encoder.weighting
    tree = weighting.pruned(tree)
    shares = weighting.weights([tree]) / [*map(weighting.ceiling, tree.relations)]
    shown = shares[:, None] * encoder.words(tree.words)
    return [(seconds, {f"word {i}": vector for i, vector in enumerate(shown)})]


class SpikingSentences:
    """Finds, in spiking neurons, the stored sentences most like one of up to seven content words.

    They are compared by the weighted kernel or, unless `weighted`, by the paper's.
    A network is built for the query's type, and kept until a query of another type.
    `settings`, `prepare`, `record` and further keywords are as for `SpikingLexicon`.

    Attributes
    ----------
    encoder : TreeEncoder
    stored : (sentences, D)
        The ideal vectors, at unit length.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        sentences: Sequence[Sentence],
        dimensions: int = 1024,
        decay: float = DECAY,
        space: str = "meaning",
        seed: int = 0,
        simulator: Callable[..., Any] = Simulator,
        settings: SpikingSettings = PRECISE,
        prepare: Callable[[Any], None] | None = None,
        *,
        record: str | Iterable[str] = (),
        weighted: bool = True,
        **changes: Any,
    ) -> None:
        trees = [as_tree(sentence) for sentence in sentences]
        if not trees:
            raise InputError("there are no sentences to store")
        self.encoder = TreeEncoder(lexicon, dimensions, decay, space, seed, weighted)
        self.labels = [label(tree) for tree in trees]
        self.stored = normalize(np.array([self.encoder.encode(tree) for tree in trees]))
        self._settings = settings.resolved(**changes)
        self._building = simulator, prepare, stage_names("record", record)
        self._built: dict[Any, Session] = {}
        self._turns = Turns()

    def trace(self, sentence: Sentence) -> Trace:
        """The recordings from one query."""
        tree = self.encoder.weighting.pruned(as_tree(sentence))
        report_unknown(self.encoder.lexicon, [tree], self.encoder.space)
        read_time = self._settings.answer_time
        segments = presentation(self.encoder, tree, SETTLE_TIME + read_time)
        with self._turns.take():
            if tree.shape not in self._built:
                self.close()
                self._built[tree.shape] = Session(
                    lambda: Composition(self.encoder, tree, self.stored, self._settings),
                    self.encoder.seed,
                    *self._building,
                )
            trace = self._built[tree.shape].run(segments, self.labels, read_time)
        return replace(trace, length=None)

    def most_similar(self, sentence: Sentence, top: int = 5) -> Matches:
        """The stored sentences whose clean-up neurons fire most, with cosines read from spikes."""
        return self.trace(sentence).matches(check_integer("top", top, 1))

    def close(self) -> None:
        """Free the network."""
        with self._turns.take():
            while self._built:
                self._built.popitem()[1].simulator.close()

    def __enter__(self) -> "SpikingSentences":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
