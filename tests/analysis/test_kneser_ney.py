from collections import Counter

import numpy as np
import pytest

from nengo_lexicon.analysis.kneser_ney import kneser_ney


def textbook(words, training, order):
    """Chen and Goodman's recursion, on tuples of words."""
    seen = Counter(
        padded[max(0, end - n) : end]
        for padded in (("<s>", *(w if w in words else "?" for w in s)) for s in training)
        for end in range(2, len(padded) + 1)
        for n in range(1, min(order, end) + 1)
        if padded[end - 1] != "?"
    )
    counts = Counter(gram[1:] for gram in seen if gram[1:])
    counts.update({gram: n for gram, n in seen.items() if len(gram) == order or gram[0] == "<s>"})
    of_counts = Counter((len(gram), n) for gram, n in counts.items())

    def discount(gram):
        k, n = min(counts[gram], 3), [of_counts[len(gram), i] for i in range(5)]
        return k and k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]

    def chance(gram):
        lower = chance(gram[1:]) if gram[1:] else 1 / len(words)
        others = [(*gram[:-1], word) for word in words]
        total = sum(counts[other] for other in others)
        freed = sum(map(discount, others))
        return (counts[gram] - discount(gram) + freed * lower) / total if total else lower

    return chance


@pytest.mark.parametrize("order", [2, 3, 5])
def test_it_is_the_textbooks_model(order, speeches):
    training, test = speeches[:1500], [speeches[1500][:15], speeches[7][:15]]
    words = {word for sentence in training for word in sentence} - {"of", *speeches[7][2:3]}
    chance, expected = textbook(words, training, order), []
    for sentence in test:
        padded = ("<s>", *(word if word in words else "?" for word in sentence))
        for end, word in enumerate(sentence, 2):
            expected.append(chance(padded[:end][-order:]) if word in words else np.nan)
    assert 0 < np.isnan(expected).sum() < len(expected) / 2
    bits = kneser_ney(sorted(words), training, test, order)
    assert 2**-bits == pytest.approx(expected, nan_ok=True)


def test_its_probabilities_add_up_to_one(harbour):
    words = sorted({word for sentence in harbour for word in sentence})
    for before in [], ["the", "grey"], ["zzz", "the"]:
        bits = kneser_ney(words, harbour, [[*before, word] for word in words], 4)
        assert np.sum(2 ** -bits[len(before) :: len(before) + 1]) == pytest.approx(1)
