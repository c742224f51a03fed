"""A network with a stimulus, an answer and lesions: what a GUI script hands to the page."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.analysis.interventions import LesionSwitch
from nengo_lexicon.errors import ParameterError, check_choice, import_extra
from nengo_lexicon.gui import markup
from nengo_lexicon.gui.readouts import Readout
from nengo_lexicon.gui.trials import REST, Player, Trial
from nengo_lexicon.models.stimuli import steps_in

#: Steps from one drawing of the answer to the next.
_FRAME = 25


class Scene:
    """Plays queries to a model, and shows its answers. Make it inside the script's `model`.

    Parameters
    ----------
    about : str
        What the scene shows, for a newcomer.
    ask : callable
        Turns a typed query into a `Trial`, or raises a `LexiconError`.
    ports : dict of Node
        The inputs that trials name. One called "clear" gets 1 between trials.
    stages : dict of Network
        The parts that can be lesioned.
    rasters : sequence of str
        The stages whose spikes are shown at first.

    Attributes
    ----------
    frames : deque of (float, str)
        The latest time and the answer then, as HTML. Older ones are dropped, so that a slow
        reader never falls behind.
    trial : Trial or None
        The one that is displayed.
    """

    def __init__(
        self,
        about: str,
        ask: Callable[[str], Trial],
        examples: Sequence[str],
        ports: Mapping[str, nengo.Node],
        readout: Readout,
        stages: Mapping[str, nengo.Network],
        rasters: Sequence[str] = (),
    ) -> None:
        if not nengo.Network.context:
            raise ParameterError("make the Scene inside `with model:`")
        self.about, self.examples, self._readout = about, examples, readout
        self.stages = {name: stage for name, stage in stages.items() if stage.all_ensembles}
        for name in rasters:
            check_choice("a raster's stage", name, stages)
        self.rasters = [name for name in rasters if name in self.stages]  # Not the ideal ones.
        self.frames: deque[tuple[float, str]] = deque(maxlen=1)
        self.trial: Trial | None = None

        self.player = Player(ports, ask, examples, readout.once)
        self.player.connect()
        ends = np.cumsum([source.size_out for source in readout.sources])
        self._rows = np.zeros((_FRAME, ends[-1]), np.float32)
        display = nengo.Node(_Calling(self._restart), size_in=ends[-1], size_out=0, label="answer")
        for source, end in zip(readout.sources, ends, strict=True):
            nengo.Connection(source, display[end - source.size_out : end], synapse=None)

        self.lesions = dict.fromkeys(self.stages, 0.0)
        self._signals = np.zeros(len(self.stages))
        with nengo.Network(label="lesions"):
            switches = _Calling(lambda: lambda t: self._signals)
            switches.independent = True
            node = nengo.Node(switches, size_in=0, size_out=len(self.stages), label="switches")
            for i, stage in enumerate(self.stages.values()):
                LesionSwitch(node[i], stage)

    def lesion(self, stage: str, share: float) -> None:
        """Silence one of `LesionSwitch.SHARES` of a stage's neurons from now on, and ask again."""
        check_choice("stage", stage, self.stages)
        self._signals[list(self.stages).index(stage)] = LesionSwitch.signal(share)
        self.lesions[stage] = share
        self.player.again()

    def view(self, name: str) -> Any:
        """The GUI component that a layout asks for: "controls", "answer", or a stage's raster."""
        return import_extra("nengo_lexicon.gui.views", "gui").view(self, name)

    def _restart(self) -> Callable[[float, Array], None]:
        self.trial, self._onset, self._last_step = None, 0, -1
        self.frames.clear()
        self._readout.reset()
        return self._watch

    def _watch(self, t: float, x: Array) -> None:
        """Only what the neurons do between a trial's onset and its answer is ever displayed."""
        step, started, readout = steps_in(float(t)), self.player.started, self._readout
        if started and started[0][0] < step:
            before, self.trial, self._repeats = started.popleft()
            self._onset = before + steps_in(REST)
            self._last_step = self._onset + self.trial.steps + steps_in(readout.wait)
            readout.start(self.trial)
            self._show(t, "working")
        if self._onset < step <= self._last_step:
            self._rows[row := (step - self._onset - 1) % _FRAME] = x
            if step == self._last_step or row == _FRAME - 1:
                readout.take(self._rows[: row + 1].copy())
                self._show(t, "answer" if step == self._last_step else "working")

    def _show(self, t: float, state: str) -> None:
        assert self.trial
        if state == "answer" or not self._repeats:  # A repeat leaves its last answer standing.
            body = self._readout.html()
            self.frames.append((float(t), markup.panel(self.trial.title, state, body)))


class _Calling(nengo.Process):
    """A Node's output, which `make` gives anew at every build and reset."""

    independent = False

    def __init__(self, make: Callable[[], Callable[..., Any]]) -> None:
        super().__init__(seed=0)
        self._make = make

    def make_step(self, *_: Any) -> Callable[..., Any]:
        return self._make()
