"""Completion for a model that runs on from one phrase to the next."""

from typing import Any

import nengo

from nengo_lexicon.algebra import Array
from nengo_lexicon.gui.queries import pointers
from nengo_lexicon.models import Completion
from nengo_lexicon.networks import Summation
from nengo_lexicon.reference.ranking import Matches


class ClearableCompletion(Completion):
    """A `Completion` with one more port, "clear", which empties its working memories."""

    def _sum(self, source: nengo.Node, length: float = 1.0, *_: Any, **__: Any) -> Summation:
        if "clear" not in self.ports:
            self.ports["clear"] = nengo.Node(size_in=1, label="clear")
        summation = super()._sum(source, length, clearable=True)
        nengo.Connection(self.ports["clear"], summation.clear, synapse=None)
        return summation

    def pointers(self, phrase: str, answer: Matches) -> dict[str, Array]:
        """The vectors that the stages carry for `phrase`, by name."""
        lexicon, cues = self.lexicon, self.lexicon.cues(phrase)
        named = pointers(lexicon, cues, answer, lexicon.predictor)
        for offset, row in () if lexicon.predictor else cues.items():
            named[f"cues of {lexicon.words[row]}"] = lexicon.completer.cues(row).ravel()
            named[f"opposite of {offset}"] = lexicon.completer.roles(offset)[1]
        return named
