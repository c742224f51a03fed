"""Decoding asks which word stands at a position around another:
"luther -1" is the word before luther, and a word alone asks what
follows it. Neurons unbind the position from the word's memory, and
clean the result up against every word.
"""

from dataclasses import replace

import nengo

import nengo_lexicon as nl
from nengo_lexicon import gui
from nengo_lexicon.analysis.interventions import silence
from nengo_lexicon.models import Decoding, stimuli

lexicon = gui.open_lexicon()
# Edit anything, and press play again.
settings = replace(nl.PRECISE, per_square=80, per_word=8)
# With True, neurons also recall the memory from the word.
settings = replace(settings, lexical_access=False)


def ask(text):
    """Show the word and the position together."""
    word, position = gui.word_and_position(lexicon, text)
    ((_, shown),) = stimuli.decoding(lexicon, word, position, "order", settings)
    answer = lexicon.decode(word, position)
    return gui.Trial(
        f"{word} {position}",
        reference=answer,
        held=shown,
        pointers=gui.pointers(lexicon, {position: lexicon.index(word)}, answer),
    )


model = nengo.Network(seed=0)
with model:
    decoding = Decoding(lexicon, settings=settings, output=False)
    silence(decoding.binding, share=0.0, recover=False)

    scene = gui.Scene(
        __doc__,
        ask,
        gui.examples(lexicon, "decode"),
        ports=decoding.ports,
        readout=gui.Ranking(decoding.cleanup, lexicon.words),
        stages=decoding.stages,
        rasters=["memory", "position", "binding", "cleanup"],
    )
