"""Completion for a model that runs on from one phrase to the next."""

from typing import Any

import nengo

from nengo_lexicon.models import Completion
from nengo_lexicon.networks import Summation


class ClearableCompletion(Completion):
    """A `Completion` with one more port, "clear", which empties its working memories."""

    def _sum(self, source: nengo.Node, length: float = 1.0, *_: Any, **__: Any) -> Summation:
        if "clear" not in self.ports:
            self.ports["clear"] = nengo.Node(size_in=1, label="clear")
        summation = super()._sum(source, length, clearable=True)
        nengo.Connection(self.ports["clear"], summation.clear, synapse=None)
        return summation
