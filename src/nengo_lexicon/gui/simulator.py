"""The backend that a scene's page runs on: the compiled simulator, a block at a time."""

from typing import Any

import nengo

from nengo_lexicon import backend
from nengo_lexicon.models.session import build_settings

#: Steps in a block: enough for the clean-up's matrix product to be efficient, and few enough for
#: ten frames a second.
BLOCK = 100


class Simulator(backend.Simulator):
    """Nengo GUI calls ``run_steps(max_steps)`` on a simulator that has `max_steps`."""

    max_steps = BLOCK

    def __init__(self, network: nengo.Network, progress_bar: Any = None) -> None:
        with build_settings():
            super().__init__(network, progress_bar=progress_bar, optimize=False)

    def run_steps(self, steps: int, progress_bar: Any = False) -> None:
        """Advance by `steps` time steps, with no bar: the page has its own clock."""
        super().run_steps(steps, progress_bar)
