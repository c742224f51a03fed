"""Nengo GUI components: a box to type queries in, and rasters that suit very large ensembles."""

import json
from typing import Any
from urllib.parse import unquote

import nengo
from nengo_gui import components

from nengo_lexicon.gui.panel import RASTER_SAMPLE, Panel
from nengo_lexicon.models.recorder import sample

#: Percent-encoding gets non-ASCII text through the GUI's socket.
_QUERY_BOX = """
(function (view) {
    var box = document.createElement('input');
    box.id = 'lexicon-query';
    box.placeholder = %s;
    box.style.cssText = 'width: 96%%; margin: 2%%; font: 15px sans-serif';
    ['mousedown', 'keydown', 'keypress'].forEach(function (name) {
        box.addEventListener(name, function (event) { event.stopPropagation(); });
    });
    box.addEventListener('click', function (event) { event.stopPropagation(); box.focus(); });
    box.addEventListener('keydown', function (event) {
        if (event.key !== 'Enter') { return; }
        view.ws.send('ask:' + encodeURIComponent(box.value));
        if (sim.paused) { sim.play(); }
    });
    view.pdiv.style.display = 'none';
    view.div.appendChild(box);
    $(function () { if (Nengo.ace && Nengo.ace.hide_editor) { Nengo.ace.hide_editor(); } });
    // Nengo GUI 0.6 does not restore which networks a layout has open.
    var waiting = setInterval(function () {
        var network = Nengo.netgraph && Nengo.netgraph.svg_objects['model.networks[0]'];
        if (network) { clearInterval(waiting); network.expand(true, true); }
    }, 100);
})(%s);
"""


class _View:
    """A component that a saved layout makes again through `view`."""

    name: str

    def attach(self, page: Any, config: Any, uid: str) -> None:
        components.component.Component.attach(self, page, config, uid)
        self.label = self.name

    def code_python(self, uids: Any) -> str:
        return f"model.view({self.name!r})"


class QueryBox(_View, components.HTMLView):
    """Sends what is typed to the panel."""

    def __init__(self, panel: Panel, name: str) -> None:
        super().__init__(panel.display)
        self._panel, self.name = panel, name

    def add_nengo_objects(self, page: Any) -> None:
        """It needs none."""

    def remove_nengo_objects(self, page: Any) -> None:
        """It added none."""

    def javascript(self) -> str:
        hint = json.dumps(f"{self._panel.scene.examples[0]}   (Enter to ask; empty for examples)")
        return _QUERY_BOX % (hint.replace("<", r"\u003c"), super().javascript().rstrip(";"))

    def message(self, message: str) -> None:
        self._panel.ask(unquote(message.removeprefix("ask:")))


class SampleRaster(_View, components.Raster):
    """Connects only to a sample of the neurons."""

    def __init__(self, ensemble: nengo.Ensemble, name: str) -> None:
        super().__init__(ensemble)
        self.obj, self.name = ensemble.neurons[sample(ensemble.n_neurons, RASTER_SAMPLE)], name
        self.max_neurons = self.obj.size_out


class WordRaster(_View, components.Raster):
    """One neuron of each of the clean-up's best words; a random sample would be silent."""

    def __init__(self, panel: Panel, name: str) -> None:
        cleanup = panel.scene.result
        super().__init__(cleanup.items.ensemble)
        self._panel, self.name = panel, name
        self.obj = cleanup.items.ensemble.neurons[:: cleanup.tuning.gain.size]
        self.max_neurons = self.obj.size_out

    def gather_data(self, t: float, x: Any) -> None:
        self.chosen = self._panel.best
        super().gather_data(t, x)


def view(panel: Panel, name: str) -> Any:
    """The component of this name: "query", "clean-up", or one of the scene's rasters."""
    if name == "query":
        return QueryBox(panel, name)
    if name == "clean-up":
        return WordRaster(panel, name)
    return SampleRaster(panel.scene.rasters[name], name)
