"""What a Nengo GUI script calls."""

import functools
import os
from pathlib import Path
from typing import Any

import nengo

from nengo_lexicon import backend
from nengo_lexicon.corpus.sources import default_corpus
from nengo_lexicon.errors import check_choice, import_extra
from nengo_lexicon.gui import LEXICON_VARIABLE, SCENES, SIMULATOR_VARIABLE, scenes
from nengo_lexicon.gui.layouts import layout
from nengo_lexicon.gui.panel import Panel
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.training.lexicons import train


@functools.lru_cache(maxsize=1)
def lexicon_at(path: str | None) -> Lexicon:
    """The lexicon in a file, or the default corpus's. It is kept, as the GUI reruns its script."""
    return Lexicon.load(path) if path else train(default_corpus())


class Watched(nengo.Network):
    """A scene with its stimulus and display: the `model` of a GUI script.

    Parameters
    ----------
    scene : str
        One of `SCENES`.
    script : dict, optional
        The script's ``globals()``. The GUI is then set to the compiled backend,
        and a layout is written beside the script if it has none.
    lexicon : Lexicon, optional
        By default, the file that ``NENGO_LEXICON`` names, or else the default corpus's.
    """

    def __init__(
        self, scene: str, script: dict[str, Any] | None = None, lexicon: Lexicon | None = None
    ) -> None:
        check_choice("scene", scene, SCENES)
        super().__init__(label=scene, seed=0)
        with self:
            if scene == "learning":
                self.panel = Panel(scenes.learning())
            else:
                lexicon = lexicon or lexicon_at(os.environ.get(LEXICON_VARIABLE))
                self.panel = Panel(getattr(scenes, scene)(lexicon))
        if page := (script or {}).get("__page__"):
            if page.settings.backend == "nengo" and os.environ.get(SIMULATOR_VARIABLE) != "nengo":
                page.settings.backend = backend.__name__
            if not Path(page.filename_cfg).exists():
                Path(page.filename_cfg).write_text(layout(self.panel), encoding="utf-8")

    def view(self, name: str) -> Any:
        """The GUI component that a layout asks for by name."""
        return import_extra("nengo_lexicon.gui.views", "gui").view(self.panel, name)
