"""Decoding, from lexical access on: type a word and a position, such as "luther -1".

Run with ``nengo models/decoding.py``. Set NENGO_LEXICON to a lexicon file to use your own.
"""

from nengo_lexicon.gui.script import Watched

model = Watched("decoding", globals())
