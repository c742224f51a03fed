from collections import Counter, defaultdict

import nengo
import numpy as np
import pytest

import nengo_lexicon as nl
from nengo_lexicon.analysis.accuracy import Questions, kind_of
from nengo_lexicon.analysis.anatomy import count_synapses
from nengo_lexicon.analysis.interventions import silence


@pytest.fixture(scope="module")
def text(speeches):
    return speeches[:500]


@pytest.fixture(scope="module")
def trained(text):
    return nl.train(text, 64)


def test_decodings_are_all_those_that_the_rule_gives(text, trained):
    beside = defaultdict(Counter)
    for sentence in text:
        for a, b in zip(sentence, sentence[1:], strict=False):  # noqa: RUF007
            beside[a, 1][b] += 1
            beside[b, -1][a] += 1
    totals, expected = Counter(word for sentence in text for word in sentence), {}
    for (word, offset), seen in beside.items():
        (answer, best), (_, second) = [*seen.most_common(2), ("", 0)][:2]
        if best >= 3 and 4 * best >= totals[word] and best >= 2 * second:
            expected[word, offset] = answer
    items = Questions(trained, text).decodings(10**6)
    assert {item.query.arguments: item.answer for item in items} == expected
    assert len(expected) > 50


def test_resonances_are_all_those_that_the_rule_gives(text, trained):
    expected = Counter()
    for sentence in text:
        padded = [None] * 6 + [w if w in trained.words else None for w in sentence] + [None] * 6
        for i, word in enumerate(padded[6:-6]):
            phrase = (*padded[i : i + 6], "_", *padded[i + 7 : i + 13])
            if word and trained.counts[trained.index(word)] <= 20 and phrase.count(None) <= 8:
                expected[phrase, word] += 1
    items = Questions(trained, text).resonances(10**6)
    assert Counter((tuple(item.query.arguments[0]), item.answer) for item in items) == expected


def test_kinds_of_error(text, trained):
    (item,) = Questions(trained, text).resonances(1)
    ranked = [
        w for w, _ in trained.neighbors(item.answer, "meaning", 999) if w not in item.misplaced
    ]
    cue = next(word for word in item.query.arguments[0] if word not in (None, "_", item.answer))
    kinds = [kind_of(trained, item, w) for w in (item.answer, None, cue, ranked[0], ranked[-1])]
    assert kinds == ["right", "omission", "positional", "semantic", "unrelated"]


def test_silenced_neurons_make_no_synapses():
    model = nl.models.Neighbors(nl.train(["a b c a b c"], 7), settings=nl.CORTICAL, output=False)
    silence(model.stages["relay"], 1)
    assert set(count_synapses(model)["cleanup"]) == {model.stages["inhibition"].n_neurons}


@pytest.mark.parametrize("settings", [nl.PRECISE, nl.CORTICAL])
def test_synapses_against_multiplied_weights(settings):
    model = nl.models.Resonance(nl.train(["a b c a b c"], 7), settings=settings)

    def weights(target, source):
        """The sizes of the weights from `source` to `target`, summed over all paths."""
        total = np.zeros((target.size_in, source.size_out))
        for link in (c for c in model.all_connections if c.post_obj == target):
            matrix = getattr(link.transform, "init", 1)
            matrix = matrix.toarray() if hasattr(matrix, "toarray") else np.abs(matrix) + 1
            if np.ndim(matrix) < 2:
                matrix = np.eye(link.size_out)
            if link.pre_obj == source:
                total += np.abs(matrix)
            elif isinstance(link.pre_obj, nengo.Node):
                total += np.abs(matrix) @ weights(link.pre_obj, source)
        return total

    for name, counts in count_synapses(model).items():
        expected = [
            sum((weights(post.neurons, pre.neurons) > 0).sum(axis=1) for pre in model.all_ensembles)
            for post in model.stages[name].all_ensembles
        ]
        assert counts.tolist() == np.concatenate(expected).tolist(), name
