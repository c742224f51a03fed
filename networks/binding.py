"""Binding joins a word's vector to a position's by circular
convolution, and gives a vector that is like neither. Neurons multiply
their Fourier coefficients. Type a word and a position.
"""

import nengo

import nengo_lexicon as nl
from nengo_lexicon import gui
from nengo_lexicon.analysis.interventions import silence
from nengo_lexicon.networks import CircularConvolution, VectorState

lexicon = gui.open_lexicon()
dimensions = lexicon.dimensions
neurons = nl.PRECISE.neurons()


def ask(text):
    """Show the word and the position together."""
    name, place = gui.word_and_position(lexicon, text)
    a, b = lexicon.vector(name, "environment"), lexicon.position(place)
    return gui.Trial(
        f"{name}, bound to position {place}",
        reference=nl.algebra.bind(a, b),
        held={"word": a, "position": b},
        pointers=gui.pointers(lexicon, {place: lexicon.index(name)}),
    )


# Edit anything, and press play again.
model = nengo.Network(seed=0)
with model:
    word = VectorState(dimensions, n_neurons=50, label="word", **neurons)
    position = VectorState(dimensions, n_neurons=50, label="position", **neurons)
    binding = CircularConvolution(dimensions, n_neurons=80, label="binding", **neurons)
    nengo.Connection(word.output, binding.input_a)
    nengo.Connection(position.output, binding.input_b)
    silence(binding, share=0.0, recover=False)

    scene = gui.Scene(
        __doc__,
        ask,
        gui.examples(lexicon, "decode"),
        ports={"word": word.input, "position": position.input},
        readout=gui.Likeness(binding.output),
        stages={"word": word, "position": position, "binding": binding},
        rasters=["word", "position", "binding"],
    )
