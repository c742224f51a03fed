"""A working memory that adds vectors up: type a few words.

Run with ``nengo networks/summation.py``. Set NENGO_LEXICON to a lexicon file to use your own.
"""

from nengo_lexicon.gui.script import Watched

model = Watched("summation", globals())
