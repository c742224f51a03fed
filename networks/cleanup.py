"""A clean-up over the whole vocabulary: type a few words to blend with noise.

Run with ``nengo networks/cleanup.py``. Set NENGO_LEXICON to a lexicon file to use your own.
"""

from nengo_lexicon.gui.script import Watched

model = Watched("cleanup", globals())
