"""Errors in place of stale values, where the compiled simulator cannot show what Nengo would."""

import threading
from typing import Any

import nengo
from nengo.builder import Signal
from nengo.builder.signal import SignalDict
from nengo.exceptions import SimulationError
from nengo.simulator import SimulationData


class InStep(threading.local):
    """Whether this thread is running parts of the model ahead of others."""

    ahead = False

    def check(self, name: str) -> None:
        if self.ahead:
            raise SimulationError(
                f"A Node read sim.{name} while parts of the model were running ahead; "
                "call sim.step() in a loop in place of sim.run()."
            )


class CheckedData(SimulationData):
    """`sim.data`, which refuses probes while they are behind."""

    def __init__(self, raw: Any, in_step: InStep) -> None:
        super().__init__(raw)
        self._in_step = in_step

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, nengo.Probe):
            self._in_step.check("data")
        return super().__getitem__(key)

    def __reduce__(self) -> Any:
        return SimulationData, (self.raw,)


class LiveSignals(SignalDict):
    """The signals that Nengo's step functions use. Asking for a compiled one is an error."""

    def __getitem__(self, key: Signal) -> Any:
        if getattr(key, "base", key) not in self:
            raise SimulationError(
                f"{key} is compiled away, so sim.signals does not have it; "
                "use a Probe, or nengo.Simulator"
            )
        return super().__getitem__(key)
