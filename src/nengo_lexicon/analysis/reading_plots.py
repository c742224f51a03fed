"""Plots of a `Reader`'s results. Each draws on `ax`, or on new axes, and returns those."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.ndimage import gaussian_filter1d

from nengo_lexicon.algebra import Array
from nengo_lexicon.analysis.plots import COLORS, IDEAL, as_text, axes
from nengo_lexicon.errors import ParameterError, check_choice
from nengo_lexicon.models.reading_trials import ReadingTrace

#: Milliseconds in a histogram's bin, and the SD of the Gaussian that smooths spikes.
_BIN, _SMOOTHING = 10, 8


def _groups(table: pd.DataFrame, by: str) -> Iterator[tuple[str, str, pd.DataFrame]]:
    check_choice("by", by, map(str, table.columns))
    groups = table.groupby(by, sort=False, dropna=False)
    for color, (name, rows) in zip(itertools.cycle(COLORS), groups):
        yield color, as_text(str(name)), rows


def _smoothed(activity: Array, step: float = 1) -> Array:
    return gaussian_filter1d(activity, _SMOOTHING / step, mode="nearest")


def _name(ax: Axes, entries: list[tuple[Any, str]], title: str) -> None:
    """Entries are given by hand, since Matplotlib hides a label that starts with an underscore."""
    if entries:
        ax.legend(
            *zip(*entries, strict=True), title=as_text(title), frameon=False, loc="upper right"
        )


def plot_reaction_times(table: pd.DataFrame, by: str, ax: Axes | None = None) -> Axes:
    """The distribution of correct responses' times, and their mean, for each value of `by`."""
    ax, table, entries = axes(ax), table[table["correct"] & table["rt"].notna()], []
    for color, name, rows in _groups(table, by):
        times, every = 1000 * rows["rt"], 1000 * table["rt"]
        edges = _BIN * np.arange(every.min() // _BIN, every.max() // _BIN + 2)
        shares = 100 * np.histogram(times, edges)[0] / len(times)
        ax.stairs(shares, edges, color=color, fill=True, alpha=0.25)
        line = ax.stairs(shares, edges, color=color, linewidth=1.5)
        ax.vlines(times.mean(), 0, shares.max(), color=color, linestyle="--", linewidth=1)
        entries.append((line, f"{name}: {times.mean():.0f} ms"))
    top = ax.get_ylim()[1] * (1.2 + 0.1 * len(entries))  # Room for the legend.
    ax.set(xlabel="reaction time (ms)", ylabel="responses (%)", ylim=(0, top))
    _name(ax, entries, by)
    return ax


def plot_waveforms(table: pd.DataFrame, by: str, ax: Axes | None = None) -> Axes:
    """The N400's mean time course for each value of `by`, with a 95% interval over its words."""
    if "waveform" not in table:
        raise ParameterError("the table has no waveforms; run the trials with waveforms=True")
    ax, entries = axes(ax), []
    for color, name, rows in _groups(table, by):
        waves = _smoothed(np.stack(rows["waveform"].to_list()))
        t, middle = np.arange(1, waves.shape[1] + 1), waves.mean(axis=0)
        entries.append((ax.plot(t, middle, color=color)[0], name))
        if len(waves) > 1:
            error = 1.96 * waves.std(axis=0, ddof=1) / len(waves) ** 0.5
            ax.fill_between(t, middle - error, middle + error, color=color, alpha=0.2, linewidth=0)
    ax.set(xlabel="time from the word's onset (ms)", ylabel="N400 (error neurons' activity)")
    _name(ax, entries, by)
    return ax


def plot_accumulators(trace: ReadingTrace, ax: Axes | None = None) -> Axes:
    """The accumulators of a trial's most active words, each named where it was recognised."""
    ax = axes(ax)
    rows = np.argsort(-trace.evidence.max(axis=0))[: len(trace.shown) + 3]
    colors = dict(zip((trace.words[row] for row in rows), itertools.cycle(COLORS)))
    t = 1000 * trace.sampled
    curves = _smoothed(trace.evidence[:, rows].T, t[1] - t[0])
    for row, curve in zip(rows, curves, strict=True):
        ax.plot(t, curve, color=colors[trace.words[row]])
    ax.axhline(1, color=IDEAL, linestyle="--", linewidth=1)
    top = 1.05 * max(1.0, curves.max())
    for time, word in trace.responses:
        style: Any = {"color": colors.get(word, IDEAL), "ha": "center", "fontsize": "small"}
        ax.text(1000 * time, top, as_text(word), **style)
    ax.set(ylabel="accumulators\n(threshold: 1)", ylim=(0, 1.12 * top))
    return _mark_onsets(trace, ax)


def plot_n400(trace: ReadingTrace, ax: Axes | None = None) -> Axes:
    """The error neurons' summed activity through a trial."""
    ax = axes(ax)
    ax.plot(1000 * trace.t, _smoothed(trace.n400), color=COLORS[1])
    ax.set(ylabel="N400 (error\nneurons' activity)")
    return _mark_onsets(trace, ax)


def _mark_onsets(trace: ReadingTrace, ax: Axes) -> Axes:
    onsets = 1000 * trace.onsets
    labels = [f"{t:.0f}\n{as_text(word)}" for t, word in zip(onsets, trace.shown, strict=True)]
    ax.set_xticks(onsets, labels, fontsize="small")
    ax.set(xlabel="time (ms), and the word shown then", xlim=1000 * trace.t[[0, -1]])
    return ax
