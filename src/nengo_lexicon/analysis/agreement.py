"""How well the spiking answers agree with the reference's."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from nengo_lexicon.analysis.queries import Query
from nengo_lexicon.models import SpikingLexicon
from nengo_lexicon.reference.ranking import Matches
from nengo_lexicon.system import progress

TOP = 5
#: Cosines closer than this differ only by float32 rounding, and so are tied.
TIE = 1e-6
#: A word this close to the best cosine is nearly as good an answer.
NEAR = 0.005
#: How deep the reference's ranking is read to find the cosines of the spiking answers.
_DEPTH = 200


class Comparison(NamedTuple):
    """One query's two answers.

    Attributes
    ----------
    cosines : list of float
        The reference's score for each word of the spiking answer.
    """

    query: Query
    ideal: Matches
    spiking: Matches
    cosines: list[float]
    simulated_seconds: float
    wall_seconds: float

    @property
    def shortfall(self) -> float:
        """How far the spiking top word's cosine is below the best."""
        return self.ideal[0].score - self.cosines[0] if self.cosines else np.inf

    @property
    def overlap(self) -> float:
        """The share of the top five that the two have in common, ties included."""
        return sum(c >= self.ideal[-1].score - TIE for c in self.cosines) / len(self.ideal)


class Estimate(NamedTuple):
    """A mean with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


def proportion(hits: Sequence[Any]) -> Estimate:
    """The share of true values, with Wilson's interval."""
    test = stats.binomtest(int(np.sum(hits)), len(hits))
    return Estimate(float(test.statistic), *map(float, test.proportion_ci(method="wilson")))


def mean(values: Sequence[float]) -> Estimate:
    """The mean, with a bootstrap interval."""
    draws = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    return Estimate(float(np.mean(values)), *np.quantile(draws, [0.025, 0.975]).tolist())


def _mean_share(shares: Sequence[float]) -> Estimate:
    """As `mean`, but by Wilson's bound if all are equal, when a bootstrap claims certainty."""
    if len(set(shares)) > 1:
        return mean(shares)
    alike = proportion([True] * len(shares)).low
    return Estimate(shares[0], shares[0] * alike, 1 - (1 - shares[0]) * alike)


def compare(brain: SpikingLexicon, queries: Sequence[Query], **options: Any) -> list[Comparison]:
    """Answer each query both ways. `options` go to the spiking side only."""
    # All the spiking answers come first: BLAS threads left spinning would slow the simulator.
    answers = []
    for task, arguments in progress(queries, "Spiking", unit=" queries"):
        started = time.perf_counter()
        trace = brain.trace(task, *arguments, **options)
        answers.append((trace.matches(TOP), float(trace.t[-1]), time.perf_counter() - started))
    results = []
    for query, (spiking, *seconds) in zip(queries, answers, strict=True):
        ranking = getattr(brain.lexicon, query.task)(*query.arguments, top=_DEPTH)
        if not dict(ranking).keys() >= dict(spiking).keys():
            ranking = getattr(brain.lexicon, query.task)(*query.arguments, top=len(brain.lexicon))
        scores = dict(ranking)
        cosines = [scores.get(word, 0.0) for word, _ in spiking]
        results.append(Comparison(query, Matches(ranking[:TOP]), spiking, cosines, *seconds))
    return results


def summarize(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """Agreement over some queries. An exact tie counts as agreement."""
    errors = [
        match.score - cosine
        for c in comparisons
        for match, cosine in zip(c.spiking, c.cosines, strict=True)
    ]
    return {
        "queries": len(comparisons),
        "top_word": proportion([c.shortfall <= TIE for c in comparisons]),
        "near_best": proportion([c.shortfall <= NEAR for c in comparisons]),
        "top5_overlap": _mean_share([c.overlap for c in comparisons]),
        "score_rms": float(np.sqrt(np.mean(np.square(errors)))) if errors else None,
        # The median leaves out the first query, which builds the network.
        "real_time_factor": float(
            np.median([c.simulated_seconds / c.wall_seconds for c in comparisons])
        ),
    }
