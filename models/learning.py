"""Learning a six-sentence lesson in synapses: type a sentence made of its words.

Run with ``nengo models/learning.py``.
"""

from nengo_lexicon.gui.script import Watched

model = Watched("learning", globals())
