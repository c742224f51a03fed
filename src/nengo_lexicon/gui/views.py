"""A scene's own Nengo GUI components: its controls, its answer and its stages' rasters."""

import json
import time
from pathlib import Path
from typing import Any

from nengo_gui.components import Component

from nengo_lexicon.analysis.interventions import LesionSwitch
from nengo_lexicon.gui.files import scripts
from nengo_lexicon.gui.plots import IDLE, Raster, enhanced
from nengo_lexicon.gui.scene import Scene


class _OfScene:
    """A component that a saved layout makes again through `Scene.view`."""

    scene: Scene
    name: str

    def code_python(self, uids: Any) -> str:
        return f"{uids[self.scene]}.view({self.name!r})"

    def code_python_args(self, uids: Any) -> list[str]:
        return []


class Panel(_OfScene, Component):
    """Sends its `state` to the page whenever that has changed. ``page.js`` draws it."""

    def __init__(self, scene: Scene, name: str) -> None:
        super().__init__()
        self.scene, self.name, self._sent = scene, name, None

    def state(self) -> Any:
        raise NotImplementedError

    def update_client(self, client: Any) -> None:
        reloading = self._sent is None and (self.page.lock.locked() or self.page.changed)
        if not reloading and (state := self.state()) != self._sent:
            client.write_text(json.dumps(state))
            self._sent = state
        time.sleep(IDLE)

    def javascript(self) -> str:
        config = self.javascript_config({"uid": id(self), "label": self.name})
        return enhanced(self.name, f"new Nengo.HTMLView(main, sim, {config})")


class Controls(Panel):
    """What the scene shows, the query box, and the choices of scene, neurons and lesion."""

    def attach(self, page: Any, config: Any, uid: str) -> None:
        super().attach(page, config, uid)
        script = Path(page.filename).resolve()
        others = scripts(script.parent.parent)
        self._others = {n: str(p) for n, p in others.items() if script in others.values()}
        self._stem, self._code = script.stem, page.code

    def state(self) -> Any:
        scene = self.scene
        return {
            "script": id(self),
            "code": self._code,
            "about": " ".join(scene.about.split()),
            "example": scene.examples[0] if scene.examples else "",
            "scenes": self._others,
            "scene": self._stem,
            "lesions": dict(scene.lesions),
            "shares": LesionSwitch.SHARES,
            "complaint": scene.player.complaint,
            "once": scene.player.once,
        }

    def message(self, message: str) -> None:
        order = json.loads(message)
        if "query" in order:
            self.scene.player.type(order["query"])
        else:
            self.scene.lesion(order["stage"], order["share"])


class Answer(Panel):
    """The latest frame; nothing while there is no simulator."""

    def state(self) -> Any:
        if self.page.sim is None:
            self.scene.frames.clear()
        return [*self.scene.frames.copy()]


class StageRaster(_OfScene, Raster):
    """The spikes of a stage's largest ensemble."""

    def __init__(self, scene: Scene, name: str) -> None:
        super().__init__(max(scene.stages[name].all_ensembles, key=lambda e: e.n_neurons))
        self.scene, self.name = scene, name

    def title(self, label: str) -> str:
        return super().title(self.name)


def view(scene: Scene, name: str) -> Component:
    """The component of this name."""
    return {"controls": Controls, "answer": Answer}.get(name, StageRaster)(scene, name)
