"""The stimulus and the display around a scene."""

import html
import itertools
from collections import deque

import nengo
import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import LexiconError
from nengo_lexicon.gui.scenes import Plan, Scene
from nengo_lexicon.models.stimuli import DT, Stimulus, steps_in
from nengo_lexicon.models.trace import read_nodes, read_scores
from nengo_lexicon.networks import Cleanup
from nengo_lexicon.reference.ranking import Matches, best_rows, rank

#: Neurons that a raster shows at first, and the most that it can.
RASTER_ROWS, RASTER_SAMPLE = 20, 200
#: Until the answer is read, the display averages over about this many steps.
_SMOOTHING = 30
#: A running mean never reaches zero; below this activity a word counts as silent.
_FADED = 1e-3
_REDRAW_STEPS = 10
_LONGEST_QUERY = 500


class Panel:
    """Plays a scene's examples in turn, or a typed query, and shows the answer as HTML.

    Attributes
    ----------
    stimulus, display, scores : Node
        `scores` gives the spiking scores of the reference's top five, or the cosine to the ideal.
    best : array of int
        The rows of the words whose clean-up neurons now fire most.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene, self._stimulus = scene, Stimulus(scene.ports)
        self._examples = itertools.cycle(scene.examples)
        self._typed: deque[str] = deque(maxlen=1)
        self._chosen: Plan | None = None
        self._plan = Plan("", [], Matches())
        self._message = self._nengo_html_ = ""
        self._left = self._read_steps = 0
        self.best = np.zeros(0, int)

        result = scene.result
        self.ranks = isinstance(result, Cleanup)
        sources = read_nodes(result) if self.ranks else [result]
        self._ends = np.cumsum([source.size_out for source in sources])
        self._smooth, self._mean = np.zeros((2, self._ends[-1]), np.float32)
        self._lines = np.zeros(5 if self.ranks else 1)
        self.stimulus = self._stimulus.connect(self._stimulate)
        self.display = nengo.Node(self, self._ends[-1], len(self._lines), label="answer")
        for source, end in zip(sources, self._ends, strict=True):
            nengo.Connection(source, self.display[end - source.size_out : end], synapse=None)
        self.scores = nengo.Node(size_in=len(self._lines), label="scores")
        nengo.Connection(self.display, self.scores, synapse=None)

    def ask(self, text: str) -> None:
        """Take a typed query, from any thread. An empty one goes back to the examples."""
        self._typed.append(" ".join(text[:_LONGEST_QUERY].split()))

    def _try(self, text: str) -> Plan | None:
        try:
            return self.scene.plan(text)
        except LexiconError as error:
            self._message = str(error)
            return None

    def _stimulate(self, t: float) -> Array:
        if self._typed:
            self._message, text = "", self._typed.pop()
            plan = self._try(text) if text else None
            if plan or not text:
                self._chosen, self._left = plan, 0
        if self._left <= 0 or steps_in(t) <= 1:
            self._plan = self._chosen or self._try(next(self._examples)) or self._plan
            self._left = self._stimulus.play(self._plan.segments, t - DT)
            self._read_steps = steps_in(self._plan.segments[-1][0]) if self._left else 0
        self._left -= 1
        return self._stimulus.at(t)

    def __call__(self, t: float, x: Array) -> Array:
        self._smooth += (x - self._smooth) * 0.1
        self._mean += (self._smooth - self._mean) / max(_SMOOTHING, self._read_steps - self._left)
        if self._left % _REDRAW_STEPS == 0 and self._plan.segments:
            body = self._ranking() if self.ranks else self._likeness()
            state = "answer" if self._left < self._read_steps / 2 else "working"
            self._nengo_html_ = (
                f'<div class="lexicon-{state}" style="font: 15px sans-serif; padding: 4px 8px">'
                f'<b>{html.escape(self._plan.title)}</b> <i style="color: #777">{state}</i>{body}'
                f'<div style="color: #b04a00">{html.escape(self._message)}</div></div>'
            )
        return self._lines

    def _ranking(self) -> str:
        activity, *others = np.split(self._mean, self._ends[:-1])
        means = activity * (activity > _FADED), *others
        scores = read_scores(self.scene.result.competition.scale, means, self._plan.length)
        words, ideal = self.scene.words, self._plan.ideal
        self.best = best_rows(scores, RASTER_ROWS)
        self._lines[:] = 0
        self._lines[: len(ideal)] = scores[[words.index(word) for word, _ in ideal]].clip(0)
        rows = (
            f'<tr><td class="lexicon-spiking">{html.escape(a)}</td><td>{x}</td>'
            f'<td class="lexicon-ideal">{html.escape(b)}</td><td>{y}</td></tr>'
            for (a, x), (b, y) in itertools.zip_longest(
                *([(w, f"{s:.3f}") for w, s in side] for side in (rank(words, scores, 5), ideal)),
                fillvalue=("", ""),
            )
        )
        sides = (f'<th width="38%">{side}</th><th></th>' for side in ("spiking", "reference"))
        heading = f"<tr>{''.join(sides)}</tr>"
        return f'<table width="100%">{heading}{"".join(rows)}</table>'

    def _likeness(self) -> str:
        ideal = np.asarray(self._plan.ideal)
        self._lines[:] = algebra.cosine(self._mean, ideal)
        return (
            "<p>cosine to the reference: "
            f'<span class="lexicon-cosine">{self._lines[0]:.3f}</span><br>'
            f"length: {algebra.length(self._mean):.2f} in spikes, "
            f"{algebra.length(ideal):.2f} in the reference</p>"
        )
