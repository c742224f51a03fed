"""How a predictor learns: the definition of one step, which the trainer is tested against.

Each word of the text is predicted twice: from the words before it, and from those on both
sides. Each time it competes with a sample of rivals, in place of the whole vocabulary
(sampled softmax), and every vector moves against the gradient of its surprisal (AdaGrad).

The constants were chosen on a validation split of the default corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nengo_lexicon.algebra import Array, bind, length, unbind
from nengo_lexicon.corpus.marks import END
from nengo_lexicon.reference.predictor import Predictor


class Rate(NamedTuple):
    """AdaGrad: a vector moves by ``size * gradient / sqrt(prior + its squared gradients)``."""

    size: float
    prior: float


#: The prior, some twenty occurrences' worth, keeps a rare word from fitting its few uses.
VECTORS = Rate(4.5, 1200.0)
#: Every token moves the positions and soon outweighs any prior. A size of 0.4 is worse.
POSITIONS = Rate(0.1, 1.0)
RATES = {"words": VECTORS, "memory": VECTORS, "decay": POSITIONS, "following": POSITIONS}
RATES["rest"] = Rate(0.3, 1.0)  # In nats. It starts at the log frequency, and has not far to go.
#: The longest Fourier coefficients. The decay's limit halves any trace within 14 words.
LONGEST = {"decay": 0.95, "following": 2.0}
#: The weights of the two predictions. More on the second helps completion, and costs perplexity.
SIDES = (1.0, 1.3)


class Piece(NamedTuple):
    """A run of text, and what was drawn at random for it.

    Attributes
    ----------
    tokens : (n,) int32
        Rows, `UNKNOWN`, and `END` after each sentence.
    rivals : (k,) int32
        Distinct rows in rising order, after any `UNKNOWN` that fills the array.
    filters : (n, 2) int32
        For each prediction, a row of `Rule.filters`.
    """

    tokens: Array
    rivals: Array
    filters: Array


@dataclass(frozen=True)
class Rule:
    """The learning rule.

    Attributes
    ----------
    chances : (words,)
        The probability that a word is among a piece's rivals.
    filters : (filters, W)
        Dropout: binding a probe with one of these removes some of its Fourier coefficients.
    shrinkage : float
        Weight decay: at full pace, the word and memory vectors that a step uses lose this share.
    """

    chances: Array
    filters: Array
    shrinkage: float

    def step(
        self, old: Predictor, squares: dict[str, Array], pieces: Sequence[Piece], pace: float
    ) -> Predictor:
        """The predictor after one step, whose `pace` scales `RATES`.

        `squares` has each vector's sum of squared gradients, and is added to.
        """
        gradients = [self.gradients(old, piece) for piece in pieces]
        cues = np.isin(range(len(old.rest)), [piece.tokens for piece in pieces])
        rivals = np.isin(range(len(old.rest)), [piece.rivals for piece in pieces])
        new, used = {}, {"words": cues[:, None], "memory": (cues | rivals)[:, None]}
        for name, rate in RATES.items():
            gradient = np.sum([each[name] for each in gradients], axis=0)
            squared = gradient**2 if name == "rest" else length(gradient)[..., None] ** 2
            squares[name] = squares.get(name, rate.prior) + squared
            kept = getattr(old, name) * (1 - pace * self.shrinkage * used.get(name, 0))
            new[name] = kept - pace * rate.size * gradient / np.sqrt(squares[name])
        for name, longest in LONGEST.items():
            spectrum = np.fft.rfft(new[name])
            new[name] = np.fft.irfft(spectrum / np.maximum(1, abs(spectrum) / longest))
        return replace(old, **new)

    def gradients(self, predictor: Predictor, piece: Piece) -> dict[str, Array]:
        """The gradient of the piece's weighted surprisal, in nats, for each learned array."""
        total = {name: np.zeros(getattr(predictor, name).shape) for name in RATES}
        for place in np.flatnonzero(piece.tokens >= 0).tolist():
            word = piece.tokens[place]
            rows = [word, *(row for row in piece.rivals if row >= 0 and row != word)]
            for side, reach in enumerate([0, len(predictor.following)]):
                cues = _cues(piece.tokens, place, reach)
                dropout = self.filters[piece.filters[place, side]]
                probe = bind(dropout, predictor.probe(cues))
                odds = np.exp(predictor.scores(probe)[rows]) / self.chances[rows]
                error = SIDES[side] * (odds / odds.sum() - np.equal(rows, word))
                total["rest"][rows] += error
                total["memory"][rows] += np.outer(error, probe)
                miss = unbind(error @ predictor.memory[rows], dropout)
                for k, row in cues.items():
                    total["words"][row] += unbind(miss, predictor.position(k))
                    wanted = unbind(miss, predictor.words[row])
                    if k > 0:
                        total["following"][k - 1] += wanted
                    elif k < -1:  # The derivative of a power of the decay.
                        total["decay"] += (-k - 1) * unbind(wanted, predictor.position(k + 1))
        return total


def _cues(tokens: Array, place: int, reach: int) -> dict[int, int]:
    """The known words of the sentence around `place`: all before it, and up to `reach` after."""
    sentence = np.cumsum(tokens == END)
    near = np.flatnonzero((sentence == sentence[place]) & (tokens >= 0)).tolist()
    return {i - place: tokens[i] for i in near if i != place and i <= place + reach}
