"""Sentence meaning: type a subject, a verb and an object.

Run with ``nengo models/sentences.py``. Set NENGO_LEXICON to a lexicon file to use your own.
"""

from nengo_lexicon.gui.script import Watched

model = Watched("sentences", globals())
