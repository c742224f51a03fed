"""The learning scene's readout: what each word's memory holds before and after a sentence."""

import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.analysis.chance import best_random_cosine
from nengo_lexicon.gui import markup
from nengo_lexicon.gui.markup import Html
from nengo_lexicon.gui.readouts import Readout
from nengo_lexicon.gui.trials import Trial
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models import Learning
from nengo_lexicon.models.stimuli import Segment, steps_in
from nengo_lexicon.models.trace import taper
from nengo_lexicon.reference.encodings import Sentence
from nengo_lexicon.reference.ranking import rank

#: Seconds for which a word's neurons fire to read their synapses out, and for which the teaching
#: signal fades before that.
_RECALL, _FADING = 0.05, 0.08
#: A memory shorter than this holds only noise; one occurrence adds a length of 1.
_EMPTY = 0.3
_MOST_LISTED = 4


class Lessons(Readout):
    """Teaches a trial's `Sentence` to the reference too, and decodes both memories of its words."""

    wait, once = 0.0, True

    def __init__(self, model: Learning, lexicon: Lexicon) -> None:
        self.sources, self._model, self._lexicon = [model.stores["order"].output], model, lexicon

    def plan(self, words: list[str]) -> Trial:
        """Recall each word's order memory, learn the sentence, and recall them again."""
        sentence, every = Sentence(np.array(self._lexicon.rows(words))), range(len(self._lexicon))
        recall: list[Segment] = [
            (_RECALL, {"order target": np.equal(every, row)}) for row in _recalled(sentence)
        ]
        segments = [*recall, *self._model.lesson(sentence), (_FADING, {}), *recall]
        named = {word: self._lexicon.vector(word, "environment") for word in words}
        encoder = self._model.encoder
        named |= {f"position {k}": self._lexicon.position(k) for k in encoder.encoding.roles}
        for place, word in enumerate(words):
            named[f"around {word}"] = encoder.encoding.order_vector(encoder.around(sentence, place))
        return Trial(" ".join(words), sentence, segments, pointers=named)

    def reset(self) -> None:
        self._sums = np.zeros((2, *self._lexicon.environment.shape))

    def start(self, trial: Trial) -> None:
        super().start(trial)
        self._rows, self._output = _recalled(trial.reference), np.zeros((0, self._sums.shape[2]))
        before = self._sums[1, self._rows]
        self._model.encoder.add(trial.reference, *self._sums)
        self._exact = before, self._sums[1, self._rows]

    def take(self, rows: Array) -> None:
        self._output = np.vstack([self._output, rows])

    def _followers(self, memory: Array) -> str:
        lexicon = self._lexicon
        if algebra.length(memory) < _EMPTY:
            return "nothing"
        cosines = lexicon.cosines(lexicon.encoding.unbind(memory, 1), "environment")
        cosines[cosines < best_random_cosine(len(lexicon), lexicon.dimensions)] = -np.inf
        found = rank(lexicon.words, cosines, _MOST_LISTED)
        return ", ".join(f"{word} {score:.2f}" for word, score in found) or "nothing"

    def _spiking(self, start: int) -> str:
        rows = self._output[start : start + (size := steps_in(_RECALL))]
        return self._followers(taper(size) @ rows) if len(rows) == size else "…"

    def html(self) -> Html:
        size, rows = steps_in(_RECALL), []
        again = self.trial.steps - size * len(self._rows)
        for i, row in enumerate(self._rows):
            spiking = (self._spiking(first + i * size) for first in (0, again))
            exact = (self._followers(memories[i]) for memories in self._exact)
            cells = [markup.span("spiking", text) for text in spiking]
            cells += [markup.span("reference", text) for text in exact]
            rows.append([f"{self._lexicon.words[row]} _", *cells])
        heads = ["", "spiking: before", "after", "reference: before", "after"]
        note = (
            "The words that follow each word, with their cosines. A spiking memory is what the "
            "word's neurons send through their learned synapses; both are decoded exactly."
        )
        return markup.table(heads, rows, note)


def _recalled(sentence: Sentence) -> list[int]:
    """The words that another follows, once each."""
    return list(dict.fromkeys(sentence.rows[:-1].tolist()))
