"""The reader sees a sentence word by word. Its neurons expect the
next word, race to recognise the one that comes, and signal how
unexpected it was: the N400. Try a surprising ending, or a made-up
word. Double-click "reader" to see its circuit.
"""

from dataclasses import replace

import nengo

import nengo_lexicon as nl
from nengo_lexicon import gui
from nengo_lexicon.analysis.interventions import silence
from nengo_lexicon.models import Recognition

# With no lexicon file, three epochs train a predictor.
lexicon = gui.open_lexicon(epochs=3)
# Edit anything, and press play again.
settings = replace(nl.CORTICAL, per_sum=100, per_word=8)
examples = [
    "the president of the united states",
    "the president of the united farmers",
    "the army and the navy",
]

model = nengo.Network(seed=0)
with model:
    reader = Recognition(lexicon, settings)
    silence(reader.context, share=0.0, recover=False)
    # Name any of "frequency", "context" and "meaning".
    reader.cut()

    words = gui.Words(reader, soa=0.4)
    scene = gui.Scene(
        __doc__,
        words.plan,
        examples,
        ports={"word": reader.word, "clear": words.clear},
        readout=words,
        stages=reader.stages,
        rasters=["word", "expectation", "race", "error"],
    )
