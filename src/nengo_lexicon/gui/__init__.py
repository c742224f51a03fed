"""Displays and layouts for Nengo GUI. The top-level scripts call `script`."""

SCENES = ("resonance", "decoding", "learning", "sentences", "binding", "summation", "cleanup")

#: Environment variables: the lexicon file that a script opens, and "nengo" for `nengo.Simulator`.
LEXICON_VARIABLE = "NENGO_LEXICON"
SIMULATOR_VARIABLE = "NENGO_LEXICON_SIMULATOR"
