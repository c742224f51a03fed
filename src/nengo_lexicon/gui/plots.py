"""Nengo GUI's plots of an ensemble, for one that is a bank of many populations.

Each has the name of the plot that it stands in for, which is what a saved layout calls it.
"""

import functools
import struct
import time
from importlib import resources
from typing import Any

import nengo
import numpy as np
from nengo_gui import components
from scipy import sparse

from nengo_lexicon.algebra import Array
from nengo_lexicon.models.recorder import sample
from nengo_lexicon.networks import Bank
from nengo_lexicon.networks.bank import transform
from nengo_lexicon.networks.neurons import Populations

#: A Value plot of more dimensions than this would stall the browser. It shows the first few.
MOST_LINES, _FIRST_LINES = 64, 4
#: The most neurons that a raster or a firing pattern shows.
_SAMPLE = 400
#: Steps between choices of the word neurons to show, and how much of their count then carries over.
_CHOOSING, _CARRIED = 25, 0.6
#: Seconds between a component's messages. Each costs the browser time that the simulator needs.
IDLE = 0.06


@functools.cache
def page_script() -> str:
    """``page.js``, in ASCII, since the GUI's page declares no encoding."""
    text = (resources.files(__package__) / "page.js").read_text("utf-8")
    return text.encode("ascii", "backslashreplace").decode()


def enhanced(method: str, javascript: str) -> str:
    """A component's `javascript`, with its result handed to a function of ``page.js``."""
    return f"{page_script()}\nLexicon.{method}({javascript.rstrip(';')});"


def bank_of(ensemble: Populations, model: nengo.Network) -> Bank:
    """The bank in `model` that holds `ensemble`."""
    return next(part for part in (model, *model.all_networks) if ensemble in part.ensembles)


class Value(components.Value):
    """What the first few populations or dimensions give, and the largest of all."""

    output: Any

    @staticmethod
    def suits(obj: Any) -> bool:
        output = components.value.Value.default_output(obj)
        return (
            isinstance(obj, Populations)
            or (obj if output is None else output).size_out > MOST_LINES
        )

    def attach(self, page: Any, config: Any, uid: str) -> None:
        super().attach(page, config, uid)
        self._weights, self._size, kind = None, self.output.size_out, "dimension"
        if isinstance(self.obj, Populations):
            bank = bank_of(self.obj, page.model)
            self.output, self._size, kind = self.obj.neurons, bank.n_populations, "population"
            self._weights = bank.readout()
        first = [f"{kind} {i}" for i in range(min(self._size, _FIRST_LINES))]
        labels = first + [f"largest of {self._size:,}"] * (self._size > _FIRST_LINES)
        self.n_lines, self.struct = len(labels), struct.Struct(f"<{1 + len(labels)}f")
        if not config.legend_labels:
            config.legend_labels, config.show_legend = labels, True
            if self._weights is not None:
                rates = (
                    bank.tuning.rates(np.ones(1), slice(1)).ravel() * self.obj.neuron_type.amplitude
                )
                full = (self._weights.init[0, : len(rates)] @ rates)[0]
                limit = float(f"{abs(full) or 1:.2g}")  # The value at the end of the range.
                config.min_value, config.max_value = -limit, limit

    def add_nengo_objects(self, page: Any) -> None:
        with page.model:
            self.node = nengo.Node(self.gather_data, size_in=self._size)
            synapse = page.config[self].synapse
            self.conn = nengo.Connection(self.output, self.node, synapse, transform=self._weights)

    def gather_data(self, t: float, x: Array) -> None:
        super().gather_data(t, [*x[:_FIRST_LINES], x.max()][: self.n_lines])


class Raster(components.Raster):
    """A sample of the neurons, sent in batches.

    Where each population detects one word, a sample would be silent. The rows then go to the
    populations that fire most: to one neuron of each, or to all if they are the slow cortical ones.
    """

    label: str
    chosen: Any
    config_defaults = components.Raster.config_defaults | {"n_neurons": 20}

    @staticmethod
    def suits(obj: Any) -> bool:
        return isinstance(obj, Populations)

    def __init__(self, obj: Populations) -> None:
        super().__init__(obj)
        self.ensemble, self.max_neurons = obj, min(obj.n_neurons, _SAMPLE)

    def attach(self, page: Any, config: Any, uid: str) -> None:
        super().attach(page, config, uid)
        bank = bank_of(self.ensemble, page.model)
        self._follows = not _is_mirrored(bank) and bank.n_populations > 1
        count, each = bank.alive.shape
        rows = sparse.eye_array(count * each, format="csr")[sample(count * each, _SAMPLE)]
        if self._follows:
            heard = np.ones((1, each)) if bank.tuning.neurons.design.varied else np.eye(1, each)
            rows = sparse.kron(sparse.eye_array(count), sparse.csr_array(heard), format="csr")
        self._rows, self._counts = transform(rows), np.zeros(rows.shape[0], np.float32)
        self.max_neurons = min(self.max_neurons, rows.shape[0])
        config.n_neurons = min(config.n_neurons, self.max_neurons)
        self.label = self.title(self.label)

    def title(self, label: str) -> str:
        """The heading, given the ensemble's label."""
        return f"{label} (most active)" if self._follows else label

    def add_nengo_objects(self, page: Any) -> None:
        self._steps = 0
        self.data.clear()
        with page.model:
            self.node = nengo.Node(self.gather_data, size_in=len(self._counts))
            if self.neuron_type.spiking:
                self.conn = nengo.Connection(self.obj, self.node, None, transform=self._rows)

    def gather_data(self, t: float, x: Array) -> None:
        if self.chosen is None:
            self.compute_chosen_neurons()
        if self._follows:
            self._counts += x
            self._steps += 1
            if self._steps % _CHOOSING == 0:
                self._follow()
        rows = x[self.chosen].nonzero()[0].tolist()
        self.data.append([t, len(rows), *rows])

    def _follow(self) -> None:
        """Those that are still among the most active keep their rows."""
        chosen = self.chosen.copy()
        best = np.argpartition(-self._counts, len(chosen) - 1)[: len(chosen)]
        chosen[~np.isin(chosen, best)] = np.setdiff1d(best, chosen)
        self.chosen = chosen
        self._counts *= _CARRIED
        self._counts[self._counts < 1] = 0

    def update_client(self, client: Any) -> None:
        steps = [self.data.popleft() for _ in range(len(self.data))]
        if steps and self.page.sim is not None:
            client.write_binary(np.array([x for step in steps for x in step], "<f4").tobytes())
        time.sleep(IDLE)

    def javascript(self) -> str:
        return enhanced("raster", super().javascript())


class SpikeGrid(components.SpikeGrid):
    """The firing pattern of a sample."""

    suits = staticmethod(Raster.suits)

    def __init__(self, obj: Populations, n_neurons: int = _SAMPLE) -> None:
        super().__init__(obj, min(n_neurons, obj.n_neurons))

    def attach(self, page: Any, config: Any, uid: str) -> None:
        super().attach(page, config, uid)
        self.label += f" ({self.n_neurons:,} of {self.max_neurons:,})"

    def add_nengo_objects(self, page: Any) -> None:
        with page.model:
            self.node = nengo.Node(self.gather_data, size_in=self.n_neurons)
            shown = self.obj.neurons[sample(self.max_neurons, self.n_neurons)]
            self.conn = nengo.Connection(shown, self.node, synapse=0.01)


def _is_mirrored(bank: Bank) -> bool:
    return bool((bank.tuning.encoders < 0).any())
