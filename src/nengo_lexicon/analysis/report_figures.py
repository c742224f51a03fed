"""The report's plots. Each has one panel, small enough to be read on a phone."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nengo_lexicon.analysis import plots
from nengo_lexicon.analysis.agreement import Comparison
from nengo_lexicon.analysis.findings import CUSTOM, IDEAL_MODEL
from nengo_lexicon.models import Trace

#: Inches. At a phone's 330 px, 10-point text is then 11 px high.
_WIDTH = 4.2
_MODEL_COLORS = {
    IDEAL_MODEL: plots.IDEAL,
    "precise neurons": plots.COLORS[0],
    "cortical neurons": plots.COLORS[1],
    CUSTOM: plots.COLORS[5],
}
#: Green and pink, which stand for no kind of neurons.
_TASK_COLORS = plots.COLORS[2:4]
#: A longer word would squeeze the plot out of its figure.
_LEGEND_LETTERS = 24


def _panel(height: float) -> tuple[Figure, Axes]:
    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, plots.axes(figure.subplots())


def _shade_chance(ax: Axes, level: float) -> Any:
    low, high = ax.get_ylim()
    band = ax.axhspan(-1, level, color="#e6e6e6", zorder=0, label="chance level")
    ax.set_ylim(low, high)
    return band


def accuracy_figure(accuracy: Mapping[str, Any]) -> Figure:
    """For each task, a bar for each model's share of right answers, with its 95% interval."""
    figure, ax = _panel(0.6 + 0.3 * sum(len(row["right"]) + 1 for row in accuracy.values()))
    labels: list[str] = []
    headings = []
    for task, row in accuracy.items():
        headings.append(len(labels))
        labels.append(task)
        for name, share in row["share"].items():
            value, low, high = (100 * x for x in share)
            spread, place = [[abs(value - low)], [abs(high - value)]], len(labels)
            ax.barh(place, value, 0.75, color=_MODEL_COLORS[name], xerr=spread, capsize=3)
            count = f"{row['right'][name]} of {row['questions']}"
            ax.annotate(count, (104, place), va="center", annotation_clip=False)
            labels.append(name)
    ticks = ax.set_yticks(range(len(labels)), labels)
    for place in headings:
        ticks[place].label1.set_fontweight("bold")
    ax.tick_params(axis="y", length=0)
    ax.set(xlabel="accuracy (% right)", xlim=(0, 101), ylim=(len(labels) - 0.4, -0.4))
    return figure


def agreement_figure(groups: Mapping[str, Sequence[Comparison]], name: str, level: float) -> Figure:
    """The scores of the neurons called `name`, against the ideal model's."""
    figure, ax = _panel(3.6)
    plots.plot_scores(groups, ax, _TASK_COLORS)
    ax.lines[0].set_label("equal scores")
    _shade_chance(ax, level)
    ax.set(xlabel=f"score in the {IDEAL_MODEL}", ylabel=f"score in {name}")
    ax.legend(frameon=False, markerscale=2, loc="upper left")
    return figure


def race_figure(trace: Trace, example: Comparison, level: float) -> Figure:
    """The scores of an example's words over time."""
    figure, ax = _panel(4.4)
    words = [match.word for match in example.spiking]
    plots.plot_race(trace, example.ideal, ax, words)
    legend: Any = ax.get_legend()
    handles = [*legend.legend_handles[: len(words)], legend.legend_handles[-1]]
    legend.remove()
    labels = [
        plots.as_text(word if len(word) <= _LEGEND_LETTERS else f"{word[:_LEGEND_LETTERS]}…")
        + " (chance)" * (word in example.spiking.at_chance)
        for word in words
    ]
    figure.legend(
        [*handles, _shade_chance(ax, level)],
        [*labels, "inhibition", "chance level"],
        frameon=False,
        loc="outside lower center",
        ncols=2 if max(map(len, labels), default=0) <= _LEGEND_LETTERS else 1,
    )
    ax.set(ylabel="score")
    return figure


def raster_figure(trace: Trace) -> Figure:
    """Spikes from each stage."""
    figure, ax = _panel(4.4)
    plots.plot_raster(trace, ax)
    return figure
