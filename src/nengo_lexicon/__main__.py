"""``python -m nengo_lexicon``."""

from nengo_lexicon.cli import main

main()
