"""The Simulator: Nengo's interface to a compiled program."""

from graphlib import CycleError
from typing import Any

import nengo
import numpy as np
from nengo.builder.probe import SimProbe
from nengo.builder.processes import SimProcess
from nengo.builder.signal import SignalDict
from nengo.exceptions import SimulatorClosed
from nengo.utils.graphs import toposort
from nengo.utils.progress import Progress, ProgressTracker

from nengo_lexicon.backend import operators
from nengo_lexicon.backend.guards import CheckedData, InStep, LiveSignals
from nengo_lexicon.backend.program import Program
from nengo_lexicon.backend.runner import Runner
from nengo_lexicon.backend.workers import Workers


# Not `nengo.Simulator`: Nengo GUI swaps that name for a stub while a script imports this module.
class Simulator(nengo.simulator.Simulator):
    """Simulates any `nengo.Network` as `nengo.Simulator` does, with compiled float32 kernels.

    LIF and rectified-linear neurons, their Gaussian noise, fixed transforms and
    `nengo.Lowpass` synapses are compiled. Everything else runs through Nengo's own step
    functions, in Nengo's order. The other parameters, and the methods, are `nengo.Simulator`'s.

    Parameters
    ----------
    threads : int, optional
        By default, the environment variable ``NENGO_LEXICON_THREADS``, or else one for each core.
    """

    closed = True
    seed: int
    _shown: Any
    _runner: Runner | None = None
    _pickled_order: list[Any] | None = None

    def __init__(
        self,
        network: nengo.Network | None,
        dt: float = 0.001,
        seed: int | None = None,
        model: Any = None,
        progress_bar: Any = True,
        optimize: bool = True,
        *,
        threads: int | None = None,
    ) -> None:
        self._follow_optimizer, self._in_step = optimize, InStep()
        self._threads, self._workers = threads, Workers(threads)
        super().__init__(network, dt, seed, model, progress_bar, optimize=False)
        self.optimize = optimize
        self.data = CheckedData(self._sim_data, self._in_step)

    def _compile(self) -> Runner:
        # Nengo reads probes at the very end of a step.
        self._probes = {SimProbe(self.model.sig[p]["in"]): p for p in self.model.probes}
        try:
            program = self._schedule(operators.compilable(self._operators(), self.dt))
        except CycleError:
            program = self._schedule(set())
        self._compiled, self._noises = program.compiled, program.noises
        noises = filter(operators.is_noise, self.model.operators)
        self._noise_numbers = {op: number for number, op in enumerate(noises)}
        rest = [op for op in self._operators() if op not in self._compiled]
        self._runs_user_code = any(map(operators.has_side_effects, rest))

        live = {s.base for op in rest for s in op.all_signals} | {self.model.step, self.model.time}
        # Of what compiled operators use, only that which Nengo computes is read in every step.
        used = {s.base for op in self._compiled for s in op.all_signals}
        stale = used - {base for op in rest for base in operators.written(op)}
        self._signals = SignalDict({s: a for s, a in self._shown.items() if s.base in live})
        self._shown = LiveSignals(self._signals, list(self._shown), live - stale, self._in_step)
        runner = Runner(program, self.model, self._signals, self._probes, self._in_step)
        self._clock = runner.clock
        return runner

    def _operators(self) -> list[Any]:
        return [op for op in self._step_order if not isinstance(op, SimProbe)] + [*self._probes]

    def _schedule(self, compiled: set[Any]) -> Program:
        if self._pickled_order is not None:
            self._step_order = self._pickled_order
        elif self._follow_optimizer:
            self._step_order = operators.nengo_order(toposort(self.dg), compiled)
        return Program(self._operators(), compiled, self.dt)

    def reset(self, seed: int | None = None) -> None:
        """Return to the state at time 0, with a new `seed` for noise if one is given."""
        if self.closed:
            raise SimulatorClosed("Cannot reset closed Simulator.")
        self._in_step.check("reset()")
        self._runner = self._runner or self._compile()
        self.seed = self.seed if seed is None else seed
        for signal in self._signals:
            self._signals.reset(signal)
        self.rng = np.random.RandomState(self.seed)
        for noise in self._noises:
            noise.seed(self.seed, self._noise_numbers)
        steps = {}
        for op in self._step_order:
            if op in self._compiled:
                if isinstance(op, SimProcess):
                    op.process.get_rng(self.rng)  # Draw its seed, so that the others get theirs.
            elif not isinstance(op, SimProbe):
                steps[op] = op.make_step(self._signals, self.dt, self.rng)
        self._runner.reset(steps)
        self.clear_probes()

    def _open(self) -> Runner:
        if self.closed or self._runner is None:
            raise SimulatorClosed("Simulator cannot run because it is closed.")
        return self._runner

    def step(self) -> None:
        """Advance by one time step."""
        self._open().run(1, self._workers)

    def run_steps(self, steps: int, progress_bar: Any = None) -> None:
        """Advance by `steps` time steps."""
        runner = self._open()
        # A subclass's `step` sees every step, and so may a Node that holds one of the signals.
        own_step = getattr(self.step, "__func__", None) is Simulator.step
        if not own_step or (self._runs_user_code and self._shown.is_held()):
            super().run_steps(int(steps), progress_bar)
            return
        bar = self.progress_bar if progress_bar is None else progress_bar
        with ProgressTracker(bar, Progress("Simulating", "Simulation", steps)) as tracker:
            for size in runner.block_sizes(int(steps)):
                runner.run(size, self._workers)
                tracker.total_progress.step(size)

    def clear_probes(self) -> None:
        """Forget what the probes have recorded."""
        self._in_step.check("clear_probes()")
        super().clear_probes()

    @property
    def n_steps(self) -> int:
        """How many steps are complete."""
        return self._clock.n_steps

    @property
    def time(self) -> float:
        """When the last of them ended, in seconds."""
        return self._clock.time

    @property
    def signals(self) -> Any:
        """Nengo's signals. Only those that are not compiled can be read or changed."""
        return self._shown

    @signals.setter
    def signals(self, value: Any) -> None:
        self._shown = value

    def close(self) -> None:
        """Free the simulator's memory and threads. Probe data stays."""
        super().close()
        self._workers.close()
        self._runner, self._signals, self._noises = None, SignalDict(), []

    def __getstate__(self) -> dict[str, Any]:
        shown, self._shown = self._shown, self._shown and self._shown.uncompiled()
        try:
            state: dict[str, Any] = super().__getstate__()
        finally:
            self._shown = shown
        runner = self._runner
        return state | {
            "order": self._step_order,
            "steps": self.n_steps,
            "threads": self._threads,
            "compiled": runner and (runner.states, runner.torn),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._pickled_order = state["order"]
        super().__setstate__(state)
        self._threads, self._workers = state["threads"], Workers(state["threads"])
        self._clock.set(state["steps"])
        if self._runner:
            arrays, self._runner.torn = state["compiled"]
            for array, saved in zip(self._runner.states, arrays, strict=True):
                array[:] = saved
