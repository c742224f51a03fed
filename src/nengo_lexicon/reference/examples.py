"""Queries to show off a lexicon with."""

from typing import Any

import numpy as np

from nengo_lexicon.corpus.tokens import tokenize
from nengo_lexicon.reference.lexicon import Lexicon

#: Chosen for the default corpus.
_FAVOURITES: dict[str, list[tuple[Any, ...]]] = {
    "decode": [("luther", -1), ("united", 1), ("nuclear", 1)],
    "resonate": [("martin _ king",), ("_ president",), ("war _",)],
    "neighbors": [("army",), ("tax",), ("soviet",)],
}


def example_queries(lexicon: Lexicon) -> list[tuple[str, tuple[Any, ...]]]:
    """Three (method name, arguments) for each task: favourites, or else about frequent words."""
    rows = np.flatnonzero(lexicon.memory("order").any(axis=1))
    frequent = sorted(
        (lexicon.words[row] for row in rows[:500]), key=lexicon.settings.stop_words.__contains__
    )
    roles, has_order = lexicon.encoding.roles, lexicon.settings.order_encoding != "relation"
    spare: dict[str, list[tuple[Any, ...]]] = {
        "decode": [(word, -1 if has_order else roles[0]) for word in frequent],
        "resonate": [([word, "_"],) for word in frequent if has_order],
        "neighbors": [(word,) for word in frequent],
    }
    examples = []
    for task, favourites in _FAVOURITES.items():
        known = [
            query
            for query in favourites
            if has_order
            and all(
                (row := lexicon.find(w)) is not None and row in rows for w in tokenize(query[0])
            )
        ]
        examples += [(task, query) for query in [*known, *spare[task]][: len(favourites)]]
    return examples
