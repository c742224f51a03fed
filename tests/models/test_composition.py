import numpy as np
import pytest

import nengo_lexicon as nl
from nengo_lexicon.algebra import cosine

STORE = [
    f"{verb}(subj {s}(det the), obl {o}(det the, case {case}))"
    for verb in ("runs", "waits")
    for s, o in (("dog", "baker"), ("baker", "dog"))
    for case in ("beside", "beyond")
]


@pytest.mark.parametrize(("settings", "least"), [(nl.PRECISE, 0.99), (nl.CORTICAL, 0.9)])
def test_neurons_compose_the_weighted_vector(lexicon, settings, least):
    plain = nl.TreeEncoder(lexicon, 128, weighted=False)
    with nl.SpikingSentences(lexicon, STORE, 128, settings=settings) as brain:
        for place in 0, 3:
            query = nl.Tree.parse(STORE[place].replace("the", "a"))
            trace = brain.trace(query)
            assert np.argmax(trace.scores()) == place
            made = trace.mean(trace.probe)
            assert cosine(made, brain.stored[place]) > least
            assert cosine(made, plain.encode(query)) < 0.8


def test_the_limit_counts_content_words(lexicon):
    phrases = ["obl dog(det the, case near, adj old)", "subj cat(det a)", "obj bread(det some)"]
    seven = f"sells(aux will, adv now, iobj baker, {', '.join(phrases)})"
    with nl.SpikingSentences(lexicon, [*STORE, seven], 32) as brain:
        assert brain.most_similar(seven)[0].word == str(nl.Tree.parse(seven))
        with pytest.raises(nl.LexiconError, match="7 content words, not 8"):
            brain.most_similar(seven.replace("aux", "adv"))
