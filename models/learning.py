"""Learning starts from empty synapses, and teaches each sentence
once, to the neurons and to the reference. It knows only these words:
the, a, dog, cat, mouse, bird, cheese, bone, worm, chased, ate, saw
and found. A reset makes both forget.
"""

import nengo

import nengo_lexicon as nl
from nengo_lexicon import gui
from nengo_lexicon.analysis.interventions import silence
from nengo_lexicon.models import Learning
from nengo_lexicon.reference.memory import Encoder

words = "the a dog cat mouse bird cheese bone worm chased ate saw found"
examples = [
    "the dog chased the cat",
    "the cat chased a mouse",
    "a mouse ate the cheese",
    "the bird found a worm",
]
# Only this lexicon's random vectors are used.
lexicon = nl.train([words.split()], dimensions=256, window=2, min_count=1)
is_content = lexicon.settings.is_content(lexicon)
encoder = Encoder(lexicon.encoding, lexicon.environment, is_content)
# Edit anything, and press play again.
settings = nl.SpikingSettings(per_dimension=24, per_square=36, per_sum=60)

model = nengo.Network(seed=0)
with model:
    learning = Learning(encoder, settings)
    silence(learning.order, share=0.0, recover=False)

    lessons = gui.Lessons(learning, lexicon)
    scene = gui.Scene(
        __doc__,
        lambda text: lessons.plan(gui.words_of(lexicon, text, 2, 9)),
        examples,
        ports=learning.ports,
        readout=lessons,
        stages={part.label: part for part in learning.networks},
        rasters=["binding", "order sum", "order vector", "order memory"],
    )
