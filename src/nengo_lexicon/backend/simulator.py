"""The Simulator."""

import functools
from collections.abc import Iterator
from contextlib import nullcontext
from graphlib import CycleError
from typing import Any

import nengo
import numpy as np
from nengo.builder.probe import SimProbe
from nengo.builder.processes import SimProcess
from nengo.exceptions import SimulationError, SimulatorClosed
from nengo.utils.graphs import toposort
from nengo.utils.progress import Progress, ProgressTracker

from nengo_lexicon.backend import operators
from nengo_lexicon.backend.circuit import Array
from nengo_lexicon.backend.fallback import Step, Task
from nengo_lexicon.backend.guards import CheckedData, InStep, LiveSignals
from nengo_lexicon.backend.linear import DenseMap, Stage
from nengo_lexicon.backend.program import Program
from nengo_lexicon.backend.workers import Workers, one_blas_thread
from nengo_lexicon.simd import zeros
from nengo_lexicon.system import cores

#: A GEMM over this many steps runs near its peak.
_BLOCK_STEPS = 256
#: Blocks are shorter if their signals would take more bytes than this.
_BLOCK_BYTES = 1 << 29


# Not `nengo.Simulator`: Nengo GUI swaps that name for a stub while a script imports this module.
class Simulator(nengo.simulator.Simulator):
    """Simulates any `nengo.Network` as `nengo.Simulator` does, with compiled float32 kernels.

    LIF neurons, fixed transforms and `nengo.Lowpass` synapses are compiled.
    Everything else runs through Nengo's own step functions, in Nengo's order.
    The parameters and methods are those of `nengo.Simulator`.
    """

    closed = True
    seed: int
    _signals: Any
    _program: Program | None = None
    _pickled_order: list[Any] | None = None

    def __init__(
        self,
        network: nengo.Network | None,
        dt: float = 0.001,
        seed: int | None = None,
        model: Any = None,
        progress_bar: Any = True,
        optimize: bool = True,
    ) -> None:
        self._follow_optimizer, self._in_step = optimize, InStep()
        self._workers = Workers(cores())
        super().__init__(network, dt, seed, model, progress_bar, optimize=False)
        self.optimize = optimize
        self.data = CheckedData(self._sim_data, self._in_step)

    def _compile(self) -> Program:
        # Nengo reads probes at the very end of a step.
        self._probes = {SimProbe(self.model.sig[p]["in"]): p for p in self.model.probes}
        self._compiled = operators.compilable(self._operators(), self.dt)
        try:
            program = self._schedule()
        except CycleError:
            self._compiled = set()
            program = self._schedule()
        order = self._operators()
        noises = [op for op in self.model.operators if getattr(op, "mode", None) == "inc"]
        self._noise_numbers = {op: number for number, op in enumerate(noises)}
        live = {s.base for op in order if op not in self._compiled for s in op.all_signals}
        live |= {self.model.step, self.model.time}
        self._read_later = [
            (op.signal, p) for op, p in self._probes.items() if op in self._compiled
        ]
        self._signals = LiveSignals({s: a for s, a in self._signals.items() if s.base in live})
        self._clock = self._signals[self.model.step], self._signals[self.model.time]
        self._initial = [state.copy() for state in program.states]
        steps = int(np.clip(_BLOCK_BYTES // (4 * program.width), 1, _BLOCK_STEPS))
        self._values = zeros(steps + 1, program.width)
        self._uses_blas = any(isinstance(i, DenseMap) for p in program.phases for i in p.items)
        return program

    def _operators(self) -> list[Any]:
        return [op for op in self._step_order if not isinstance(op, SimProbe)] + [*self._probes]

    def _schedule(self) -> Program:
        if self._pickled_order is not None:
            self._step_order = self._pickled_order
        elif self._follow_optimizer:
            self._step_order = operators.nengo_order(toposort(self.dg), self._compiled)
        return Program(self._operators(), self._compiled, self.dt)

    def reset(self, seed: int | None = None) -> None:
        """Return to the state at time 0, with a new `seed` for noise if one is given."""
        if self.closed:
            raise SimulatorClosed("Cannot reset closed Simulator.")
        program = self._program = self._program or self._compile()
        self.seed = self.seed if seed is None else seed
        for signal in self._signals:
            self._signals.reset(signal)
        for state, initial in zip(program.states, self._initial, strict=True):
            state[:] = initial
        self._values[0, 1:] = 0
        self.rng = np.random.RandomState(self.seed)
        for noise in program.noises:
            noise.seed(self.seed, self._noise_numbers)
        steps = {op: functools.partial(self._record_now, op) for op in self._probes}
        for op in self._step_order:
            if op not in self._compiled:
                steps[op] = op.make_step(self._signals, self.dt, self.rng)
            elif isinstance(op, SimProcess):
                op.process.get_rng(self.rng)  # Draw its seed, so that the others get theirs.
        self._phases = [
            (looped, [self._step_of(i, steps) if isinstance(i, Task) else i for i in items])
            for looped, items in program.phases
        ]
        self._torn = False
        self.clear_probes()
        self._set_clock(0)

    def _step_of(self, task: Task, steps: dict[Any, Any]) -> Step:
        assert self._program is not None
        if task.op is None:
            return task.copier(self._signals, self._program.column(task.block))
        step = steps[task.op]
        return lambda _: step()

    def _set_clock(self, step: int) -> None:
        count, time = self._clock
        count[...] = self._n_steps = step
        time[...] = count * self.dt
        self._time = time.item()

    def step(self) -> None:
        """Advance by one time step."""
        self._run_block(1)

    def run_steps(self, steps: int, progress_bar: Any = None) -> None:
        """Advance by `steps` time steps."""
        bar = self.progress_bar if progress_bar is None else progress_bar
        with ProgressTracker(bar, Progress("Simulating", "Simulation", steps)) as tracker:
            for size in self._block_sizes(int(steps)):
                self._run_block(size)
                tracker.total_progress.step(size)

    def _block_sizes(self, steps: int) -> Iterator[int]:
        blocks = -(-steps // (len(self._values) - 1)) if not self.closed else 1
        return (steps * (i + 1) // blocks - steps * i // blocks for i in range(blocks))

    def _run_block(self, steps: int) -> None:
        if self.closed:
            raise SimulatorClosed("Simulator cannot run because it is closed.")
        if self._torn:
            raise SimulationError("The last run stopped part-way through; call reset() first.")
        assert self._program is not None
        before = self._program.origin[0] = self._n_steps
        if not self._values[steps - 1, 0]:  # Rows are first touched when a block needs them.
            self._values[:steps, 0] = 1
        if steps > 1 and (len(self._phases) > 1 or self._read_later):
            self._in_step.ahead = True
        limit = one_blas_thread if self._uses_blas and steps > 1 else nullcontext
        try:
            with limit(), np.errstate(invalid="raise", divide="ignore"):
                self._run_phases(self._phases, before, steps)
        except BaseException:
            self._torn = steps > 1
            for probe in self.model.probes:
                del self._sim_data[probe][len(self.trange(sample_every=probe.sample_every)) :]
            raise
        finally:
            self._in_step.ahead = False

    def _run_phases(self, phases: list[Any], before: int, steps: int) -> None:
        try:
            for done, (looped, items) in enumerate(phases):
                if not looped:
                    for stage in items:
                        self._workers.run(stage, self._values, 0, steps)
                    continue
                try:
                    self._run_loop(items, before, steps)
                except Exception:
                    # Finish the steps before the one that failed, so that their data is kept.
                    steps = self._n_steps - 1 - before
                    self._run_phases(phases[done + 1 :], before, steps)
                    before += steps
                    raise
            self._finish(before, steps)
            before += steps
        finally:
            self._set_clock(before)

    def _run_loop(self, items: list[Any], before: int, steps: int) -> None:
        helped: Any
        helped, helpers = (
            self._workers.helpers(items, self._values) if steps > 1 else (None, nullcontext())
        )
        with helpers:
            for t in range(steps):
                self._set_clock(before + t + 1)
                for item in items:
                    if not isinstance(item, Stage):
                        item(self._values[t])
                    elif item is helped:
                        helped.run(self._values, t, t + 1, 0, 1)
                    else:
                        self._workers.run(item, self._values, t, t + 1)

    def _finish(self, before: int, steps: int) -> None:
        """Read the compiled probes, and carry the synapses over to the next block."""
        program, values = self._program, self._values
        assert program is not None
        for signal, probe in self._read_later:
            rows = program.after_steps(values, signal, steps)
            if probe.sample_every is not None:
                rows = rows[self._is_sampled(probe, before + 1 + np.arange(steps))]
            self._sim_data[probe].extend(rows.astype(signal.dtype))
        if program.carried.stop > program.carried.start:
            values[0, program.carried] = values[steps, program.carried]

    def _record_now(self, op: SimProbe) -> None:
        if self._is_sampled(self._probes[op], self._n_steps):
            self._sim_data[self._probes[op]].append(self._signals[op.signal].copy())

    def _is_sampled(self, probe: nengo.Probe, step: Any) -> Any:
        return probe.sample_every is None or step % (probe.sample_every / self.dt) < 1

    @property
    def signals(self) -> Any:
        """The signals that are not compiled, such as learned weights."""
        self._in_step.check("signals")
        return self._signals

    @signals.setter
    def signals(self, value: Any) -> None:
        self._signals = value

    def close(self) -> None:
        """Free the simulator's memory and threads. Probe data stays."""
        super().close()
        self._workers.close()
        self._program, self._phases, self._initial = None, [], []
        self._values = zeros(0)

    def _compiled_state(self) -> list[Array]:
        return [*self._program.states, self._values[0]] if self._program else []

    def __getstate__(self) -> dict[str, Any]:
        extra = {"order": self._step_order, "steps": self._n_steps}
        return super().__getstate__() | extra | {"compiled": self._compiled_state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._pickled_order = state["order"]
        super().__setstate__(state)
        for array, saved in zip(self._compiled_state(), state["compiled"], strict=True):
            array[:] = saved
        self._set_clock(state["steps"])
