"""The neurons, sizes and timing of the spiking models."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import nengo

from nengo_lexicon.errors import ParameterError, check_choice, check_integer
from nengo_lexicon.networks import design as designs
from nengo_lexicon.networks.design import Design
from nengo_lexicon.networks.neurons import KEYWORDS, NeuralNetwork, configured

#: The stages of all models. One that a model has several of is numbered: "word 0", "binding 2".
STAGES = (
    *("word", "recall", "memory", "position", "binding", "summation", "relay"),
    *("cleanup", "inhibition", "winner"),
    *("resonance", "decoding", "topic", "opposite", "sentence"),
    *("presence", "context", "meaning", "expectation", "race", "error"),
)


def stage_names(parameter: str, given: str | Iterable[str]) -> tuple[str, ...]:
    """One or several of `STAGES`, checked."""
    names = (given,) if isinstance(given, str) or not isinstance(given, Iterable) else (*given,)
    for name in names:
        check_choice(parameter, str(name).rstrip(" 0123456789"), STAGES)
    return names


def is_among(stage: str, names: Iterable[str]) -> bool:
    """Whether `names` hold `stage`, with or without its number."""
    return not {stage, stage.split()[0]}.isdisjoint(names)


@dataclass(frozen=True)
class SpikingSettings:
    """Neurons, their counts, and durations.

    Attributes
    ----------
    per_dimension : int
        Neurons for each dimension of an environmental, position or memory vector.
    per_square : int
        Neurons for each squaring population of a convolution, which has three to a dimension.
    per_sum : int
        Neurons for each dimension of the working memory.
    per_word : int
        Clean-up neurons for each word.
    answer_time : float
        Seconds from the start of a decoding to its answer. A phrase's answer comes three
        quarters of it after the last word, and neighbours take twice as long.
    lexical_access : bool
        Decoding starts from the word's environmental vector, and neurons recall its memory.
    per_relay : int
        Neurons for each dimension of a relay before the clean-up, whose neurons then listen
        only to these. With 0 there is none.
    per_winner : int
        Winner-take-all neurons for each word, in a model that has an `output`.
    word_time, word_gap : float
        Seconds for which each word of a phrase is shown, and between two words. Its position
        lasts half the gap longer on each side, so that no word is bound to another's position.
    neuron_type, max_rates, intercepts, noise, synapse : optional
        As in Nengo; `noise` may be a number, the spread of the current in a step of 1 ms. Those
        that are None come from `nengo.Config`, and otherwise from the design.
    ideal : tuple of str
        `STAGES` in which exact arithmetic stands in for the neurons.
    design : Design
        How the populations are tuned and wired.
    """

    per_dimension: int = 50
    per_square: int = 80
    per_sum: int = 120
    per_word: int = 8
    answer_time: float = 0.2
    lexical_access: bool = False
    per_relay: int = 0
    per_winner: int = 4
    word_time: float = 0.07
    word_gap: float = 0.03
    neuron_type: nengo.neurons.NeuronType | None = None
    max_rates: nengo.dists.Distribution | None = None
    intercepts: nengo.dists.Distribution | None = None
    noise: nengo.Process | float | None = None
    synapse: nengo.synapses.Synapse | float | None = None
    ideal: tuple[str, ...] = ()
    design: Design = designs.PRECISE

    def __post_init__(self) -> None:
        for name in "per_dimension", "per_square", "per_sum":
            check_integer(name, getattr(self, name), 2)
        for name in "per_word", "per_winner":
            check_integer(name, getattr(self, name), 1)
        check_integer("per_relay", self.per_relay, 2 if self.per_relay else 0)
        for name, low in ("answer_time", 0.01), ("word_time", 0.01), ("word_gap", 0):
            if not low <= (value := getattr(self, name)) <= 10:
                raise ParameterError(f"{name} must be from {low} to 10 s, not {value}")
        object.__setattr__(self, "ideal", stage_names("ideal", self.ideal))
        if "inhibition" in self.ideal:
            raise ParameterError('the inhibition is made ideal as part of "cleanup"')

    def neurons(self) -> dict[str, Any]:
        """The keywords that give any of `nl.networks` these neurons."""
        return {name: getattr(self, name) for name in KEYWORDS}

    def resolved(self, **changes: Any) -> "SpikingSettings":
        """With `changes`, and with what `nengo.Config` now holds for the fields left None."""
        if unknown := changes.keys() - vars(self).keys():
            check_choice("a setting", min(unknown), vars(self))
        settings = replace(self, **changes)
        found = {n: value for n, value in configured().items() if getattr(settings, n) is None}
        settings = replace(settings, **found)
        # Refuses now what the first query would.
        NeuralNetwork(add_to_container=False, **settings.neurons()).neurons.response  # noqa: B018
        return settings


#: Fast, noiseless neurons that copy the algebra as closely as possible.
PRECISE = SpikingSettings()
#: Slow, noisy neurons, all different, with a cortical neuron's number of synapses.
CORTICAL = SpikingSettings(
    per_dimension=40,
    per_square=80,
    per_sum=100,
    answer_time=0.3,
    per_relay=8,
    word_time=0.045,
    word_gap=0.015,
    max_rates=nengo.dists.Uniform(50, 100),
    noise=1.5,
    design=designs.CORTICAL,
)
NAMED = {"precise": PRECISE, "cortical": CORTICAL}
