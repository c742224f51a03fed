"""Nengo GUI's semantic pointer views, for a scene's networks.

A vocabulary of every word would be unreadable and slow. These compare a stage's output with the
few vectors that the present `Trial` names.
"""

import html
import json
from typing import Any
from weakref import WeakSet

import nengo
import numpy as np
from nengo_gui import components

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.gui.plots import enhanced
from nengo_lexicon.gui.scene import Scene

#: Steps from one point to the next, and the synapse that smooths them, in seconds.
_EVERY, _SYNAPSE = 10, 0.02
#: The cloud leaves out smaller similarities, which are chance's or noise's.
_FAINT = 0.12

#: The networks of the scenes that pages have loaded.
IN_SCENES: WeakSet[nengo.Network] = WeakSet()


def scenes_of(page: Any) -> dict[str, Scene]:
    """The scene that a page's script made, if any, by its name there."""
    return {name: x for name, x in page.locals.items() if isinstance(x, Scene)}


class _Similarities:
    """Calls `send` with the dot products of a network's output and the trial's unit vectors."""

    obj: Any
    data: Any

    @staticmethod
    def suits(obj: Any) -> bool:
        return obj in IN_SCENES

    def add_nengo_objects(self, page: Any) -> None:
        self._scene = next(iter(scenes_of(page).values()))
        wholes = (n for n in page.model.all_networks if getattr(n, "fourier", False))
        self._whole = next((whole for whole in wholes if self.obj in whole.all_networks), None)
        self._trial, self._steps = None, 0
        with page.model:
            self.node = nengo.Node(self.gather_data, size_in=self.obj.output.size_out)
            self.conn = nengo.Connection(self.obj.output, self.node, synapse=_SYNAPSE)

    def remove_nengo_objects(self, page: Any) -> None:
        page.model.connections.remove(self.conn)
        page.model.nodes.remove(self.node)

    def gather_data(self, t: float, x: Array) -> None:
        self._steps += 1
        trial: Any = self._scene.trial
        if self._steps % _EVERY or trial is None:
            return
        if is_new := trial is not self._trial:
            named = {name: v for name, v in trial.pointers.items() if len(v) == len(x) and v.any()}
            vectors = algebra.normalize(np.reshape([*named.values()], (-1, len(x))))
            if self._whole and named and not trial.rotated:
                vectors = self._whole._in_basis(vectors)
            self._vectors = vectors
            self._trial, self._names = trial, list(named)
        self.send(float(t), self._names, (self._vectors @ x).tolist(), is_new)

    def send(self, t: float, names: list[str], similarities: list[float], is_new: bool) -> None:
        raise NotImplementedError

    def message(self, message: str) -> None:
        """The page asks for the legend again after a reset."""
        self._trial = None

    def javascript(self) -> str:
        return enhanced("pointers", super().javascript())  # type: ignore[misc]


class Pointer(_Similarities, components.Pointer):
    """The cloud."""

    config_defaults = components.Pointer.config_defaults | {"max_size": 22.0}

    def send(self, t: float, names: list[str], similarities: list[float], is_new: bool) -> None:
        # The page splits at spaces and semicolons, and takes HTML, so characters go by number.
        items = (
            f"{min(size, 9.99):.2f}" + "".join(f"&#{ord(c)}" for c in f"{name} ")
            for name, size in zip(names, similarities, strict=True)
            if size > _FAINT
        )
        self.data.append(f"{t:.3f} {';'.join(items)}")


class SpaSimilarity(_Similarities, components.SpaSimilarity):
    """The plot."""

    def send(self, t: float, names: list[str], similarities: list[float], is_new: bool) -> None:
        if names and is_new:
            self.data.append(json.dumps(["reset_legend_and_data", *map(html.escape, names)]))
        if names:
            self.data.append(json.dumps(["data_msg", t, *similarities]))
