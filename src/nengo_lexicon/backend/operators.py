"""Which of Nengo's operators are compiled, and the order in which Nengo runs them."""

import copy
from collections import Counter, defaultdict
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import nengo
import numpy as np
from nengo.builder import Operator, Signal, optimizer
from nengo.builder.neurons import SimNeurons
from nengo.builder.operator import Copy, DotInc, ElementwiseInc, Reset, SimPyFunc, SparseDotInc
from nengo.builder.probe import SimProbe
from nengo.builder.processes import SimProcess
from nengo.utils.graphs import toposort
from nengo.utils.simulator import operator_dependency_graph

#: The LIF kernel's series for exp and log reach float32 accuracy up to this dt / tau_rc.
_MAX_LIF_STEP = 0.1
#: A synapse slower than this many steps decays by too little each step for float32.
_MAX_SYNAPSE_STEPS = 1e4


def written(op: Operator) -> list[Signal]:
    """The base signals that `op` changes."""
    return [signal.base for signal in op.sets + op.incs + op.updates]


def has_side_effects(op: Operator) -> bool:
    """Whether `op` may run a user's code, and so share state with any other such operator."""
    if isinstance(op, SimProcess) and isinstance(op.process, nengo.processes.Piecewise):
        return True
    parts = op, getattr(op, "process", op), getattr(op, "neurons", op)
    modules = [type(part).__module__ for part in parts]
    return isinstance(op, SimPyFunc) or any(
        not module.startswith("nengo.") or ".tests." in module for module in modules
    )


def nengo_order(operators: Sequence[Operator], compiled: set[Operator]) -> list[Operator]:
    """`operators` in a valid order that agrees with Nengo's optimised one wherever that shows.

    It shows in the order of calls to users' code, and in the seeds that noise
    processes draw, unless they are `compiled`. Nengo's optimiser never merges those
    operators, so it is run on copies to see where they end up.
    """
    graph = operator_dependency_graph(operators)

    def shows(op: Operator) -> bool:
        return isinstance(op, SimProcess) or has_side_effects(op)

    processes = [
        op.process for op in operators if isinstance(op, SimProcess) and op not in compiled
    ]
    unseeded = any(p.seed is None and not isinstance(p, nengo.synapses.Synapse) for p in processes)
    if unseeded or sum(map(has_side_effects, operators)) > 1:
        twins = {copy.copy(op): op for op in operators}
        merged = operator_dependency_graph(list(twins))
        optimizer.optimize(SimpleNamespace(sig={}, operators=[], add_op=id), merged)
        chain = [twins[twin] for twin in toposort(merged) if twin in twins and shows(twin)]
        for earlier, later in zip(chain, chain[1:], strict=False):  # noqa: RUF007
            graph[earlier].add(later)
    return list(toposort(graph))


def compilable(operators: Sequence[Operator], dt: float) -> set[Operator]:
    """The operators with a compiled form. A signal's writers are all compiled, or none is."""
    writers: dict[Signal, list[Operator]] = defaultdict(list)
    readers: dict[Signal, list[Any]] = defaultdict(list)
    for op in operators:
        for base in written(op):
            writers[base].append(op)
        for signal in op.reads:
            readers[signal.base].append(op)
    uses = Counter(signal.base for op in operators for signal in op.all_signals)

    def is_sum(base: Signal) -> bool:
        """Whether `base` is set whole, and then only added to, in every step."""
        setters = [s for op in writers[base] for s in op.sets if s.base is base]
        return len(setters) == 1 and setters[0].size == base.size

    def supported(op: Operator) -> bool:
        kind = type(op)
        if kind is SimProcess and op.mode == "inc":
            # Compiled noise exists only inside the neuron kernel, so nothing else may read it.
            (reader, *others) = readers[op.output] or [None]
            private = not others and type(reader) is SimNeurons and reader.J is op.output
            alone = sum(type(other) is SimProcess for other in writers[op.output]) == 1
            return _is_white(op) and private and alone and is_sum(op.output) and supported(reader)
        if kind in (SimNeurons, SimProcess):
            private = all(uses[state] == 1 for state in op.state.values())
            alone = not op.output.is_view and len(writers[op.output]) == 1
            known = _is_lif(op, dt) if kind is SimNeurons else _is_lowpass(op, dt)
            return private and alone and known and _is_vector(op.output)
        if kind is SimProbe:
            return _is_vector(op.signal) and op.signal.base in writers
        if kind in (DotInc, SparseDotInc, ElementwiseInc):
            fits = op.A.ndim < 2 and op.X.size == op.Y.size and op.A.size in (1, op.Y.size)
            if kind is not ElementwiseInc:
                fits = op.A.shape == (op.Y.size, op.X.size)
            constant = op.A.base not in writers
            return fits and constant and _is_vector(op.X) and _is_vector(op.Y) and is_sum(op.Y.base)
        if kind is Copy and not op.inc and op.dst_slice is not None:
            return False
        return (
            kind in (Reset, Copy) and all(map(_is_vector, op.all_signals)) and is_sum(op.dst.base)
        )

    compiled = {op for op in operators if supported(op)}
    for ops in writers.values():
        if not compiled.issuperset(ops):
            compiled.difference_update(ops)
    # A probe on a signal that Nengo computes reads it there, at Nengo's precision.
    probes = [op for op in compiled if isinstance(op, SimProbe)]
    return compiled - {op for op in probes if writers[op.signal.base][0] not in compiled}


def _is_vector(signal: Any) -> bool:
    return bool(signal.ndim == signal.base.ndim == 1 and signal.dtype.kind == "f")


def _is_lif(op: SimNeurons, dt: float) -> bool:
    if type(op.neurons) is not nengo.LIF or dt > _MAX_LIF_STEP * op.neurons.tau_rc:
        return False
    return bool(np.all(op.state["voltage"].initial_value <= 1))


def _is_white(op: SimProcess) -> bool:
    process = op.process
    return (
        type(process) is nengo.processes.WhiteNoise and type(process.dist) is nengo.dists.Gaussian
    )


def _is_lowpass(op: SimProcess, dt: float) -> bool:
    if type(op.process) is not nengo.Lowpass or op.mode != "update":
        return False
    at_rest = not any(signal.initial_value.any() for signal in op.updates)
    return at_rest and op.process.tau <= _MAX_SYNAPSE_STEPS * dt
