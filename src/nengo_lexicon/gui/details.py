"""The Details of a bank's ensemble, from its real tuning curves."""

import json
from typing import Any

import numpy as np
from nengo_gui.static_plots import PlotInfo

from nengo_lexicon.networks import Bank

#: Rates and intercepts are those of this many populations; a plot has at most this many curves.
_POPULATIONS, _CURVES = 32, 60
#: A neuron's intercept is where it reaches this rate, in Hz.
_ONSET = 1.0


def parameters(bank: Bank) -> list[tuple[str, str]]:
    """Nengo's names for an ensemble's parameters, with what they are here."""
    tuning, ensemble, rows = bank.tuning, bank.ensemble, slice(_POPULATIONS)
    count, each = bank.alive.shape
    peaks = tuning.rates(np.array([-1.0, 1.0]), rows).max(axis=1)
    onset = tuning.neurons.response.current(np.array([_ONSET]))
    intercepts = (onset - tuning.bias[rows]) / tuning.gain[rows]
    lost = bank.alive.size - bank.alive.sum()
    listed = {
        "n_neurons": f"{ensemble.n_neurons:,}" + (f", of which {lost:,} silenced" if lost else ""),
        "dimensions": f"{count:,}, each with its own population of {each} neurons",
        "radius": f"{bank.radius:.3g}",
        "encoders": " and ".join(f"{sign:+g}" for sign in np.unique(tuning.encoders)),
        "intercepts": f"{intercepts.min():.2f} to {intercepts.max():.2f}",
        "max_rates": f"{peaks.min():.0f} to {peaks.max():.0f} Hz",
        "neuron_type": tuning.neurons.neuron_type,
        "noise": ensemble.noise,
    }
    return [(name, str(value)) for name, value in listed.items() if value is not None]


def script(bank: Bank, uid: str, connections: Any) -> str:
    """The JavaScript that opens the dialogue."""
    plot, x = PlotInfo("Tuning curves of the first population", "multiline"), np.linspace(-1, 1, 81)
    curves = bank.tuning.rates(x, slice(1))[0].T
    plot.x, plot.y = x, curves[:: -(-len(curves) // _CURVES) | 1]
    plot.x_label, plot.y_label = "x / radius", "Firing rate (Hz)"
    body = json.dumps([uid, parameters(bank), [plot.to_dict()], connections])
    title = json.dumps(f"Details for '{bank.ensemble.label}'")
    return (
        f'Nengo.modal.title({title}); Nengo.modal.footer("close");'
        f"Nengo.modal.ensemble_body(...{body}); Nengo.modal.show();"
    )
