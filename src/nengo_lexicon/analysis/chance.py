"""Which matches could be luck: among many words, some unrelated one always scores fairly well."""

import math
from statistics import NormalDist

import numpy as np

from nengo_lexicon.analysis.queries import Query
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.reference.phrases import Phrase
from nengo_lexicon.reference.ranking import Matches

#: The share of queries in which an unrelated word passes the chance level. The usual estimate,
#: √(2 ln V / D), is passed in about one in ten, too often for an unmarked word to be trusted.
FALSE_ALARMS = 0.01


def best_random_cosine(words: int, dimensions: int) -> float:
    """The cosine that the best of `words` random vectors passes in `FALSE_ALARMS` of queries."""
    if dimensions < 3:
        return 1.0
    # Wallace's approximation to the tail of Student's t, as a cosine. It spares loading SciPy.
    z, freedom = -NormalDist().inv_cdf(FALSE_ALARMS / words), dimensions - 1
    return math.sqrt(-math.expm1(-((z * (8 * freedom + 3) / (8 * freedom + 1)) ** 2) / freedom))


def chance_level(lexicon: Lexicon, task: str, space: str = "combined") -> float:
    """The cosine up to which a match of "decode", "resonate" or "neighbors" could be luck."""
    width = lexicon.memory(space).shape[1] if task == "neighbors" else lexicon.dimensions
    return best_random_cosine(len(lexicon), width)


def mark_chance(
    lexicon: Lexicon, query: Query, matches: Matches, space: str = "combined"
) -> Matches:
    """The `matches` that answer `query`, with those at chance level marked.

    A completion's score is no cosine. It is at chance level if the phrase makes its word no
    likelier than it is anywhere in the corpus.
    """
    if query.task == "complete":
        lifts = _lifts(lexicon, query.arguments[0])
        return matches.marked(word for word, _ in matches if lifts[lexicon.index(word)] <= 1)
    level = chance_level(lexicon, query.task, space)
    return matches.marked(word for word, score in matches if score <= level)


def explain_chance(lexicon: Lexicon, task: str, space: str = "combined") -> str:
    """What the mark means, in a line."""
    if task == "complete":
        return "chance: the phrase makes this word no likelier than it is anywhere in the corpus"
    return (
        f"chance: a score of {chance_level(lexicon, task, space):.3f} or less, which an "
        f"unrelated word can reach by luck among {len(lexicon):,} words"
    )


def _lifts(lexicon: Lexicon, phrase: Phrase) -> np.ndarray:
    """Each word's probability in the blank, divided by its share of the known tokens."""
    cues, predictor = lexicon.cues(phrase), lexicon.predictor
    log_odds = predictor.scores if predictor else lexicon.completer.log_odds
    scores = log_odds((predictor or lexicon.completer).probe(cues))
    odds = np.exp(scores - scores.max())
    return odds / odds.sum() / (lexicon.counts / lexicon.counts.sum())
