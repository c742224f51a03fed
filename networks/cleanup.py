"""A clean-up finds the words in a noisy vector. Every word has a few
neurons, and shared inhibition silences all but the best matches. Type
a few words: they are blended with noise, the second at half strength
and the third at a third.
"""

import nengo

import nengo_lexicon as nl
from nengo_lexicon import gui
from nengo_lexicon.algebra import normalize
from nengo_lexicon.analysis.interventions import silence
from nengo_lexicon.networks import Cleanup, VectorState
from nengo_lexicon.reference.ranking import rank
from nengo_lexicon.reference.vectors import gaussian

lexicon = gui.open_lexicon()
keys = normalize(lexicon.environment)
neurons = nl.PRECISE.neurons()


def ask(text):
    """Show the blend."""
    words = gui.words_of(lexicon, text, 1, 9)
    vectors = keys[lexicon.rows(words)]
    noise = gaussian([text], lexicon.dimensions, 0, "noise")[0]
    blend = normalize(noise + sum(v / n for n, v in enumerate(vectors, 1)))
    return gui.Trial(
        " + ".join([*words, "noise"]),
        reference=rank(lexicon.words, keys @ blend, 5),
        held={"probe": blend},
        pointers=dict(zip(words, vectors, strict=True)),
    )


# Edit anything, and press play again.
model = nengo.Network(seed=0)
with model:
    probe = VectorState(lexicon.dimensions, n_neurons=50, label="probe", **neurons)
    cleanup = Cleanup(keys, n_neurons=8, label="clean-up", **neurons)
    nengo.Connection(probe.output, cleanup.input, synapse=0.02)
    silence(cleanup.items, share=0.0, recover=False)

    few = gui.examples(lexicon, "neighbors")
    scene = gui.Scene(
        __doc__,
        ask,
        [" ".join(few), few[-1]],
        ports={"probe": probe.input},
        readout=gui.Ranking(cleanup, lexicon.words),
        stages={"probe": probe, "cleanup": cleanup.items, "inhibition": cleanup.inhibition},
        rasters=["probe", "cleanup", "inhibition"],
    )
