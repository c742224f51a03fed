"""A working memory adds up the vectors of words that come one after
another, and holds their sum once they have gone. Type up to nine
words.
"""

import nengo

import nengo_lexicon as nl
from nengo_lexicon import gui
from nengo_lexicon.analysis.interventions import silence
from nengo_lexicon.networks import Summation, VectorState

lexicon = gui.open_lexicon()
dimensions = lexicon.dimensions
neurons = nl.PRECISE.neurons()
word_time = 0.07


def ask(text):
    """Show each word for `word_time`."""
    words = gui.words_of(lexicon, text, 1, 9)
    vectors = [lexicon.vector(w, "environment") for w in words]
    return gui.Trial(
        " + ".join(words),
        reference=sum(vectors),
        segments=[(word_time, {"word": v}) for v in vectors],
        pointers=dict(zip(words, vectors, strict=True)),
    )


# Edit anything, and press play again.
model = nengo.Network(seed=0)
with model:
    word = VectorState(dimensions, n_neurons=50, label="word", **neurons)
    summation = Summation(dimensions, word_time, n_neurons=120, length=3, clearable=True, **neurons)
    nengo.Connection(word.output, summation.input, synapse=None)
    silence(summation, share=0.0, recover=False)

    few = gui.examples(lexicon, "neighbors")
    scene = gui.Scene(
        __doc__,
        ask,
        [" ".join(few), " ".join(few[:2])],
        ports={"word": word.input, "clear": summation.clear},
        readout=gui.Likeness(summation.output),
        stages={"word": word, "summation": summation},
        rasters=["word", "summation"],
    )
