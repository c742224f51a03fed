"""Resonance: type a phrase with a blank, such as "martin _ king".

Run with ``nengo models/resonance.py``. Set NENGO_LEXICON to a lexicon file to use your own.
"""

from nengo_lexicon.gui.script import Watched

model = Watched("resonance", globals())
