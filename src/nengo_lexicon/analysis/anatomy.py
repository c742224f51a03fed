"""What a neuroscientist would count in a model: synapses, firing rates and their irregularity."""

from collections import defaultdict
from typing import Any

import nengo
import numpy as np
from scipy import sparse

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import ParameterError
from nengo_lexicon.networks import Bank

#: A spike train's irregularity is measured if it has this many intervals.
_LEAST_INTERVALS = 5


def count_synapses(model: Any) -> dict[str, Array]:
    """For each stage of a model, how many synapses (neurons,) each of its neurons receives.

    Factored weights are multiplied out: there is a synapse from every neuron from which a
    path of non-zero weights leads through pass-through Nodes, and a dense matrix counts as
    full. What comes from outside the model, such as the stimulus, is not counted.
    """
    if model.settings.ideal:
        raise ParameterError("an ideal stage has no synapses to count")
    banks = [part for part in model.all_networks if isinstance(part, Bank) and part.ensembles]
    sizes = np.concatenate([bank.alive.sum(axis=1) for bank in banks]).astype(float)
    starts = np.cumsum([0, *(bank.n_populations for bank in banks)])
    first = {bank.ensemble.neurons: start for bank, start in zip(banks, starts, strict=False)}
    into = defaultdict(list)
    for connection in model.all_connections:
        into[connection.post_obj].append(connection)

    def sources(target: Any) -> Any:
        """Which populations reach each element of `target`: (elements, all populations).

        Those that reach every element alike are in an extra last row, to save memory.
        """
        reached = sparse.csr_array((target.size_in + 1, len(sizes)), dtype=bool)
        for link in into[target]:
            if link.pre_obj in first:  # A bank's output has an element for each population.
                own = np.arange(target.size_in)
                reached += _marked(own, first[link.pre_obj] + own, reached.shape)
            elif link.pre_obj.size_in:
                reached += _pattern(link) @ sources(link.pre_obj)
        return reached

    counts = {}
    for bank in banks:
        reached = sources(bank.ensemble.neurons)
        common = reached[[-1]].toarray().ravel()
        counts[bank] = (reached[:-1] @ (sizes * ~common) + sizes @ common).astype(int)
    parts = {name: [stage, *stage.all_networks] for name, stage in model.stages.items()}
    found = {name: [counts[p] for p in some if p in counts] for name, some in parts.items()}
    return {name: np.concatenate(some) for name, some in found.items() if some}


def _pattern(link: nengo.Connection) -> Any:
    """Which elements feed which, (post + 1, pre + 1): the last of each stands for all."""
    pre, post = np.arange(link.pre_obj.size_out), np.arange(link.post_obj.size_in)
    columns, rows = pre[link.pre_slice], post[link.post_slice]
    weights: Any = getattr(link.transform, "init", 1)
    if sparse.issparse(weights):
        down, across = weights.nonzero()
        rows, columns = rows[down], columns[across]
    elif np.ndim(weights) == 2:
        rows = np.full(len(columns), len(post))
    # What is common to all of `pre` is taken to be common to all of `post`.
    shape = len(post) + 1, len(pre) + 1
    return _marked(np.append(rows, len(post)), np.append(columns, len(pre)), shape)


def _marked(rows: Array, columns: Array, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def irregularity(spikes: Array) -> Array:
    """The coefficient of variation of the intervals, for each train of `spikes` (steps, neurons).

    A clock has 0 and a Poisson process 1. Trains with too few intervals are left out.
    """
    neurons, steps = np.nonzero(spikes.T)
    same = neurons[1:] == neurons[:-1]
    owners, intervals = neurons[1:][same], np.diff(steps)[same].astype(float)
    count, total, squares = (np.bincount(owners, intervals**power) for power in range(3))
    count, total, squares = (x[count >= _LEAST_INTERVALS] for x in (count, total, squares))
    variance = (squares - total**2 / count) / (count - 1)
    return np.sqrt(variance.clip(0)) / (total / count)
