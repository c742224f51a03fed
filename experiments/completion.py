"""Filling a blank in held-out sentences: the paper's resonance, `complete`, and exact counts.

One known word that is not on gensim's stop list is blanked in each sentence,
and the words on that list are left out of the answers.
"""

from collections import Counter, defaultdict

import numpy as np
from gensim.parsing.preprocessing import STOPWORDS

import nengo_lexicon as nl
from nengo_lexicon.analysis import plots
from nengo_lexicon.analysis.evaluation import blank_sentences, score_completions
from nengo_lexicon.harness.experiment import Experiment


def count_model(lexicon, sentences):
    """Naive Bayes on exact counts of the two words on each side, with no vectors."""
    counts, total = defaultdict(Counter), lexicon.counts.sum()
    for sentence in sentences:
        for k in 1, 2:
            for first, second in zip(sentence, sentence[k:], strict=False):
                counts[-k, first][second] += 1
                counts[k, second][first] += 1

    def answer(phrase):
        scores = np.log(lexicon.counts)
        for k, row in lexicon.cues(phrase).items():
            seen = {w: n for w, n in counts[k, lexicon.words[row]].items() if w in lexicon}
            rows = lexicon.rows(seen)
            expected = lexicon.counts[rows] * lexicon.counts[row] / total
            scores[rows] += np.log1p(np.array(list(seen.values())) / expected) * 0.7 / abs(k)
        return [(lexicon.words[row], 0) for row in np.argsort(-scores)[:400]]

    return answer


with Experiment(__file__, __doc__, sentences=1900, spiking=100) as run:
    training, held = run.held_out(run.args.sentences * 21 // 20)
    lexicon = run.train(training)
    items = blank_sentences(lexicon, held, STOPWORDS, run.args.seed)[: run.args.sentences]
    few = items[: run.args.spiking]
    with nl.SpikingLexicon(lexicon, run.args.seed) as brain:
        methods = {
            "resonate": (items, lambda phrase: lexicon.resonate(phrase, 400)),
            "complete": (items, lambda phrase: lexicon.complete(phrase, 10, STOPWORDS)),
            "exact counts": (items, count_model(lexicon, training)),
            "complete, first few": (few, lambda phrase: lexicon.complete(phrase, 10, STOPWORDS)),
            "the same in spikes": (few, lambda phrase: brain.complete(phrase, 10, STOPWORDS)),
        }
        scores = {
            name: score_completions(f, some, STOPWORDS)
            for name, (some, f) in methods.items()
            if some
        }
    rows = [
        {"method": name, "sentences": len(s.answers), "top-1": s.top1, "top-10": s.top10}
        for name, s in scores.items()
    ]
    if few:
        pairs = zip(
            scores["complete, first few"].answers, scores["the same in spikes"].answers, strict=True
        )
        rows[-1]["same top word"] = np.mean([a[:1] == b[:1] for a, b in pairs])
    run.table("completion", rows, {"items": items, **scores})
    with run.figure("completion", width=7) as (ax,):
        plots.plot_bars(rows, "method", ["top-1", "top-10"], ax).set(
            xlabel="share of blanks filled rightly"
        )
