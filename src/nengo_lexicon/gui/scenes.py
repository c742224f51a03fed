"""What each GUI script shows: a network, and what a typed query means to it."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import nengo
import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.analysis.queries import example_queries
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.corpus.treebanks import is_brackets
from nengo_lexicon.errors import QueryError
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models import Composition, Decoding, Learning, Resonance, stimuli
from nengo_lexicon.models.composition import SETTLE_TIME, presentation
from nengo_lexicon.models.settings import PRECISE
from nengo_lexicon.networks import CircularConvolution, Cleanup, Summation, VectorState
from nengo_lexicon.networks.neurons import SYNAPSE
from nengo_lexicon.reference import vectors
from nengo_lexicon.reference.encodings import Role, Sentence
from nengo_lexicon.reference.memory import Encoder
from nengo_lexicon.reference.phrases import parse_position
from nengo_lexicon.reference.ranking import Matches, rank
from nengo_lexicon.reference.sentences.compression import TreeEncoder
from nengo_lexicon.training.lexicons import train

#: Seconds for which a working memory is cleared, a vector settles, and an answer is held.
_CLEAR, _SETTLE, _HOLD = 0.12, 0.08, 0.35

_LESSON = (
    "the dog chased the cat. the cat chased the mouse. the mouse ate the cheese. "
    "the dog ate the bone. the cat saw the cheese. the mouse saw the bone."
)
_NOUNS = ("government", "people", "army", "enemy", "congress", "president", "nation", "navy")
_VERBS = ("protects", "supports", "needs")


@dataclass
class Plan:
    """A query as a stimulus, whose last segment is when the answer is read.

    Attributes
    ----------
    ideal : Matches or (D,)
        The reference's answer. It is only displayed.
    length : float
        As `Trace.length`.
    """

    title: str
    segments: list[stimuli.Segment]
    ideal: Matches | Array
    length: float | None = 1.0


@dataclass
class Scene:
    """A network to watch.

    Attributes
    ----------
    columns : list of lists of Network
        The parts of `network`, from left to right.
    result : Cleanup or Node
        A clean-up over `words`, or a vector.
    plan : callable
        Turns a typed query into a `Plan`, or raises a `LexiconError`.
    """

    network: nengo.Network
    columns: list[list[nengo.Network]]
    ports: Mapping[str, nengo.Node]
    rasters: Mapping[str, nengo.Ensemble]
    result: Cleanup | nengo.Node
    plan: Callable[[str], Plan]
    examples: Sequence[str]
    words: Sequence[str] = field(default=())


def _held(before: list[stimuli.Segment], shown: Mapping[str, Array]) -> list[stimuli.Segment]:
    return [*before, (_SETTLE, shown), (_HOLD, shown)]


def _neurons(states: Mapping[str, VectorState]) -> dict[str, nengo.Ensemble]:
    return {name: state.bank.ensemble for name, state in states.items()}


def _examples(lexicon: Lexicon, task: str) -> list[str]:
    queries = [query for name, query in example_queries(lexicon) if name == task]
    return [" ".join(map(str, q[0] if isinstance(q[0], list) else q)) for q in queries]


def _word_and_position(lexicon: Lexicon, text: str) -> tuple[str, Role]:
    """``luther -1``; or a word alone, for what follows it."""
    word, _, last = text.rpartition(" ")
    position = parse_position(last)
    if word and (isinstance(position, int) or position in lexicon.encoding.roles):
        return word, position
    if word and text not in lexicon:
        raise QueryError("type a word and a position, such as: luther -1")
    return text, 1


def resonance(lexicon: Lexicon) -> Scene:
    """A phrase with a blank. Without one, the blank is at the end."""
    model = Resonance(lexicon, output=False, clearable=True, label="resonance")

    def plan(text: str) -> Plan:
        text = text if "_" in text else f"{text} _"
        turns = stimuli.resonance(lexicon, text)
        segments = _held([(_CLEAR, {"clear": 1}), *itertools.chain(*turns)], {})
        return Plan(text, segments, lexicon.resonate(text), len(turns) ** 0.5)

    states = model.states
    rasters = {"environmental": states["word"], "position": states["position"]}
    return Scene(
        model,
        [[*states.values()], [model.binding], [model.summation], [model.cleanup]],
        {"word": model.word, "position": model.position, "clear": model.clear},
        _neurons(rasters | {"working memory": model.summation.state}),
        model.cleanup,
        plan,
        _examples(lexicon, "resonate"),
        lexicon.words,
    )


def decoding(lexicon: Lexicon) -> Scene:
    """A word and a position, from lexical access on."""
    model = Decoding(lexicon, output=False, lexical_access=True, label="decoding")

    def plan(text: str) -> Plan:
        word, position = _word_and_position(lexicon, text)
        ((_, shown),) = stimuli.decoding(lexicon, word, position, "order", model.settings)
        return Plan(f"{word} {position}", _held([], shown), lexicon.decode(word, position))

    word, memory, position = (model.states[name] for name in ("word", "memory", "position"))
    return Scene(
        model,
        [[word], [model.recall], [memory, position], [model.binding], [model.cleanup]],
        {"word": model.word, "position": model.position},
        _neurons({"environmental": word, "position": position, "memory": memory}),
        model.cleanup,
        plan,
        _examples(lexicon, "decode"),
        lexicon.words,
    )


def learning() -> Scene:
    """A sentence to learn, ending on the word whose order memory is then shown."""
    lesson = train(_LESSON, dimensions=128, window=2, min_count=1)
    encoder = Encoder(lesson.encoding, lesson.environment, lesson.settings.is_content(lesson))
    model = Learning(encoder, label="learning")
    store = model.stores["order"]

    def plan(text: str) -> Plan:
        rows = np.array([lesson.index(word) for word in lesson.tokenize(text)], int)
        if len(rows) < 2:
            raise QueryError(f"type a sentence of these words: {' '.join(lesson.words)}")
        segments = list(model.lesson(Sentence(rows)))
        # With no teaching signal, the word's neurons only read their synapses out.
        recall = {"order target": np.arange(len(lesson)) == rows[-1]}
        word = lesson.words[rows[-1]]
        title = f"{text}: the order memory of {word!r}, against the whole lesson's"
        return Plan(
            title, _held([*segments, (_SETTLE, {})], recall), lesson.memory("order")[rows[-1]]
        )

    states = {"environmental": model.states["word -1"], "position": model.states["position -1"]}
    return Scene(
        model,
        [
            [model.context, model.binding],
            [model.order],
            [*model.vectors.values()],
            [*model.stores.values()],
        ],
        model.ports,
        _neurons(states | {"order sum": model.order}) | {"memory": store.items.ensemble},
        store.output,
        plan,
        [sentence.strip() for sentence in _LESSON.split(".") if sentence],
    )


def sentences(lexicon: Lexicon) -> Scene:
    """Subject, verb and object, against a store that holds each sentence both ways round."""
    encoder = TreeEncoder(lexicon, 512)

    def tree_of(words: Sequence[str]) -> Tree:
        return Tree.from_heads(words, [1, -1, 1], ["subj", "", "obj"], " ".join(words))

    # Where the lexicon lacks the usual words, its most frequent content words stand in.
    spare = sorted(lexicon.words[:300], key=lexicon.settings.stop_words.__contains__)
    nouns, verbs = (
        list(dict.fromkeys([*filter(lexicon.__contains__, usual), *spare]))[: len(usual)]
        for usual in (_NOUNS, _VERBS)
    )
    store = [tree_of([s, v, o]) for v in verbs for s, o in itertools.permutations(nouns, 2)]
    stored, texts = (
        algebra.normalize(np.array([encoder.encode(t) for t in store])),
        [t.text for t in store],
    )
    model = Composition(encoder, store[0], stored, label="sentences")

    def plan(text: str) -> Plan:
        words = lexicon.tokenize(text)
        tree = (
            Tree.parse(text) if is_brackets(text) else tree_of(words) if len(words) == 3 else None
        )
        if tree is None or tree.shape != store[0].shape:
            raise QueryError(
                "type a subject, a verb and an object, such as: troops defend citizens"
            )
        for word in tree:
            lexicon.index(word)
        ((_, shown),) = presentation(encoder, tree, 0)
        ideal = rank(texts, stored @ algebra.normalize(encoder.encode(tree)), 5)
        return Plan(text, _held([(SETTLE_TIME, shown)], shown), ideal, length=None)

    verb, _, subject = model.states.values()
    return Scene(
        model,
        [[*model.states.values()], [model.composition], [model.sentence], [model.cleanup]],
        {name: state.input for name, state in model.states.items()},
        _neurons({"subject": subject, "verb": verb, "sentence": model.sentence}),
        model.cleanup,
        plan,
        [texts[1], " ".join(texts[1].split()[::-1]), texts[-1]],
        texts,
    )


def binding(lexicon: Lexicon) -> Scene:
    """A word's environmental vector, bound to a position."""
    with nengo.Network(label="binding") as network:
        states = {
            n: VectorState(lexicon.dimensions, label=n) for n in ("environmental", "position")
        }
        bound = CircularConvolution(lexicon.dimensions, label="convolution")
        for state, port in zip(states.values(), (bound.input_a, bound.input_b), strict=True):
            nengo.Connection(state.output, port, synapse=SYNAPSE)

    def plan(text: str) -> Plan:
        word, position = _word_and_position(lexicon, text)
        pair = lexicon.environment[lexicon.index(word)], lexicon.position(position)
        shown = dict(zip(states, pair, strict=True))
        return Plan(f"{word} ⊛ position {position}", _held([], shown), algebra.bind(*pair))

    return Scene(
        network,
        [[*states.values()], [bound]],
        {name: state.input for name, state in states.items()},
        _neurons(states) | {"squares": bound.product.all_ensembles[0]},
        bound.output,
        plan,
        _examples(lexicon, "decode"),
    )


def summation(lexicon: Lexicon) -> Scene:
    """Words, added one after another in working memory."""
    with nengo.Network(label="summation") as network:
        word = VectorState(lexicon.dimensions, label="environmental")
        total = Summation(
            lexicon.dimensions, PRECISE.word_time, length=3, clearable=True, label="sum"
        )
        nengo.Connection(word.output, total.input, synapse=None)

    def plan(text: str) -> Plan:
        parts = [lexicon.environment[lexicon.index(w)] for w in lexicon.tokenize(text)]
        if not 0 < len(parts) <= 9:
            raise QueryError("type one to nine words")
        turns: list[stimuli.Segment] = [(PRECISE.word_time, {"word": part}) for part in parts]
        return Plan(text, _held([(_CLEAR, {"clear": 1}), *turns], {}), np.sum(parts, axis=0))

    words = _examples(lexicon, "neighbors")
    return Scene(
        network,
        [[word], [total]],
        {"word": word.input, "clear": total.clear},
        _neurons({"environmental": word, "working memory": total.state}),
        total.output,
        plan,
        [" ".join(words), " ".join(words[:2])],
    )


def cleanup(lexicon: Lexicon) -> Scene:
    """A blend of words and noise, cleaned up."""
    with nengo.Network(label="clean-up") as network:
        probe = VectorState(lexicon.dimensions, label="noisy vector")
        keys = algebra.normalize(lexicon.environment)
        memory = Cleanup(keys, n_neurons=PRECISE.per_word, label="clean-up")
        nengo.Connection(probe.output, memory.input, synapse=SYNAPSE)

    def plan(text: str) -> Plan:
        words = lexicon.tokenize(text)
        parts = [lexicon.vector(word, "environment") / n for n, word in enumerate(words, 1)]
        noise = vectors.gaussian([text], lexicon.dimensions, 0, "noise")[0]
        blend = algebra.normalize(np.sum([noise, *parts], axis=0))
        ideal = rank(lexicon.words, lexicon.cosines(blend, "environment"), 5)
        return Plan(f"{text} + noise", _held([], {"probe": blend}), ideal)

    words = _examples(lexicon, "neighbors")
    return Scene(
        network,
        [[probe], [memory]],
        {"probe": probe.input},
        _neurons({"noisy vector": probe}) | {"inhibition": memory.inhibition.ensemble},
        memory,
        plan,
        [words[0], " ".join(words[::-1])],
        lexicon.words,
    )
